package render

import (
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
)

// traces follows what a page leaves in its browser beyond its own origin's storage.
type traces struct {
	tab playwright.Page

	mu sync.Mutex
	// origins are those of all its frames so far.
	origins map[string]bool
	files   []playwright.Response
}

func watchTraces(tab playwright.Page) *traces {
	t := &traces{tab: tab, origins: map[string]bool{}}
	tab.OnFrameNavigated(func(frame playwright.Frame) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if origin := page.OriginOf(frame.URL()); origin != "" {
			t.origins[origin] = true
		}
	})
	tab.OnResponse(func(response playwright.Response) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if request := response.Request(); request.ResourceType() != "document" || request.Frame() != tab.MainFrame() {
			t.files = append(t.files, response)
		}
	})
	return t
}

func (t *traces) hasStrangers() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.origins) > 1
}

// filesSetCookies reports whether any file that came since the last call did.
func (t *traces) filesSetCookies() (bool, error) {
	t.mu.Lock()
	files := t.files
	t.files = nil
	t.mu.Unlock()
	if cookies, err := t.tab.Context().Cookies(); err != nil || len(cookies) == 0 {
		return false, err
	}
	for _, file := range files {
		if cookie, err := file.HeaderValue("set-cookie"); err != nil || cookie != "" {
			return true, err
		}
	}
	return false, nil
}
