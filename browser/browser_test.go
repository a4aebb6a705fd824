package browser_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
	"awr/reader"
)

func TestProfileOutlivesStopsAndCrashes(t *testing.T) {
	t.Parallel()
	ctx, options := t.Context(), browser.Options{Headless: true, UserDataDir: t.TempDir(), CDPPort: bt.FreePort(t)}
	s := bt.Serve(t, bt.Routes{"/": "<title>Home</title>", "/cookie": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<p>Got ", r.Header.Get("Cookie"))
	})})
	b := browser.New(options)
	defer b.Stop()
	tab, _, err := b.OpenTab(ctx, s.URL)
	if err == nil {
		err = tab.SetCookie(ctx, browser.Cookie{Name: "member", Value: "yes", Expires: float64(time.Now().Add(time.Hour).Unix())})
	}
	if tabs, _ := b.Tabs(ctx); err != nil || len(tabs) != 1 || tabs[0].Title != "Home" || tabs[0].ID != tab.ID() {
		t.Fatalf("tabs %+v, %v", tabs, err)
	}
	if found, _ := b.Tab(ctx, strings.ToLower(tab.ID()[:6])); found != tab {
		t.Error("a prefix did not find the tab")
	}
	if err := browser.New(browser.Options{UserDataDir: options.UserDataDir}).Start(ctx); !errors.Is(err, output.Conflict) {
		t.Errorf("a second browser in the folder: %v", err)
	}

	guest := browser.New(browser.Options{CDPURL: fmt.Sprint("127.0.0.1:", options.CDPPort)})
	if seen, err := guest.Tab(ctx, ""); err != nil || seen.ID() != tab.ID() || !guest.Stop() || !b.Status().Running {
		t.Errorf("attaching: %v", err)
	}

	b.Stop()
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/cookie", reader.Options{Renderer: b, BrowserOnly: true}), "Got member=yes")
	if err := bt.Must[*os.Process](t)(os.FindProcess(b.Status().PID)).Kill(); err != nil {
		t.Fatal(err)
	}
	for b.Status().Running {
		time.Sleep(10 * time.Millisecond)
	}
	if _, err := b.Tab(ctx, ""); !errors.Is(err, output.Crashed) {
		t.Errorf("after a kill: %v", err)
	}
	if _, _, err := b.OpenTab(ctx, s.URL); err != nil {
		t.Errorf("no recovery: %v", err)
	}
}

func TestHungPageBlocksOnlyItsTab(t *testing.T) {
	t.Parallel()
	hung, _ := bt.Open(t, bt.Routes{"/": "<p>Stuck"})
	other, _ := bt.Open(t, bt.Routes{"/": "<p>Fine"})
	ended := make(chan error)
	go func() {
		_, err := hung.Do(t.Context(), browser.Action{Kind: "evaluate", Fn: "() => { for (;;); }", TimeoutMS: 3000})
		ended <- err
	}()
	bt.Expect(t, bt.Read(t, other), "Fine")
	bt.Must[browser.TabInfo](t)(hung.Info(t.Context()))
	err := <-ended
	if !errors.Is(err, output.Timeout) || !strings.Contains(err.Error(), "hung") {
		t.Errorf("got %v", err)
	}
	bt.Expect(t, bt.Read(t, hung), "Stuck")
}

func TestTabKeepsLogsStorageAndPictures(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	tab, _ := bt.Open(t, bt.Routes{"/": `<p id=p>Text<script>console.warn("careful"); localStorage.a = "1"; fetch("/gone"); boom()</script>`})
	logs := tab.Logs()
	bt.Expect(t, fmt.Sprint(logs.Console, logs.Errors, logs.Requests), "warning careful", "boom is not defined", "/gone fetch 404")
	if tab.ClearLogs("errors"); len(tab.Logs().Errors) > 0 || len(tab.Logs().Console) == 0 {
		t.Errorf("after clearing errors: %+v", tab.Logs())
	}
	if err := tab.SetStorage(ctx, "local", "b", "2"); err != nil {
		t.Fatal(err)
	}
	bt.Expect(t, fmt.Sprint(tab.Storage(ctx, "local")), "map[a:1 b:2]")
	for magic, picture := range map[string][]byte{
		"\x89PNG":  bt.Must[[]byte](t)(tab.Screenshot(ctx, browser.ScreenshotOptions{FullPage: true})),
		"\xff\xd8": bt.Must[[]byte](t)(tab.Screenshot(ctx, browser.ScreenshotOptions{JPEG: true, Selector: "#p"})),
		"%PDF":     bt.Must[[]byte](t)(tab.PDF(ctx)),
	} {
		if !bytes.HasPrefix(picture, []byte(magic)) {
			t.Errorf("no %q file", magic)
		}
	}
}
