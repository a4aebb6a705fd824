package browser

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"awr/output"
)

// actStep is an action, the kind of error that it ends in if any, and what [expect] should find
// in the error and its hint, or else in "changed=… status=… result=… CHANGES".
type actStep struct {
	action Action
	fails  output.Kind
	want   []string
}

func actOK(action Action, want ...string) actStep { return actStep{action, "", want} }
func actFails(action Action, kind output.Kind, want ...string) actStep {
	return actStep{action, kind, want}
}

// actHolds checks the value of an expression.
func actHolds(fn, json string) actStep {
	return actOK(Action{Kind: "evaluate", Fn: fn}, "result="+json+" ")
}

func actClick(selector string) Action { return Action{Kind: "click", Selector: selector} }
func actType(selector, text string) Action {
	return Action{Kind: "type", Selector: selector, Text: text}
}

func actRun(t *testing.T, tab *Tab, steps ...actStep) {
	t.Helper()
	for _, s := range steps {
		result, err := tab.Do(t.Context(), s.action)
		told := fmt.Sprint(err, " ", output.HintOf(err))
		if err == nil {
			told = fmt.Sprintf("changed=%t status=%d result=%s %s", result.Changed, result.Status, result.Value, result.Changes)
		}
		t.Logf("%s %s: %.600s", s.action.Kind, s.action.Selector, told)
		if (err == nil) != (s.fails == "") || err != nil && !errors.Is(err, s.fails) {
			t.Fatalf("want the error %q", s.fails)
		}
		expect(t, told, s.want...)
	}
}

// actOn runs steps on a page, beside other tests.
func actOn(t *testing.T, html string, steps ...actStep) {
	t.Helper()
	t.Parallel()
	tab, _ := openLive(t, routes{"/": html})
	actRun(t, tab, steps...)
}

