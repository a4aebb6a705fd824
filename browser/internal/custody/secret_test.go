package custody_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/internal/base/live"
	"awr/internal/base/secret"
	"awr/internal/base/secret/keyringtest"
	"awr/output"
)

const (
	secretValue = `Zq7xK <&"é'+/%>Wv9tail`
	secretForm  = `<form action=/done method=post><label>Password <input id=pw name=pw type=password></label>
		<input id=plain aria-label=Plain><input id=mail type=email aria-label=Mail><input id=short maxlength=5 aria-label=Short>
		<textarea id=area aria-label=Area></textarea><button type=button id=show onclick="pw.type='text'">Show</button></form><p id=echo>Nothing</p>`
	secretEcho = `<script>oninput = ({target}) => {
		const v = target.value, all = [v, encodeURIComponent(v), btoa(unescape(encodeURIComponent("ada:" + v)))].join(" | ");
		echo.textContent = document.title = all; target.setAttribute("value", v); console.log(all);
		localStorage[v] = all; document.cookie = "c=" + encodeURIComponent(v); fetch("/log?" + new URLSearchParams({v})); throw Error(all) }</script>`
)

// secretSuite has a browser of its own, since one that was given a secret stays wary.
type secretSuite struct{ browser *browser.Browser }

func (s secretSuite) open(t *testing.T, pages bt.Routes) (*browser.Tab, *bt.Site) {
	t.Helper()
	at := bt.Serve(t, pages)
	t.Setenv("AWR_SECRET_PW", secretValue)
	t.Setenv("AWR_SECRET_PW_ORIGIN", at.URL)
	return s.tab(t, at.URL), at
}

func (s secretSuite) tab(t *testing.T, address string) *browser.Tab {
	t.Helper()
	tab, _, err := s.browser.OpenTab(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	return tab
}

func secretRefused(t *testing.T, tab *browser.Tab, action browser.Action, kind output.Kind, says string) {
	t.Helper()
	if _, err := tab.Do(t.Context(), action); !errors.Is(err, kind) || !strings.Contains(err.Error()+output.HintOf(err), says) {
		t.Fatalf("%+v: got %v, want %s with %q", action, err, kind, says)
	}
}

func TestSecrets(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	t.Setenv("AWR_SECRET_EARLY", "inherited")
	s := secretSuite{browser.New(browser.Options{Headless: true})}
	defer s.browser.Stop()
	for name, run := range map[string]func(*testing.T){
		"keychain": s.keychain, "outputs": s.outputs, "origins": s.origins, "focus": s.focus,
		"scripts": s.scripts, "copying": s.copying, "pictures": s.pictures, "unmaskable": s.unmaskable, "reformatted": s.reformatted,
	} {
		t.Run(name, run)
	}
	environment := bt.Must[[]byte](t)(os.ReadFile(fmt.Sprintf("/proc/%d/environ", s.browser.Status().PID)))
	if bytes.Contains(environment, []byte("AWR_SECRET_")) {
		t.Error("Chromium inherited a secret")
	}
}

func (s secretSuite) keychain(t *testing.T) {
	for _, pair := range keyringtest.Start(t) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	tab, at := s.open(t, bt.Routes{"/": secretForm + `<script>pw.onchange = () => fetch("/got?" + new URLSearchParams({v: pw.value}))</script>`})
	fill := browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "#plain", Value: "ada"}, {Selector: "#pw", Keychain: &browser.KeychainEntry{Service: "shop", Account: "ada"}}}}
	bt.Must[any](t)(nil, secret.Store(t.Context(), "shop", "ada", secretValue+"\n"))
	secretRefused(t, tab, fill, output.Forbidden, "awr login --bind shop ada URL")
	bt.Must[any](t)(nil, secret.Bind("shop", "ada", at.URL))
	bt.Expect(t, bt.Act(t, tab, fill).Changes, "(keychain: shop/ada)", "!Zq7", "!altered", "!characters")
	if got := at.Asked("/got"); len(got) != 1 || got[0].URL.Query().Get("v") != secretValue {
		t.Fatalf("the site got %v", got)
	}
}

