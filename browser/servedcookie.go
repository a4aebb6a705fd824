package browser

import (
	"net/http"
	"strings"
)

var sameSiteNames = map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}

// cookieParameters describes a cookie to Network.setCookie. One with no domain is for origin.
func cookieParameters(cookie *http.Cookie, origin string) map[string]any {
	parameters := map[string]any{"name": cookie.Name, "value": cookie.Value, "path": cookie.Path, "httpOnly": cookie.HttpOnly, "secure": cookie.Secure}
	if cookie.Quoted {
		parameters["value"] = `"` + cookie.Value + `"`
	}
	if cookie.Domain == "" {
		parameters["url"] = origin
	} else {
		parameters["domain"] = cookie.Domain
	}
	if name, ok := sameSiteNames[cookie.SameSite]; ok {
		parameters["sameSite"] = name
	}
	if !cookie.Expires.IsZero() {
		parameters["expires"] = max(1, cookie.Expires.Unix())
	}
	if cookie.Partitioned {
		parameters["partitionKey"] = map[string]any{"topLevelSite": "https://" + strings.TrimPrefix(cookie.Domain, "."), "hasCrossSiteAncestor": false}
	}
	return parameters
}
