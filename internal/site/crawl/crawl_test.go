package crawl_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"awr/internal/site"
	"awr/internal/site/export"
	"awr/internal/site/find"
	"awr/output"
)

func TestScopeAndSeeds(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	s := serve(t, map[string]any{
		"/robots.txt": "User-agent: *\nDisallow: /g/private\nSitemap: {self}/maps.xml",
		"/maps.xml":   "<sitemapindex><sitemap><loc>{self}/map.xml.gz</loc></sitemap></sitemapindex>",
		"/llms.txt":   "# Site\n- [Notes](/g/notes.md): more",
		"/g":          http.RedirectHandler("/g/", http.StatusMovedPermanently),
		"/g/": page("Home", `<a href=/g/bye>Sign out</a>`, "a#top", "a?utm_source=x", "old", "print", "twin", "/other", "private", "hidden",
			"logout", "out", "logo.png", "missing", "https://elsewhere.invalid/g/"),
		"/g/a": page("A", "Boats."), "/g/old": http.RedirectHandler("/g/a", http.StatusFound), "/g/twin": page("A", "Boats.", "a"),
		"/g/print": "<link rel=canonical href=/g/long-name>" + page("Long", "For print."), "/g/long-name": page("Long", "For screens."),
		"/g/out":    http.RedirectHandler("/logout", http.StatusFound),
		"/g/hidden": "<meta name=robots content='noindex, max-image-preview: none'>" + page("Hidden", "", "b"), "/g/b": page("B", "Piers."),
		"/g/mapped": page("Mapped", "Tides."), "/g/notes.md": "# Notes\n\nFog.",
	})
	fmt.Fprintf(writer, "<urlset><url><loc> %s/g/mapped </loc></url><url><loc>%[1]s/other</loc></url></urlset>", s.URL)
	_ = writer.Close()
	s.set(map[string]any{"/map.xml.gz": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(zipped.Bytes()) })})
	tally := s.crawl(s.job("/g"), "/g/:new /g/a:new /g/mapped:new /g/notes.md:new /g/b:new /g/long-name:new")
	if tally.Duplicates != 2 || tally.Refused != 2 || tally.Broken != 1 {
		t.Errorf("the tally is %+v", tally)
	}
	for _, path := range []string{"/other", "/g/private", "/g/bye", "/g/logout", "/logout", "/g/logo.png"} {
		if s.wasAsked(path) {
			t.Errorf("%s was requested", path)
		}
	}
	if again := s.crawl(s.job("/g"), "/g/:same /g/a:same /g/mapped:same /g/notes.md:same /g/b:same /g/long-name:same"); again.Same != 6 {
		t.Errorf("the second tally is %+v", again)
	}
}

func TestLimits(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "a/1", "a/2.txt", "b/1"), "/a/1": page("One", "", "deep"), "/a/2.txt": "Two", "/a/deep": page("Deep", ""), "/b/1": page("B", "")})
	job := s.job("/")
	job.Include, job.Exclude, job.Depth = []string{"/a/*"}, []string{"*.txt"}, 1
	s.crawl(job, "/:new /a/1:new")
	job = s.job("/")
	job.MaxPages = 3
	if tally := s.crawl(job, "/:same /a/1:same /b/1:new"); tally.Waiting != 2 {
		t.Errorf("the tally is %+v", tally)
	}
}

func TestRobotsAreObeyedOrAwaited(t *testing.T) {
	s := serve(t, map[string]any{"/robots.txt": status(http.StatusInternalServerError), "/": page("Home", "", "a"), "/a": page("A", "")})
	job := s.job("/")
	if _, err := job.Run(t.Context()); err == nil || s.wasAsked("/") {
		t.Errorf("with robots.txt down, the crawl gave %v", err)
	}
	s.set(map[string]any{"/robots.txt": "User-agent: awr\nDisallow: /"})
	if _, err := job.Run(t.Context()); !errors.Is(err, output.Forbidden) || s.wasAsked("/") {
		t.Errorf("a start that is disallowed gave %v", err)
	}
	job.IgnoreRobots = true
	s.crawl(job, "/:new /a:new")
	s.set(map[string]any{"/robots.txt": "User-agent: *\nCrawl-delay: 0.05"})
	started := time.Now()
	if s.crawl(s.job("/"), "/:same /a:same"); time.Since(started) < 5*50*time.Millisecond {
		t.Error("five requests came sooner than the delay allows")
	}
}

