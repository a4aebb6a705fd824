package mcpserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"awr/internal/base/logins"
)

func TestActionReadsAMembersDownload(t *testing.T) {
	c := connect(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("id"); err != nil {
			http.Error(w, "Who are you?", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Content-Disposition", "attachment; filename=tides.txt")
		fmt.Fprint(w, "High tide is at noon.")
	}))
	t.Cleanup(site.Close)
	t.Cleanup(func() { _ = logins.Forget("harbour") })
	err := logins.Update("harbour", func(login *logins.Login) bool {
		login.Cookies = []logins.Cookie{{Name: "id", Value: "member", Domain: "127.0.0.1", Path: "/", Expires: -1}}
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	c.want(c.call("browse_action", `{"service": "harbour", "url": "%s/tides", "actions": []}`, site.URL), "High tide is at noon.")
}
