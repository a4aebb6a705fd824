package tabserver

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"awr/internal/base/web"
	"awr/internal/server/httpapi"
	"awr/internal/service"
	"awr/output"
	"awr/reader"
)

// pollInterval is the pause between looks at a server that is starting or stopping.
const pollInterval = 5 * time.Millisecond

// Server is the background process.
type Server struct {
	// Build names the binary. A client from another one ends the server.
	Build string
	// Idle is how long the server waits for a request before it ends.
	Idle   time.Duration
	Config service.Config

	api *httpapi.Server
	end context.CancelFunc
	// leases has the pages that agents hold, by ID.
	leases sync.Map

	mu        sync.Mutex
	active    int
	idleTimer *time.Timer
	// staged are the folders of files that were handed over for upload.
	staged []string
}

// Run serves until ctx ends, the server is idle or a client stops it. If another is already
// serving, it returns at once.
func (s *Server) Run(ctx context.Context) error {
	dir, err := openRunDir()
	if err != nil {
		return err
	}
	lock := flock.New(dir.path(lockName))
	defer lock.Close()
	for { // The lock's holder may be on its way in or on its way out.
		locked, err := lock.TryLock()
		if locked {
			break
		}
		if err != nil || dir.answers(ctx) || web.Sleep(ctx, pollInterval) != nil {
			return err
		}
	}
	// Profiles are kept apart from those of 'awr serve', so that both can run at once.
	s.Config.NoCDP, s.Config.Private, s.Config.Token = true, true, ""
	s.Config.ProfileDir = filepath.Join(s.Config.ProfileDir, ".tab")
	operations, err := service.New(s.Config)
	if err != nil {
		return err
	}
	defer s.removeStaged()
	defer operations.Close()
	if s.api, err = httpapi.New(operations); err != nil {
		return err
	}
	s.api.Answer("POST /render", s.render)
	s.api.Handle("POST /pilot", http.HandlerFunc(s.lease))
	s.api.Handle("POST /pilot/{lease}", http.HandlerFunc(s.usePage))
	s.api.Answer("POST /allow-private", s.allowPrivate)
	s.api.Answer("POST /stage", s.stage)
	recordings := &captures{service: operations}
	s.api.Answer("POST /capture/start", recordings.start)
	s.api.Answer("POST /capture/analyse", recordings.analyse)
	s.api.Answer("POST /capture/discard", recordings.discard)
	s.api.Answer("POST /exit", func(*http.Request) (any, error) { s.end(); return struct{}{}, nil })

	listener, err := dir.listen()
	if err != nil {
		return err
	}
	defer os.Remove(dir.path(socketName))
	ctx, s.end = context.WithCancel(ctx)
	defer s.end()
	s.idleTimer = time.AfterFunc(s.Idle, s.end)
	server := &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with the listener.
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace)
	return server.Close()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get(buildHeader) != s.Build && r.URL.Path != "/exit" {
		w.WriteHeader(http.StatusUpgradeRequired)
		return
	}
	s.count(1)
	defer s.count(-1)
	s.api.ServeHTTP(w, r)
}

// count follows the requests under way. The idle time runs only while there is none.
func (s *Server) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active += change; s.active == 0 {
		s.idleTimer.Reset(s.Idle)
	} else {
		s.idleTimer.Stop()
	}
}

// readCall reads the whole body, after which a client that leaves cancels its request.
func readCall(r *http.Request, call any) error {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, call)
	}
	if err != nil {
		return output.Usage.Errorf("%w", err)
	}
	return nil
}

// renderCall is the body of /render. With no request, it only starts the browser.
type renderCall struct {
	Request  *reader.RenderRequest
	Deadline time.Time
}

func (s *Server) render(r *http.Request) (any, error) {
	var call renderCall
	if err := readCall(r, &call); err != nil {
		return nil, err
	}
	b, err := s.api.Service.Profile(profileOf(r))
	if err != nil {
		return nil, err
	}
	if call.Request == nil {
		return struct{}{}, b.Start(r.Context())
	}
	ctx, cancel := context.WithDeadline(r.Context(), call.Deadline)
	defer cancel()
	return b.Render(ctx, *call.Request)
}

func (s *Server) allowPrivate(r *http.Request) (any, error) {
	b, err := s.api.Service.Profile(profileOf(r))
	if err == nil {
		b.AllowPrivate()
	}
	return struct{}{}, err
}

// stage makes a folder from which the browser may upload. A page may read a chosen file at
// any later time, so the folder lasts as long as the server.
func (s *Server) stage(*http.Request) (any, error) {
	if err := os.MkdirAll(s.Config.FileDir, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(s.Config.FileDir, "upload-")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.staged = append(s.staged, dir)
	return dir, err
}

func (s *Server) removeStaged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dir := range s.staged {
		_ = os.RemoveAll(dir)
	}
}
