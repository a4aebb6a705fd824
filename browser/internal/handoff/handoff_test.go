package handoff_test

import (
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/internal/base/live"
)

const handoffForm = `<meta charset=utf-8><body style="margin:0"><input id=code style="position:fixed;left:0;top:0;width:300px;height:100px">
<button style="position:fixed;left:0;top:200px;width:300px;height:100px" onclick="confirm('Sure?') && (location = '/thanks?' + code.value)">Send</button>`

func handOff(t *testing.T, message string) (*browser.Tab, live.Handoff) {
	b := browser.New(browser.Options{Headless: true})
	t.Cleanup(func() { b.Stop() })
	tab, _, err := b.OpenTab(t.Context(), bt.Serve(t, bt.Routes{"/": handoffForm, "/thanks": "<p>Thanks"}).URL)
	if err != nil {
		t.Fatal(err)
	}
	return tab, bt.Must[live.Handoff](t)(tab.Internals().HandOff(message))
}

func TestPersonWorksThroughTheLiveView(t *testing.T) {
	t.Parallel()
	given, handoff := handOff(t, "Enter the <b>code</b>")
	page := visit(t, handoff, 1400)
	check, clickAt := page.check, page.clickAt
	check(page.GetByText("Enter the <b>code</b>").WaitFor())
	clickAt(50, 50)
	check(page.Keyboard().Type("Abx"))
	check(page.Keyboard().Press("Backspace"))
	check(page.Keyboard().InsertText("한"))
	clickAt(50, 230)
	check(page.GetByText("OK").Click())
	page.isAt("/thanks?")
	check(page.Locator("#done").Click())
	check(page.GetByText("You can close this page").WaitFor())

	<-handoff.Ended()
	if reason, address := handoff.Outcome(); reason != live.HandoffDone || !strings.HasSuffix(address, "/thanks?Ab%ED%95%9C") {
		t.Errorf("ended as %q at %s", reason, address)
	}
	bt.Expect(t, bt.Read(t, given), "Thanks")
}

func TestClosingTheTabEndsAHandoff(t *testing.T) {
	t.Parallel()
	tab, handoff := handOff(t, "")
	address := tab.URL()
	tab.Close()
	<-handoff.Ended()
	if reason, last := handoff.Outcome(); reason != live.HandoffClosed || last != address {
		t.Errorf("ended as %q at %s", reason, last)
	}
}
