package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"awr/output"
	"awr/reader"
)

func freePort(t *testing.T) int {
	listener := must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func TestProfileOutlivesStopsAndCrashes(t *testing.T) {
	t.Parallel()
	ctx, options := t.Context(), Options{Headless: true, UserDataDir: t.TempDir(), CDPPort: freePort(t)}
	s := serve(t, routes{"/": "<title>Home</title>", "/cookie": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<p>Got ", r.Header.Get("Cookie"))
	})})
	b := New(options)
	defer b.Stop()
	tab, _, err := b.OpenTab(ctx, s.url)
	if err == nil {
		err = tab.SetCookie(ctx, Cookie{Name: "member", Value: "yes", Expires: float64(time.Now().Add(time.Hour).Unix())})
	}
	if tabs, _ := b.Tabs(ctx); err != nil || len(tabs) != 1 || tabs[0].Title != "Home" || tabs[0].ID != tab.ID() {
		t.Fatalf("tabs %+v, %v", tabs, err)
	}
	if found, _ := b.Tab(ctx, strings.ToLower(tab.ID()[:6])); found != tab {
		t.Error("a prefix did not find the tab")
	}
	if err := New(Options{UserDataDir: options.UserDataDir}).Start(ctx); !errors.Is(err, output.Conflict) {
		t.Errorf("a second browser in the folder: %v", err)
	}

	guest := New(Options{CDPURL: fmt.Sprint("127.0.0.1:", options.CDPPort)})
	if seen, err := guest.Tab(ctx, ""); err != nil || seen.ID() != tab.ID() || !guest.Stop() || !b.Status().Running {
		t.Errorf("attaching: %v", err)
	}

	b.Stop()
	expect(t, markdownOf(t, s.url+"/cookie", reader.Options{Renderer: b, BrowserOnly: true}), "Got member=yes")
	if err := must[*os.Process](t)(os.FindProcess(b.Status().PID)).Kill(); err != nil {
		t.Fatal(err)
	}
	for b.Status().Running {
		time.Sleep(10 * time.Millisecond)
	}
	if _, err := b.Tab(ctx, ""); !errors.Is(err, output.Crashed) {
		t.Errorf("after a kill: %v", err)
	}
	if _, _, err := b.OpenTab(ctx, s.url); err != nil {
		t.Errorf("no recovery: %v", err)
	}
}

func TestHungPageBlocksOnlyItsTab(t *testing.T) {
	t.Parallel()
	hung, _ := openLive(t, routes{"/": "<p>Stuck"})
	other, _ := openLive(t, routes{"/": "<p>Fine"})
	_, err := inTurn(t.Context(), hung, 3*time.Second, func(ctx context.Context) (any, error) {
		go hung.page.Evaluate("for (;;);") //nolint:errcheck // It ends with the script.
		expect(t, read(t, other), "Fine")
		must[TabInfo](t)(hung.Info(t.Context()))
		<-ctx.Done()
		return nil, ctx.Err()
	})
	if !errors.Is(err, output.Timeout) || !strings.Contains(err.Error(), "hung") {
		t.Errorf("got %v", err)
	}
	expect(t, read(t, hung), "Stuck")
}

func TestTabKeepsLogsStorageAndPictures(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	tab, _ := openLive(t, routes{"/": `<p id=p>Text<script>console.warn("careful"); localStorage.a = "1"; fetch("/gone"); boom()</script>`})
	logs := tab.Logs()
	expect(t, fmt.Sprint(logs.Console, logs.Errors, logs.Requests), "warning careful", "boom is not defined", "/gone fetch 404")
	if tab.ClearLogs("errors"); len(tab.Logs().Errors) > 0 || len(tab.Logs().Console) == 0 {
		t.Errorf("after clearing errors: %+v", tab.Logs())
	}
	if err := tab.SetStorage(ctx, "local", "b", "2"); err != nil {
		t.Fatal(err)
	}
	expect(t, fmt.Sprint(tab.Storage(ctx, "local")), "map[a:1 b:2]")
	for magic, picture := range map[string][]byte{
		"\x89PNG":  must[[]byte](t)(tab.Screenshot(ctx, ScreenshotOptions{FullPage: true})),
		"\xff\xd8": must[[]byte](t)(tab.Screenshot(ctx, ScreenshotOptions{JPEG: true, Selector: "#p"})),
		"%PDF":     must[[]byte](t)(tab.PDF(ctx)),
	} {
		if !bytes.HasPrefix(picture, []byte(magic)) {
			t.Errorf("no %q file", magic)
		}
	}
}
