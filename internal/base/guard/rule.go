package guard

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"

	"awr/internal/base/weburl"
)

// Request is what a [Rule] is told of a request.
type Request struct {
	HostPort string
	Zone     Zone
	// URL is empty for a tunnel, and so is Header unless that is for a plain WebSocket.
	URL    string
	Header http.Header
}

// Rule reports whether a request may be made.
type Rule func(context.Context, Request) bool

// UpTo admits a zone and those before it.
func UpTo(zone Zone) Rule {
	return func(_ context.Context, r Request) bool { return r.Zone <= zone }
}

// Named admits the public internet, and the origins of the given URLs even if they are private.
func Named(addresses ...string) Rule {
	var named []string
	for _, address := range addresses {
		named = append(named, HostPort(address))
	}
	return func(_ context.Context, r Request) bool {
		return r.Zone == Public || r.Zone == Private && slices.Contains(named, r.HostPort)
	}
}

// LikeFirst is for loading one page: a private one may reach private addresses, and a public one
// may not.
func LikeFirst() Rule {
	var first atomic.Pointer[Zone]
	return func(_ context.Context, r Request) bool {
		first.CompareAndSwap(nil, &r.Zone)
		return r.Zone <= min(*first.Load(), Private)
	}
}

// ForPage is for the browser that shows a page which the user chose. The page may be anywhere,
// but reaches other private addresses only if it is private. One that the browser is handed, and
// so does not request, is private only if its address says so.
func ForPage(address string, isHanded bool) Rule {
	var first atomic.Pointer[Zone]
	if isHanded && (IsLocal(address) || !weburl.IsWeb(address)) {
		first.Store(new(Private))
	} else if isHanded {
		first.Store(new(Public))
	}
	return func(_ context.Context, r Request) bool {
		first.CompareAndSwap(nil, &r.Zone)
		return r.Zone <= *first.Load() && (r.Zone <= Private || r.HostPort == HostPort(address))
	}
}

// ForAPIs is for the servers of imported tools, which the user chose and may be awr's own.
func ForAPIs(allowLinkLocal bool) Rule {
	return func(_ context.Context, r Request) bool { return r.Zone != Restricted || allowLinkLocal }
}

// Unless returns the rule that --allow-private leaves, if allowPrivate is set, or else r.
func (r Rule) Unless(allowPrivate bool) Rule {
	if allowPrivate {
		return UpTo(Restricted)
	}
	return r
}
