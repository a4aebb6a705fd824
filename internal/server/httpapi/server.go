// Package httpapi serves browser profiles over HTTP. It only translates: requests become calls
// of package browser, and errors become statuses.
package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/sockowner"
	"awr/internal/base/text"
	"awr/output"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// farewellTime is how long cancelled requests get to send their last reply.
	farewellTime = 2 * time.Second
)

// Server is the HTTP API with the browsers behind it. It must be closed.
type Server struct {
	config Config
	mux    *http.ServeMux
	// lifetime ends when the server closes, and every request with it.
	lifetime context.Context
	end      context.CancelFunc

	mu       sync.Mutex
	profiles map[string]*profile
}

// New returns a server that has started no browser yet.
func New(config Config) (*Server, error) {
	config, err := config.settled()
	if err != nil {
		return nil, err
	}
	if config.isExposed() && config.Token == "" {
		return nil, output.Usage.Errorf("binding to %s would let other machines drive your browser", config.BindAddress).
			WithHint("Set AWR_TOKEN or --token to a long random secret, or bind to 127.0.0.1.")
	}
	if config.isExposed() && config.TokenFoundAt != "" {
		return nil, output.Usage.Errorf("%s: AWR_TOKEN would let other machines in, and you did not name this file", config.TokenFoundAt).
			WithHint("Pass --env .env to trust the file, or set AWR_TOKEN in the environment.")
	}
	s := &Server{config: config, mux: http.NewServeMux(), profiles: map[string]*profile{}}
	s.lifetime, s.end = context.WithCancel(context.Background())
	for _, route := range routes() {
		s.mux.Handle(route.pattern(), route.handler(s))
	}
	s.mux.HandleFunc("/", s.refuseUnknown)
	return s, nil
}

// SharedOptions returns the settings that hold for other browsers of this process too.
func (s *Server) SharedOptions() browser.Options {
	c := s.config
	return browser.Options{Headless: c.Headless, ExecutablePath: c.ExecutablePath, FileDir: c.FileDir, NoEvaluate: c.NoEvaluate, AllowPrivate: c.AllowPrivate, Progress: c.Progress}
}

// Handle adds a route, under the same guards as the others.
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// ServeHTTP answers a request that passes the guards.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !s.admit(w, r) {
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	r = r.WithContext(ctx)
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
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

// Serve answers requests until ctx ends, and then closes the server. Other users of the machine
// need the token.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.Close()
	server := &http.Server{Handler: http.HandlerFunc(s.serveUser), ConnContext: sockowner.ConnContext, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.end()
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	_ = server.Shutdown(farewell) // Whoever is still connected is cut off.
	return nil
}

// Close cancels all requests, stops every browser and waits until they are gone.
func (s *Server) Close() {
	s.end()
	var stops sync.WaitGroup
	s.mu.Lock()
	for _, p := range s.profiles {
		running := p.browser
		stops.Go(func() { running.Stop() })
	}
	s.mu.Unlock()
	stops.Wait()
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
		WriteError(w, output.NotFound.Errorf("there is no route %s", path).WithHint("GET /openapi.json lists the routes."))
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	writeFailure(w, http.StatusMethodNotAllowed, output.Usage.Errorf("%s does not take %s", path, r.Method).WithHint("Use %s.", allowed[0]))
}

// Answer returns a handler that replies with what work returns, as JSON.
func Answer(work func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if value, err := work(r); err != nil {
			WriteError(w, err)
		} else {
			writeJSON(w, http.StatusOK, value)
		}
	})
}

// WriteError replies with {error, code, hint} and the status of the error's kind. The error
// ends with the hint too, since clients of browser-controller show nothing else.
func WriteError(w http.ResponseWriter, err error) {
	writeFailure(w, output.KindOf(err).StatusCode(), err)
}

func writeFailure(w http.ResponseWriter, status int, err error) {
	message, hint := strings.TrimSpace(err.Error()), hintFor(err)
	if hint != "" {
		separator := ". "
		if strings.Contains(message, "\n") {
			separator = "\n"
		} else {
			message = strings.TrimSuffix(message, ".")
		}
		message += separator + hint
	}
	writeJSON(w, status, reply{"error": text.Printable(message), "code": output.KindOf(err), "hint": text.Printable(hint)})
}

// hintFor replaces the general hints that speak of command-line flags.
func hintFor(err error) string {
	kind, hint := output.KindOf(err), output.HintOf(err)
	if hint != output.HintOf(kind) {
		return hint
	}
	switch kind {
	case output.Timeout:
		return "Try again, allow more time with timeoutMs, or close the tab if its page hangs."
	case output.NoBrowser:
		return "Run 'awr doctor --install' where the server runs."
	default:
		return hint
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only if the client is gone.
}

func isTooLarge(err error) bool {
	_, ok := errors.AsType[*http.MaxBytesError](err)
	return ok
}
