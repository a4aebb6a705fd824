package browser

import (
	"os"
	"sync"
	"testing"
)

// live is the one [Browser] of all tests that need none of their own.
var live = sync.OnceValue(func() *Browser {
	files, _ := os.MkdirTemp("", "awr-files-")
	return New(Options{Headless: true, FileDir: files})
})

func stopLive() {
	live().Stop()
	_ = os.RemoveAll(live().options.FileDir)
}

// openLive shows the page "/" of a new site in a tab of the shared browser.
func openLive(t *testing.T, pages routes) (*Tab, *site) {
	t.Helper()
	s := serve(t, pages)
	tab, _, err := live().OpenTab(t.Context(), s.url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	return tab, s
}

func read(t *testing.T, tab *Tab) string {
	t.Helper()
	page, err := tab.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return page.Markdown()
}

func act(t *testing.T, tab *Tab, action Action) *Result {
	t.Helper()
	result, err := tab.Do(t.Context(), action)
	if err != nil {
		t.Fatalf("%+v: %v", action, err)
	}
	return result
}

// must returns a function that fails the test on an error, as in must[T](t)(call()).
func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
