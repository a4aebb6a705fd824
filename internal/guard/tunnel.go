package guard

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
)

// longestHandshake is the most of a WebSocket's first request that is read ahead.
const longestHandshake = 256 << 10

// tunnel answers CONNECT. It hears the client out before it connects, since a plain WebSocket's
// first request tells which page opened it.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(r.Context(), func() { _ = near.Close() })()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	first, err := buffered.Peek(1)
	if err != nil {
		return
	}
	var (
		request Request
		heard   bytes.Buffer
	)
	if first[0] == 'G' {
		handshake, err := http.ReadRequest(bufio.NewReader(io.TeeReader(io.LimitReader(buffered, longestHandshake), &heard)))
		if err != nil {
			return
		}
		request.Header = handshake.Header
	}
	far, err := p.open(r.Context(), r.Host, &request)
	if err != nil {
		p.drop(w, r, err)
	}
	defer far.Close()
	p.remember(request.HostPort, nil)
	p.tunnels.Store(far, request)
	defer p.tunnels.Delete(far)
	go func() {
		_, _ = io.Copy(far, io.MultiReader(&heard, buffered))
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// open connects a tunnel if its request is admitted, and fills in where that goes.
func (p *Proxy) open(ctx context.Context, address string, request *Request) (net.Conn, error) {
	target := &url.URL{Scheme: "https", Host: address}
	upstream, to, err := p.transport.route(ctx, target, *request)
	request.HostPort, request.Zone = hostPort(target), to.zone
	switch {
	case err != nil:
		return nil, err
	case upstream != nil:
		return dialThrough(ctx, upstream, address)
	}
	return p.transport.addresses.connect(ctx, to.targets)
}

// CloseTunnels ends the open tunnels for which unwanted holds.
func (p *Proxy) CloseTunnels(unwanted func(Request) bool) {
	for conn, request := range p.tunnels.Range {
		if unwanted(request.(Request)) {
			_ = conn.(net.Conn).Close()
		}
	}
}
