package guard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/proxy"

	"awr/internal/web"
	"awr/output"
)

// Proxy is an HTTP proxy on loopback that reaches only what its [Addresses] allow. A browser
// that uses it is held to them in every redirect, frame, worker and socket.
type Proxy struct {
	URL *url.URL

	addresses *Addresses
	upstream  *url.URL
	server    http.Server
	// direct and chained forward plain requests, without and with the user's own proxy.
	direct, chained *http.Transport
	stop            context.CancelFunc

	mu      sync.Mutex
	failure error
}

// StartProxy starts a proxy, which must be closed. It passes requests on to upstream, or if
// that is nil to the environment's proxy, if there is one.
func (a *Addresses) StartProxy(upstream *url.URL) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{
		URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}, addresses: a, upstream: upstream, stop: stop,
		direct:  &http.Transport{DialContext: a.Dial, DisableCompression: true},
		chained: &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) { return web.Proxy(upstream, r.URL) }, DisableCompression: true},
	}
	p.server = http.Server{
		Handler: http.HandlerFunc(p.serve), ErrorLog: quiet, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = p.server.Serve(listener) }() // It ends when it is closed.
	return p, nil
}

var quiet = log.New(io.Discard, "", 0)

// Close ends the proxy and all its connections.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	p.direct.CloseIdleConnections()
	p.chained.CloseIdleConnections()
}

// Failure returns, and forgets, why the proxy dropped a request: a refusal if there was one,
// or else the latest cause, or nil.
func (p *Proxy) Failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	failure := p.failure
	p.failure = nil
	return failure
}

// drop hangs up, since any answer could pass for the site's own.
func (p *Proxy) drop(_ http.ResponseWriter, r *http.Request, cause error) {
	if output.KindOf(cause) == output.Failed {
		cause = output.Network.Errorf("the connection failed: %w", cause)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if output.KindOf(p.failure) != output.Forbidden && r.Context().Err() == nil {
		p.failure = cause
	}
	panic(http.ErrAbortHandler)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	target := r.URL
	if r.Method == http.MethodConnect {
		target = &url.URL{Scheme: "https", Host: r.Host}
	}
	upstream, err := web.Proxy(p.upstream, target)
	if err == nil && upstream != nil {
		err = p.addresses.check(r.Context(), hostPort(target)) // The other proxy does the connecting.
	}
	if err != nil {
		p.drop(w, r, err)
	}
	if r.Method == http.MethodConnect {
		p.tunnel(w, r, upstream)
		return
	}
	forward := httputil.ReverseProxy{
		Rewrite:   func(next *httputil.ProxyRequest) { next.Out.URL.RawQuery = next.In.URL.RawQuery },
		Transport: p.direct, ErrorHandler: p.drop, ErrorLog: quiet, FlushInterval: -1,
	}
	if upstream != nil {
		forward.Transport = p.chained
	}
	forward.ServeHTTP(w, r)
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request, upstream *url.URL) {
	far, err := p.connect(r.Context(), r.Host, upstream)
	if err != nil {
		p.drop(w, r, err)
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(r.Context(), func() { _ = far.Close() })()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func (p *Proxy) connect(ctx context.Context, address string, upstream *url.URL) (net.Conn, error) {
	switch {
	case upstream == nil:
		return p.addresses.Dial(ctx, "tcp", address)
	case upstream.Scheme == "http":
		return connectThrough(ctx, &net.Dialer{}, upstream, address)
	case upstream.Scheme == "https":
		return connectThrough(ctx, &tls.Dialer{}, upstream, address)
	}
	socks, err := proxy.FromURL(upstream, proxy.Direct)
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

// connectThrough asks an HTTP proxy for a tunnel.
func connectThrough(ctx context.Context, dialer proxy.ContextDialer, upstream *url.URL, address string) (net.Conn, error) {
	conn, err := dialer.DialContext(ctx, "tcp", hostPort(upstream))
	if err != nil {
		return nil, output.Network.Errorf("cannot reach the proxy: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if upstream.User != nil {
		password, _ := upstream.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)))
	}
	if err = request.Write(conn); err == nil {
		var response *http.Response
		//nolint:bodyclose // Its body is the tunnel.
		if response, err = http.ReadResponse(bufio.NewReader(conn), request); err == nil && response.StatusCode != http.StatusOK {
			err = output.Network.Errorf("the proxy answered HTTP %d", response.StatusCode)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}
