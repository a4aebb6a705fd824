package pilot

import (
	"path/filepath"
	"strings"
	"testing"

	"awr/internal/base/live"
)

func TestSavingReportsAStepWithNoTarget(t *testing.T) {
	r := newRecording("Go", "https://app.example/")
	r.add(Move{Action: "click", refs: []string{"B1"}}, &Observation{}, &Observation{}, 0, nil)
	if err := r.Save(filepath.Join(t.TempDir(), "r.json")); err == nil || !strings.Contains(err.Error(), "step 1 has no target") {
		t.Errorf("got %v", err)
	}
}

func TestAPasswordsSecretHasANameThatAShellCanExport(t *testing.T) {
	r := newRecording("Go", "https://app.example/")
	page := &Observation{Survey: live.Survey{Items: []live.Item{{Ref: "I1", Role: "textbox", Name: "비밀번호", Password: true}}}}
	r.add(Move{Action: "type", Text: "tide-table-42", Target: targetOf(page, "I1"), refs: []string{"I1"}}, page, page, 0, nil)
	if step := r.Steps[0]; step.Secret != "PASSWORD" || step.Text != "" || len(r.Variables) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyWhatCameFromAValueIsTemplated(t *testing.T) {
	at := func(path string) *Observation {
		return &Observation{URL: "https://app.example" + path, Survey: live.Survey{Items: []live.Item{{Ref: "I1", Role: "textbox", Name: "Username"}}}}
	}
	for _, start := range []string{"/admin/login/", "/login?next=%2Fadmin%2F"} {
		r, login := newRecording("Go", at(start).URL), at(start)
		r.add(Move{Action: "type", Text: "admin", Submit: true, Target: targetOf(login, "I1"), refs: []string{"I1"}}, login, at("/admin/"), 0, []string{"POST /admin/session"})
		r.add(Move{Action: "navigate", URL: at("/admin/users/admin").URL}, at("/admin/"), at("/admin/users/admin"), 0, nil)
		first, second := r.Steps[0], r.Steps[1]
		if first.Text != "{{username}}" || first.Effect.Path != "/admin/" || first.Effect.Writes[0] != "POST /admin/session" || second.URL != "/admin/users/{{username}}" {
			t.Errorf("from %s: %+v", start, r.Steps)
		}
	}
}
