package browser_test

import (
	"bytes"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
)

func choose(selector string, values ...string) browser.Action {
	return browser.Action{Kind: "select", Selector: selector, Values: values}
}

func TestTargetsByTextRoleAndPoint(t *testing.T) {
	bt.RunOn(t, `<body style="margin:0" onclick="o.textContent = event.target.id + ' ' + (event.target.id == 'c' ? event.x : '')">
		<canvas id=c width=100 height=50></canvas><h2>Save</h2><button id=save>Save</button><button id=as>Save as...</button>
		<p id=plain>Just words</p><button id=x>Twin</button><button>Twin</button><p id=o>`,
		bt.OK(bt.Click("text=save"), `"save"`),
		bt.OK(bt.Click(`role=button[name="Save as"]`), `"as"`),
		bt.OK(bt.Click("text='just words'"), `"plain"`),
		bt.OK(bt.Click("37,20"), `"c 37"`),
		bt.Fails(bt.Click("text=Twin"), output.Conflict, `button "Twin" [B`, `button "Twin" [B`),
		bt.Fails(bt.Click("text=Sav"), output.NotFound),
		bt.Fails(bt.Click("5000,5"), output.NotFound, "outside the window"),
		bt.OK(browser.Action{Kind: "wait", Selector: "role=heading[name=Save]"}, "Waited for"),
	)
}

func TestSelectScrollsAListThatDrawsFewOptions(t *testing.T) {
	bt.RunOn(t, `<div id=box role=combobox aria-label=Berth aria-expanded=false tabindex=0>None</div>
		<div id=list role=listbox hidden style="position:absolute;height:100px;width:200px;overflow:auto"><div id=rows style="height:1000px;position:relative"></div></div>
		<button id=pay onclick="document.title='paid'">Pay</button><script>
		const draw = () => { const first = Math.floor(list.scrollTop / 20);
			rows.innerHTML = Array.from({length: 12}, (_, i) => first + i).filter(i => i < 50).map(i => "<div role=option style='position:absolute;top:" + i * 20 + "px'>Berth " + i + "</div>").join("") };
		const show = open => { list.hidden = !open; box.ariaExpanded = open; draw() };
		list.onscroll = draw; box.onclick = () => show(list.hidden); onkeydown = e => e.key == "Escape" && show(false);
		list.onclick = e => { box.textContent = e.target.textContent; show(false) }</script>`,
		bt.OK(choose("#box", "Berth 41"), `combobox "Berth" [S1] holds "Berth 41"`),
		bt.OK(choose("#box", "berth 2"), `holds "Berth 2"`),
		bt.Fails(choose("#box", "Berth"), output.Conflict, "fits several options"),
		bt.Fails(choose("#box", "Quay"), output.Usage, `no option "Quay"`, `"Berth`),
		bt.Fails(choose("#pay", "Card"), output.NotActionable, "is not a select"),
		bt.Holds("list.hidden + document.title + box.textContent", `"trueBerth 2"`),
	)
}

func TestSteppersAppendAndRepeatedKeys(t *testing.T) {
	bt.RunOn(t, `<div id=s role=slider tabindex=0 aria-label=Load aria-valuemin=0 aria-valuemax=1000 aria-valuenow=0 style="height:20px"></div>
		<input id=n aria-label=Note value=ab><script>s.onkeydown = e => s.ariaValueNow =
		Math.max(0, Math.min(1000, +s.ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5, PageUp: 100, PageDown: -100}[e.key] ?? 0)))</script>`,
		bt.OK(bt.Type("#s", "985"), `holds "985"`, "!altered"),
		bt.OK(bt.Type("#s", "12"), "The page altered the value", `holds "10"`),
		bt.Fails(bt.Type("#s", "2000"), output.Usage, "from 0 to 1000"),
		bt.OK(browser.Action{Kind: "press", Selector: "#s", Key: "ArrowRight", Count: 3}, `holds "25"`),
		bt.OK(browser.Action{Kind: "type", Selector: "#n", Text: "c", Append: true}, `holds "abc"`),
		bt.OK(browser.Action{Kind: "press", Key: "Home"}),
		bt.OK(browser.Action{Kind: "type", Selector: "#n", Text: "0", Append: true}, `holds "0abc"`),
	)
}

