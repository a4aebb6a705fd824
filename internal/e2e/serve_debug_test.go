package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestServeSetsAndProfiles(t *testing.T) {
	t.Parallel()
	site, s := startLiveSite(t), startServe(t, serveSetup{config: `{"profiles": {"fixed": {}}}`})
	value := func(fn string) string {
		return s.post("/act?profile=work", `{"kind": "evaluate", "fn": "`+fn+`"}`).text("result")
	}

	s.post("/profiles/create", `{"name": "Work", "color": "#00AA00"}`)
	s.want(http.StatusConflict, "POST /profiles/create", `{"name": "work"}`)
	s.want(http.StatusBadRequest, "POST /profiles/create", `{"name": "../up"}`)
	s.want(http.StatusForbidden, "POST /profiles/create", `{"name": "far", "cdpUrl": "`+site+`"}`)
	wantAll(t, s.get("/profiles").text("profiles"), "name:work", "#00AA00")

	wantAll(t, s.post("/tabs/open?profile=work", `{"url": "`+site+`/more", "timezone": "UTC", "read": true}`).text("markdown"), "The whole story")
	for path, body := range map[string]string{
		"device": `{"name": "Pixel 7"}`, "media": `{"colorScheme": "dark"}`, "locale": `{"locale": "fr-FR"}`, "timezone": `{"timezoneId": "Asia/Seoul"}`,
		"geolocation": `{"latitude": 37.5, "longitude": "127"}`, "offline": `{"offline": true}`,
		"headers": `{"headers": {"X-Tenant": "north"}}`, "credentials": `{"username": "ada", "password": "long-password"}`,
	} {
		s.post("/set/"+path+"?profile=work", body)
		s.want(http.StatusBadRequest, "POST /set/"+path+"?profile=work", `{}`)
	}
	wantAll(t, value(`[screen.width, matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, new Date(0).getHours(), navigator.onLine].join()`), "412,true,fr-FR,9,false")
	wantAll(t, value(`new Promise((ok, no) => navigator.geolocation.getCurrentPosition(at => ok(at.coords.latitude), no))`), "37.5")
	s.post("/set/geolocation?profile=work", `{"clear": true}`)
	wantNone(t, value(`navigator.permissions.query({name: 'geolocation'}).then(leave => leave.state)`), "granted")
	s.post("/set/offline?profile=work", `{"offline": false}`)

	awaited := make(chan apiReply)
	go func() {
		_, reply, _ := s.try("POST /response/body?profile=work", `{"url": "**/polled", "maxChars": 12}`)
		awaited <- reply
	}()
	var response apiReply
	for response == nil { // Nothing tells when the wait has begun.
		value(`fetch('/polled').then(r => r.text())`)
		select {
		case response = <-awaited:
		case <-time.After(100 * time.Millisecond):
		}
	}
	wantAll(t, response.text("response"), "body:<title>More<", "status:200", "truncated:true")
	wantAll(t, s.get("/requests?profile=work&number="+apiReply(response["response"].(map[string]any)).text("number")).text("exchange"), "x-tenant:north", "authorization:Basic ••••••")

	list := s.post("/act?profile=work", `{"actions": [{"kind": "evaluate", "fn": "localStorage.kept = 'yes'"}, {"kind": "emulate", "device": "none"}, {"kind": "errors"}], "find": "story"}`)
	wantAll(t, list.text("results")+list.text("markdown"), "result:yes", "locale:fr-FR", "failedLoads:[]", "The whole story")
	wantAll(t, s.want(http.StatusBadRequest, "POST /act", `{"actions": [{"kind": "back"}, {"kind": "snapshot", "depth": -1}]}`).text("step"), "1")
	wantAll(t, s.want(http.StatusBadRequest, "POST /act", `{"actions": [{"kind": "read", "profile": "work"}]}`).text("error"), "a step takes no profile")

	wantAll(t, s.post("/reset-profile?profile=work", "").text("moved"), "true")
	s.post("/navigate?profile=work", `{"url": "`+site+`/more"}`)
	wantNone(t, s.get("/storage/local?profile=work").text("values"), "kept")
	wantAll(t, s.want(http.StatusOK, "DELETE /profiles/work", "").text("deleted"), "true")
	if left, err := os.ReadDir(filepath.Join(s.dir, "profiles")); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
	wantNone(t, s.get("/profiles").text("profiles"), "name:work")
	for name, status := range map[string]int{"work": http.StatusNotFound, "default": http.StatusBadRequest, "fixed": http.StatusConflict, "..%2Ffiles": http.StatusBadRequest} {
		s.want(status, "DELETE /profiles/"+name, "")
	}
}
