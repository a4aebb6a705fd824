// Package weburl parses and resolves addresses as a browser does.
package weburl

import (
	"net/url"
	"strings"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Normalize returns the canonical form of an absolute address.
func Normalize(address string) (string, bool) {
	parsed, err := whatwg.Parse(address)
	if err != nil {
		return "", false
	}
	return parsed.Href(false), true
}

// Scheme returns the scheme of a canonical address, or "" for a relative one.
func Scheme(address string) string {
	end := strings.IndexAny(address, ":/?#")
	if end < 0 || address[end] != ':' {
		return ""
	}
	return address[:end]
}

// IsWeb reports whether a canonical address is fetched over HTTP.
func IsWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// split cuts a canonical address around its authority: "scheme://", "user@", "host:port"
// and the rest.
func split(address string) (prefix, user, host, rest string) {
	end := len(Scheme(address)) + len("://")
	if end > len(address) || !strings.HasSuffix(address[:end], "://") {
		return "", "", "", address
	}
	authority, _, _ := strings.Cut(address[end:], "/")
	at := strings.LastIndexByte(authority, '@') + 1
	return address[:end], authority[:at], authority[at:], address[end+len(authority):]
}

// Origin returns the scheme, host and port of a canonical address, or "" if it has none.
func Origin(address string) string {
	prefix, user, host, _ := split(address)
	if user == "" {
		return address[:len(prefix)+len(host)]
	}
	return prefix + host
}

// Host returns the host and port of a canonical address.
func Host(address string) string {
	_, _, host, _ := split(address)
	return host
}

// WithoutFragment drops the part of an address that never reaches the server.
func WithoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// WithAnchor returns an address that leads to an anchor of a page, or to the page if that is "".
func WithAnchor(address, anchor string) string {
	if address = WithoutFragment(address); anchor == "" || address == "" {
		return address
	}
	return address + (&url.URL{Fragment: anchor}).String()
}

// SplitCredentials takes "user:password@" out of a canonical address.
func SplitCredentials(address string) (string, *url.Userinfo) {
	prefix, user, host, rest := split(address)
	parsed, err := url.Parse("//" + user + "host")
	if err != nil {
		return prefix + host + rest, nil
	}
	return prefix + host + rest, parsed.User
}

// Resolver resolves the references of one document.
type Resolver struct {
	base *whatwg.Url
	// document is the base without its fragment, and origin what stands before its path.
	document, origin string
	queries          *encoding.Encoder
}

// NewResolver resolves against base, which may be empty. Like a browser, it encodes
// queries in the document's charset.
func NewResolver(base, charset string) *Resolver {
	r := &Resolver{}
	if parsed, err := whatwg.Parse(base); err == nil {
		r.base, r.document = parsed, parsed.Href(true)
		if IsWeb(r.document) && strings.HasPrefix(r.document, Origin(r.document)+"/") {
			r.origin = Origin(r.document)
		} else if path, ok := strings.CutPrefix(r.document, "file:///"); ok && !strings.Contains(path, ":") { // A drive would carry over.
			r.origin = "file://"
		}
	}
	if legacy, err := htmlindex.Get(charset); err == nil && !strings.HasPrefix(strings.ToLower(charset), "utf-") {
		r.queries = encoding.HTMLEscapeUnsupported(legacy.NewEncoder())
	}
	return r
}

// Resolve returns the canonical address that ref names. With no base, a relative
// reference comes back as written.
func (r *Resolver) Resolve(ref string) (string, bool) {
	if address, ok := r.resolvePlain(ref); ok {
		return address, true
	}
	ref = r.encodeQuery(ref)
	if r.base == nil {
		if address, ok := Normalize(ref); ok {
			return address, true
		}
		ref = strings.TrimSpace(ref)
		return ref, Scheme(ref) == "" && !strings.ContainsFunc(ref, func(r rune) bool { return r < ' ' })
	}
	parsed, err := r.base.Parse(ref)
	if err != nil {
		return "", false
	}
	return parsed.Href(false), true
}

// resolvePlain handles the references that are canonical already. Most are, and the full
// parser would cost more than the rest of the conversion.
func (r *Resolver) resolvePlain(ref string) (string, bool) {
	if r.origin != "" && strings.HasPrefix(ref, "/") && !strings.HasPrefix(ref, "//") && isPlainPath(ref) {
		return r.origin + ref, true
	}
	if r.origin != "" && strings.HasPrefix(ref, "#") && isPlainPath(ref) {
		return r.document + ref, true
	}
	if !IsWeb(ref) {
		return "", false
	}
	origin := Origin(ref)
	path, ok := strings.CutPrefix(ref, origin)
	return ref, ok && strings.HasPrefix(path, "/") && (origin == r.origin || isPlainHost(Host(ref))) && isPlainPath(path)
}

func isPlainHost(host string) bool {
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	return lastLabel != "" && lastLabel[0] >= 'a' && !strings.Contains(host, "xn--") &&
		strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

func isPlainPath(path string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/?#&=%+,:;@()!*$"
	return strings.Trim(path, plain) == "" && !strings.HasSuffix(path, "#") && !strings.HasSuffix(path, "?") &&
		!strings.Contains(path, "/.") && !strings.Contains(path, "/%2")
}

func (r *Resolver) encodeQuery(ref string) string {
	start, end := strings.IndexByte(ref, '?'), len(WithoutFragment(ref))
	if r.queries == nil || start < 0 || start > end {
		return ref
	}
	var query strings.Builder
	for _, char := range ref[start:end] {
		if char < utf8.RuneSelf {
			query.WriteRune(char)
		} else if encoded, err := r.queries.String(string(char)); err == nil {
			query.WriteString(url.QueryEscape(encoded))
		}
	}
	return ref[:start] + query.String() + ref[end:]
}