func TestCoversThatAreNotTheTargetsOwn(t *testing.T) {
	bt.RunOn(t, `<div style="position:relative;width:300px;height:90px"><h2><a href=#t>Route</a></h2><button id=a>Delete</button>
		<div style="position:absolute;inset:0" onclick="o.append('opened')"></div></div>
		<div style="position:relative"><input id=f aria-label=Name><div role=menu style="position:absolute;inset:0;background:#fff"><button>Leave</button></div></div>
		<div style="position:relative;height:60px"><a id=l href=#u>Stop</a><div style="position:absolute;inset:0;background:#fff8" onclick=""></div></div><p id=o>`,
		bt.Fails(bt.Click("#a"), output.Covered), bt.Fails(bt.Click("#f"), output.Covered), bt.Fails(bt.Click("#l"), output.Covered))
}

func TestClipboardIsTheBrowsersOwn(t *testing.T) {
	t.Parallel()
	b := bt.Own(t, browser.Options{})
	site := bt.Serve(t, bt.Routes{"/": `<input id=a aria-label=From value="north pier"><input id=b aria-label=To><input id=p type=password value=hunter2222>
		<button id=old onclick="a.select(); o.append(document.execCommand('copy'))">Copy</button>
		<button id=leak onclick="p.select(); document.execCommand('copy')">Leak</button>
		<button id=peek onclick="navigator.clipboard.readText().then(text => o.append('[' + text + ']'))">Peek</button><p id=o></p>
		<script>addEventListener("keydown", e => e.isTrusted && e.ctrlKey && "cxv".includes(e.key) && o.append("real key"))</script>`})
	bt.Run(t, bt.OpenIn(t, b, site.URL), bt.OK(bt.Click("#leak"), "!Copied"), bt.OK(bt.Click("#old"), `Copied: "north pier"`, `"true"`),
		bt.OK(browser.Action{Kind: "navigate", URL: site.Other}),
		bt.OK(bt.Click("#peek"), `"[]"`),
		bt.OK(browser.Action{Kind: "press", Selector: "#b", Key: "ctrl+v"}, `holds "north pier"`, "!real key"),
		bt.OK(browser.Action{Kind: "press", Key: "ctrl+a"}),
		bt.OK(browser.Action{Kind: "press", Key: "ctrl+x"}, "is empty", `Copied: "north pier"`))
}

func TestRepliesLeadWithMessagesAndWaitOutAnimations(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("The card was declined. ", 20) + "Call the bank."
	tab, _ := bt.Open(t, bt.Routes{
		"/done": `<h1>Orders</h1><ul class=messagelist><li>Order saved</ul><pre><span class=error>sample</span></pre>`,
		"/": `<div id=m role=dialog aria-label=Terms style="transition:opacity .6s" ontransitionend="remove()"><button id=x onclick="m.style.opacity=0">Close</button></div>
		<button id=pay onclick="o.innerHTML='<div role=toolbar><button>Bold</button></div><p>Basket<div class=error>` + long + `</div>'">Pay</button>
		<button id=idle>Idle</button><a href=/done>Done</a><div id=o></div>`,
	})
	bt.Run(t, tab,
		bt.OK(bt.Click("#x"), `Gone: dialog "Terms"`),
		bt.OK(bt.Click("#idle"), "changed=false", "No change was seen"),
		bt.OK(bt.Click("#pay"), `result= The page says: "`+long+`"`, `Appeared: "Basket"; button "Bold"`),
		bt.OK(bt.Click("#idle"), "changed=false", "The page still says"),
		bt.OK(bt.Click("a"), `result= The page says: "Order saved"`, "Navigated", "!sample"),
	)
}

