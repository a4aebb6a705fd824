package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
)

func TestNavigationIsReported(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{
		"/":      `<title>Home</title><a id=lost href=/lost>Lost</a> <a id=slow href=/hang>Slow</a> <button id=push onclick="history.pushState(0, '', '/pushed')">Push</button>`,
		"/two":   `<title>Two</title><script>location.replace("/three")</script>`,
		"/three": `<title>Three</title>`, "/bare": bt.Reply(http.StatusInternalServerError, ""), "/none": bt.Reply(http.StatusNoContent, ""), "/hang": bt.Hang,
	})
	to := func(path string) browser.Action {
		return browser.Action{Kind: "navigate", URL: strings.TrimPrefix(s.URL, "http://") + path}
	}
	bt.Run(t, tab,
		bt.OK(browser.Action{Kind: "forward"}, "changed=false", "no page to go forward"),
		bt.OK(bt.Click("#lost"), "changed=true status=404", "/lost", "HTTP 404 Not Found"),
		bt.OK(browser.Action{Kind: "back"}, "changed=true", `"Home"`),
		bt.OK(bt.Click("#push"), "changed=true status=0", "/pushed, in the same document"),
		bt.OK(to("/two"), "status=200", `/three "Three" (HTTP 200)`),
		bt.OK(browser.Action{Kind: "reload"}, "status=200", "/three"),
		bt.OK(to("/none"), "changed=false", "gave no page"),
		bt.OK(to("/bare"), "status=500", "/bare (HTTP 500"),
		bt.Fails(browser.Action{Kind: "navigate", URL: fmt.Sprint("127.0.0.1:", bt.FreePort(t))}, output.Network, "cannot load 127.0.0.1", "refused"),
		bt.OK(to("/"), "status=200"),
		bt.Fails(browser.Action{Kind: "navigate", URL: s.URL + "/hang", TimeoutMS: 1000}, output.Timeout),
		bt.OK(browser.Action{Kind: "click", Selector: "#slow", TimeoutMS: 3000}, "Still loading", "/hang"),
		bt.OK(browser.Action{Kind: "navigate", URL: "about:blank"}, "status=0", "about:blank"),
		bt.OK(browser.Action{Kind: "close"}, "closed"),
		bt.Fails(browser.Action{Kind: "reload"}, output.Crashed),
	)
}

func TestActionsRecoverFromHangs(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{
		"/":     `<title>Home</title><button onclick="for (;;);">Spin</button>`,
		"/load": `<p>Text<script>setInterval(() => { for (;;); }, 10); for (;;);</script>`,
	})
	home := bt.OK(browser.Action{Kind: "navigate", URL: s.URL}, `"Home"`)
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "click", Selector: "button", TimeoutMS: 3000}, "busy with a script", "!No change"),
		bt.OK(browser.Action{Kind: "reload"}, `"Home"`),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL + "/load", TimeoutMS: 2000}, "busy with a script"), home, bt.Holds("1 + 1", "2"))
}

