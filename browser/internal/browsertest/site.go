package browsertest

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"awr/internal/base/web/webtest"
	"awr/reader"
)

// Routes maps a path to HTML or to a handler.
type Routes map[string]any

// Site serves routes at two origins, and remembers what it was asked.
type Site struct {
	// URL and Other are different sites to a browser. HTML names the latter {other}.
	URL, Other string

	mu       sync.Mutex
	requests []*http.Request
}

// Serve starts a site that ends with the test.
func Serve(t *testing.T, pages Routes) *Site {
	t.Helper()
	s := &Site{}
	server := webtest.NewServer(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch page := pages[r.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<!DOCTYPE html>"+strings.NewReplacer("{self}", s.URL, "{other}", s.Other).Replace(page))
		case http.HandlerFunc:
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	t.Cleanup(server.Close)
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Asked returns the requests for a path.
func (s *Site) Asked(path string) (found []*http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if request.URL.Path == path {
			found = append(found, request)
		}
	}
	return found
}

// Reply answers with a status, a body and pairs of header names and values.
func Reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Plain answers 200 with a body.
func Plain(body string) http.HandlerFunc { return Reply(http.StatusOK, body) }

// Hang never answers.
var Hang http.HandlerFunc = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Convert reads an address with the shared renderer, unless the options say otherwise.
func Convert(t *testing.T, address string, options reader.Options) (*reader.Page, error) {
	t.Helper()
	if options.Renderer == nil {
		options.Renderer = Renderer
	}
	if options.Render == "" {
		options.Render = reader.RenderAlways
	}
	return reader.ConvertURL(t.Context(), address, options)
}

// MarkdownOf is [Convert] for a page that must load.
func MarkdownOf(t *testing.T, address string, options reader.Options) string {
	t.Helper()
	page, err := Convert(t, address, options)
	if err != nil {
		t.Fatal(err)
	}
	return page.Markdown()
}

// Expect checks that markdown has the wanted texts in order, and none that starts with "!".
func Expect(t *testing.T, markdown string, texts ...string) {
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

// PageCase is a page, what else its site serves, and what [Expect] should find.
type PageCase struct {
	HTML    string
	More    Routes
	Options reader.Options
	Want    []string
}

// RunPages serves and checks each case, beside other tests.
func RunPages(t *testing.T, cases map[string]PageCase) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pages := Routes{"/": c.HTML}
			for path, page := range c.More {
				pages[path] = page
			}
			Expect(t, MarkdownOf(t, Serve(t, pages).URL, c.Options), c.Want...)
		})
	}
}

// FreePort returns a loopback port on which nothing listens.
func FreePort(t *testing.T) int {
	listener := Must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// Eventually fails the test unless something comes to hold.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Shell is a page whose scripts write with show.
const Shell = `<main id=m>Loading</main><script>const show = text => m.textContent = text, get = async url => (await fetch(url)).text();`
