package act_test

import (
	"net/http"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/output"
)

func TestClicksSayWhatHappened(t *testing.T) {
	bt.RunOn(t, `<button id=dead>Dead</button> <button id=off disabled onclick="o.append('off')"><b>Off</b></button>
		<button id=add onclick="setTimeout(() => o.innerHTML = 'Trusted ' + t + ' <button>Undo</button>', 200); t = event.isTrusted">Add</button>
		<button id=post onclick="fetch('/save', {method: 'POST'})">Post</button> <button id=bug onclick="boom()">Bug</button>
		<button id=how ondblclick="o.append(' double')" oncontextmenu="o.append(' right ', event.shiftKey); return false">How</button>
		<div id=row onclick="o.append(' row')" style="text-align: center"><button onclick="o.append(' delete')">Delete</button></div>
		<form><input required aria-label=Name><button id=send>Send</button></form><p id=o></p>`,
		bt.OK(bt.Click("#dead"), "changed=false", "No change was seen."),
		bt.Fails(bt.Click("#off b"), output.NotActionable, "disabled"),
		bt.OK(bt.Click("#add"), "changed=true", "Trusted true", "Undo"),
		bt.OK(bt.Click("#post"), "changed=false", "POST", "/save (HTTP 404"),
		bt.OK(bt.Click("#bug"), "boom is not defined"),
		bt.OK(browser.Action{Kind: "click", Selector: "#how", DoubleClick: true}, "double"),
		bt.OK(browser.Action{Kind: "click", Selector: "#how", Button: "Right", Modifiers: []string{"shift"}}, "right true"),
		bt.OK(bt.Click("#row"), "row", "!delete"),
		bt.OK(bt.Click("#send"), "changed=false", "Validation stopped the form", "Name", "fill out this field"),
	)
}

func TestCoveredTargetsAreRefused(t *testing.T) {
	bt.RunOn(t, `<button id=buy onclick="this.append(' done')">Buy</button> <input id=i> <iframe srcdoc="<button id=in>In</button>"></iframe>
		<div id=back style="position: fixed; inset: 0"></div>
		<div role=dialog aria-label=Cookies style="position: fixed; bottom: 0"><button id=ok onclick="back.remove(); parentNode.remove()">Accept</button></div>
		<header style="position: fixed; top: 300px; height: 300px; width: 100%">Bar</header>
		<button id=far style="display: block; margin: 3000px 0" onclick="this.append(' done')">Far</button>`,
		bt.Fails(bt.Click("#buy"), output.Covered, "Buy", "Cookies", `"Accept" [B`),
		bt.Fails(bt.Click("#in"), output.Covered, "Cookies", "Accept"),
		bt.Fails(bt.Type("#i", "a"), output.Covered),
		bt.Holds("buy.textContent + i.value", `"Buy"`),
		bt.OK(bt.Click("#ok"), "changed=true"),
		bt.OK(bt.Click("#far"), "Far done"),
		bt.OK(bt.Click("#buy"), "Buy done"),
	)
}

func TestClicksReachFramesAndShadows(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{
		"/frame": `<input id=f><button id=deep style="display: block; margin-top: 900px" onclick="this.append(' hit')">Deep</button>`,
		"/": `<div><template shadowrootmode=open><button id=shade onclick="this.append(' hit')"><slot></slot></button></template>Shade</div>
			<label><input id=box type=checkbox hidden>I accept <a href=/terms>the terms and conditions</a></label>
			<iframe src={other}/frame style="display: block; margin-top: 2000px; border: 20px solid; padding: 15px"></iframe>`,
	})
	bt.Run(t, tab,
		bt.OK(bt.Click("#shade"), "hit"),
		bt.OK(bt.Click("#box"), "changed=true", "is checked"),
		bt.OK(bt.Click("#deep"), "Deep hit"),
		bt.OK(bt.Type("#f", "framed"), `holds "framed"`),
		bt.OK(browser.Action{Kind: "press", Key: "backspace"}, `"frame"`),
	)
}

