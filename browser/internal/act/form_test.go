package act_test

import (
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
)

func TestTypingIsReadBack(t *testing.T) {
	bt.RunOn(t, `<input id=a value=old><input id=short maxlength=4><input id=up oninput="value = value.toUpperCase()"><input id=ro readonly value=kept>
		<input id=keys onkeydown="window.count = (window.count ?? 0) + 1"><textarea id=lines></textarea><div id=rich contenteditable><p>Old <b>text</b></div>
		<input id=stuck oninput="value = ''"><input id=mail type=email><input id=unseen hidden><fieldset disabled><input id=off></fieldset>`,
		bt.OK(bt.Type("#a", "東京 한국어 🙂"), "changed=true", `holds "東京 한국어 🙂"`, "!altered", "!Changed"),
		bt.OK(bt.Type("#a", ""), "is empty"),
		bt.OK(bt.Type("#short", "123456"), "cut the text to 4 of 6", `"1234"`),
		bt.OK(bt.Type("#up", "abc"), "altered", `"ABC"`),
		bt.OK(bt.Type("#stuck", "abc"), "changed=false", "did not take"),
		bt.OK(bt.Type("#mail", "nobody"), "not valid", "@"),
		bt.OK(browser.Action{Kind: "type", Selector: "#keys", Text: "ab語", Slowly: true}, `holds "ab語"`),
		bt.OK(bt.Type("#lines", "one\r\ntwo"), "!altered"),
		bt.OK(bt.Type("#rich", "New\ntext"), `holds "New text"`, "!altered"),
		bt.Fails(bt.Type("#ro", "x"), output.NotActionable, "read-only"),
		bt.Fails(bt.Type("#off", "x"), output.NotActionable, "disabled"),
		bt.Fails(bt.Type("#unseen", "x"), output.NotActionable, "hidden"),
		bt.Holds("[ro.value, off.value, unseen.value, count, lines.value]", `["kept","","",2,"one\ntwo"]`),
	)
}

func TestPasswordsAreNeverEchoed(t *testing.T) {
	bt.RunOn(t, `<form><input id=p name=p type=password><input id=pin type=password maxlength=3></form>`,
		bt.OK(bt.Type("#pin", "q7z9"), "cut", "!q7z"),
		bt.OK(bt.Type("#p", `zebra<"crossing`), "15 hidden characters", "!zebra"),
		bt.OK(browser.Action{Kind: "evaluate", Fn: "({[p.value]: [p.value]})"}, "••••", "!zebra"),
		bt.Fails(browser.Action{Kind: "evaluate", Fn: "throw p.value"}, output.ScriptError, "!zebra"),
		bt.OK(browser.Action{Kind: "evaluate", Fn: "document.forms[0].submit()"}, "Navigated", "!zebra"),
	)
}

func TestShownPasswordsAreNeverEchoed(t *testing.T) {
	bt.RunOn(t, `<input id=a type=password><div id=box><label>Second <input id=b type=password></label></div>
		<button onclick="a.type = 'text'; box.innerHTML = box.innerHTML.replace('password', 'text')">Show</button>`,
		bt.OK(bt.Click("button")),
		bt.OK(bt.Type("#a", "walrus-one"), "10 hidden characters", "!walrus"),
		bt.OK(bt.Type("#b", "walrus-two"), "10 hidden characters", "!walrus"),
		bt.OK(browser.Action{Kind: "evaluate", Fn: "[a.value, b.value]"}, "••••", "!walrus"),
	)
}

func TestControlledInputs(t *testing.T) {
	// As React does, the page ignores a value that it has seen set, and restores its own state.
	bt.RunOn(t, `<input id=a><input id=d type=date><script>state = {};
		const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
		for (const input of [a, d]) {
			let seen = "";
			Object.defineProperty(input, "value", {get: native.get, set(v) { native.set.call(this, seen = v) }});
			input.oninput = () => { if (input.value !== seen) state[input.id] = input.value; input.value = state[input.id] ?? "" };
		}</script>`,
		bt.OK(bt.Type("#a", "Ada")), bt.OK(bt.Type("#d", "2027-03-01")),
		bt.Fails(bt.Type("#d", "03/01/2027"), output.Usage, "YYYY-MM-DD"),
		bt.Holds("[state, d.value]", `[{"a":"Ada","d":"2027-03-01"},"2027-03-01"]`),
	)
}

func TestFormsAreFilledAndSent(t *testing.T) {
	fill := func(pairs ...string) browser.Action {
		action := browser.Action{Kind: "fill"}
		for i := 0; i < len(pairs); i += 2 {
			action.Fields = append(action.Fields, browser.Field{Selector: pairs[i], Value: pairs[i+1]})
		}
		return action
	}
	choose := func(selector string, values ...string) browser.Action {
		return browser.Action{Kind: "select", Selector: selector, Values: values}
	}
	bt.RunOn(t, `<form><input id=n name=n required aria-label=Name><input id=q name=q type=number aria-label=Count>
		<label><input id=c name=c type=checkbox style="opacity: 0; position: absolute; left: -999px">News</label><input id=r name=r type=radio value=b>
		<select id=s name=s><option value=1>Mon<option value=2>Tue<option disabled>Wed</select>
		<select id=m name=m multiple><option>x<option>y<option>z</select><button>Go</button></form>`,
		bt.Fails(fill("#n", "Ada", "#q", "many"), output.Usage, "Nothing was filled"),
		bt.Holds("n.value", `""`),
		bt.OK(browser.Action{Kind: "type", Selector: "#q", Text: "2", Submit: true}, "Validation stopped the form", "Name"),
		bt.Fails(choose("#s", "Fri"), output.Usage, `"Mon", "Tue"`),
		bt.Fails(choose("#s", "Wed"), output.NotActionable, "disabled"),
		bt.Fails(choose("#n", "Mon"), output.NotActionable, "not a select"),
		bt.OK(choose("#s", "1"), "changed=false", `holds "Mon"`),
		bt.OK(choose("#m", "z", "x"), `holds "x, z"`),
		bt.OK(fill("#n", "Ada", "#c", "true", "#r", "TRUE", "#s", "tue"), `"Ada"`, "is checked", "is checked", `"Tue"`),
		bt.OK(fill("#c", "true"), "changed=false"),
		bt.OK(browser.Action{Kind: "press", Selector: "#n", Key: "tab"}, "changed=true", "The focus is on", "Count"),
		bt.OK(browser.Action{Kind: "press", Key: "ENTER"}, "status=200", "?n=Ada&q=2&c=on&r=b&s=2&m=x&m=z"),
	)
}