func TestActionsAreChecked(t *testing.T) {
	for want, action := range map[string]Action{
		"kind is required":     {},
		"back, click, close":   {Kind: "tap"},
		"click needs ref":      {Kind: "CLICK"},
		"not both":             {Kind: "hover", Ref: "B1", Selector: "a"},
		"left, right, middle":  {Kind: "click", Ref: "B1", Button: "fourth"},
		"unknown modifier":     {Kind: "click", Ref: "B1", Modifiers: []string{"Hyper"}},
		`unknown key "Entre"`:  {Kind: "press", Key: "Entre"},
		"fields[1]":            {Kind: "fill", Fields: []Field{{Ref: "I1"}, {}}},
		"select needs values":  {Kind: "select", Ref: "S1"},
		"height must be":       {Kind: "resize", Width: 100},
		"timeMs must be":       {Kind: "wait", TimeMS: 1 << 30},
		"timeoutMs must be":    {Kind: "back", TimeoutMS: -1},
		"wait needs one of":    {Kind: "wait"},
		"accept, dismiss":      {Kind: "dialog", Dialog: "maybe"},
		"is not a web address": {Kind: "navigate", URL: "ferry times"},
	} {
		if err := action.Validate(); !errors.Is(err, output.Usage) || !strings.Contains(fmt.Sprint(err, output.HintOf(err)), want) {
			t.Errorf("%+v: got %v, want %q", action, err, want)
		}
	}
	for _, address := range []string{"file:///tmp/a", " FILE:/tmp/a", "fi\tle:///tmp/a", "chrome://version", "view-source:http://a.test", "javascript:1", "data:text/html,a", "about:version"} {
		if err := (Action{Kind: "navigate", URL: address}).Validate(); !errors.Is(err, output.Forbidden) {
			t.Errorf("%q: %v", address, err)
		}
	}
	for typed, want := range map[string]string{"enter": "Enter", "ctrl+A": "Control+a", "shift + tab": "Shift+Tab", "+": "+", "CTRL++": "Control++", "page_down": "PageDown", " ": " ", "é": "é"} {
		if got, err := canonicalKey(typed); got != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
	if action, err := (Action{Kind: "SCROLL_INTO_VIEW", Ref: "B1", TimeoutMS: 1 << 30}).canonical(); err != nil || action.Kind != "scrollIntoView" || action.TimeoutMS != longestWaitMS {
		t.Errorf("%+v, %v", action, err)
	}
}

func TestNavigationIsReported(t *testing.T) {
	t.Parallel()
	tab, s := openLive(t, routes{
		"/":      `<title>Home</title><a id=lost href=/lost>Lost</a> <a id=slow href=/hang>Slow</a> <button id=push onclick="history.pushState(0, '', '/pushed')">Push</button>`,
		"/two":   `<title>Two</title><script>location.replace("/three")</script>`,
		"/three": `<title>Three</title>`, "/bare": reply(http.StatusInternalServerError, ""), "/none": reply(http.StatusNoContent, ""), "/hang": hang,
	})
	to := func(path string) Action {
		return Action{Kind: "navigate", URL: strings.TrimPrefix(s.url, "http://") + path}
	}
	actRun(t, tab,
		actOK(Action{Kind: "forward"}, "changed=false", "no page to go forward"),
		actOK(actClick("#lost"), "changed=true status=404", "/lost", "HTTP 404 Not Found"),
		actOK(Action{Kind: "back"}, "changed=true", `"Home"`),
		actOK(actClick("#push"), "changed=true status=0", "/pushed, in the same document"),
		actOK(to("/two"), "status=200", `/three "Three" (HTTP 200)`),
		actOK(Action{Kind: "reload"}, "status=200", "/three"),
		actOK(to("/none"), "changed=false", "gave no page"),
		actOK(to("/bare"), "status=500", "/bare (HTTP 500"),
		actFails(Action{Kind: "navigate", URL: fmt.Sprint("127.0.0.1:", freePort(t))}, output.Network, "cannot load 127.0.0.1", "refused"),
		actOK(to("/"), "status=200"),
		actFails(Action{Kind: "navigate", URL: s.url + "/hang", TimeoutMS: 1000}, output.Timeout),
		actOK(Action{Kind: "click", Selector: "#slow", TimeoutMS: 3000}, "Still loading", "/hang"),
		actOK(Action{Kind: "navigate", URL: "about:blank"}, "status=0", "about:blank"),
		actOK(Action{Kind: "close"}, "closed"),
		actFails(Action{Kind: "reload"}, output.Crashed),
	)
}

func TestActionsRecoverFromHangs(t *testing.T) {
	t.Parallel()
	tab, s := openLive(t, routes{
		"/":     `<title>Home</title><button onclick="for (;;);">Spin</button>`,
		"/load": `<p>Text<script>setInterval(() => { for (;;); }, 10); for (;;);</script>`,
	})
	home := actOK(Action{Kind: "navigate", URL: s.url}, `"Home"`)
	actRun(t, tab, actFails(Action{Kind: "click", Selector: "button", TimeoutMS: 4000}, output.Timeout, "hung"), home,
		actOK(Action{Kind: "navigate", URL: s.url + "/load", TimeoutMS: 3000}, "/load", "hung"), home, actHolds("1 + 1", "2"))
}

func TestDialogsAndPopupsAreReported(t *testing.T) {
	t.Parallel()
	tab, _ := openLive(t, routes{"/hop": `<script>location.replace("/end")</script>`, "/end": `<button onclick="window.close()">Close</button>`, "/": `
		<button id=a onclick="alert('Saved 3')">A</button> <button id=c onclick="o.append(confirm('Sure?'))">C</button>
		<button id=p onclick="o.append(prompt('Name?'))">P</button> <a id=w target=_blank href=/hop>W</a> <a id=l href=/end>L</a><p id=o>`})
	actRun(t, tab,
		actOK(actClick("#a"), "changed=true", `"Saved 3"`),
		actOK(actClick("#c"), `"Sure?" and was dismissed`),
		actOK(Action{Kind: "click", Selector: "#c", Dialog: "Accept"}, "was accepted"),
		actOK(Action{Kind: "dialog", Dialog: "accept", PromptText: "Ada"}, "changed=false"),
		actOK(actClick("#p"), `"Name?" and was accepted`),
		actHolds("o.textContent", `"falsetrueAda"`),
		actOK(Action{Kind: "click", Selector: "#l", Modifiers: []string{"controlOrMeta"}}, "A new tab opened", "/end"),
	)
	opened := act(t, tab, actClick("#w")).Changes
	expect(t, opened, "A new tab opened: ", "/end (HTTP 200)")
	popup := must[*Tab](t)(live().Tab(t.Context(), strings.Fields(opened)[4]))
	actRun(t, popup, actOK(Action{Kind: "evaluate", Fn: "window.close()"}, "closed its tab"))
}

func TestWaiting(t *testing.T) {
	wait := func(a Action) Action { a.Kind = "wait"; return a }
	actOn(t, `<p id=p>Loading</p><p hidden>Unseen</p>`,
		actOK(Action{Kind: "evaluate", Fn: `void setTimeout(() => { p.outerHTML = "<b>Ready</b>"; location.hash = "done" }, 3200)`}),
		actOK(wait(Action{Text: "Ready", TextGone: "Loading", Selector: "b", URL: "**/#done", LoadState: "LOAD", Fn: "() => !window.p", TimeMS: 10}), `the text "Ready"`),
		actFails(wait(Action{Text: "Unseen", TimeoutMS: 300}), output.Timeout, `in vain for the text "Unseen"`),
		actFails(wait(Action{Selector: "b["}), output.Usage),
		actFails(wait(Action{Fn: "nothing.here"}), output.ScriptError),
	)
}

func TestEvaluation(t *testing.T) {
	actOn(t, `<meta http-equiv=Content-Security-Policy content="script-src 'none'"><title>T</title><p>Text`,
		actHolds("document.title;", `"T"`),
		actHolds("async () => ({a: [1n, new Set([2])]})", `{"a":["1",[2]]}`),
		actHolds("const a = {}; a.a = a; a", `{"a":"[Circular]"}`),
		actHolds("const b = await 2; return b * 2", "4"),
		actHolds("undefined", "null"),
		actOK(Action{Kind: "evaluate", Selector: "p", Fn: "p => p.textContent += '!'"}, `changed=true`, `"Text!"`),
		actOK(Action{Kind: "evaluate", Fn: "'x'.repeat(1e6)"}, `x…" The result was cut`),
		actFails(Action{Kind: "evaluate", Fn: "throw new Error('no luck')"}, output.ScriptError, "no luck"),
		actFails(Action{Kind: "evaluate", Fn: "1 +"}, output.ScriptError, "SyntaxError"),
		actFails(Action{Kind: "evaluate", Fn: "new Promise(() => {})", TimeoutMS: 500}, output.Timeout),
	)
}

func TestScriptsCanBeSwitchedOff(t *testing.T) {
	tab := &Tab{process: &process{owner: New(Options{NoEvaluate: true})}}
	actRun(t, tab, actFails(Action{Kind: "evaluate", Fn: "1"}, output.Forbidden), actFails(Action{Kind: "wait", Fn: "1"}, output.Forbidden))
}
