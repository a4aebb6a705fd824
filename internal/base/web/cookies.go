package web

import (
	"net/http"
	"strings"
)

// WithCookies sends and keeps cookies as a browser does, with their values untouched. An
// [http.Client] drops those with a quote inside, and puts quotes around those with a comma.
func WithCookies(jar http.CookieJar, next http.RoundTripper) http.RoundTripper {
	return cookieCarrier{jar, next}
}

type cookieCarrier struct {
	jar  http.CookieJar
	next http.RoundTripper
}

func (c cookieCarrier) RoundTrip(request *http.Request) (*http.Response, error) {
	var pairs []string
	for _, cookie := range c.jar.Cookies(request.URL) {
		if pair := cookie.Name + "=" + cookie.Value; isSendable(pair) {
			pairs = append(pairs, strings.TrimPrefix(pair, "="))
		}
	}
	if len(pairs) > 0 {
		request = request.Clone(request.Context())
		request.Header.Set("Cookie", strings.Join(append(pairs, request.Header["Cookie"]...), "; "))
	}
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	var set []*http.Cookie
	for _, line := range response.Header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, hasName := strings.Cut(pair, "=")
		if !hasName {
			name, value = "", name
		}
		if cookie, err := http.ParseSetCookie("name=;" + attributes); err == nil && isSendable(pair) && strings.Trim(pair, "= \t") != "" {
			cookie.Name, cookie.Value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
			set = append(set, cookie)
		}
	}
	if len(set) > 0 {
		c.jar.SetCookies(request.URL, set)
	}
	return response, nil
}

func isSendable(pair string) bool {
	return !strings.ContainsFunc(pair, func(r rune) bool { return r < ' ' && r != '\t' || r == ';' || r == 0x7f })
}
