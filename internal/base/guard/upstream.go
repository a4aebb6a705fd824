package guard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"awr/output"
)

// dialThrough opens a tunnel by way of the user's own proxy.
func dialThrough(ctx context.Context, upstream *url.URL, address string) (net.Conn, error) {
	if !strings.HasPrefix(upstream.Scheme, "http") {
		socks, err := proxy.FromURL(upstream, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	conn, err := dialProxy(ctx, upstream)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err = fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n%s\r\n", address, proxyAuthorization(upstream)); err == nil {
		var response *http.Response
		//nolint:bodyclose // Its body is the tunnel.
		if response, err = http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: http.MethodConnect}); err == nil && response.StatusCode != http.StatusOK {
			err = output.Network.Errorf("the proxy answered HTTP %d", response.StatusCode)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// dialProxy connects to an HTTP proxy.
func dialProxy(ctx context.Context, upstream *url.URL) (net.Conn, error) {
	var dialer proxy.ContextDialer = &net.Dialer{}
	if upstream.Scheme == "https" {
		dialer = &tls.Dialer{}
	}
	conn, err := dialer.DialContext(ctx, "tcp", hostPort(upstream))
	if err != nil {
		return nil, output.Network.Errorf("cannot reach the proxy: %w", err)
	}
	return conn, nil
}

// proxyAuthorization is the header's whole line, or "".
func proxyAuthorization(upstream *url.URL) string {
	if upstream.User == nil {
		return ""
	}
	password, _ := upstream.User.Password()
	return "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)) + "\r\n"
}
