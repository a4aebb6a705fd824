package guard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"

	"awr/internal/base/web"
	"awr/output"
)

// Transport is an [http.RoundTripper] that asks its rule about every request.
type Transport struct {
	addresses *Addresses
	upstream  *url.URL
	// direct has a pool for each zone, so that no request is sent over a connection that it
	// could not have opened. chained goes by way of the user's own proxy.
	direct  [Own + 1]*http.Transport
	chained *http.Transport
}

// Transport guards copies of base. It passes requests on to the proxy upstream, or if that is nil
// to the environment's, if there is one.
func (a *Addresses) Transport(base *http.Transport, upstream *url.URL) *Transport {
	t := &Transport{addresses: a, upstream: upstream, chained: base.Clone()}
	t.chained.Proxy = func(r *http.Request) (*url.URL, error) { return web.Proxy(upstream, r.URL) }
	for zone := range Own + 1 {
		pool := base.Clone()
		pool.Proxy, pool.DialContext = nil, func(ctx context.Context, _, address string) (net.Conn, error) {
			return a.dialWithin(ctx, zone, address)
		}
		t.direct[zone] = pool
	}
	return t
}

// route admits a request, and returns where it goes: to a proxy, or else straight to a destination.
func (a *Addresses) route(ctx context.Context, upstream, target *url.URL, request Request) (proxy *url.URL, to destination, err error) {
	if proxy, err = web.Proxy(upstream, target); err != nil {
		return nil, to, err
	}
	request.HostPort = hostPort(target)
	// The other proxy may know names that this machine does not.
	if to, err = a.admit(ctx, request, proxy == nil); proxy != nil && !errors.Is(err, output.Forbidden) {
		err = nil
	}
	return proxy, to, err
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	proxy, to, err := t.addresses.route(r.Context(), t.upstream, r.URL, Request{URL: r.URL.String(), Header: r.Header})
	switch {
	case err != nil:
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	case proxy != nil:
		return t.chained.RoundTrip(r)
	}
	return t.direct[to.zone].RoundTrip(r)
}

// CloseIdleConnections is as for an [http.Transport].
func (t *Transport) CloseIdleConnections() {
	for _, pool := range append(t.direct[:], t.chained) {
		pool.CloseIdleConnections()
	}
}
