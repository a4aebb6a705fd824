// Package webtest serves handlers that may hold a request open, for tests and benchmarks.
package webtest

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
)

// Server is an [httptest.Server] whose Close cancels the requests that it waits for.
type Server struct {
	*httptest.Server
	cancel context.CancelFunc
}

// NewServer starts a server on loopback, which must be closed.
func NewServer(handler http.HandlerFunc) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	server := httptest.NewUnstartedServer(handler)
	server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	server.Start()
	return &Server{server, cancel}
}

// Close stops the server. Cutting its connections would not do, since a browser then sends
// its request again, and that one would be held for ever.
func (s *Server) Close() {
	s.cancel()
	s.CloseClientConnections()
	s.Server.Close()
}
