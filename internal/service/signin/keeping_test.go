package signin

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/logins/loginstest"
	"awr/output"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "3")
	if flag.Parse(); testing.Short() {
		return // Every test needs a browser.
	}
	home, err := os.MkdirTemp("", "awr-logins-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	cache, _ := os.UserCacheDir()
	for name, value := range map[string]string{"AWR_HOME": home, "HOME": home, "XDG_CACHE_HOME": cache} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// loginVisit is a browser at a site of its own, with a service named after the test.
type loginVisit struct {
	*testing.T
	site    *loginstest.Site
	service string
	browser *browser.Browser
	tab     *browser.Tab
}

func loginStart(t *testing.T, withLogin bool) *loginVisit {
	t.Parallel()
	v := &loginVisit{T: t, site: loginstest.Start(t), service: strings.ToLower(strings.ReplaceAll(t.Name(), "/", "-"))}
	t.Cleanup(func() { _ = logins.Forget(v.service) })
	err := logins.Update(v.service, func(l *logins.Login) bool {
		l.Cookies = []logins.Cookie{{Name: "sid", Value: v.site.NewSession(), Domain: "127.0.0.1", Path: "/", Expires: -1}}
		return withLogin
	})
	v.browser = browser.New(browser.Options{Headless: true, Session: v.service})
	t.Cleanup(func() { v.browser.Stop() })
	if err == nil {
		v.tab, err = v.browser.NewTab(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// do takes steps: a path to load, a selector to click, or "selector=text" to type.
func (v *loginVisit) do(steps ...string) {
	v.Helper()
	for _, step := range steps {
		action := browser.Action{Kind: "click", Selector: step}
		if strings.HasPrefix(step, "/") {
			action = browser.Action{Kind: "navigate", URL: v.site.URL + step}
		} else if selector, typed, ok := strings.Cut(step, "="); ok {
			action = browser.Action{Kind: "type", Selector: selector, Text: typed}
		}
		if _, err := v.tab.Do(v.Context(), action); err != nil {
			v.Fatalf("%s: %v", step, err)
		}
	}
}

// expect stops the browser, and checks its verdict and that the saved cookie is a member's.
func (v *loginVisit) expect(wantSaved bool) {
	v.Helper()
	v.browser.Stop()
	if saved, err := v.browser.SaveLogin(); saved != wantSaved || err != nil {
		v.Errorf("saved is %t: %v", saved, err)
	}
	login, err := logins.Load(v.service)
	if err != nil || !slices.ContainsFunc(login.Cookies, func(c logins.Cookie) bool { return v.site.Knows(c.Value) }) {
		v.Errorf("the login is no good: %+v, %v", login, err)
	}
}

func loginSteps(path, password string, more ...string) []string {
	return append([]string{path, "#account=" + loginstest.Account, "#password=" + password, "#go"}, more...)
}

func TestFailedVisitKeepsAGoodLogin(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"form again":            loginSteps("/login", "wrong"),
		"error page":            loginSteps("/login?then=error", "wrong"),
		"wandering by link":     loginSteps("/login", "wrong", "#news"),
		"wandering by address":  loginSteps("/login?then=vague", "wrong", "/news"),
		"wandering from an app": append([]string{"/login"}, loginSteps("/app", "wrong", "#news")...),
		"cookie reset":          {"/login", "/news"},
		"signing out":           {"/members", "/logout"},
		"half a second factor":  loginSteps("/login?then=code", loginstest.Password, "#news"),
	} {
		t.Run(name, func(t *testing.T) {
			v := loginStart(t, true)
			v.do(steps...)
			v.expect(false)
		})
	}
}

func TestSigningInRenewsALogin(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"second try":    append(loginSteps("/login", "wrong"), loginSteps("#account", loginstest.Password, "/news")...),
		"second factor": loginSteps("/login?then=code", loginstest.Password, "#code="+loginstest.Code, "#go"),
	} {
		t.Run(name, func(t *testing.T) {
			v := loginStart(t, true)
			v.site.Expire()
			v.do(steps...)
			v.expect(true)
		})
	}
}

func TestSignUpIsSavedThoughTheTabClosesAtOnce(t *testing.T) {
	v := loginStart(t, false)
	v.do("/signup", "#account=new@example.com", "#password=fresh-one", "#again=fresh-one", "#go")
	v.tab.Close()
	v.expect(true)
}

func TestRotatedCookieIsKept(t *testing.T) {
	v := loginStart(t, true)
	v.do("/rotate")
	v.expect(true)
}

func TestFirstVisitIsSavedWithoutASignOfSigningIn(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"mailed link":            {"/login", "/magic"},
		"after a wrong password": loginSteps("/login", "wrong", "/magic"),
	} {
		t.Run(name, func(t *testing.T) {
			v := loginStart(t, false)
			v.do(steps...)
			v.expect(true)
		})
	}
}

func TestFirstVisitYieldsToALoginSavedMeanwhile(t *testing.T) {
	v := loginStart(t, false)
	v.do("/news")
	err := logins.Update(v.service, func(l *logins.Login) bool {
		l.Cookies = []logins.Cookie{{Name: "sid", Value: v.site.NewSession(), Domain: "127.0.0.1", Path: "/", Expires: -1}}
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	v.expect(false)
}

func TestFirstVisitWithASignInPendingSavesNothing(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"form":          {"/news", "/login"},
		"error page":    loginSteps("/login?then=error", "wrong"),
		"vague answer":  loginSteps("/login?then=vague", "wrong"),
		"second factor": loginSteps("/login?then=code", loginstest.Password),
	} {
		t.Run(name, func(t *testing.T) {
			v := loginStart(t, false)
			v.do(steps...)
			saved, _ := v.browser.SaveLogin()
			if _, err := logins.Find(v.service); saved || !errors.Is(err, output.NotFound) {
				t.Errorf("saved is %t: %v", saved, err)
			}
		})
	}
}

func TestCheckLogin(t *testing.T) {
	v := loginStart(t, true)
	check := func(address string, want error) {
		t.Helper()
		if _, err := v.tab.Do(t.Context(), browser.Action{Kind: "navigate", URL: address}); err != nil {
			t.Fatal(err)
		}
		if err := v.tab.CheckLogin(t.Context(), address); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
	otherSite := strings.Replace(v.site.URL, "127.0.0.1", "localhost", 1)
	for _, address := range []string{v.site.URL + "/members", v.site.URL + "/settings", v.site.URL + "/public", otherSite + "/members", v.site.URL + "/login"} {
		check(address, nil)
	}
	for _, path := range []string{"/members", "/two-step", "/inline", "/api"} {
		check(v.site.URL+path, output.LoginExpired)
	}
}