func TestOpenRequestsAreNotLoading(t *testing.T) {
	t.Parallel()
	stream := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site := bt.Serve(t, bt.Routes{"/poll": bt.Hang, "/events": stream, "/wait": bt.Shell + `get("/poll")</script>`,
		"/": `<h1>Inbox</h1><button onclick="textContent='Read'">Mark</button><script>fetch("/poll?n=1"); fetch("/events").then(r => r.text())</script>`})
	tab := bt.OpenIn(t, bt.Shared(), site.URL+"/none")
	defer tab.Close()
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "navigate", URL: site.URL}, "/poll?n=1 is still open", "!still loading", "!/events"),
		bt.OK(bt.Click("button"), "Read", "!still"))
	bt.Expect(t, bt.Read(t, tab), "!Note")
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "navigate", URL: site.URL + "/wait"}, "still loading"))
}

func TestControlsAreNamedAndSummedUp(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<style>.i{display:inline-block;width:16px;height:16px;cursor:pointer}.tick{visibility:hidden}.on .tick{visibility:visible}</style>
		<title>Attention required</title><button data-tooltip="Archive"><svg width=9 height=9></svg></button><button><i class="octicon octicon-git-merge"></i></button>
		<span class=i><img src=/img/paper_clip.png width=9 height=9></span><div><span>Cabin</span><div><input></div></div>
		<table><tr><th>Boat<th>Seats<tr><td>Tern<td><input name=f0></table>
		<ul onclick=""><li>North<li>South</ul><div style="cursor:col-resize;width:4px;height:30px" onmousedown=""></div>
		<div><p class="row on" onclick=""><svg class=tick width=9 height=9></svg>Deck</p><p class=row onclick=""><svg class=tick width=9 height=9></svg>Hold</p></div>
		<svg width=200 height=50><circle r=9 cx=9 cy=9 fill=red onclick="o.append('hit')"/><path d="M40 0h30v30z" onclick=""><title>Sail</title></path></svg>
		<button aria-haspopup=menu>Ports</button><div role=menu hidden>` + strings.Repeat("<div role=menuitem>Port</div>", 200) + `</div>
		<p>Just a moment.<div id=h></div><p id=o><script>h.attachShadow({mode: "closed"}).innerHTML = "<button onclick=\"o.append('deep')\">Deep</button>"</script>`})
	u := &bt.User{T: t, Tab: tab}
	u.Sees(": Archive]", ": git merge]", ": paper clip]", ": Cabin]", ": Seats, Tern]", ": North]", "B5: South]", "B6: Deck (checked)]", ": Hold]",
		": red circle]", ": Sail]", "and 197 more", "!bot wall")
	u.Click(`#@: red circle`, "hit")
	u.Click(`#@: Deep`, "deep")
}

