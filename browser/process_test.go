package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/reader"
)

// childVariable makes the test binary convert the address that it holds, as awr would.
const childVariable = "AWR_TEST_CONVERT"

func runChild(address string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()
	if _, err := reader.ConvertURL(ctx, address, reader.Options{Renderer: renderer, BrowserOnly: true}); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

func TestCrashedBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()
	s := bt.Serve(t, bt.Routes{"/hang": bt.Hang, "/": "<p>Arrived"})
	options := reader.Options{Renderer: renderer, BrowserOnly: true}
	failure := make(chan error)
	go func() {
		_, err := bt.Convert(t, s.URL+"/hang", options)
		failure <- err
	}()
	bt.Eventually(t, "the page is asked for", func() bool { return len(s.Asked("/hang")) > 0 })
	session, err := renderer.Running().Browser.NewBrowserCDPSession()
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = session.Send("Browser.crash", nil) }()
	if err := <-failure; err == nil || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("got %v, want a crash", err)
	}
	bt.Expect(t, bt.MarkdownOf(t, s.URL, options), "Arrived")
}

func TestStealth(t *testing.T) {
	t.Parallel()
	renderer := browser.NewRenderer(browser.RendererOptions{Stealth: true})
	defer renderer.Close()
	s := bt.Serve(t, bt.Routes{
		"/": bt.Shell + `show("Driven: " + navigator.webdriver + ", " + navigator.userAgent + navigator.userAgentData.brands.map(b => b.brand))</script>
			<iframe src={other}/frame></iframe>`,
		"/frame": bt.Shell + `get("{self}/data").then(show)</script>`, "/data": bt.Plain("Framed"),
	})
	for _, browserOnly := range []bool{true, false} {
		markdown := bt.MarkdownOf(t, s.URL, reader.Options{Renderer: renderer, BrowserOnly: browserOnly})
		bt.Expect(t, markdown, "Driven: false", " Chrome/", "!Headless", "Framed")
	}
	if header := fmt.Sprint(s.Asked("/")[0].Header); strings.Contains(header, "Headless") {
		t.Errorf("the request gave the browser away: %s", header)
	}
}

func TestRunningBrowserIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	s := bt.Serve(t, bt.Routes{
		"/login": bt.Reply(http.StatusOK, "<p>Signed in", "Set-Cookie", "user=ada"),
		"/":      `<script>alert("Hello"); document.write("<p>Hello " + document.cookie)</script>`,
	})
	port := bt.FreePort(t)
	theirs := bt.Own(t, browser.Options{CDPPort: port, ExecutablePath: bt.Program(t, true)})
	theirTab := bt.OpenIn(t, theirs, s.URL+"/login")
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json/version", port))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if err := json.NewDecoder(response.Body).Decode(&version); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{fmt.Sprint("http://127.0.0.1:", port), version.WebSocketDebuggerURL} {
		renderer := browser.NewRenderer(browser.RendererOptions{CDPURL: address})
		bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{Renderer: renderer, BrowserOnly: true}), "Hello user=ada")
		renderer.Close()
		bt.Eventually(t, "only their tab is open", func() bool { return theirs.Status().Tabs == 1 })
		bt.Expect(t, bt.Read(t, theirTab), "Signed in")
	}
}

func TestALatePictureOfAClosedPopupSparesItsOpener(t *testing.T) {
	t.Parallel()
	opener, _ := bt.Open(t, bt.Routes{"/": "<p>Still here"})
	popup, _ := bt.Open(t, bt.Routes{"/": "<p>Help"})
	popup.Close()
	if _, err := opener.MaskedPictureOf(t.Context(), popup); err == nil {
		t.Error("a closed tab gave a picture")
	}
	bt.Must[*browser.Tab](t)(bt.Shared().Tab(t.Context(), opener.ID()))
	bt.Expect(t, bt.Read(t, opener), "Still here")
}
