package crawl_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"awr/internal/site"
	"awr/internal/site/crawl"
	"awr/internal/site/export"
	"awr/reader"
)

// server is a site whose pages are HTML or handlers, by their path and query.
type server struct {
	t        *testing.T
	URL, dir string

	mu    sync.Mutex
	pages map[string]any
	// other answers where there is no page.
	other http.HandlerFunc
	asked []string
}

func serve(t *testing.T, pages map[string]any) *server {
	t.Helper()
	t.Parallel()
	s := &server{t: t, dir: t.TempDir(), pages: pages, other: http.NotFound}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		page, other := s.pages[r.RequestURI], s.other
		s.asked = append(s.asked, r.RequestURI)
		s.mu.Unlock()
		switch page := page.(type) {
		case string:
			tag := fmt.Sprintf(`"%.4x"`, sha256.Sum256([]byte(page)))
			if strings.Contains(page, "<html>") {
				w.Header().Set("Content-Type", "text/html")
			}
			if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
				w.WriteHeader(http.StatusNotModified)
			} else {
				fmt.Fprint(w, strings.ReplaceAll(page, "{self}", s.URL))
			}
		case http.Handler:
			page.ServeHTTP(w, r)
		default:
			other(w, r)
		}
	}))
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

func (s *server) set(pages map[string]any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.pages, pages)
}

func status(code int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
}

// page has a title, some HTML and links.
func page(title, body string, links ...string) string {
	menu := ""
	for _, link := range links {
		menu += fmt.Sprintf("<a href=%q>Next</a> ", link)
	}
	return fmt.Sprintf("<html><title>%s</title><nav>%s</nav><main><h1>%[1]s</h1><p>%[3]s</main>", title, menu, body)
}

func (s *server) job(start string) crawl.Crawl {
	return crawl.Crawl{
		Start: site.Source{Name: s.URL + start, URL: s.URL + start}, Dir: s.dir, Depth: -1, Jobs: 2,
		Options: reader.Options{Render: reader.RenderNever}, Report: func(site.Record) error { return nil }, Remark: func(string) {},
	}
}

// crawl must leave the records that are wanted, each as its path, its change and any failure.
func (s *server) crawl(job crawl.Crawl, want string) crawl.Tally {
	s.t.Helper()
	tally, err := job.Run(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	if got := s.records(); want != "" && got != want {
		s.t.Fatalf("the index has\n%s\nwant\n%s", got, want)
	}
	return tally
}

func (s *server) records() string {
	s.t.Helper()
	var lines []string
	for record, err := range site.ReadIndex(s.dir) {
		if err != nil {
			s.t.Fatal(err)
		}
		failed := map[bool]string{true: "!"}[!record.OK && record.Change != site.Gone]
		lines = append(lines, strings.TrimPrefix(record.Key, s.URL)+":"+string(record.Change)+failed)
	}
	return strings.Join(lines, " ")
}

func (s *server) wasAsked(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.asked, path)
}

func (s *server) export(options export.Options) string {
	s.t.Helper()
	var out bytes.Buffer
	options.MaxTokens, options.Links = 500, reader.LinksNone
	if err := export.Write(s.t.Context(), &out, s.dir, options); err != nil {
		s.t.Fatal(err)
	}
	return out.String()
}
