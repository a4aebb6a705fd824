package guard

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"awr/internal/sockowner"
	"awr/internal/web"
	"awr/output"
)

// mostFailures is how many dropped requests a proxy can still explain.
const mostFailures = 100

// Proxy is an HTTP proxy on loopback that reaches only what its [Addresses] allow. A browser
// that uses it is held to them in every redirect, frame, worker and socket.
type Proxy struct {
	URL *url.URL

	transport *Transport
	server    http.Server
	stop      context.CancelFunc
	// tunnels maps each open one to the [Request] that it was admitted for.
	tunnels sync.Map

	mu       sync.Mutex
	failures []failure
}

// failure is why a request was dropped.
type failure struct {
	hostPort string
	cause    error
}

// StartProxy starts a proxy, which must be closed. upstream is as for [Addresses.Transport].
func (a *Addresses) StartProxy(upstream *url.URL) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{
		URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}, stop: stop,
		// A browser keeps up to six connections to a host.
		transport: a.forOwner(upstream).Transport(&http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 6, IdleConnTimeout: time.Minute}, upstream),
	}
	p.server = http.Server{
		Handler: http.HandlerFunc(p.serve), ErrorLog: quiet, ReadHeaderTimeout: time.Minute, ConnContext: sockowner.ConnContext,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = p.server.Serve(listener) }() // It ends when it is closed.
	return p, nil
}

// forOwner keeps from other users of the machine what the proxy would add to their own reach: this
// user's place on loopback, and this user's proxy. Asking is slow on some systems, and where it
// cannot be done, no server can be relying on it.
func (a *Addresses) forOwner(upstream *url.URL) *Addresses {
	environment, guarded := web.ProxyEnvironment(), *a
	isChained := upstream != nil || environment.HTTPProxy+environment.HTTPSProxy != ""
	guarded.rule = func(ctx context.Context, r Request) bool {
		isStranger := (isChained || r.Zone != Public) && errors.Is(sockowner.CheckRequest(ctx), sockowner.ErrOtherUser)
		return !isStranger && a.rule(ctx, r)
	}
	return &guarded
}

var quiet = log.New(io.Discard, "", 0)

// Close ends the proxy and all its connections.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

// Failure returns, and forgets, why the proxy dropped a request: a refusal if there was one,
// or else the latest cause, or nil.
func (p *Proxy) Failure() (cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, dropped := range p.failures {
		if !errors.Is(cause, output.Forbidden) {
			cause = dropped.cause
		}
	}
	p.failures = nil
	return cause
}

// FailureOf returns why the latest request to a URL's host and port was dropped, or nil if it was not.
func (p *Proxy) FailureOf(address string) error {
	wanted := HostPort(address)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, dropped := range p.failures {
		if dropped.hostPort == wanted {
			return dropped.cause
		}
	}
	return nil
}

// remember keeps the outcome of the latest request to a host.
func (p *Proxy) remember(hostPort string, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = slices.DeleteFunc(p.failures, func(earlier failure) bool { return earlier.hostPort == hostPort })
	if cause != nil {
		p.failures = append(p.failures[max(len(p.failures)+1-mostFailures, 0):], failure{hostPort, cause})
	}
}

// drop hangs up, since any answer could pass for the site's own.
func (p *Proxy) drop(_ http.ResponseWriter, r *http.Request, cause error) {
	if output.KindOf(cause) == output.Failed {
		cause = output.Network.Errorf("the connection failed: %w", cause)
	}
	if r.Context().Err() == nil {
		p.remember(hostPort(r.URL), cause)
	}
	panic(http.ErrAbortHandler)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		p.tunnel(w, r)
		return
	}
	// The browser must get the site's answer, with nothing that net/http would add.
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
	forward := httputil.ReverseProxy{
		Rewrite:        func(next *httputil.ProxyRequest) { next.Out.URL.RawQuery = next.In.URL.RawQuery },
		ModifyResponse: func(*http.Response) error { p.remember(hostPort(r.URL), nil); return nil },
		Transport:      p.transport, ErrorHandler: p.drop, ErrorLog: quiet, FlushInterval: -1,
	}
	forward.ServeHTTP(w, r)
}