func TestTrapsDoNotEatTheBudget(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "events?month=1", "loop/", "list?page=1", "lost", "lost-too", "real"), "/real": page("Real", "Boats.")})
	s.other = func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.FormValue("month") + r.FormValue("page"))
		switch {
		case r.URL.Path == "/events":
			fmt.Fprint(w, page(fmt.Sprint(time.Month(number%12+1), 2026+number/12), "No events.", fmt.Sprint("?month=", number+1)))
		case r.URL.Path == "/list":
			fmt.Fprint(w, page(fmt.Sprint("Page ", number), "No results.", fmt.Sprint("?page=", number+1)))
		case strings.HasPrefix(r.URL.Path, "/loop/"):
			fmt.Fprint(w, page("Loop", strings.Repeat("more ", len(r.URL.Path)), "loop/"))
		default:
			fmt.Fprint(w, page("Not found", "There is nothing at "+r.URL.Path+"."))
		}
	}
	tally := s.crawl(s.job("/"), "")
	if got := s.records(); tally.Pages() > 20 || tally.Endless != 3 || strings.Contains(got, "lost") || !strings.Contains(got, "/real:new") {
		t.Errorf("the tally is %+v, with %s", tally, got)
	}
}

func TestChangesAndOutages(t *testing.T) {
	sections := func(fare string) string {
		return "Intro.<h2 id=times>Times</h2><p>Hourly.<h2 id=fares>Fares</h2><p>" + fare
	}
	s := serve(t, map[string]any{
		"/": page("Home", "Welcome.", "a", "b", "c", "d"), "/a": page("A", sections("Five coins.")), "/b": page("B", "Lighthouse."),
		"/c": page("C", "Anchors."), "/d": page("D", "Ropes."), "/login": page("Sign in", "Who are you?"),
	})
	s.crawl(s.job("/"), "/:new /a:new /b:new /c:new /d:new")
	first := s.export(export.Options{Format: "chunks"})
	if tally := s.crawl(s.job("/"), "/:same /a:same /b:same /c:same /d:same"); tally.Converted > 0 || s.export(export.Options{Format: "chunks", Changed: true}) != "" {
		t.Errorf("with no change, the tally is %+v", tally)
	}
	s.set(map[string]any{
		"/": page("Home", "Welcome.", "a", "c", "d", "e"), "/a": page("A", sections("Six coins.")), "/b": status(http.StatusGone), "/c": status(http.StatusBadGateway),
		"/d": http.RedirectHandler("/login", http.StatusFound), "/e": page("E", "Buoys."),
	})
	s.crawl(s.job("/"), "/:same /a:changed /b:gone /c:same! /d:same! /e:new /login:new")
	changed := strings.Split(s.export(export.Options{Format: "chunks", Changed: true}), "\n")
	if len(changed) != 5 || !strings.Contains(changed[0], `/a#fares"`) || !strings.Contains(changed[0], `"headings":["A","Fares"],"text":"Six coins."`) ||
		!strings.Contains(first, changed[0][:40]) || !strings.HasSuffix(changed[1], `"deleted":true}`) || !strings.Contains(first, changed[1][:40]) {
		t.Errorf("the changes are %q", changed)
	}
	for query, want := range map[string]int{"lighthouse": 0, "anchors": 1, "ropes": 1, "six": 1, "five": 0} {
		if answer, err := find.In(t.Context(), s.dir, query, 0); err != nil || len(answer.Hits) != want {
			t.Errorf("%s gave %v, %v", query, answer, err)
		}
	}
	before := s.records()
	maintenance := page("Back soon", "We are at work.")
	s.set(map[string]any{"/": maintenance, "/awr-asks-for-nothing-here": maintenance})
	if _, err := s.job("/").Run(t.Context()); err == nil || s.records() != before || !strings.Contains(s.export(export.Options{Format: "markdown"}), "Welcome.") {
		t.Errorf("an outage gave %v, and %s", err, s.records())
	}
}

func TestAPageThatMovedIsKept(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "old-name"), "/old-name": page("A", "Boats.")})
	s.crawl(s.job("/"), "/:new /old-name:new")
	s.set(map[string]any{"/": page("Home", "", "new"), "/old-name": nil, "/new": page("A", "Boats.")})
	s.crawl(s.job("/"), "/:same /old-name:gone /new:new")
}

