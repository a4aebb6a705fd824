package guard

import (
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"awr/internal/base/sockowner"
	"awr/internal/base/web"
	"awr/output"
)

// mostFailures is how many dropped requests a proxy can still explain.
const mostFailures = 100

// Proxy is an HTTP proxy on loopback that reaches only what its [Addresses] allow. A browser
// that uses it is held to them in every redirect, frame, worker and socket.
type Proxy struct {
	URL *url.URL

	addresses *Addresses
	upstream  *url.URL
	stop      func()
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
	p := &Proxy{URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}, addresses: a.forOwner(upstream), upstream: upstream}
	p.stop = func() { stop(); _ = listener.Close() }
	go func() {
		for {
			near, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil { // The process may be out of files for a moment.
				time.Sleep(10 * time.Millisecond)
				continue
			}
			go p.relay(sockowner.ConnContext(ctx, near), near)
		}
	}()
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

// Close ends the proxy and all its connections.
func (p *Proxy) Close() { p.stop() }

// CloseTunnels ends the open tunnels for which unwanted holds.
func (p *Proxy) CloseTunnels(unwanted func(Request) bool) {
	for conn, request := range p.tunnels.Range {
		if unwanted(request.(Request)) {
			_ = conn.(net.Conn).Close()
		}
	}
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
	if cause != nil && output.KindOf(cause) == output.Failed {
		cause = output.Network.Errorf("the connection failed: %w", cause)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = slices.DeleteFunc(p.failures, func(earlier failure) bool { return earlier.hostPort == hostPort })
	if cause != nil {
		p.failures = append(p.failures[max(len(p.failures)+1-mostFailures, 0):], failure{hostPort, cause})
	}
}