func TestClosedMenus(t *testing.T) {
	bt.RunOn(t, `<style>li ul { display: none } li:hover > ul { display: block }</style>
		<button aria-controls=menu onclick="menu.hidden = false">Account</button><p>Text</p><div id=menu hidden><a id=out href=#out>Sign out</a></div>
		<details><summary>More</summary><button id=more>Extra</button></details>
		<ul><li><a id=shop href=#>Shop</a><ul><li><a href=#>Boats</a><ul><li><a id=oars href=#oars>Oars</a></ul></ul></ul>`,
		bt.Fails(bt.Click("#out"), output.NotActionable, "hidden", "Account"),
		bt.Fails(bt.Click("#more"), output.NotActionable, "More"),
		bt.OK(browser.Action{Kind: "hover", Selector: "#shop"}, "changed=true", "Boats"),
		bt.OK(browser.Action{Kind: "hover", Selector: "summary"}),
		bt.OK(bt.Click("#oars"), "#oars"),
	)
}

func TestDraggingScrollingAndResizing(t *testing.T) {
	bt.RunOn(t, `<p id=card draggable=true>Card</p><p id=bin ondragover="return false" ondrop="this.append(' full')">Bin</p>
		<div id=pane style="height: 100px; overflow: auto"><p style="height: 400px; margin: 0">Pane</div><p id=end style="margin-top: 4000px">End`,
		bt.OK(browser.Action{Kind: "drag", StartSelector: "#card", EndSelector: "#bin"}, "Bin full"),
		bt.OK(browser.Action{Kind: "scroll", Direction: "UP"}, "changed=false", "no further up"),
		bt.OK(browser.Action{Kind: "scroll", Amount: 500}, "changed=true", "Scrolled to 500 of"),
		bt.OK(browser.Action{Kind: "scroll", Selector: "#pane", Direction: "bottom"}, "the end, at 300 px"),
		bt.OK(browser.Action{Kind: "scrollIntoView", Selector: "#end"}, "changed=true", "in view"),
		bt.OK(browser.Action{Kind: "resize", Width: 500, Height: 400}, "changed=true"),
		bt.Holds("[innerWidth, scrollY > 3000]", "[500,true]"),
	)
}

func TestActionsNeverHitAnotherRecord(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<ul id=list></ul><p id=o></p><script>
		draw = (name) => { list.innerHTML = "<li>" + name + " <button onclick=\"o.append('Refunded " + name + "')\">Refund</button>" }; draw("Ada")</script>`})
	bt.Expect(t, bt.Read(t, tab), "B1")
	bt.Run(t, tab,
		bt.OK(browser.Action{Kind: "evaluate", Fn: `draw("Ada")`}), bt.OK(browser.Action{Kind: "click", Ref: "B1"}, "Refunded Ada"),
		bt.OK(browser.Action{Kind: "evaluate", Fn: `draw("Bob")`}), bt.Fails(browser.Action{Kind: "click", Ref: "B1"}, output.StaleRef, "Bob"),
		bt.Holds("o.textContent", `"Refunded Ada"`),
	)
}

func TestHoverIsSeenWithoutADoctype(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": bt.Reply(http.StatusOK, "<button>Go</button>", "Content-Type", "text/html")})
	bt.Run(t, tab, bt.Holds("document.compatMode", `"BackCompat"`), bt.OK(browser.Action{Kind: "hover", Selector: "button"}))
	button := bt.Must[*view.Element](t)(tab.Internals().View().Find(t.Context(), "", "button"))
	if seen := bt.Must[struct{ Hovered bool }](t)(script.Ask[struct{ Hovered bool }](t.Context(), button, "aim", struct{}{})); !seen.Hovered {
		t.Error("the button is not seen as hovered, so each click would wait for that in vain")
	}
}
