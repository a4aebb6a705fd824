// Package browsertest helps the tests of package browser and of those within it, which all use a
// real Chromium.
package browsertest

import (
	"flag"
	"os"
	"sync"
	"testing"

	"awr/browser"
	"awr/browser/internal/launch"
)

// Renderer and Shared are the browsers of all tests that need none of their own.
var (
	Renderer = browser.NewRenderer(browser.RendererOptions{Progress: os.Stderr})
	Shared   = sync.OnceValue(func() *browser.Browser { return browser.New(browser.Options{Headless: true, FileDir: Files()}) })
)

// Files returns the file folder of the shared browser.
var Files = sync.OnceValue(func() string {
	dir, _ := os.MkdirTemp("", "awr-files-")
	return dir
})

// Main runs a package's tests. Under -short, it leaves out all but those that match noBrowser.
func Main(m *testing.M, noBrowser string) {
	// The tests mostly wait, so more of them fit than there are cores.
	_ = flag.Set("test.parallel", "5")
	if flag.Parse(); testing.Short() {
		_ = flag.Set("test.run", "^("+noBrowser+")$")
	}
	defer os.RemoveAll(Files())
	defer Renderer.Close()
	defer Shared().Stop()
	m.Run()
}

// Program returns the browser that awr would start, or the one that can have a window.
func Program(t *testing.T, needsFull bool) string {
	t.Helper()
	tools := launch.Tools{NeedsFull: needsFull}
	if err := tools.Install(t.Context()); err != nil {
		t.Fatal(err)
	}
	return tools.Programs[0]
}
