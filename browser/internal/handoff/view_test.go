package handoff_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"image/jpeg"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/launch"
	"awr/internal/base/live"
	"awr/internal/base/liveview"
	"awr/internal/base/liveview/viewtest"
)

var pictures = flag.String("pictures", "", "a folder for screenshots of the live view")

// person has the live view open. At 1400 px, its picture is unscaled.
type person struct {
	playwright.Page
	t *testing.T
}

func visit(t *testing.T, handoff live.Handoff, width int) person {
	// No live browser may open the view.
	tools := launch.Tools{}
	if err := tools.Install(t.Context()); err != nil {
		t.Fatal(err)
	}
	own := bt.Must[*launch.Chromium](t)(tools.Isolated(false))
	t.Cleanup(func() { own.Stop() })
	page := bt.Must[playwright.Page](t)(own.Browser.NewPage(playwright.BrowserNewPageOptions{Viewport: &playwright.Size{Width: width, Height: min(2*width, 1100)}}))
	page.SetDefaultTimeout(30_000)
	bt.Must[playwright.Response](t)(page.Goto(handoff.URL()))
	return person{page, t}
}

func (p person) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p person) clickAt(x, y float64) {
	p.t.Helper()
	p.check(p.Locator("#screen[src]").Click(playwright.LocatorClickOptions{Position: &playwright.Position{X: x, Y: y}}))
}

func (p person) press(name string) {
	p.t.Helper()
	p.check(p.GetByRole("button", playwright.PageGetByRoleOptions{Name: name}).First().Click())
}

// until polls, since the page's policy forbids what Playwright's own wait would run.
func (p person) until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); bt.Must[any](p.t)(p.Evaluate(expression)) != true; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never: %s, at %v", expression, bt.Must[any](p.t)(p.Evaluate("address.value")))
		}
	}
}

func (p person) isAt(part string) {
	p.t.Helper()
	p.until(fmt.Sprintf("address.value.includes(%q)", part))
}

func (p person) inspect(state string) {
	p.t.Helper()
	for _, theme := range []*playwright.ColorScheme{playwright.ColorSchemeDark, playwright.ColorSchemeLight} {
		p.check(p.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: theme}))
		if faults := fmt.Sprint(bt.Must[any](p.t)(p.Evaluate(viewtest.Faults(p.t)))); faults != "[]" {
			p.t.Errorf("%s, %s: %s", state, *theme, faults)
		}
		if *pictures != "" {
			_, _ = p.Screenshot(playwright.PageScreenshotOptions{Path: new(filepath.Join(*pictures, fmt.Sprint("view-", state, "-", p.ViewportSize().Width, "-", *theme, ".png")))})
		}
	}
}

// rows lays a page's children out 100 px apart.
const rows = `<meta charset=utf-8><style>body { margin: 0; display: grid; grid-auto-rows: 100px; width: 300px } body > * { width: 100%; height: 90px; border: 0; font-size: 24px }</style><body>`

func give(t *testing.T, options browser.Options, pages bt.Routes) (*browser.Tab, live.Handoff) {
	options.Headless = true
	b := browser.New(options)
	t.Cleanup(func() { b.Stop() })
	tab, _, err := b.OpenTab(t.Context(), bt.Serve(t, pages).URL+"/#start")
	if err != nil {
		t.Fatal(err)
	}
	return tab, bt.Must[live.Handoff](t)(tab.Internals().HandOff("Sign in to the shop, then press Done."))
}

func TestNoLinkOrPopupIsADeadEnd(t *testing.T) {
	t.Parallel()
	_, handoff := give(t, browser.Options{}, bt.Routes{
		"/": rows + `<a href=/terms>Terms</a><a href=/help target=_blank>Help</a>`, "/help": "Help",
		"/terms": `Terms<script>history.replaceState(0, "", "#" + (sessionStorage.n = Number(sessionStorage.n ?? 0) + 1))</script>`,
	})
	p := visit(t, handoff, 1400)
	p.clickAt(50, 50)
	p.isAt("/terms#1")
	p.press("Reload")
	p.isAt("/terms#2")
	p.press("Back")
	p.isAt("#start")
	p.press("Back")
	p.isAt("about:blank")
	p.press("Forward")
	p.isAt("#start")
	p.clickAt(50, 150)
	p.isAt("/help")
	p.until(`document.querySelectorAll("[aria-label^=Close]").length === 1`)
	p.inspect("tabs")
	p.press("Show")
	p.isAt("#start")
	p.check(p.Locator(`[aria-label^=Close][aria-label$="/help"]`).Click())
	p.until(`document.querySelector(".tabs").hidden`)
	address := bt.Must[string](t)(p.Locator("#address").InputValue())
	for _, typed := range []string{"file:///etc/hostname", strings.Replace(address, "#start", "terms", 1)} {
		p.check(p.Locator("#address").Fill(typed))
		p.check(p.Keyboard().Press("Enter"))
		p.until(fmt.Sprintf(`address.validity.valid === %t`, strings.HasPrefix(typed, "http")))
	}
	p.isAt("/terms#3")
	p.press("Back")
	p.isAt("#start")
}

