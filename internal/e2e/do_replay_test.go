package e2e

import (
	"maps"
	"strings"
	"testing"

	"awr/internal/llm/llmtest"
)

// errand takes its moves in turn, each with a label in place of its ID.
func errand(moves ...arguments) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		s := sightOf(call)
		taken := strings.Count(s.steps, "   Result: ")
		if taken == len(moves) {
			return llmtest.Decide("done", arguments{"answer": "Done."})
		}
		move := maps.Clone(moves[taken])
		if label, ok := move["ref"].(string); ok {
			move["ref"] = s.ref(label)
		}
		return llmtest.Decide(move["action"].(string), move)
	}
}

func clicking(label string) arguments { return arguments{"action": "click", "ref": label} }

func typing(label, text string) arguments {
	return arguments{"action": "type", "ref": label, "text": text}
}

func TestReplayPassesAndStopsWhenItShould(t *testing.T) {
	t.Parallel()
	const people = `<label>Find <input oninput="for (const row of rows.rows) row.hidden = !row.textContent.includes(value)"></label><p id=out></p>
		<table id=rows onclick="out.textContent = 'Removed ' + event.target.closest('tr').cells[0].textContent">
		<tr><td>Bo<td>Oslo<td><button>Remove</button><tr><td>Lee<td>Seoul<td><button>Remove</button></table>`
	for name, c := range map[string]struct {
		page  string
		moves []arguments
		// The replay is on a page with was replaced by is.
		was, is, set string
		exit         int
		want         string
	}{
		"a count that stays": {
			page: `<p id=n>Cart: 0</p><button onclick="n.textContent = 'Cart: 1'">Add</button>`, moves: []arguments{clicking("Add")},
			was: "'Cart: 1'", is: "'Cart: 0'; this.after('Sold out')", exit: 1, want: "Cart: 1",
		},
		"an error for a success": {
			page: `<p role=status id=s></p><button onclick="s.textContent = 'Saved'; this.after('Close')">Save</button>`, moves: []arguments{clicking("Save")},
			was: "'Saved'", is: "'Disk full'", exit: 1, want: "Saved",
		},
		"another order's page": {
			page: `<a href=/orders/1042>Order 1042</a>`, moves: []arguments{clicking("Order 1042")},
			was: "/1042", is: "/1043", exit: 1, want: "/orders/1043",
		},
		"a new order's page": {
			page: `<a href=/orders/1042>Newest</a>`, moves: []arguments{clicking("Newest")}, was: "/1042", is: "/1043", want: "/orders/1043",
		},
		"a page that is missing": {
			page: `<a href=/orders/1042>Newest</a>`, moves: []arguments{clicking("Newest")}, was: "/1042", is: "/7", exit: 1, want: "404",
		},
		"a box that is checked already": {
			page: `<label><input type=checkbox> Agree</label>`, moves: []arguments{clicking("Agree")}, was: "checkbox", is: "checkbox checked", want: "already",
		},
		"a value that selects a row": {
			page: people, moves: []arguments{typing("Find", "Bo"), clicking("Remove")}, set: "find=Lee", want: "Removed Lee",
		},
		"a value that is also a label": {
			page:  `<label>Note <input id=n></label><button onclick="this.after('Kept ' + n.value)">Save</button>`,
			moves: []arguments{typing("Note", "Save"), clicking("Save")}, set: "note={{note}} }", want: "Kept {{note}} }",
		},
		"a button that counts": {
			page:  `<button id=b onclick="this.after('Sent')">Send 0</button><script>let n = 0; setInterval(() => b.textContent = "Send " + ++n, 20)</script>`,
			moves: []arguments{{"action": "wait"}, clicking("Send")}, want: "Sent",
		},
		"a popup that closes itself": {
			page:  `<button onclick="window.open('/popup')">Pick</button><button onclick="this.after('Sent')">Send</button>`,
			moves: []arguments{clicking("Pick"), clicking("Choose"), {"action": "wait"}, clicking("Send")}, want: "Sent",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, errand(c.moves...))
			serve := func(page string) string {
				return startWebsite(t, map[string]string{
					"/": page, "/orders/1042": "An order", "/orders/1043": "An order", "/popup": `<button onclick="window.close()">Choose</button>`,
				}).url
			}
			d.do(0, "Go", "--yes", "--url", serve(c.page), "--record", "r.json")
			args := []string{"--replay", "r.json", "--yes", "--url", serve(strings.Replace(c.page, c.was, c.is, 1))}
			if c.set != "" {
				args = append(args, "--set", c.set)
			}
			outcome := d.do(c.exit, args...)
			wantAll(t, outcome.Steps[len(outcome.Steps)-1].Result, c.want)
		})
	}
}

