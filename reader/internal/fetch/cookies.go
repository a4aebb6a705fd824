package fetch

import (
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// NewJar returns an empty jar.
func NewJar() http.CookieJar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	return jar
}

// cookieLog is a jar that also lists what was set, since a jar gives back no attributes.
type cookieLog struct {
	http.CookieJar
	set []*http.Cookie
}

func (l *cookieLog) SetCookies(from *url.URL, cookies []*http.Cookie) {
	l.CookieJar.SetCookies(from, cookies)
	for _, cookie := range cookies {
		if scoped, ok := withScope(*cookie, from); ok {
			l.set = append(l.set, scoped)
		}
	}
}

// withScope spells out what a cookie leaves to the address and time of its response. It is
// not ok if that server may not set it.
func withScope(cookie http.Cookie, from *url.URL) (*http.Cookie, bool) {
	host := strings.ToLower(from.Hostname())
	address := net.ParseIP(host)
	if cookie.Secure && from.Scheme != "https" && !address.IsLoopback() && !strings.HasSuffix("."+host, ".localhost") {
		return nil, false
	}
	domain := strings.ToLower(strings.TrimPrefix(cookie.Domain, "."))
	suffix, _ := publicsuffix.PublicSuffix(domain)
	switch canShare := address == nil && domain != suffix; {
	case domain == "", domain == host && !canShare:
		cookie.Domain = strings.ToLower(strings.TrimSuffix(from.Host, ":"+from.Port()))
	case canShare && strings.HasSuffix("."+host, "."+domain):
		cookie.Domain = "." + domain
	default:
		return nil, false
	}
	if path := from.EscapedPath(); !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = "/" + strings.TrimPrefix(path[:max(0, strings.LastIndexByte(path, '/'))], "/")
	}
	if cookie.MaxAge != 0 {
		const longest = 400 * 24 * 60 * 60 // Browsers keep no cookie longer.
		cookie.Expires, cookie.MaxAge = time.Now().Add(time.Duration(min(cookie.MaxAge, longest))*time.Second), 0
	}
	return &cookie, true
}
