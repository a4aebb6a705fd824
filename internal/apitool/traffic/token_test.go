package traffic

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func pathOf(path string) string {
	return Analyse([]Exchange{seen("GET "+path, "", "{}")}).Tools[0].Path()
}

func TestTokensOfLettersBecomeParameters(t *testing.T) {
	for path, want := range map[string]string{
		"/invite/qzkfhwplxmvtrbnd":               "/invite/{inviteId}",
		"/reset/correct-horse-battery-staple":    "/reset/{resetId}",
		"/reset/open-table-free-room":            "/reset/{resetId}",
		"/api/reset-password/tiger":              "/api/reset-password/{resetPasswordId}",
		"/invite/accept/brave_otter":             "/invite/accept/{acceptId}",
		"/invites/bakolimerus/accept":            "/invites/{inviteId}/accept",
		"/s/kobatu":                              "/s/{sId}",
		"/api/xkqjzvbwpfhs":                      "/api/{id}",
		"/calendar/qzkfhwplxmvtrbnd.ics":         "/calendar/{calendarId}",
		"/go/purple.monkey.dishwasher":           "/go/{goId}",
		"/go/PurpleMonkeyDishwasher":             "/go/{goId}",
		"/feed/bakolimeratonisuleda/latest.json": "/feed/{feedId}/latest.json",
	} {
		if got := pathOf(path); got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}

func TestRouteWordsStay(t *testing.T) {
	for path := range strings.FieldsSeq(`/invite/accept /reset/request /password/reset/confirm /auth/forgot-password /verify/resend-email /oauth/token/refresh
		/api/v1/login/two-factor /session/keep-alive /api/healthcheck /api/billing/proration /api/shopping-cart/add-item /api/getUserPreferences
		/.well-known/openid-configuration /api/notificationsettings /api/ferry/timetable /api/two-factor-recovery-codes /api/kubernetes/workloads`) {
		if got := pathOf(path); got != path {
			t.Errorf("%s became %s", path, got)
		}
	}
}

func TestRandomLettersAreNotKeptAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		token := make([]byte, 14+random.IntN(20))
		for i := range token {
			token[i] = 'a' + byte(random.IntN(26))
		}
		if got := pathOf("/api/calendar/" + string(token)); strings.Contains(got, string(token)) {
			t.Errorf("got %s", got)
		}
	}
}
