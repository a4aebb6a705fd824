package browser

import (
	"net/http"
	"testing"

	"awr/output"
)

func TestClicksSayWhatHappened(t *testing.T) {
	actOn(t, `<button id=dead>Dead</button> <button id=off disabled onclick="o.append('off')"><b>Off</b></button>
		<button id=add onclick="setTimeout(() => o.innerHTML = 'Trusted ' + t + ' <button>Undo</button>', 200); t = event.isTrusted">Add</button>
		<button id=post onclick="fetch('/save', {method: 'POST'})">Post</button> <button id=bug onclick="boom()">Bug</button>
		<button id=how ondblclick="o.append(' double')" oncontextmenu="o.append(' right ', event.shiftKey); return false">How</button>
		<div id=row onclick="o.append(' row')" style="text-align: center"><button onclick="o.append(' delete')">Delete</button></div>
		<form><input required aria-label=Name><button id=send>Send</button></form><p id=o></p>`,
		actOK(actClick("#dead"), "changed=false", noChange),
		actFails(actClick("#off b"), output.NotActionable, "disabled"),
		actOK(actClick("#add"), "changed=true", "Trusted true", "Undo"),
		actOK(actClick("#post"), "changed=false", "POST", "/save (HTTP 404"),
		actOK(actClick("#bug"), "boom is not defined"),
		actOK(Action{Kind: "click", Selector: "#how", DoubleClick: true}, "double"),
		actOK(Action{Kind: "click", Selector: "#how", Button: "Right", Modifiers: []string{"shift"}}, "right true"),
		actOK(actClick("#row"), "row", "!delete"),
		actOK(actClick("#send"), "changed=false", "Validation stopped the form", "Name", "fill out this field"),
	)
}

func TestCoveredTargetsAreRefused(t *testing.T) {
	actOn(t, `<button id=buy onclick="this.append(' done')">Buy</button> <input id=i> <iframe srcdoc="<button id=in>In</button>"></iframe>
		<div id=back style="position: fixed; inset: 0"></div>
		<div role=dialog aria-label=Cookies style="position: fixed; bottom: 0"><button id=ok onclick="back.remove(); parentNode.remove()">Accept</button></div>
		<header style="position: fixed; top: 300px; height: 300px; width: 100%">Bar</header>
		<button id=far style="display: block; margin: 3000px 0" onclick="this.append(' done')">Far</button>`,
		actFails(actClick("#buy"), output.Covered, "Buy", "Cookies", `"Accept" [B`),
		actFails(actClick("#in"), output.Covered, "Cookies", "Accept"),
		actFails(actType("#i", "a"), output.Covered),
		actHolds("buy.textContent + i.value", `"Buy"`),
		actOK(actClick("#ok"), "changed=true"),
		actOK(actClick("#far"), "Far done"),
		actOK(actClick("#buy"), "Buy done"),
	)
}

func TestClicksReachFramesAndShadows(t *testing.T) {
	t.Parallel()
	tab, _ := openLive(t, routes{
		"/frame": `<input id=f><button id=deep style="display: block; margin-top: 900px" onclick="this.append(' hit')">Deep</button>`,
		"/": `<div><template shadowrootmode=open><button id=shade onclick="this.append(' hit')"><slot></slot></button></template>Shade</div>
			<label><input id=box type=checkbox hidden>I accept <a href=/terms>the terms and conditions</a></label>
			<iframe src={other}/frame style="display: block; margin-top: 2000px; border: 20px solid; padding: 15px"></iframe>`,
	})
	actRun(t, tab,
		actOK(actClick("#shade"), "hit"),
		actOK(actClick("#box"), "changed=true", "is checked"),
		actOK(actClick("#deep"), "Deep hit"),
		actOK(actType("#f", "framed"), `holds "framed"`),
		actOK(Action{Kind: "press", Key: "backspace"}, `"frame"`),
	)
}

func TestClosedMenus(t *testing.T) {
	actOn(t, `<style>li ul { display: none } li:hover > ul { display: block }</style>
		<button aria-controls=menu onclick="menu.hidden = false">Account</button><p>Text</p><div id=menu hidden><a id=out href=#out>Sign out</a></div>
		<details><summary>More</summary><button id=more>Extra</button></details>
		<ul><li><a id=shop href=#>Shop</a><ul><li><a href=#>Boats</a><ul><li><a id=oars href=#oars>Oars</a></ul></ul></ul>`,
		actFails(actClick("#out"), output.NotActionable, "hidden", "Account"),
		actFails(actClick("#more"), output.NotActionable, "More"),
		actOK(Action{Kind: "hover", Selector: "#shop"}, "changed=true", "Boats"),
		actOK(Action{Kind: "hover", Selector: "summary"}),
		actOK(actClick("#oars"), "#oars"),
	)
}

func TestDraggingScrollingAndResizing(t *testing.T) {
	actOn(t, `<p id=card draggable=true>Card</p><p id=bin ondragover="return false" ondrop="this.append(' full')">Bin</p>
		<div id=pane style="height: 100px; overflow: auto"><p style="height: 400px; margin: 0">Pane</div><p id=end style="margin-top: 4000px">End`,
		actOK(Action{Kind: "drag", StartSelector: "#card", EndSelector: "#bin"}, "Bin full"),
		actOK(Action{Kind: "scroll", Direction: "UP"}, "changed=false", "no further up"),
		actOK(Action{Kind: "scroll", Amount: 500}, "changed=true", "Scrolled to 500 of"),
		actOK(Action{Kind: "scroll", Selector: "#pane", Direction: "bottom"}, "the end, at 300 px"),
		actOK(Action{Kind: "scrollIntoView", Selector: "#end"}, "changed=true", "in view"),
		actOK(Action{Kind: "resize", Width: 500, Height: 400}, "changed=true"),
		actHolds("[innerWidth, scrollY > 3000]", "[500,true]"),
	)
}

func TestActionsNeverHitAnotherRecord(t *testing.T) {
	t.Parallel()
	tab, _ := openLive(t, routes{"/": `<ul id=list></ul><p id=o></p><script>
		draw = (name) => { list.innerHTML = "<li>" + name + " <button onclick=\"o.append('Refunded " + name + "')\">Refund</button>" }; draw("Ada")</script>`})
	expect(t, read(t, tab), "B1")
	actRun(t, tab,
		actOK(Action{Kind: "evaluate", Fn: `draw("Ada")`}), actOK(Action{Kind: "click", Ref: "B1"}, "Refunded Ada"),
		actOK(Action{Kind: "evaluate", Fn: `draw("Bob")`}), actFails(Action{Kind: "click", Ref: "B1"}, output.StaleRef, "Bob"),
		actHolds("o.textContent", `"Refunded Ada"`),
	)
}

func TestHoverIsSeenWithoutADoctype(t *testing.T) {
	t.Parallel()
	tab, _ := openLive(t, routes{"/": reply(http.StatusOK, "<button>Go</button>", "Content-Type", "text/html")})
	actRun(t, tab, actHolds("document.compatMode", `"BackCompat"`), actOK(Action{Kind: "hover", Selector: "button"}))
	button := must[*element](t)(tab.find(t.Context(), "", "button"))
	if seen := must[approach](t)((&step{tab: tab}).sight(t.Context(), button, false)); !seen.Hovered {
		t.Error("the button is not seen as hovered, so each click would wait for that in vain")
	}
}
