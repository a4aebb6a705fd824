package reader_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/base/weburl"
	"awr/reader"
)

const casesDir = "../testdata/cases"

// expectation is a case's expect.json.
type expectation struct {
	Why                                  string
	Browser                              bool
	Args                                 []string
	Contains, Absent, Once, Regex, Links []string
}

// TestCases serves pages that trip other converters, and reads each with and, where it
// can be, without a browser.
func TestCases(t *testing.T) {
	files := http.FileServer(http.Dir(casesDir))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") || strings.HasSuffix(r.URL.Path, ".html") {
			w.Header().Set("Content-Type", "text/html") // With no charset.
		}
		r.URL.Path = strings.TrimSuffix(r.URL.Path, "index.html")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	renderer := browser.NewRenderer(browser.RendererOptions{})
	t.Cleanup(renderer.Close)

	paths, _ := filepath.Glob(filepath.Join(casesDir, "*", "expect.json"))
	if len(paths) == 0 {
		t.Fatal("no cases in", casesDir)
	}
	for _, path := range paths {
		var want expectation
		if err := json.Unmarshal([]byte(readFile(t, path)), &want); err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(filepath.Dir(path))
		for _, mode := range want.modes(t) {
			t.Run(name+"/"+string(mode), func(t *testing.T) {
				if testing.Short() && mode != reader.RenderNever {
					t.Skip("needs a browser")
				}
				t.Parallel()
				base := server.URL + "/" + name
				page, err := reader.ConvertURL(t.Context(), base+"/index.html", reader.Options{Render: mode, Renderer: renderer})
				if err != nil {
					t.Fatal(err)
				}
				if want.check(t, page, base); t.Failed() {
					t.Logf("%s\n%s", want.Why, page.Markdown())
				}
			})
		}
	}
}

// flags reads a case's arguments.
func (e expectation) flags(t *testing.T) (mode string, view reader.View) {
	flags := flag.NewFlagSet("case", flag.ContinueOnError)
	flags.StringVar(&mode, "render", "", "")
	flags.StringVar(&view.Find, "find", "", "")
	flags.Func("only", "", func(region string) error { view.Only = []string{region}; return nil })
	if err := flags.Parse(e.Args); err != nil {
		t.Fatal(err)
	}
	return mode, view
}

func (e expectation) modes(t *testing.T) []reader.RenderMode {
	switch mode, _ := e.flags(t); {
	case mode != "":
		return []reader.RenderMode{reader.RenderMode(mode)}
	case e.Browser:
		return []reader.RenderMode{reader.RenderAuto}
	}
	return []reader.RenderMode{reader.RenderNever, reader.RenderAlways}
}

func (e expectation) check(t *testing.T, page *reader.Page, base string) {
	_, view := e.flags(t)
	markdown, err := page.View(view)
	if err != nil {
		t.Fatal(err)
	}
	// The server's port is random, and may hold digits that a case counts.
	markdown = strings.ReplaceAll(markdown, weburl.Host(base), "127.0.0.1")
	each := func(fault string, texts []string, ok func(string) bool) {
		for _, text := range texts {
			if !ok(text) {
				t.Errorf("%s %q", fault, text)
			}
		}
	}
	each("lacks", e.Contains, func(text string) bool { return strings.Contains(markdown, text) })
	each("has", e.Absent, func(text string) bool { return !strings.Contains(markdown, text) })
	each("does not have once", e.Once, func(text string) bool { return strings.Count(markdown, text) == 1 })
	each("does not match", e.Regex, func(rule string) bool { return regexp.MustCompile("(?m)" + rule).MatchString(markdown) })
	each("has no link to", e.Links, func(url string) bool {
		return slices.ContainsFunc(page.Links, func(link reader.Link) bool { return link.URL == strings.ReplaceAll(url, "{base}", base) })
	})
}
