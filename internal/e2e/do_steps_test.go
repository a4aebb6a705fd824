package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
	"awr/internal/pilot"
)

// inOneGo chooses steps, each given as what to do, a label and a value, and is then done.
func inOneGo(steps ...[3]string) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		s := sightOf(call)
		if strings.Contains(s.steps, "Result:") {
			return llmtest.Decide("done", arguments{"answer": "Sent."})
		}
		var listed []arguments
		for _, step := range steps {
			listed = append(listed, arguments{"do": step[0], "ref": s.ref(step[1]), "value": step[2]})
		}
		return llmtest.Decide("steps", arguments{"steps": listed})
	}
}

var wholeForm = [][3]string{{"type", "Name", "Kim Lee"}, {"select", "Day", "Friday"}, {"click", "Bike"}, {"click", "Pay now"}}

func formWith(nameAttributes string) string {
	return `<form method=post action=/x><label>Name <input name=n ` + nameAttributes + `></label><label>Day <select name=d><option>Monday<option>Friday</select></label>
		<label><input type=checkbox name=b> Bike</label><button>Pay now</button></form><p role=alert id=say></p>`
}

func TestDoFillsAFormInOneDecision(t *testing.T) {
	d, site := deskWith(t, inOneGo(wholeForm...)), startShop(t, formWith(""))
	wantAll(t, d.do(3, "Book", "--url", site.url).Reason, "It may pay", "Kim Lee")
	outcome := d.do(0, "Book", "--url", site.url, "--yes", "--max-steps", "2", "--record", "r.json")
	d.do(0, "--replay", "r.json", "--yes", "--set", "name=Ada")
	if got := site.received(); got != "POST /x n=Kim+Lee&d=Friday&b=on; POST /x n=Ada&d=Friday&b=on" || len(outcome.Steps) != 4 || outcome.Usage.Calls != 2 {
		t.Errorf("the site got %q from %+v", got, outcome)
	}
	if call := d.model.Calls()[0]; call.Offers("canvas_command") {
		t.Errorf("a plain form was offered %v", call.Actions)
	}
}

func TestDoStopsItsStepsAtASurprise(t *testing.T) {
	t.Parallel()
	for attributes, want := range map[string]string{
		`maxlength=3`: "3 of your steps were not taken, since after step 1 the field does not hold the value",
		`readonly`:    "nothing came of it",
		`oninput="say.textContent = 'That name is taken'"`:                                            "the page has something to say",
		`oninput="this.insertAdjacentHTML('afterend', '<span class=error>Name is not valid</span>')"`: "the page has something to say",
		`oninput="form.lastElementChild.textContent = 'Abandon'"`:                                     "1 of your steps were not taken",
		`oninput="history.pushState(0, '', '/elsewhere')"`:                                            "another page is shown",
	} {
		t.Run(attributes, func(t *testing.T) {
			d, site := deskWith(t, inOneGo(wholeForm...)), startShop(t, formWith(attributes))
			d.do(0, "Book", "--url", site.url, "--yes")
			if wantAll(t, d.model.Calls()[1].Text(), want); site.received() != "" {
				t.Errorf("with %s, the site got %q", attributes, site.received())
			}
		})
	}
}

func TestDoExtractsRecords(t *testing.T) {
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		switch s := sightOf(call); {
		case strings.Contains(s.page, "Rope") && !strings.Contains(s.steps, "NOT stored: price must"):
			return llmtest.Decide("extract", arguments{"records": `[{"name": "Rope", "price": 1299.5}, {"name": "Oar", "price": "7"}]`, "then_click": s.ref("Next")})
		case strings.Contains(s.page, "Rope"):
			return llmtest.Decide("extract", arguments{"records": `[{"name": "Rope", "price": 1299.5}, {"name": "Oar", "price": 7}]`, "then_click": s.ref("Next")})
		case !strings.Contains(s.steps, "flagged"):
			return llmtest.Decide("extract", arguments{"records": `[{"name": "Oar", "price": 7}, {"name": "Sail", "price": 41}]`})
		}
		return llmtest.Decide("done", arguments{"answer": "Collected."})
	})
	site := startShop(t, `<p id=rows>Rope $1,299.50, Oar $7</p><button onclick="rows.textContent = 'Oar $7, Sail $40'">Next</button>`)
	d.write("row.json", `{"type": "object", "required": ["name", "price"], "properties": {"price": {"type": "number"}}}`)
	run := d.start("do", "Collect", "--headless", "--url", site.url, "--schema", "row.json").exits(0)
	var rows []struct{ Price float64 }
	if err := json.Unmarshal([]byte(run.stdout.String()), &rows); err != nil || fmt.Sprint(rows) != "[{1299.5} {7} {7} {41}]" {
		t.Errorf("%v:\n%s", err, &run.stdout)
	}
	wantAll(t, run.stderr.String(), "done: Collected.", "Not on the page: /3/price = 41")
	if outcome := d.do(0, "Collect", "--url", site.url, "--schema", "row.json"); len(outcome.Data) != 4 || !slices.Equal(outcome.Flagged, []pilot.Flag{{Path: "/3/price", Value: 41.0, URL: site.url + "/"}}) {
		t.Errorf("got %+v", outcome)
	}
}

func TestAReplayFailsWithItsWrite(t *testing.T) {
	var status, delay atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/notes":
			time.Sleep(time.Duration(delay.Load()))
			w.WriteHeader(int(status.Load()))
		case "/broken":
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, `<!doctype html><button onclick="for (const to of ['/notes', '/broken']) fetch(to, {method: 'PUT'}); this.after('Kept')">Keep</button>`)
		}
	}))
	defer site.Close()
	d := deskWith(t, errand(clicking("Keep")))
	status.Store(http.StatusOK)
	d.do(0, "Keep it", "--url", site.URL, "--yes", "--record", "r.json")
	d.do(0, "--replay", "r.json", "--yes")
	status.Store(http.StatusForbidden)
	for _, late := range []time.Duration{0, 8 * time.Second} {
		delay.Store(int64(late))
		wantAll(t, d.do(1, "--replay", "r.json", "--yes").Reason, "PUT /notes succeeded when it was recorded, and now failed: HTTP 403")
	}
}

func TestDoNamesASecretWithNoOrigin(t *testing.T) {
	t.Parallel()
	for _, choice := range []arguments{{"action": "type", "ref": "Password", "secret": "PW"}, {"action": "fail", "reason": "I have no password."}} {
		t.Run(fmt.Sprint(choice["action"]), func(t *testing.T) {
			d, site := deskWith(t, errand(choice)), startShop(t, `<label>Password <input type=password></label>`)
			d.env = append(d.env, "AWR_SECRET_PW=tide-table-42")
			run := d.start("do", "Sign in", "--headless", "--url", site.url).exits(1)
			wantAll(t, run.stderr.String(), "AWR_SECRET_PW is bound to no site", "AWR_SECRET_PW_ORIGIN")
		})
	}
}
