package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"awr/internal/base/text"
	"awr/internal/llm/llmtest"
	"awr/internal/pilot"
)

func TestDoRecoversRecordsAndReplays(t *testing.T) {
	d, app := deskWith(t, handyman), startWorkshop(t, false, "")
	d.importWorkshop(app)
	outcome := d.do(0, "Set up a lathe", "--url", app.url, "--record", "lathe.json")
	var actions []string
	for _, step := range outcome.Steps {
		actions = append(actions, step.Action+map[bool]string{false: "!"}[step.OK])
	}
	if got := strings.Join(actions, " "); got != "menu click! click type click! type click canvas_command search_tools call_tool" ||
		outcome.Usage.TotalTokens == 0 || app.written() != "/api/tools Lathe kim@shop.example" {
		t.Fatalf("%s wrote %q:\n%+v", got, app.written(), outcome)
	}
	wantAll(t, d.read("lathe.json"), `"role": "button"`, `"text": "{{tool_name}}"`)
	wantNone(t, d.read("lathe.json"), `"B1"`, `"ref"`)

	d.write(".env", "") // A replay needs no model.
	calls, redesign := len(d.model.Calls()), startWorkshop(t, true, "")
	d.do(0, "--replay", "lathe.json", "--url", redesign.url, "--set", "tool_name=Drill press")
	if redesign.written() != "/api/tools Drill press kim@shop.example" || len(d.model.Calls()) != calls {
		t.Errorf("the replay wrote %q", redesign.written())
	}

	broken := startWorkshop(t, true, "Save")
	wantAll(t, d.do(1, "--replay", "lathe.json", "--url", broken.url).Reason, "Step 5 of 7", `no button "Save"`)
	d.write("other.json", "\ufeff"+strings.NewReplacer("Saved", "Stored", "\n", "\r\n").Replace(d.read("lathe.json")))
	wantAll(t, d.do(1, "--replay", "other.json").Reason, "Step 5 of 7", "should show")
	wantAll(t, d.start("do", "--replay", "lathe.json", "--set", "colour=red").exits(2).stderr.String(), "owner, tool_name")
}

func TestDoWorksInTheCurrentTab(t *testing.T) {
	d, app := deskWith(t, handyman), startWorkshop(t, false, "")
	d.env = append(d.env, "BROWSER_HEADLESS=true", "AWR_TAB_IDLE=60s")
	d.start("do", "Set up a lathe").exits(2)
	d.start("tab", "open", app.url).exits(0)
	defer func() { d.start("tab", "stop").exits(0) }()
	d.do(0, "Set up a lathe")
	wantAll(t, d.start("tab", "read").exits(0).stdout.String(), "Node Lathe")
	d.start("tab", "open", startWebsite(t, map[string]string{"/": "Free again"}).url).exits(0)
}

func TestDoAsksBeforeWhatIsHardToUndo(t *testing.T) {
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		switch s := sightOf(call); {
		case strings.Contains(s.steps, "Result"):
			return llmtest.Decide("done", arguments{"answer": "Done."})
		case strings.Contains(s.steps, "Restart"):
			return llmtest.Decide("call_tool", arguments{"name": "restartEngine", "arguments": "{}"})
		default:
			return llmtest.Decide("click", arguments{"ref": s.ref("Erase"), "hard_to_undo": true})
		}
	})
	app := startWorkshop(t, false, "")
	d.importWorkshop(app)
	site := startWebsite(t, map[string]string{"/": `<button onclick="confirm('Sure?') && fetch('/erased')">Erase</button>`})
	effects := func() string { return app.written() + fmt.Sprint(site.visited()) }
	for _, task := range []string{"Restart", "Erase"} {
		if outcome := d.do(3, task, "--url", site.url); outcome.Status != pilot.NeedsPerson || task == "Restart" && !strings.Contains(outcome.Reason, app.url) {
			t.Errorf("%+v", outcome)
		}
	}
	wantNone(t, effects(), "/api/restart", "/erased")
	for _, task := range []string{"Restart", "Erase"} {
		d.do(0, task, "--url", site.url, "--yes")
	}
	wantAll(t, effects(), "/api/restart", "/erased")
}