func TestRecordingKeepsNoTypedPassword(t *testing.T) {
	d := deskWith(t, errand(typing("Password", "tide-table-42")))
	site := startWebsite(t, map[string]string{"/": `<label>Password <input type=password></label>`})
	d.do(0, "Sign in with tide-table-42", "--url", site.url, "--record", "r.json")
	wantNone(t, d.read("r.json"), "tide-table-42")
	wantAll(t, d.do(1, "--replay", "r.json").Reason, "AWR_SECRET_PASSWORD")
	d.env = append(d.env, "AWR_SECRET_PASSWORD=tide-table-42", "AWR_SECRET_PASSWORD_ORIGIN="+site.url)
	d.do(0, "--replay", "r.json")
}

func TestDoFollowsMenusThatAreDrawnLate(t *testing.T) {
	t.Parallel()
	const draw = `"this.onmouseenter = this.onclick = null; box.innerHTML = '<a href=/right>Settings</a>'"`
	for name, page := range map[string]string{
		"on hover":     `<a href=/wrong onmouseenter=` + draw + `>Tools</a><div id=box></div>`,
		"equal labels": `<a href=/wrong>Settings</a><button onclick=` + draw + `>Tools</button><div id=box></div>`,
		"a namesake":   `<details><summary>Help</summary><a href=/wrong>Tools</a></details><button onclick=` + draw + `>Tools</button><div id=box></div>`,
		"three levels": `<style>li ul {display: none} li:hover > ul {display: block}</style>
			<nav><ul><li><a href=/wrong>Admin</a><ul><li><a href=/wrong>Tools</a><ul><li><a href=/right>Settings</a></ul></ul></ul></nav>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, errand(arguments{"action": "menu", "path": []string{"Tools", "Settings"}}))
			site := startWebsite(t, map[string]string{"/": page, "/right": "Right", "/wrong": "Wrong"})
			if outcome := d.do(0, "Go", "--url", site.url); outcome.URL != site.url+"/right" {
				t.Errorf("%+v", outcome)
			}
		})
	}
}

// The recording is as version 1 wrote it, for controls whose names page.md now guesses.
func TestReplayFindsControlsThatHaveNoName(t *testing.T) {
	d := deskWith(t, errand())
	site := startWebsite(t, map[string]string{"/": `<table><tr><td>City<td><input></table><p>Pier <input name=p></p>
		<p><button class="icon-search" onclick="out.textContent = 'Found it'" style="padding: 1em"></button><p><button title=Clear onclick="out.textContent = 'Empty'">×</button><p id=out>`})
	d.write("r.json", `{"version": 1, "task": "search", "url": "`+site.url+`", "variables": {"value": "Oslo"}, "steps": [
		{"action": "type", "target": {"role": "textbox", "name": ""}, "text": "{{value}}", "effect": {"appeared": ["{{value}}"]}},
		{"action": "type", "target": {"role": "textbox", "name": "p"}, "text": "North", "effect": {"appeared": ["p = North"]}},
		{"action": "click", "target": {"role": "button", "name": ""}, "effect": {"appeared": ["Found it"]}},
		{"action": "click", "target": {"role": "button", "name": "×"}, "effect": {"appeared": ["Empty"]}}]}`)
	d.do(0, "--replay", "r.json", "--yes")
}
