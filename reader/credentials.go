package reader

import (
	"maps"
	"net/http"
	"regexp"
	"slices"

	"awr/internal/base/weburl"
	"awr/output"
)

var (
	plainHeader = regexp.MustCompile(`(?i)^(accept(-.*)?|user-agent|cache-control|pragma|dnt|sec-(ch|fetch)-.*|sec-gpc|from|origin|host|prefer|priority|range|if-.*` +
		`|content-(type|language)|connection|save-data|upgrade-insecure-requests|x-requested-with|x-forwarded-(for|host|proto))$`)
	secretName = regexp.MustCompile(`(?i)auth|token|key|secret|sess|cookie|pass|pwd|cred|sig|[cx]srf|jwt|bearer|access|licen|ticket|user|login|\b(sid|otp|pin|code)\b`)
	// plainValue is a word or a small number.
	plainValue   = regexp.MustCompile(`^([A-Z]?[a-z-]{0,11}|[A-Z]{2}|v?[\d.]{1,4}|\d{4}-\d\d-\d\d)$`)
	plainReferer = regexp.MustCompile(`^https?://[^/?#@]+/?$`)
)

// IsCredential reports whether a request header may hold a secret. Sites make up their own
// names, so any does that is neither known to be harmless nor plainly so.
func IsCredential(name, value string) bool {
	switch {
	case plainHeader.MatchString(name):
		return false
	case http.CanonicalHeaderKey(name) == "Referer":
		return !plainReferer.MatchString(value)
	}
	return secretName.MatchString(name) || !plainValue.MatchString(value)
}

// credentialsIn returns the names of the headers that may hold a secret.
func credentialsIn(header http.Header) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(header)), func(name string) bool {
		return !slices.ContainsFunc(header[name], func(value string) bool { return IsCredential(name, value) })
	})
}

// CheckOrigins refuses to use the options for addresses of several origins if
// [Options.Header] holds a credential, since each origin would get it.
func (o Options) CheckOrigins(addresses ...string) error {
	names := credentialsIn(o.Header)
	if len(names) == 0 {
		return nil
	}
	first := ""
	for _, address := range addresses {
		canonical, _ := weburl.Normalize(address)
		switch origin := weburl.Origin(canonical); {
		case !weburl.IsWeb(canonical):
		case first == "":
			first = origin
		case origin != first:
			return output.Usage.Errorf("the header %s may be a credential, and would go to both %s and %s", names[0], first, origin).
				WithHint("Run once for each origin, with its own header, or sign in with 'awr login' and use %s.", output.Setting("session"))
		}
	}
	return nil
}
