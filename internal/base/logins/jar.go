package logins

import (
	"cmp"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// Jar is an [http.CookieJar] for one request and its redirects. It starts with the cookies of a
// login, and remembers those that servers set. Its values are verbatim, as web.WithCookies needs them.
type Jar struct {
	http.CookieJar
	before, after *Login
	signedOut     bool
}

// NewJar returns a jar with the login's cookies.
func NewJar(login *Login) *Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	for _, saved := range login.Cookies {
		if saved.ExpiredAt(time.Now()) || saved.PartitionKey != "" {
			continue
		}
		host, isShared := strings.CutPrefix(saved.Domain, ".")
		cookie := &http.Cookie{Name: saved.Name, Value: saved.Value, Path: cmp.Or(saved.Path, "/"), Secure: saved.Secure}
		if isShared {
			cookie.Domain = host
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{cookie})
	}
	return &Jar{CookieJar: jar, before: login, after: &Login{Cookies: slices.Clone(login.Cookies)}}
}

// SetCookies implements [http.CookieJar].
func (j *Jar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.CookieJar.SetCookies(from, cookies)
	j.signedOut = j.signedOut || IsSignOutAddress(from.String())
	for _, cookie := range cookies {
		if kept, ok := keepable(from, cookie); ok {
			j.after.Cookies = put(j.after.Cookies, kept, Cookie.key)
		}
	}
}

// keepable returns a cookie as a browser would store it. It is not ok if the server may not set it.
func keepable(from *url.URL, c *http.Cookie) (Cookie, bool) {
	host := strings.ToLower(from.Hostname())
	kept := Cookie{Name: c.Name, Value: c.Value, Domain: host, Path: c.Path, Expires: -1, HTTPOnly: c.HttpOnly, Secure: c.Secure}
	kept.SameSite = cmp.Or(map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}[c.SameSite], "Lax")
	if !strings.HasPrefix(c.Path, "/") {
		kept.Path = path.Dir(cmp.Or(from.Path, "/"))
	}
	if c.MaxAge != 0 {
		kept.Expires = float64(time.Now().Unix() + int64(c.MaxAge))
	} else if !c.Expires.IsZero() {
		kept.Expires = float64(max(1, c.Expires.Unix()))
	}
	if domain := strings.ToLower(strings.TrimPrefix(c.Domain, ".")); domain != "" {
		if suffix, _ := publicsuffix.PublicSuffix(domain); suffix == domain || net.ParseIP(host) != nil {
			return kept, domain == host
		}
		kept.Domain = "." + domain
	}
	return kept, kept.isFor(host) && !c.Partitioned
}

// Save merges the cookies that were set into the saved login, unless the visit signed out.
func (j *Jar) Save(service string) error {
	if j.signedOut {
		return nil
	}
	return Merge(service, j.before, j.after)
}

// HasNews reports whether a server has set a cookie that the login lacks.
func (j *Jar) HasNews() bool { return new(Login).Refresh(j.before, j.after) }