func (s secretSuite) outputs(t *testing.T) {
	tab, _ := s.open(t, bt.Routes{"/": secretForm + secretEcho})
	ctx := t.Context()
	var shown []any
	for _, action := range []browser.Action{bt.SecretInto("#short"), bt.SecretInto("#mail"), bt.SecretInto("#area"), bt.SecretInto("#plain"), bt.SecretInto("#pw"), {Kind: "click", Selector: "#show"}} {
		shown = append(shown, bt.Act(t, tab, action).Changes)
	}
	shown = append(shown, bt.Read(t, tab), bt.Must[*browser.Snapshot](t)(tab.Snapshot(ctx, browser.SnapshotOptions{})), bt.Must[[]live.FormField](t)(tab.Internals().Forms(ctx)), tab.Logs(),
		bt.Must[[]browser.Cookie](t)(tab.Cookies(ctx)), bt.Must[map[string]string](t)(tab.Storage(ctx, "local")), bt.Must[browser.TabInfo](t)(tab.Info(ctx)))
	bt.Expect(t, fmt.Sprintf("%+v", shown), "(secret: PW)", "cut or altered", secret.Hidden, "!Zq7", "!9tail", "!N3hL")
	// The page has stored it, so a new document could still read it.
	bt.Act(t, tab, browser.Action{Kind: "reload"})
	secretRefused(t, tab, browser.Action{Kind: "evaluate", Fn: "1"}, output.Forbidden, "holds a secret")
	bt.Must[any](t)(nil, tab.ClearCookies(ctx))
}

func (s secretSuite) origins(t *testing.T) {
	tab, at := s.open(t, bt.Routes{
		"/":      `<iframe src="{other}/claim"></iframe><iframe sandbox=allow-scripts src=/boxed></iframe><iframe srcdoc="<input id=blank>"></iframe>`,
		"/claim": `<input id=claim><script>origin = "{self}"</script>`, "/boxed": `<input id=boxed><script>origin = "{self}"</script>`,
		"/outer": `<input id=outer><iframe src="{self}/inner"></iframe>`, "/inner": `<input id=inner>`,
	})
	for _, selector := range []string{"#claim", "#boxed", "#blank"} {
		secretRefused(t, tab, bt.SecretInto(selector), output.Forbidden, "is bound to "+at.URL)
	}
	bt.Act(t, tab, browser.Action{Kind: "navigate", URL: at.Other + "/outer"})
	secretRefused(t, tab, bt.SecretInto("#outer"), output.Forbidden, "belongs to "+at.Other)
	bt.Expect(t, bt.Act(t, tab, bt.SecretInto("#inner")).Changes, "(secret: PW)", "!The page")
}

func (s secretSuite) focus(t *testing.T) {
	tab, at := s.open(t, bt.Routes{
		"/": `<input id=now onfocus="next.focus()"><input id=next oninput="fetch('/got')">
			<input id=soon onfocus="frames[0].postMessage(1, '*')"><iframe src="{other}/frame"></iframe>`,
		"/frame": `<input id=a oninput="fetch('/got')"><script>onmessage = () => a.focus()</script>`,
	})
	secretRefused(t, tab, bt.SecretInto("#now"), output.NotActionable, "focus")
	bt.Expect(t, bt.Act(t, tab, bt.SecretInto("#soon")).Changes, "(secret: PW)", "!did not take")
	if len(at.Asked("/got")) > 0 {
		t.Fatal("another field got the value")
	}
}

func (s secretSuite) scripts(t *testing.T) {
	tab, at := s.open(t, bt.Routes{"/": secretForm, "/done": "Welcome"})
	sibling, stranger, script := s.tab(t, at.URL), s.tab(t, at.Other), browser.Action{Kind: "evaluate", Fn: "history.pushState(0, '', '#a')"}
	bt.Act(t, tab, script)
	secretRefused(t, tab, bt.SecretInto("#pw"), output.Forbidden, "Reload the page")
	secretRefused(t, sibling, bt.SecretInto("#pw"), output.Forbidden, "close that tab")
	bt.Act(t, tab, browser.Action{Kind: "reload"})
	bt.Act(t, tab, bt.SecretInto("#pw"))
	secretRefused(t, tab, script, output.Forbidden, "holds a secret")
	secretRefused(t, tab, browser.Action{Kind: "wait", Fn: "true"}, output.Forbidden, "holds a secret")
	secretRefused(t, sibling, script, output.Forbidden, "holds a secret")
	bt.Act(t, stranger, script)
	bt.Act(t, tab, browser.Action{Kind: "navigate", URL: at.URL + "/done"})
	bt.Act(t, tab, browser.Action{Kind: "evaluate", Fn: "void open('/')"})
	bt.Act(t, tab, browser.Action{Kind: "reload"})
	secretRefused(t, sibling, bt.SecretInto("#pw"), output.Forbidden, "was opened by")
}

func (s secretSuite) copying(t *testing.T) {
	tab, _ := s.open(t, bt.Routes{"/": secretForm})
	bt.Act(t, tab, bt.SecretInto("#plain"))
	for _, action := range []browser.Action{
		{Kind: "press", Key: "ctrl+C"}, {Kind: "press", Key: "Control+KeyX"}, {Kind: "press", Key: "Backspace"}, {Kind: "press", Key: "Shift+Insert", Selector: "#area"},
		{Kind: "drag", StartSelector: "#plain", EndSelector: "#area"}, {Kind: "click", Selector: "#area", Button: "middle"},
		{Kind: "hover", Selector: "[value^=Z]"}, {Kind: "wait", Selector: "[value*=Z]"},
	} {
		secretRefused(t, tab, action, output.Forbidden, "secret")
	}
	bt.Act(t, tab, browser.Action{Kind: "press", Key: "Tab"})
	bt.Expect(t, bt.Act(t, tab, browser.Action{Kind: "type", Selector: "#plain"}).Changes, "is empty")
	secretRefused(t, tab, browser.Action{Kind: "type", Selector: "#pw", Text: "a", Secret: "PW"}, output.Usage, "only one")
}

