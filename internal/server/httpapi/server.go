// Package httpapi serves browser profiles over HTTP. It only translates: requests become calls
// of package service, and errors become statuses.
package httpapi

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"awr/internal/base/guard"
	"awr/internal/base/schema"
	"awr/internal/base/sockowner"
	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// farewellTime is how long cancelled requests get to send their last reply.
	farewellTime = 2 * time.Second
)

// Server is the HTTP API of a service.
type Server struct {
	Service *service.Service
	config  service.Config
	mux     *http.ServeMux
	// open are the patterns that need no token.
	open []string
}

// New refuses settings that would let strangers in.
func New(operations *service.Service) (*Server, error) {
	config := operations.Config()
	s := &Server{Service: operations, config: config, mux: http.NewServeMux()}
	if s.isExposed() && config.Token == "" {
		return nil, output.Usage.Errorf("binding to %s would let other machines drive your browser", config.BindAddress).
			WithHint("Set AWR_TOKEN or --token to a long random secret, or bind to 127.0.0.1.")
	}
	if s.isExposed() && config.TokenFoundAt != "" {
		return nil, output.Usage.Errorf("%s: AWR_TOKEN would let other machines in, and you did not name this file", config.TokenFoundAt).
			WithHint("Pass --env .env to trust the file, or set AWR_TOKEN in the environment.")
	}
	for _, route := range routes() {
		s.mux.Handle(route.pattern(), route.handler(s))
	}
	s.mux.HandleFunc("/", s.refuseUnknown)
	return s, nil
}

// Handle adds a route, under the same guards as the others.
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// HandleOpen adds a route that needs no token, for the page that asks for one.
func (s *Server) HandleOpen(pattern string, handler http.Handler) {
	s.open = append(s.open, pattern)
	s.mux.Handle(pattern, handler)
}

// ServeHTTP answers a request that passes the guards.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !s.admit(w, r) {
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.Service.Lifetime(), cancel)()
	r = r.WithContext(ctx)
	r.Body = http.MaxBytesReader(w, r.Body, schema.MaxBytes)
	s.mux.ServeHTTP(w, r)
}

// Listen opens the address that the config names.
func (s *Server) Listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(s.config.BindAddress, strconv.Itoa(s.config.ServerPort)))
	if err != nil {
		return nil, output.Network.Errorf("%w", err).WithHint("Stop what is listening there, or choose another --port or --bind.")
	}
	return guard.Reserve(listener), nil
}

// Serve answers requests until ctx ends, and then closes the service. Other users of the machine
// need the token.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.Service.Close()
	server := &http.Server{Handler: http.HandlerFunc(s.serveUser), ConnContext: sockowner.ConnContext, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	go s.Service.Close() // Logins are saved without waiting for clients to leave.
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	_ = server.Shutdown(farewell) // Whoever is still connected is cut off.
	return nil
}

func (s *Server) refuseUnknown(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	path := text.Clip(r.URL.Path, 80)
	if len(allowed) == 0 {
		s.WriteError(w, output.NotFound.Errorf("there is no route %s", path).WithHint("GET /openapi.json lists the routes."))
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	s.writeFailure(w, http.StatusMethodNotAllowed, output.Usage.Errorf("%s does not take %s", path, r.Method).WithHint("Use %s.", allowed[0]), noFields)
}