func TestDoStaysOnItsSite(t *testing.T) {
	other := startWebsite(t, map[string]string{"/": "Elsewhere"})
	site := startWebsite(t, map[string]string{"/": strings.ReplaceAll(`<p><a href="OTHER">Plain</a> <a href="/redirect?to=OTHER">Bounce</a>
		<a href="OTHER" target=_blank>Window</a> <img src="OTHER/pixel" alt=""> <iframe src="OTHER/frame"></iframe>`, "OTHER", other.url)})
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		s := sightOf(call)
		for _, label := range []string{"Window", "Plain", "Bounce"} {
			if !strings.Contains(s.steps, label) && s.ref(label) != "" {
				return s.click(label)
			}
		}
		if !strings.Contains(s.steps, "navigate") && !strings.Contains(s.page, "Elsewhere") {
			return llmtest.Decide("navigate", arguments{"url": other.url})
		}
		return llmtest.Decide("done", arguments{"answer": "Tried."})
	})
	d.env = append(d.env, "BROWSER_HEADLESS=true", "AWR_TAB_IDLE=60s")
	defer func() { d.start("tab", "stop").exits(0) }()
	for _, browser := range [][]string{nil, {"--profile", "default"}} {
		outcome := d.do(0, append(browser, "Leave", "--url", site.url)...)
		for _, step := range outcome.Steps {
			wantAll(t, step.Result, "not the site of this task")
		}
		if len(outcome.Steps) != 4 || len(other.visited()) > 0 {
			t.Errorf("%v reached %v: %+v", browser, other.visited(), outcome)
		}
	}
	if outcome := d.do(0, "Leave", "--url", site.url, "--allow", other.url); !strings.HasPrefix(outcome.URL, other.url) {
		t.Errorf("with --allow: %+v", outcome)
	}
}

func TestDoEndsARunThatGetsNowhere(t *testing.T) {
	d := deskWith(t, func(call llmtest.Call) llmtest.Response { return sightOf(call).click("Go") })
	site := startWebsite(t, map[string]string{
		"/dead":    "<button>Go</button>",
		"/endless": `<button onclick="out.textContent = 'Lorem ipsum '.repeat(3000) + Math.random()">Go</button><p id=out>`,
		"/captcha": `<button>Go</button><div class=g-recaptcha style="height:70px">I'm not a robot</div>`,
	})
	if outcome := d.do(1, "Go", "--url", site.url+"/dead"); outcome.Status != pilot.Failed || len(outcome.Steps) != 3 {
		t.Errorf("%+v", outcome)
	}
	wantAll(t, d.model.Calls()[2].Text(), "repeated an action")
	if outcome := d.do(3, "Go", "--url", site.url+"/captcha"); !strings.Contains(outcome.Reason, "CAPTCHA") || len(d.model.Calls()) != 3 {
		t.Errorf("%+v", outcome)
	}
	if outcome := d.do(1, "Go", "--url", site.url+"/endless"); outcome.Status != pilot.OutOfSteps || len(outcome.Steps) != pilot.DefaultMaxSteps {
		t.Errorf("%+v", outcome)
	}
	calls := d.model.Calls()
	if third, last := text.Tokens(calls[5].Text()), text.Tokens(calls[len(calls)-1].Text()); last > third+2000 {
		t.Errorf("the prompt grew from %d to %d tokens", third, last)
	}
}

func TestDoNamesSecretsAndNeverSeesThem(t *testing.T) {
	const password = "tide-table-42"
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		if s := sightOf(call); !strings.Contains(s.steps, "Result") && strings.Contains(call.Text(), "SHOP") {
			return llmtest.Decide("type", arguments{"ref": s.ref("Key"), "secret": "SHOP", "submit": true})
		}
		return llmtest.Decide("done", arguments{"answer": "In."})
	})
	site := startWebsite(t, map[string]string{"/": `<form action=/in><label>Key <input name=key></label></form>`, "/in": "Welcome"})
	d.env = append(d.env, "AWR_SECRET_SHOP="+password, "AWR_SECRET_SHOP_ORIGIN="+site.url)
	seen := fmt.Sprint(d.do(0, "Sign in", "--url", site.url, "--record", "in.json"), d.do(0, "--replay", "in.json"), d.read("in.json"))
	for _, call := range d.model.Calls() {
		seen += call.Text()
	}
	wantNone(t, seen, password)
	signIns := slices.DeleteFunc(site.received(), func(r *http.Request) bool { return r.FormValue("key") != password })
	if len(signIns) != 2 {
		t.Errorf("the site got the secret %d times", len(signIns))
	}
}
