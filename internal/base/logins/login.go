// Package logins stores what keeps a browser signed in to a service, as Playwright's
// storageState files.
package logins

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"awr/internal/base/weburl"
)

// Login is a storageState, with session storage and a note of awr's own.
type Login struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
	About   About    `json:"awr"`
}

// About is awr's note. Other programs' files have none.
type About struct {
	Version int       `json:"version"`
	SavedAt time.Time `json:"savedAt,omitzero"`
	// SignedInAt tells one sign-in from the next.
	SignedInAt time.Time `json:"signedInAt,omitzero"`
	// SignInURL is where the sign-in form was last seen, without its query.
	SignInURL string `json:"signInUrl,omitempty"`
}

// Cookie is a cookie of a [Login].
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for a cookie that ends with the browser.
	Expires      float64 `json:"expires"`
	HTTPOnly     bool    `json:"httpOnly"`
	Secure       bool    `json:"secure"`
	SameSite     string  `json:"sameSite,omitempty"`
	PartitionKey string  `json:"partitionKey,omitempty"`
}

// Origin is the storage of one origin.
type Origin struct {
	Origin         string `json:"origin"`
	LocalStorage   []Item `json:"localStorage"`
	SessionStorage []Item `json:"sessionStorage,omitempty"`
	// IndexedDB is kept as it was found, and is not put into a browser.
	IndexedDB json.RawMessage `json:"indexedDB,omitempty"`
}

// Item is a key of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ExpiredAt reports whether the cookie has run out by some time.
func (c Cookie) ExpiredAt(now time.Time) bool {
	return c.Expires > 0 && c.Expires < float64(now.Unix())
}

func (c Cookie) key() string { return c.Name + ";" + c.Domain + ";" + c.Path + ";" + c.PartitionKey }

// isFor reports whether the cookie belongs to a host. A leading dot takes in subdomains.
func (c Cookie) isFor(host string) bool {
	domain := strings.ToLower(c.Domain)
	return host == domain || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}

// Covers reports whether the login holds anything for the site of an address.
func (l *Login) Covers(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	storage := l.Storage(weburl.Origin(address))
	return len(storage.LocalStorage)+len(storage.SessionStorage) > 0 ||
		slices.ContainsFunc(l.Cookies, func(c Cookie) bool { return c.isFor(parsed.Hostname()) })
}

// within returns l without what belongs to other sites than a login's, unless that is empty.
func (l *Login) within(login *Login) *Login {
	if login.IsEmpty() {
		return l
	}
	sites := map[string]bool{}
	for _, cookie := range login.Cookies {
		sites[cookie.site()] = true
	}
	for _, origin := range login.Origins {
		sites[origin.site()] = sites[origin.site()] || len(origin.LocalStorage)+len(origin.SessionStorage) > 0
	}
	return &Login{
		Cookies: slices.DeleteFunc(slices.Clone(l.Cookies), func(c Cookie) bool { return !sites[c.site()] }),
		Origins: slices.DeleteFunc(slices.Clone(l.Origins), func(o Origin) bool { return !sites[o.site()] }),
	}
}

func (c Cookie) site() string { return siteOf(strings.TrimPrefix(c.Domain, ".")) }

func (o Origin) site() string { return siteOf((&url.URL{Host: weburl.Host(o.Origin)}).Hostname()) }

// siteOf returns the registrable domain of a host, or else the host.
func siteOf(host string) string {
	site, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(site, host)
}

// Gained reports whether l holds a value that an earlier state did not.
func (l *Login) Gained(before *Login) bool {
	lifeless := func(state *Login) *Login { // A longer life is no new value.
		cookies := slices.Clone(state.Cookies)
		for i := range cookies {
			cookies[i].Expires = 0
		}
		return &Login{Cookies: cookies, Origins: state.Origins}
	}
	return new(Login).Refresh(lifeless(before), lifeless(l))
}

// IsEmpty reports whether the login holds nothing that could sign a browser in.
func (l *Login) IsEmpty() bool {
	return len(l.Cookies) == 0 && !slices.ContainsFunc(l.Origins, func(o Origin) bool { return len(o.LocalStorage)+len(o.SessionStorage) > 0 })
}

// Storage returns the storage of an origin, which may be empty.
func (l *Login) Storage(origin string) Origin {
	if at := slices.IndexFunc(l.Origins, func(o Origin) bool { return o.Origin == origin }); at >= 0 {
		return l.Origins[at]
	}
	return Origin{Origin: origin}
}

// SetStorage replaces the storage of an origin.
func (l *Login) SetStorage(storage Origin) {
	l.Origins = put(slices.Clone(l.Origins), storage, func(o Origin) string { return o.Origin })
}

// Refresh takes over what a browser has gained or changed between two of its states, and
// reports whether there was anything. It drops nothing, so signing out cannot empty a login,
// and it leaves alone what another browser has refreshed meanwhile.
func (l *Login) Refresh(before, after *Login) (changed bool) {
	for _, cookie := range after.Cookies {
		if cookie.Value != "" && !cookie.ExpiredAt(time.Now()) && !slices.Contains(before.Cookies, cookie) {
			l.Cookies, changed = put(l.Cookies, cookie, Cookie.key), true
		}
	}
	refresh := func(kept, was, is []Item) []Item {
		for _, item := range is {
			if item.Value != "" && !slices.Contains(was, item) {
				kept, changed = put(slices.Clone(kept), item, func(i Item) string { return i.Name }), true
			}
		}
		return kept
	}
	for _, is := range after.Origins {
		kept, was := l.Storage(is.Origin), before.Storage(is.Origin)
		kept.LocalStorage = refresh(kept.LocalStorage, was.LocalStorage, is.LocalStorage)
		kept.SessionStorage = refresh(kept.SessionStorage, was.SessionStorage, is.SessionStorage)
		if len(kept.LocalStorage)+len(kept.SessionStorage) > 0 {
			l.SetStorage(kept)
		}
	}
	return changed
}

// put replaces the entry that has the same key, or else adds one.
func put[T any](list []T, entry T, key func(T) string) []T {
	if at := slices.IndexFunc(list, func(other T) bool { return key(other) == key(entry) }); at >= 0 {
		list[at] = entry
		return list
	}
	return append(list, entry)
}