func TestWhatNoPictureShowsIsADialog(t *testing.T) {
	t.Parallel()
	_, handoff := give(t, browser.Options{}, bt.Routes{
		"/": rows + `<iframe src="{other}/frame"></iframe><input type=date aria-label=Day onchange="say(value)">
			<input type=file onchange="say(files[0].name + files[0].size)"><button onclick="say(prompt('Name?', 'Kim'))">Ask</button><input oninput="say('typed' + value)">
			<script>const say = (words) => history.replaceState(0, "", "#" + words); onmessage = ({data}) => say(data)</script>`,
		"/frame": rows + `<select aria-label=Pier onchange="top.postMessage(value, '*')"><option>North<option>South</select>`,
	})
	p := visit(t, handoff, 1400)
	p.clickAt(50, 40)
	bt.Must[[]string](t)(p.GetByRole("listbox", playwright.PageGetByRoleOptions{Name: "Pier"}).SelectOption(playwright.SelectOptionValues{Labels: &[]string{"South"}}))
	p.inspect("select")
	p.press("OK")
	p.isAt("#South")

	p.clickAt(285, 145)
	p.check(p.Locator("dialog [type=date]").Fill("2027-03-05"))
	p.press("OK")
	p.isAt("#2027-03-05")

	p.clickAt(50, 215)
	p.check(p.Locator("dialog [type=file]").SetInputFiles([]playwright.InputFile{{Name: "pass.txt", MimeType: "text/plain", Buffer: make([]byte, 1_500_000)}}))
	p.inspect("file")
	p.press("OK")
	p.isAt("#pass.txt1500000")

	p.clickAt(50, 350)
	p.press("OK")
	p.isAt("#Kim")

	p.clickAt(50, 450)
	session := bt.Must[playwright.CDPSession](t)(p.Context().NewCDPSession(p.Page))
	bt.Must[any](t)(session.Send("Input.imeSetComposition", map[string]any{"text": "ka", "selectionStart": 2, "selectionEnd": 2}))
	p.isAt("#typedka")
	p.check(p.Keyboard().InsertText("か"))
	p.isAt("#typed%E3%81%8B")
}

func TestDoneBeforeSigningInSaysSoOnAPhone(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	tab, handoff := give(t, browser.Options{Session: "shop"}, bt.Routes{
		"/": `<meta charset=utf-8><h1>로그인</h1><form><p><label>User <input></label><p><label>Password <input type=password></label><p><button>Sign in</button></form>
			<script>document.cookie = "visitor=7"</script>`,
	})
	p := visit(t, handoff, 360)
	p.until(`document.getElementById("screen").naturalWidth === 360`)
	for range 2 {
		p.press("Done")
		p.check(p.GetByText("nothing would be saved").WaitFor())
		p.inspect("warning")
		p.clickAt(200, 300)
		p.until(`warning.textContent === ""`)
	}
	p.press("Done")
	p.press("Leave anyway")
	p.check(p.GetByText("Nothing was saved.").WaitFor())
	p.inspect("end")
	<-handoff.Ended()
	if width := string(bt.Act(t, tab, browser.Action{Kind: "evaluate", Fn: "innerWidth"}).Value); width == "360" {
		t.Error("the page was left at the phone's width")
	}
}

// The page draws its secret on red, which is far wider than the dots are.
func TestAWatchedTabShowsNoSecret(t *testing.T) {
	b := browser.New(browser.Options{Headless: true})
	defer b.Stop()
	site := bt.Serve(t, bt.Routes{"/": `<body style="margin: 0"><b id=echo style="font: 40px serif; background: red; color: red"></b><p><input id=plain oninput="echo.textContent = value">`})
	tab, _, err := b.OpenTab(t.Context(), site.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWR_SECRET_PW", "WWWMWWWWWMWWWWWWMW")
	t.Setenv("AWR_SECRET_PW_ORIGIN", site.URL)
	var view liveview.View
	go func() { _ = tab.Internals().Watch(t.Context(), &view) }() // Without a picture, the test fails below.
	typed := make(chan error, 1)
	typeOnce := sync.OnceFunc(func() { go func() { _, err := tab.Do(t.Context(), bt.SecretInto("#plain")); typed <- err }() })
	for deadline := time.After(time.Minute); ; {
		scene, changed := view.Scene()
		if picture, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(scene.Picture))); err == nil {
			isRed := func(x int) bool { _, green, _, _ := picture.At(x, 20).RGBA(); return green < 0x4000 }
			if typeOnce(); isRed(550) {
				t.Fatal("the secret was shown")
			} else if isRed(20) {
				break
			}
		}
		select {
		case <-changed:
		case <-deadline:
			t.Fatal("the dots were never shown")
		}
	}
	bt.Must[any](t)(nil, <-typed)

	// A click is placed by the scene's size, which so has to be its picture's.
	bt.Act(t, tab, browser.Action{Kind: "resize", Width: 360, Height: 500})
	for deadline := time.After(time.Minute); ; {
		scene, changed := view.Scene()
		if picture, _ := jpeg.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(scene.Picture))); picture.Width == 360 {
			if scene.Width != 360 || scene.Height != 500 {
				t.Errorf("the scene is %v by %v", scene.Width, scene.Height)
			}
			return
		}
		select {
		case <-changed:
		case <-deadline:
			t.Fatal("the new size was never shown")
		}
	}
}
