package weburl

import (
	"net/netip"
	"strings"

	"awr/internal/base/text"
)

var (
	hasScheme = text.Pattern(`^[A-Za-z][A-Za-z0-9+.-]+://`)
	bareHost  = text.Pattern(`^(localhost|\[[0-9A-Fa-f:]+\]|[\pL\pN-]+(?:\.[\pL\pN-]+)+)(:\d+)?(?:[/?#]|$)`)
)

// HasScheme reports whether typed starts with a scheme and "//".
func HasScheme(typed string) bool { return hasScheme().MatchString(typed) }

// FromTyped returns the canonical form of an address as a person types it. One with no
// scheme gets https, or http if its host is this machine or a bare IP address.
func FromTyped(typed string) (string, bool) {
	typed = strings.TrimSpace(typed)
	if HasScheme(typed) {
		return Normalize(typed)
	}
	parts := bareHost().FindStringSubmatch(strings.ToLower(typed))
	if parts == nil {
		return "", false
	}
	host := parts[1]
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return Normalize("http://" + typed)
	}
	return Normalize("https://" + typed)
}
