package guard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"

	"awr/output"
)

// dialThrough opens a tunnel by way of the user's own proxy.
func dialThrough(ctx context.Context, upstream *url.URL, address string) (net.Conn, error) {
	switch upstream.Scheme {
	case "http":
		return connectThrough(ctx, &net.Dialer{}, upstream, address)
	case "https":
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
