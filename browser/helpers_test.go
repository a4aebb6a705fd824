package browser

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"awr/reader"
)

// shared is the one browser of all tests that need none of their own.
var shared = NewRenderer(RendererOptions{Progress: os.Stderr})

func TestMain(m *testing.M) {
	if address := os.Getenv(childVariable); address != "" {
		os.Exit(runChild(address))
	}
	// The tests mostly wait, so more of them fit than there are cores.
	_ = flag.Set("test.parallel", "5")
	if err := shared.Install(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer shared.Close()
	defer stopLive()
	m.Run()
}

// routes maps a path to HTML or to a handler.
type routes map[string]any

// site serves routes at two origins, and remembers what it was asked.
type site struct {
	// url and other are different sites to a browser. HTML names the latter {other}.
	url, other string

	mu       sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, pages routes) *site {
	t.Helper()
	s := &site{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch page := pages[r.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<!DOCTYPE html>"+strings.NewReplacer("{self}", s.url, "{other}", s.other).Replace(page))
		case http.HandlerFunc:
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	s.url = "http://" + server.Listener.Addr().String()
	s.other = strings.Replace(s.url, "127.0.0.1", "localhost", 1)
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// asked returns the requests for a path.
func (s *site) asked(path string) (found []*http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if request.URL.Path == path {
			found = append(found, request)
		}
	}
	return found
}

// reply answers with a status, a body and pairs of header names and values.
func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func plain(body string) http.HandlerFunc { return reply(http.StatusOK, body) }

var hang http.HandlerFunc = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func convert(t *testing.T, address string, options reader.Options) (*reader.Page, error) {
	t.Helper()
	if options.Renderer == nil {
		options.Renderer = shared
	}
	if options.Render == "" {
		options.Render = reader.RenderAlways
	}
	return reader.ConvertURL(t.Context(), address, options)
}

func markdownOf(t *testing.T, address string, options reader.Options) string {
	t.Helper()
	page, err := convert(t, address, options)
	if err != nil {
		t.Fatal(err)
	}
	return page.Markdown()
}

// expect checks that markdown has the wanted texts in order, and none that starts with "!".
func expect(t *testing.T, markdown string, texts ...string) {
	t.Helper()
	rest := markdown
	for _, text := range texts {
		var ok bool
		if unwanted, negated := strings.CutPrefix(text, "!"); negated {
			ok = !strings.Contains(markdown, unwanted)
		} else {
			_, rest, ok = strings.Cut(rest, text)
		}
		if !ok {
			t.Fatalf("want %q of:\n%.1500s", text, markdown)
		}
	}
}

// pageCase is a page, what else its site serves, and what [expect] should find.
type pageCase struct {
	html    string
	more    routes
	options reader.Options
	want    []string
}

func runPages(t *testing.T, cases map[string]pageCase) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pages := routes{"/": c.html}
			for path, page := range c.more {
				pages[path] = page
			}
			expect(t, markdownOf(t, serve(t, pages).url, c.options), c.want...)
		})
	}
}
