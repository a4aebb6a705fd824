package browser

import (
	"strings"
	"testing"

	"awr/reader"

	"github.com/mxschmitt/playwright-go"
)

const handoffForm = `<meta charset=utf-8><body style="margin:0"><input id=code style="position:fixed;left:0;top:0;width:300px;height:100px">
<button style="position:fixed;left:0;top:200px;width:300px;height:100px" onclick="confirm('Sure?') && (location = '/thanks?' + code.value)">Send</button>`

func handOff(t *testing.T, message string) (*Tab, *Handoff) {
	b := New(Options{Headless: true})
	t.Cleanup(func() { b.Stop() })
	tab, _, err := b.OpenTab(t.Context(), serve(t, routes{"/": handoffForm, "/thanks": "<p>Thanks"}).url)
	if err != nil {
		t.Fatal(err)
	}
	return tab, must[*Handoff](t)(tab.HandOff(message))
}

func TestPersonWorksThroughTheLiveView(t *testing.T) {
	t.Parallel()
	given, handoff := handOff(t, "Enter the <b>code</b>")
	person := must[*tab](t)(shared.openTab(t.Context(), reader.RenderRequest{Screenshot: true})) // No live browser may open the view.
	defer person.close()
	page := person.page
	page.SetDefaultTimeout(30_000)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must[playwright.Response](t)(page.Goto(handoff.URL))
	check(page.GetByText("Enter the <b>code</b>").WaitFor())
	clickAt := func(y float64) {
		check(page.Locator("#screen[src]").Click(playwright.LocatorClickOptions{Position: &playwright.Position{X: 50, Y: y}}))
	}
	clickAt(50)
	check(page.Keyboard().Type("Abx"))
	check(page.Keyboard().Press("Backspace"))
	check(page.Keyboard().InsertText("한"))
	clickAt(230)
	check(page.GetByText("OK").Click())
	check(page.GetByText("/thanks?").WaitFor())
	check(page.Locator("#done").Click())
	check(page.GetByText("You can close this page").WaitFor())

	<-handoff.Ended()
	if reason, address := handoff.Outcome(); reason != HandoffDone || !strings.HasSuffix(address, "/thanks?Ab%ED%95%9C") {
		t.Errorf("ended as %q at %s", reason, address)
	}
	expect(t, read(t, given), "Thanks")
}

func TestClosingTheTabEndsAHandoff(t *testing.T) {
	t.Parallel()
	tab, handoff := handOff(t, "")
	address := tab.URL()
	tab.Close()
	<-handoff.Ended()
	if reason, last := handoff.Outcome(); reason != HandoffClosed || last != address {
		t.Errorf("ended as %q at %s", reason, last)
	}
}
