package view_test

import (
	"fmt"
	"strings"
	"testing"

	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/view"
	"awr/internal/base/live"
)

func TestForms(t *testing.T) {
	t.Parallel()
	const component = `<div><template shadowrootmode=open><input id=inner aria-label=Inner></template></div>`
	tab, _ := bt.Open(t, bt.Routes{
		"/": `<meta charset=utf-8><form><label>メール <input id=1:a name=email type=email required value=a@b.example></label>
			<input type=password name=pw value=hunter2 aria-label=Password><input type=hidden name=token><input hidden>
			<select name=day aria-label=Day><option>Mon<option>Tue</select>
			<label><input type=radio name=r value=a checked>A</label><label><input type=radio name=r value='b"' disabled>B</label>
			<button type=button>Help</button><button>Send</button></form>` + component + component + `<iframe src="{other}/frame"></iframe>`,
		"/frame": `<textarea name=note aria-label=Note></textarea>`,
	})
	var lines []string
	for _, f := range bt.Must[[]live.FormField](t)(tab.Internals().Forms(t.Context())) {
		lines = append(lines, fmt.Sprintln(f.Label, f.Type, f.CSSSelector, f.Required, f.Options, f.Checked, f.Disabled, f.Value))
		if byRef, bySelector := bt.Must[*view.Element](t)(tab.Internals().View().Find(t.Context(), f.Ref, "")), bt.Must[*view.Element](t)(tab.Internals().View().Find(t.Context(), "", f.CSSSelector)); byRef.Label != bySelector.Label {
			t.Errorf("%s is %s, not %s", f.CSSSelector, bySelector.Label, byRef.Label)
		}
	}
	bt.Expect(t, strings.Join(lines, ""), `メール email #\31 \:a true [] false false a@b.example`, `Password password input[name="pw"]`, "[Mon Tue]",
		`A radio input[name="r"][value="a"] false [] true false`, `[value="b\""] false [] false true`, "Send submit", "Inner text", "Inner text", "Note textarea",
		"!hunter2", "!token", "!Help")
}