func TestDialogsAndPopupsAreReported(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/hop": `<script>location.replace("/end")</script>`, "/end": `<button onclick="window.close()">Close</button>`, "/": `
		<button id=a onclick="alert('Saved 3')">A</button> <button id=c onclick="o.append(confirm('Sure?'))">C</button>
		<button id=p onclick="o.append(prompt('Name?'))">P</button> <a id=w target=_blank href=/hop>W</a> <a id=l href=/end>L</a><p id=o>`})
	bt.Run(t, tab,
		bt.OK(bt.Click("#a"), "changed=true", `"Saved 3"`),
		bt.OK(bt.Click("#c"), `"Sure?" and was dismissed`),
		bt.OK(browser.Action{Kind: "click", Selector: "#c", Dialog: "Accept"}, "was accepted"),
		bt.OK(browser.Action{Kind: "dialog", Dialog: "accept", PromptText: "Ada"}, "changed=false"),
		bt.OK(bt.Click("#p"), `"Name?" and was accepted`),
		bt.Holds("o.textContent", `"falsetrueAda"`),
		bt.OK(browser.Action{Kind: "click", Selector: "#l", Modifiers: []string{"controlOrMeta"}}, "A new tab opened", "/end"),
	)
	opened := bt.Act(t, tab, bt.Click("#w")).Changes
	bt.Expect(t, opened, "A new tab opened: ", "/end (HTTP 200)")
	popup := bt.Must[*browser.Tab](t)(bt.Shared().Tab(t.Context(), strings.Fields(opened)[4]))
	bt.Run(t, popup, bt.OK(browser.Action{Kind: "evaluate", Fn: "window.close()"}, "closed its tab"))
}

func TestWaiting(t *testing.T) {
	wait := func(a browser.Action) browser.Action { a.Kind = "wait"; return a }
	bt.RunOn(t, `<p id=p>Loading</p><p hidden>Unseen</p>`,
		bt.OK(browser.Action{Kind: "evaluate", Fn: `void setTimeout(() => { p.outerHTML = "<b>Ready</b>"; location.hash = "done" }, 3200)`}),
		bt.OK(wait(browser.Action{Text: "Ready", TextGone: "Loading", Selector: "b", URL: "**/#done", LoadState: "LOAD", Fn: "() => !window.p", TimeMS: 10}), `the text "Ready"`),
		bt.Fails(wait(browser.Action{Text: "Unseen", TimeoutMS: 300}), output.Timeout, `in vain for the text "Unseen"`),
		bt.Fails(wait(browser.Action{Selector: "b["}), output.Usage),
		bt.Fails(wait(browser.Action{Fn: "nothing.here"}), output.ScriptError),
	)
}

func TestEvaluation(t *testing.T) {
	bt.RunOn(t, `<meta http-equiv=Content-Security-Policy content="script-src 'none'"><title>T</title><p>Text`,
		bt.Holds("document.title;", `"T"`),
		bt.Holds("async () => ({a: [1n, new Set([2])]})", `{"a":["1",[2]]}`),
		bt.Holds("const a = {}; a.a = a; a", `{"a":"[Circular]"}`),
		bt.Holds("const b = await 2; return b * 2", "4"),
		bt.Holds("undefined", "null"),
		bt.OK(browser.Action{Kind: "evaluate", Selector: "p", Fn: "p => p.textContent += '!'"}, `changed=true`, `"Text!"`),
		bt.OK(browser.Action{Kind: "evaluate", Fn: "'x'.repeat(1e6)"}, `x…" The result was cut`),
		bt.Fails(browser.Action{Kind: "evaluate", Fn: "throw new Error('no luck')"}, output.ScriptError, "no luck"),
		bt.Fails(browser.Action{Kind: "evaluate", Fn: "1 +"}, output.ScriptError, "SyntaxError"),
		bt.Fails(browser.Action{Kind: "evaluate", Fn: "new Promise(() => {})", TimeoutMS: 500}, output.Timeout),
	)
}

func TestAPagesWordsAreNeverTakenForACrash(t *testing.T) {
	var steps []bt.Step
	for _, words := range []string{"Target closed", "Target crashed", "Connection closed", "Execution context was destroyed", "net::ERR_FAILED"} {
		steps = append(steps, bt.Fails(browser.Action{Kind: "evaluate", Fn: fmt.Sprintf("throw new Error(%q)", words)}, output.ScriptError, words),
			bt.Fails(browser.Action{Kind: "wait", Selector: words + "["}, output.Usage))
	}
	bt.RunOn(t, `<p>Calm`, append(steps,
		bt.Fails(browser.Action{Kind: "navigate", URL: fmt.Sprint("127.0.0.1:", bt.FreePort(t), "/crashed")}, output.Network), bt.Holds("1", "1"))...)
}

func TestResultsHoldTheirFacts(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{"/": `<p id=p>Old</p><button onclick="confirm('Sure?'); p.innerHTML = '<a href=/lost>New</a>'; window.open('/'); fetch('/lost')">Go</button>`})
	r := bt.Act(t, tab, bt.Click("button"))
	if len(r.Gone.Items) != 1 || len(r.NewTabs) != 1 || len(r.Requests) != 1 {
		t.Fatalf("got %+v", r)
	}
	want := fmt.Sprintf("[{confirm Sure? false true}] [{L1 link New  [] }] Old 1 %s/ 404", s.URL)
	if got := fmt.Sprint(r.Dialogs, r.Appeared.Items, " ", r.Gone.Items[0].Name, " ", len(r.NewTabs), " ", r.NewTabs[0].URL, " ", r.Requests[0].Status); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if r := bt.Act(t, tab, bt.Click("a")); r.Navigation == nil || r.Navigation.URL != s.URL+"/lost" || r.Status != http.StatusNotFound {
		t.Errorf("got %+v", r)
	}
}

func TestScriptsCanBeSwitchedOff(t *testing.T) {
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{NoEvaluate: true}), "about:blank")
	bt.Run(t, tab, bt.Fails(browser.Action{Kind: "evaluate", Fn: "1"}, output.Forbidden), bt.Fails(browser.Action{Kind: "wait", Fn: "1"}, output.Forbidden))
}
