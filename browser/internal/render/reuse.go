package render

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/weburl"
	"awr/reader"
)

const (
	// spareLife is short, so that only the pages of one batch share what the browser has cached.
	spareLife  = 3 * time.Second
	mostSpares = 8
	// A tab is given up after this long, since its process only grows, and its cache ages.
	longestReuse = time.Minute
)

// Spares keeps used tabs for the next page of their site, which then needs no new process, and
// finds the site's scripts fetched and compiled. The zero value is ready.
type Spares struct {
	mu   sync.Mutex
	tabs []*spare
}

type spare struct {
	*Tab
	// setUp is as in [setUpOf].
	setUp string
	// wiped is closed once the tab is blank and holds nothing of its last page, or err says why not.
	wiped  chan struct{}
	err    error
	expiry *time.Timer
}

// setUpOf is the same for two requests if a tab that was made for one suits the other.
func setUpOf(r reader.RenderRequest) string {
	return fmt.Sprintf("%q", []any{weburl.Origin(r.URL), r.Proxy, r.UserAgent, r.Header, r.HeaderOrigin, fmt.Sprint(r.Screenshot, r.Served == nil)})
}

// Take returns a tab that is set up for request, or nil.
func (s *Spares) Take(ctx context.Context, request reader.RenderRequest) *Tab {
	setUp := setUpOf(request)
	found := s.remove(func(other *spare) bool { return other.setUp == setUp })
	if found == nil {
		return nil
	}
	found.expiry.Stop()
	err := pw.Do(ctx, func() error {
		if <-found.wiped; found.err == nil {
			found.serve(request)
		}
		return found.err
	})
	if err != nil || found.Traffic.Viable.Err() != nil {
		go found.Discard()
		return nil
	}
	return found.Tab
}

func (s *Spares) remove(fits func(*spare) bool) (found *spare) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.tabs, fits); at >= 0 {
		found = s.tabs[at]
		s.tabs = slices.Delete(s.tabs, at, at+1)
	}
	return found
}

// Keep takes over a tab that has shown the page of request, and reports whether it is fit for another.
func (s *Spares) Keep(t *Tab, request reader.RenderRequest, shown *reader.Rendering) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	origin := weburl.Origin(request.URL)
	// A redirect or a frame may have left storage at other origins.
	isPlain := shown != nil && shown.Status == http.StatusOK && t.Traffic.Document().Number == 1 && weburl.Origin(shown.URL) == origin && !t.wasStopped && !t.traces.hasStrangers()
	if !isPlain || t.isolated == nil || len(s.tabs) >= mostSpares || time.Since(t.opened) > longestReuse {
		return false
	}
	kept := &spare{Tab: t, setUp: setUpOf(request), wiped: make(chan struct{})}
	go func() {
		defer close(kept.wiped)
		kept.err = t.wipe(origin)
	}()
	kept.expiry = time.AfterFunc(spareLife, func() {
		if s.remove(func(other *spare) bool { return other == kept }) != nil {
			t.Discard()
		}
	})
	s.tabs = append(s.tabs, kept)
	return true
}

// Drop forgets all tabs, for when their browser ends.
func (s *Spares) Drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, kept := range s.tabs {
		kept.expiry.Stop()
		kept.closeProxy()
	}
	s.tabs = nil
}

// wipe leaves the page first, since it may store something as it goes.
func (t *Tab) wipe(origin string) error {
	ctx, cancel := context.WithTimeout(t.Traffic.Viable, page.HangLimit)
	defer cancel()
	// A file from the cache would not set its cookie again.
	setCookies, err := pw.Await(ctx, t.traces.filesSetCookies)
	if err != nil {
		return err
	}
	// A blank page that the old one opens has its origin, and so its session storage.
	_, _ = script.Call[any](ctx, t.In(t.MainFrame()), "leave", nil) // Its reply may be lost with it.
	err = pw.Do(ctx, func() error { return t.WaitForURL(page.BlankURL) })
	for _, call := range []struct {
		method     string
		parameters map[string]any
	}{
		{"Runtime.evaluate", map[string]any{"expression": `name = "", sessionStorage.clear(), localStorage.clear()`}},
		{"Storage.clearDataForOrigin", map[string]any{"origin": origin, "storageTypes": "all"}},
		{"Network.clearBrowserCookies", nil},
		{"Page.resetNavigationHistory", nil},
	} {
		if err == nil {
			err = pw.Tell(ctx, t.Session, call.method, call.parameters)
		}
	}
	if err == nil && setCookies {
		err = pw.Tell(ctx, t.Session, "Network.clearBrowserCache", nil)
	}
	t.Restart()
	return err
}