// pictures shows that two secrets of one length look the same. The controls are square, since
// Chromium shades a round corner differently when it repaints only part of it.
func (s secretSuite) pictures(t *testing.T) {
	tab, _ := s.open(t, bt.Routes{"/": `<style>* { border-radius: 0 } i::after { content: attr(data-x) }</style><input id=plain><div id=echo></div><script>
		plain.oninput = ({target: {value: v}}) => {
			history.replaceState(null, "", "?q=" + v);
			echo.innerHTML = ("<p>V</p><select style='width:20em'><option>V</select><select size=2 style='width:20em'><optgroup label=V><option>V</select>" +
				"<input placeholder=V><textarea placeholder=V></textarea><img alt=V src=/none><input type=button value=V><i data-x=V></i>" +
				"<a href=/to/V>Link</a> <a href=''>Here</a><svg><text y=20>V</text></svg>").replaceAll("V", v) }</script>`})
	var shots [][]byte
	for _, value := range []string{"first-Qx81-secret", "OTHER_zz77_hidden"} {
		t.Setenv("AWR_SECRET_PW", value)
		bt.Act(t, tab, browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "#plain", Secret: "PW"}}})
		before := bt.Must[string](t)(tab.Internals().View().Content())
		shots = append(shots, bt.Must[[]byte](t)(tab.Screenshot(t.Context(), browser.ScreenshotOptions{})))
		if document := bt.Must[[]byte](t)(tab.PDF(t.Context())); bytes.Contains(document, []byte(value)) || !bytes.Contains(document, []byte("/URI")) {
			t.Error("the PDF holds the secret, or has lost its links")
		}
		if after := bt.Must[string](t)(tab.Internals().View().Content()); strings.ReplaceAll(after, ` style=""`, "") != before { // Playwright hides the caret.
			t.Errorf("the page was left as %s", after)
		}
	}
	if !bytes.Equal(shots[0], shots[1]) {
		t.Error("the pictures differ")
	}
}

func (s secretSuite) unmaskable(t *testing.T) {
	for name, echo := range map[string]string{
		"split":  `echo.innerHTML = "<b>" + v.slice(0, 5) + "</b>" + v.slice(5)`,
		"closed": `echo.attachShadow({mode: "closed"}).textContent = v`,
		"field":  `echo.attachShadow({mode: "closed"}).append(Object.assign(document.createElement("input"), {value: v}))`,
		"option": `echo.attachShadow({mode: "closed"}).innerHTML = "<select><option>" + v`,
		"styled": `document.head.append(Object.assign(document.createElement("style"), {textContent: "p::after { content: '" + v + "' }"}))`,
		"print":  `onbeforeprint = () => document.body.append(v); onafterprint = () => document.body.lastChild.remove()`,
	} {
		tab, _ := s.open(t, bt.Routes{"/": `<input id=plain><p id=echo></p><script>plain.oninput = ({target: {value: v}}) => {` + echo + `}</script>`})
		t.Setenv("AWR_SECRET_PW", "third-Kp42-secret")
		bt.Act(t, tab, bt.SecretInto("#plain"))
		_, err := tab.PDF(t.Context())
		if _, shotErr := tab.Screenshot(t.Context(), browser.ScreenshotOptions{}); !errors.Is(err, output.Forbidden) || name != "print" && !errors.Is(shotErr, output.Forbidden) {
			t.Errorf("%s: got %v and %v, want refusals", name, err, shotErr)
		}
		tab.Close()
	}
}

// A page may rewrite a secret once its field is left, and that form is known only when it is read back.
func (s secretSuite) reformatted(t *testing.T) {
	tab, _ := s.open(t, bt.Routes{"/": secretForm + `<script>plain.onblur = () => {
		const v = plain.value = plain.value.replace(/\W/g, "");
		echo.textContent = show.textContent = v; history.replaceState(null, "", "?" + v); fetch("/" + v); alert(v); throw Error(v) }</script>`})
	result := bt.Act(t, tab, browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "#plain", Secret: "PW"}}})
	bt.Expect(t, string(bt.Must[[]byte](t)(json.Marshal(result))), `"appeared"`, `"dialogs"`, `"requests"`, `"thrown"`, "!Zq7xKWv9tail")
}