func TestWhatEveryPageRepeatsIsSetAside(t *testing.T) {
	const thanks = "Was this page helpful? Tell us."
	pages := map[string]any{}
	for i := range 6 {
		pages[strings.Replace(fmt.Sprint("/", i), "0", "", 1)] = page(fmt.Sprint("Pier ", i), fmt.Sprintf("Boat %d.<p>Mind the gap.<p>Berth %[1]d.<p>%s", i, thanks), strconv.Itoa((i+1)%6))
	}
	s := serve(t, pages)
	for range 2 {
		s.crawl(s.job("/"), "")
		saved, _ := os.ReadFile(filepath.Join(s.dir, "P2", "page.md"))
		if all := s.export(export.Options{Format: "markdown"}); strings.Contains(all, thanks) || strings.Count(all, "Mind the gap.") != 6 || !strings.Contains(string(saved), "## Aside\n\n"+thanks) {
			t.Errorf("the export is\n%s\nand a page\n%s", all, saved)
		}
	}
}

func TestLocalFolder(t *testing.T) {
	s, source := serve(t, nil), t.TempDir()
	write := func(name, content string) {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(source, name)), 0o700)
		if err := os.WriteFile(filepath.Join(source, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range map[string]string{"a.html": page("A", "Boats."), "sub/b c.MD": "# B\n\nPiers.", ".git/x.txt": "No", "d.txt": "Fog", "logo.png": "No"} {
		write(name, content)
	}
	job := s.job("")
	job.Start, s.URL = site.Source{Name: source}, site.Source{Name: source}.Key()
	s.crawl(job, "/d.txt:new /a.html:new /sub/b%20c.MD:new")
	write("a.html", page("A", "Other boats."))
	_ = os.Remove(filepath.Join(source, "d.txt"))
	s.crawl(job, "/d.txt:gone /a.html:changed /sub/b%20c.MD:same")
}

func TestStandInsReplaceNoPage(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "a", "b", "c", "d"), "/a": page("A", "Boats."), "/b": page("B", "Piers."), "/c": page("C", "Fog."), "/d": page("D", "Ropes.")})
	s.crawl(s.job("/"), "")
	s.set(map[string]any{"/a": page("Wartung", "Bald."), "/b": page("Wartung", "Bald."), "/c": page("Members", "<input type=password>"), "/d": page("Knots", "Ropes.")})
	s.crawl(s.job("/"), "/:same /a:same! /b:same! /c:same! /d:changed")
	s.set(map[string]any{"/": page("Sign in", "<input type=password>")})
	if _, err := s.job("/").Run(t.Context()); err == nil || !strings.Contains(s.export(export.Options{Format: "markdown"}), "Boats.") {
		t.Errorf("a sign-in at the start gave %v", err)
	}
}

func TestMovesAndRemovals(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "a", "b"), "/a": page("A", "Boats."), "/b": page("B", "Piers.")})
	s.crawl(s.job("/"), "")
	s.set(map[string]any{"/a": http.RedirectHandler("/c", http.StatusMovedPermanently), "/c": page("C", "Ships."), "/b": "<meta name=robots content=noindex>" + page("B", "")})
	s.crawl(s.job("/"), "/:same /a:gone /b:same! /c:new")
	_ = os.RemoveAll(filepath.Join(s.dir, "P3"))
	if all := s.export(export.Options{Format: "markdown"}); strings.Contains(all, "Boats.") || !strings.Contains(all, "Ships.") {
		t.Errorf("the export is\n%s", all)
	}
	s.crawl(s.job("/"), "/:same /a:gone /b:gone /c:same")
}

func TestNothingHidesBehindARedirectOrACopy(t *testing.T) {
	s := serve(t, map[string]any{
		"/g/": http.RedirectHandler("/g/1/", http.StatusFound), "/g/1/": page("Home", "", "/g/2/", "a"), "/g/2/": page("Home", "", "/g/2/", "a"),
		"/g/1/a": page("One", ""), "/g/2/a": page("Two", ""),
	})
	s.crawl(s.job("/g/"), "/g/1/:new /g/1/a:new /g/2/a:new")
}

func TestSeriesEndOnlyWhereTheyHoldNothing(t *testing.T) {
	s := serve(t, map[string]any{"/": page("Home", "", "calendar/1", "report/2024-1")})
	s.other = func(w http.ResponseWriter, r *http.Request) {
		if month, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/calendar/")); err == nil {
			fmt.Fprint(w, page(fmt.Sprint("Month ", month), "Quiet.", strconv.Itoa(month+1), strconv.Itoa(month+12)))
		} else if month, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/report/2024-")); err == nil && month <= 12 {
			fmt.Fprint(w, page("Report", fmt.Sprint("Passengers: ", 137*month), fmt.Sprint("2024-", month+1)))
		} else {
			http.NotFound(w, r)
		}
	}
	for range 2 {
		if s.crawl(s.job("/"), ""); strings.Count(s.records(), "calendar") != 3 || strings.Count(s.records(), "report") != 12 {
			t.Errorf("the index has %s", s.records())
		}
	}
}
