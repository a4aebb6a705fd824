// Package loginstest serves a site with members, for tests of saved logins.
package loginstest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// The credentials that the site accepts.
const (
	Account  = "ada@example.com"
	Password = "c0rrect h&rse"
	Code     = "424242"
)

const (
	accountField  = `<input id=account name=email type=email aria-label=Email>`
	passwordField = `<input id=password name=password type=password aria-label=Password>`
)

// Site has these pages. Those with a form give each visitor a new, anonymous session cookie.
//
//	/login     a form; its query "then" is what a wrong password gets: "error", "vague" or else
//	           the form again. With "then=code", a right one gets a second factor
//	/signin    a form of two steps
//	/signup    a form that ends in a session
//	/magic     a mailed link, which signs in at once
//	/app       a form that scripts send, whose token goes to local and session storage
//	/members   redirects a stranger to /login, and /two-step to /signin
//	/inline    shows a stranger the form, and /api answers 401
//	/rotate    replaces a member's session
//	/settings  a form that changes the password
//	/public    an article with a login box, and /news one without, which sets a cookie
//	/logout    gives an anonymous cookie, and redirects to /news
type Site struct {
	URL string

	mu       sync.Mutex
	sessions map[string]bool
}

// Start serves a site until the test ends.
func Start(t testing.TB) *Site {
	s := &Site{sessions: map[string]bool{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// NewSession returns the value of a member's cookie "sid".
func (s *Site) NewSession() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := rand.Text()
	s.sessions[id] = true
	return id
}

// Knows reports whether a cookie's value is a member's.
func (s *Site) Knows(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions[id]
}

// Expire ends every session.
func (s *Site) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.sessions)
}

type exchange struct {
	http.ResponseWriter
	request *http.Request
}

func (e exchange) page(html string) {
	e.Header().Set("Content-Type", "text/html")
	fmt.Fprint(e, `<!DOCTYPE html><link rel=icon href=data:,><nav><a id=news href=/news>News</a></nav>`, html)
}

func (e exchange) setCookie(name, value string) {
	http.SetCookie(e, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true})
}

func (e exchange) form(heading, action, fields string) {
	e.setCookie("sid", rand.Text())
	e.page(fmt.Sprintf(`<h1>%s</h1><form method=post action="%s">%s<button id=go>Continue</button></form>`, heading, action, fields))
}

func (e exchange) redirect(to string) { http.Redirect(e, e.request, to, http.StatusSeeOther) }

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e, article := exchange{w, r}, "<h1>Harbour news</h1><p>"+strings.Repeat("The ferry runs every hour through the winter. ", 20)+"</p>"
	switch cookie, err := r.Cookie("sid"); {
	case r.Method == http.MethodPost:
		s.post(e)
	case r.URL.Path == "/login":
		e.form("Sign in", r.URL.RequestURI(), accountField+passwordField)
	case r.URL.Path == "/signin":
		e.form("Sign in", "/signin", accountField)
	case r.URL.Path == "/signup":
		e.form("Join us", "/signup", accountField+passwordField+`<input id=again type=password>`)
	case r.URL.Path == "/magic":
		e.setCookie("sid", s.NewSession())
		e.redirect("/members")
	case r.URL.Path == "/app":
		e.page(app)
	case r.URL.Path == "/public":
		e.page("<main>" + article + "</main><aside><form>" + accountField + passwordField + "</form></aside>")
	case r.URL.Path == "/news":
		e.setCookie("visitor", rand.Text())
		e.page(article)
	case r.URL.Path == "/logout":
		e.setCookie("sid", "anonymous")
		e.redirect("/news")
	case err == nil && s.Knows(cookie.Value):
		s.serveMember(e)
	case r.URL.Path == "/api":
		http.Error(w, "Who are you?", http.StatusUnauthorized)
	case r.URL.Path == "/inline":
		e.form("Members", "/login", accountField+passwordField)
	case r.URL.Path == "/two-step":
		e.redirect("/signin")
	default:
		e.redirect("/login")
	}
}

func (s *Site) serveMember(e exchange) {
	switch e.request.URL.Path {
	case "/settings":
		e.page(`<h1>Change password</h1><form><input type=password name=old><input type=password name=new></form>`)
		return
	case "/rotate":
		s.Expire()
		e.setCookie("sid", s.NewSession())
	}
	e.page("<h1>Members only</h1><p>The key is under the mat.")
}

func (s *Site) post(e exchange) {
	r := e.request
	isRight, then := r.FormValue("email") == Account && r.FormValue("password") == Password, r.FormValue("then")
	switch {
	case r.URL.Path == "/signin" && !r.PostForm.Has("password"):
		e.form("Welcome", "/signin", fmt.Sprintf(`<input type=hidden name=email value=%q>`, r.FormValue("email"))+passwordField)
	case isRight && then == "code":
		e.form("One more step", "/login", `<input id=code name=code autocomplete=one-time-code>`)
	case isRight || r.FormValue("code") == Code || r.URL.Path == "/signup":
		e.setCookie("sid", s.NewSession())
		e.redirect("/members")
	case then == "error":
		e.setCookie("sid", rand.Text())
		e.page("<p>Wrong password.")
	case then == "vague":
		e.page("<p>Das hat nicht geklappt.")
	default:
		e.form("Sign in", r.URL.RequestURI(), "<p role=alert>Incorrect email or password.</p>"+accountField+passwordField)
	}
}

const app = `<main id=view><h1>Sign in</h1>` + accountField + passwordField + `<button id=go>Sign in</button></main><script>
const show = () => localStorage.token && sessionStorage.tab && (view.innerHTML = "<h1>Inbox</h1><p>" + localStorage.token + " " + sessionStorage.tab);
go.onclick = () => {
	if (password.value !== "` + Password + `") return;
	localStorage.token = "kept-token";
	sessionStorage.tab = "kept-tab";
	show();
};
show();
</script>`