func TestScreenshotLabels(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<button style="position:absolute;left:100px;top:100px;width:80px;height:40px">Go</button>`})
	isMarked := func(labels bool) bool {
		picture, err := png.Decode(bytes.NewReader(bt.Must[[]byte](t)(tab.Screenshot(t.Context(), browser.ScreenshotOptions{Labels: labels}))))
		if err != nil {
			t.Fatal(err)
		}
		red, green, _, _ := picture.At(100, 95).RGBA()
		return red > 2*green
	}
	if with, without := isMarked(true), isMarked(false); !with || without {
		t.Errorf("marked: %t with labels, %t without", with, without)
	}
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "click", Ref: "B1"}, "No change was seen", "!Before"))
}

func TestSelectTouchesNothingButItsBox(t *testing.T) {
	bt.RunOn(t, `<input id=n aria-label=Notes><div id=c role=combobox aria-label=City aria-expanded=false onmousedown="event.preventDefault()"
		onclick="l.hidden = !l.hidden; ariaExpanded = !l.hidden">New York</div>
		<ul role=listbox id=l hidden onclick="c.textContent = event.target.textContent; hidden = true; c.ariaExpanded = false">
		<li role=option aria-selected=true>York<li role=option>New York<li role=option>Paris, France</ul>
		<div style="width:200px" onclick="m.hidden = false"><select hidden></select><input id=p role=combobox aria-label=Port style="pointer-events:none"></div>
		<div style="position:relative;width:200px" onclick="m.hidden = false"><div style="position:absolute;opacity:0;z-index:-1"><input role=combobox aria-label=Quay readonly></div>Any</div>
		<ul role=listbox id=m hidden onclick="p.value = event.target.textContent; hidden = true"><li role=option>Cork<li role=option>Brest</ul>`,
		bt.OK(bt.Type("#n", "my draft")),
		bt.OK(choose("#c", "York"), `holds "York"`),
		bt.OK(choose("#c", "Paris"), `holds "Paris, France"`),
		bt.Fails(choose("#c", "Rome"), output.Usage),
		bt.OK(choose("text=Port", "Cork"), `holds "Cork"`),
		bt.OK(choose("text=Quay", "Brest"), `clicked "Brest"`),
		bt.Holds("n.value", `"my draft"`),
	)
}

func TestReadBackFollowsTheWidget(t *testing.T) {
	t.Parallel()
	site := bt.Serve(t, bt.Routes{"/": `<input id=s type=checkbox role=switch aria-label=Notify aria-checked=false onchange="ariaChecked = ariaChecked != 'true'; checked = false">
		<div id=d><input id=otp><input><input><input></div><div id=pin>` + strings.Repeat("<input type=password maxlength=1>", 6) + `</div>
		<button id=go onclick="o.append('Wrong PIN ' + [...pin.children].map(box => box.value).join(''))">Go</button><p id=o></p>
		<div role=grid><div role=row><div id=cell role=gridcell tabindex=-1 ondblclick="innerHTML = '<input>'; firstChild.focus()">3</div></div></div>
		<script>d.oninput = e => [...e.target.value].forEach((c, i) => d.children[i].value = c)</script>`})
	turnOn := browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "#s", Value: "true"}}}
	bt.Run(t, bt.OpenIn(t, bt.Own(t, browser.Options{}), site.URL),
		bt.OK(turnOn, "is checked", "!did not take"), bt.OK(turnOn, "changed=false", "is checked"),
		bt.OK(bt.Type("#otp", "1234"), `hold "1234"`, "!cut"),
		bt.OK(bt.Type("#pin :first-child", "918273"), "!918273"), bt.OK(bt.Click("#go"), "Wrong PIN", "!918273"),
		bt.OK(bt.Type("#cell", "77"), "has not taken the value", "!holds"))
}

func TestChangesOfLookAlone(t *testing.T) {
	bt.RunOn(t, `<p>Letter</p><div contenteditable id=e>word</div><button id=b onclick="e.innerHTML = '<b>word</b>'">Bold</button>
		<button id=t onclick="document.title = 'Saved'">Title</button><button id=d onclick="document.documentElement.setAttribute('theme', 'dark')">Dark</button>
		<button id=f onfocus="className = 'has-focus'">Idle</button>`,
		bt.OK(bt.Click("#b"), "was formatted"), bt.OK(bt.Click("#t"), `has the title "Saved"`), bt.OK(bt.Click("#d"), "page looks different"),
		bt.OK(bt.Click("#f"), "No change was seen"), bt.OK(browser.Action{Kind: "press", Key: "ctrl+a"}, "has text selected"))
}

func TestGroupedHeadersStayOverTheirColumns(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<style>[role=row]{display:flex}[role=row]>*{width:80px}</style><div role=grid>
		<div role=row><div role=columnheader></div><div role=columnheader style="width:160px">Fare</div></div>
		<div role=row><div role=columnheader><b role=columnheader>Boat</b></div><div role=columnheader>Adult</div><div role=columnheader>Child</div></div>
		<div role=row><div role=gridcell>Tern</div><div role=gridcell>5</div><div role=gridcell>2</div></div></div>`})
	bt.Expect(t, bt.Read(t, tab), "Boat", "| Fare / Adult | Fare / Child |\n", "| Tern | 5 | 2 |")
}
