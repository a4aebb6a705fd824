package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	plantedToken = "tok-9fK2mQ7xW4pLz8"
	plantedEmail = "mira.holt@example.org"
	plantedPhone = "+15550107788"
)

const capturedPage = `<!doctype html><title>Orders</title><button onclick="signIn()">Sign in</button><p></p><script>
const get = path => fetch(path, {headers: {Authorization: 'Bearer ' + localStorage.token}}).then(reply => reply.json())
async function signIn() {
  const me = await (await fetch('/api/login', {method: 'POST', body: new URLSearchParams({email: '` + plantedEmail + `'})})).json()
  localStorage.token = me.token
  const {orders} = await get('/api/orders')
  await get('/api/orders/' + orders[0].id)
  await get('/api/contacts/' + encodeURIComponent(me.email))
  await fetch('/collect', {method: 'POST', body: me.phone})
  document.querySelector('p').textContent = 'Signed in'
}</script>`

// startOrderApp serves a page that signs in and reads its orders.
func startOrderApp(t *testing.T) string {
	mux := http.NewServeMux()
	serve := func(pattern, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	private := func(pattern string, body func(id string) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+plantedToken {
				http.Error(w, "who are you?", http.StatusUnauthorized)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body(r.PathValue("id")))
		})
	}
	serve("GET /{$}", capturedPage)
	serve("GET /framed", `<!doctype html><iframe srcdoc="<script>x = new XMLHttpRequest; x.open('GET', '/api/notices'); x.send()</script>"></iframe>`)
	serve("GET /api/notices", `[]`)
	serve("POST /collect", "")
	serve("POST /api/login", fmt.Sprintf(`{"token":%q,"email":%q,"phone":%q}`, plantedToken, plantedEmail, plantedPhone))
	private("GET /api/orders", func(string) string { return `{"orders":[{"id":7},{"id":8}]}` })
	private("GET /api/orders/{id}", func(id string) string {
		return fmt.Sprintf(`{"item":%q}`, map[string]string{"7": "kettle", "8": "lantern"}[id])
	})
	private("GET /api/contacts/{id}", func(id string) string { return fmt.Sprintf(`{%q:{%q:true}}`, id, plantedPhone) })
	app := httptest.NewServer(mux)
	t.Cleanup(app.Close)
	return app.URL
}

func TestCapturedToolIsCalledWithNewArguments(t *testing.T) {
	s, app := newLoginShell(t), startOrderApp(t)
	t.Cleanup(func() { s.run("tab stop", 0, "") })
	sessions := filepath.Join(s.home, "awr", "sessions")
	if err := os.MkdirAll(sessions, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(sessions, "shop.json"), []byte(`{"cookies":[],"origins":[]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(line string, code int, want string) { s.Helper(); s.run(line+" --session shop", code, want) }

	run("api capture stop -c shop", 1, "nothing is being recorded")
	run("api capture start", 0, "Recording")
	run("api capture start", 1, "already")
	run("api capture stop -c shop", 1, "still being recorded")
	run("tab open "+app+"/framed", 0, "")
	run("api capture stop -c shop --preview", 0, "Would import 1 tools")
	run("tab open "+app, 0, "")
	run("tab read", 0, "Sign in")
	run("tab click B1", 0, "")
	run("tab wait --text Signed", 0, "")
	run("api capture stop -c no/good", 2, "not a collection's name")
	run("api capture stop -c shop", 0, "analytics 1")
	run("api capture stop --discard", 1, "nothing is being recorded")
	run("tab stop", 0, "")

	s.run("api search order -c shop", 0, "getOrder")
	s.run("api list -c shop", 0, "listNotices")
	run(`api call getOrder --args {"orderId":8} --storage-key token`, 0, "lantern")

	files, _ := filepath.Glob(filepath.Join(s.home, "awr", "collections", "*"))
	var saved []byte
	for _, file := range files {
		content, _ := os.ReadFile(file)
		saved = append(saved, content...)
	}
	if link := `{"argument":"orderId","tool":"listOrders","field":"orders[].id"}`; !strings.Contains(string(saved), link) {
		t.Errorf("the collection lacks %s:\n%s", link, saved)
	}
	for _, private := range []string{plantedToken, "mira", plantedPhone[1:], "kettle"} {
		if strings.Contains(string(saved), private) {
			t.Errorf("the collection holds %s:\n%s", private, saved)
		}
	}
}
