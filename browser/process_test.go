package browser

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/reader"
)

// childVariable makes the test binary convert the address that it holds, as awr would.
const childVariable = "AWR_TEST_CONVERT"

func runChild(address string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	renderer := NewRenderer(RendererOptions{})
	defer renderer.Close()
	if _, err := reader.ConvertURL(ctx, address, reader.Options{Renderer: renderer, BrowserOnly: true}); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestCrashedBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	renderer := NewRenderer(RendererOptions{})
	defer renderer.Close()
	s := serve(t, routes{"/hang": hang, "/": "<p>Arrived"})
	options := reader.Options{Renderer: renderer, BrowserOnly: true}
	failure := make(chan error)
	go func() {
		_, err := convert(t, s.url+"/hang", options)
		failure <- err
	}()
	eventually(t, "the page is asked for", func() bool { return len(s.asked("/hang")) > 0 })
	running, err := renderer.instance()
	if err != nil {
		t.Fatal(err)
	}
	session, err := running.browser.NewBrowserCDPSession()
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = session.Send("Browser.crash", nil) }()
	if err := <-failure; err == nil || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("got %v, want a crash", err)
	}
	expect(t, markdownOf(t, s.url, options), "Arrived")
}

func TestInstallRunsOnce(t *testing.T) {
	t.Parallel()
	d := driver{dir: filepath.Join(t.TempDir(), "cache", "driver")}
	var installs atomic.Int32
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			err := d.exclusively(t.Context(), func() bool { return exists(d.dir) }, func() error {
				installs.Add(1)
				time.Sleep(50 * time.Millisecond)
				return os.Mkdir(d.dir, 0o700)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	if racers.Wait(); installs.Load() != 1 {
		t.Errorf("installed %d times", installs.Load())
	}
}

func TestStealth(t *testing.T) {
	t.Parallel()
	renderer := NewRenderer(RendererOptions{Stealth: true})
	defer renderer.Close()
	s := serve(t, routes{
		"/": shell + `show("Driven: " + navigator.webdriver + ", " + navigator.userAgent + navigator.userAgentData.brands.map(b => b.brand))</script>
			<iframe src={other}/frame></iframe>`,
		"/frame": shell + `get("{self}/data").then(show)</script>`, "/data": plain("Framed"),
	})
	for _, browserOnly := range []bool{true, false} {
		markdown := markdownOf(t, s.url, reader.Options{Renderer: renderer, BrowserOnly: browserOnly})
		expect(t, markdown, "Driven: false", " Chrome/", "!Headless", "Framed")
	}
	if header := fmt.Sprint(s.asked("/")[0].Header); strings.Contains(header, "Headless") {
		t.Errorf("the request gave the browser away: %s", header)
	}
}

func TestRunningBrowserIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	s := serve(t, routes{
		"/login": reply(http.StatusOK, "<p>Signed in", "Set-Cookie", "user=ada"),
		"/":      `<script>alert("Hello"); document.write("<p>Hello " + document.cookie)</script>`,
	})
	running, err := shared.instance()
	if err != nil {
		t.Fatal(err)
	}
	executable, _ := findBrowser(false)
	if executable == "" {
		executable = shared.tools.executable
	}
	profile := t.TempDir()
	theirs, err := running.pw.Chromium.LaunchPersistentContext(profile, playwright.BrowserTypeLaunchPersistentContextOptions{
		ExecutablePath: &executable, Args: []string{"--remote-debugging-port=0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	if _, err := theirs.Pages()[0].Goto(s.url + "/login"); err != nil {
		t.Fatal(err)
	}
	endpoint, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	port, path, _ := strings.Cut(string(endpoint), "\n")
	for _, address := range []string{"http://127.0.0.1:" + port, "ws://127.0.0.1:" + port + path} {
		renderer := NewRenderer(RendererOptions{CDPURL: address})
		expect(t, markdownOf(t, s.url, reader.Options{Renderer: renderer, BrowserOnly: true}), "Hello user=ada")
		renderer.Close()
		eventually(t, "only their tab is open", func() bool { return len(theirs.Pages()) == 1 })
		if text, err := theirs.Pages()[0].Locator("p").InnerText(); text != "Signed in" {
			t.Errorf("their tab shows %q (%v)", text, err)
		}
	}
}
