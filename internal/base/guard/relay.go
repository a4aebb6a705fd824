package guard

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
)

// longestHead bounds a request's first line and headers. Chromium's addresses go up to 2 MB.
const longestHead = 4 << 20

// head is the start of a request, which is passed on as the browser wrote it. net/http would
// refuse or respell what a browser and an old server agree on.
type head struct {
	method, target string
	header         http.Header
	// rest is all that follows the target, without the headers that are for a proxy.
	rest []byte
}

func readHead(from *bufio.Reader) (h head, err error) {
	var read []byte
	for !bytes.HasSuffix(read, []byte("\r\n\r\n")) {
		part, err := from.ReadSlice('\n')
		if read = append(read, part...); err != nil && !errors.Is(err, bufio.ErrBufferFull) || len(read) > longestHead {
			return h, io.ErrUnexpectedEOF
		}
	}
	first, lines, _ := strings.Cut(string(read), "\n")
	parts := strings.SplitN(first, " ", 3)
	if len(parts) != 3 {
		return h, io.ErrUnexpectedEOF
	}
	h = head{parts[0], parts[1], http.Header{}, []byte(" " + parts[2] + "\n")}
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(line, ":")
		switch h.header.Add(name, strings.TrimSpace(value)); strings.ToLower(name) {
		case "proxy-authorization":
		case "proxy-connection":
			h.rest = append(h.rest, "Connection:"+value...)
		default:
			h.rest = append(h.rest, line...)
		}
	}
	return h, nil
}

func (h head) writeTo(conn net.Conn, target string) error {
	_, err := conn.Write(append([]byte(h.method+" "+target), h.rest...))
	return err
}

// relay serves one connection of a client. It hangs up on whatever it cannot pass on, since any
// answer could pass for the site's own. Replies are only copied.
func (p *Proxy) relay(ctx context.Context, near net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = near.Close() })
	c := &client{Proxy: p, near: near, from: bufio.NewReader(near)}
	defer c.replaceFar(nil)
	for {
		h, err := readHead(c.from)
		if err == nil && h.method == http.MethodConnect {
			c.tunnel(ctx, h.target)
			return
		}
		if err != nil || c.forward(ctx, h) != nil {
			return
		}
	}
}

// client is a connection to the proxy, and the one that its requests go on by.
type client struct {
	*Proxy
	near net.Conn
	from *bufio.Reader
	far  atomic.Pointer[net.Conn]
	// route says where far leads.
	route string
}

// replaceFar starts copying another connection's replies. Its end is the client's too.
func (c *client) replaceFar(far *net.Conn) {
	if earlier := c.far.Swap(far); earlier != nil {
		_ = (*earlier).Close()
	}
	if far != nil {
		go func() {
			if _, _ = io.Copy(c.near, *far); c.far.Load() == far {
				_ = c.near.Close()
			}
		}()
	}
}

// forward passes on a plain request. Each is judged, also on a connection that is open already.
func (c *client) forward(ctx context.Context, h head) error {
	authority, path, _ := strings.Cut(strings.TrimPrefix(h.target, "http://"), "/")
	if authority == "" {
		return io.ErrUnexpectedEOF
	}
	site, target := &url.URL{Scheme: "http", Host: authority}, "/"+path
	proxy, to, err := c.addresses.route(ctx, c.upstream, site, Request{URL: h.target, Header: h.header})
	isForProxy := proxy != nil && strings.HasPrefix(proxy.Scheme, "http")
	if route := hostPort(site) + " " + strconv.Itoa(int(to.zone)); err == nil && route != c.route {
		var far net.Conn
		if isForProxy {
			far, err = dialProxy(ctx, proxy)
		} else {
			far, err = c.open(ctx, proxy, hostPort(site), to)
		}
		if c.route = route; err == nil {
			c.replaceFar(&far)
		}
	}
	if c.remember(hostPort(site), err); err != nil {
		return err
	}
	if isForProxy {
		line, lines, _ := bytes.Cut(h.rest, []byte("\n"))
		target, h.rest = h.target, []byte(string(line)+"\n"+proxyAuthorization(proxy)+string(lines))
	}
	far := *c.far.Load()
	if err := h.writeTo(far, target); err != nil {
		return err
	}
	length, _ := strconv.ParseInt(h.header.Get("Content-Length"), 10, 64) // Browsers send no chunks over HTTP/1.1.
	_, err = io.CopyN(far, c.from, length)
	return err
}

// tunnel answers CONNECT. It hears the client out before it connects, since a plain WebSocket's
// first request tells which page opened it.
func (c *client) tunnel(ctx context.Context, address string) {
	_, _ = io.WriteString(c.near, "HTTP/1.1 200 OK\r\n\r\n")
	var handshake head
	first, err := c.from.Peek(1)
	if err == nil && first[0] == 'G' {
		handshake, err = readHead(c.from)
	}
	if err != nil {
		return
	}
	var far net.Conn
	site := &url.URL{Scheme: "https", Host: address}
	proxy, to, err := c.addresses.route(ctx, c.upstream, site, Request{Header: handshake.header})
	if err == nil {
		far, err = c.open(ctx, proxy, address, to)
	}
	if c.remember(hostPort(site), err); err != nil {
		return
	}
	c.replaceFar(&far)
	c.tunnels.Store(far, Request{HostPort: hostPort(site), Zone: to.zone, Header: handshake.header})
	defer c.tunnels.Delete(far)
	if handshake.method == "" || handshake.writeTo(far, handshake.target) == nil {
		_, _ = io.Copy(far, c.from)
	}
}

func (c *client) open(ctx context.Context, proxy *url.URL, address string, to destination) (net.Conn, error) {
	if proxy != nil {
		return dialThrough(ctx, proxy, address)
	}
	return c.addresses.connect(ctx, to.targets)
}
