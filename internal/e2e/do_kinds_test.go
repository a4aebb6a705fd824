package e2e

import (
	"strings"
	"testing"

	"awr/internal/llm/llmtest"
)

func TestDoAsksBeforeADragIntoABin(t *testing.T) {
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		s := sightOf(call)
		return errand(arguments{"action": "drag", "startRef": s.ref("Tax report"), "endRef": s.ref("Trash")})(call)
	})
	site := startShop(t, `<p draggable=true>Tax report</p>
		<p ondragover="event.preventDefault()" ondrop="fetch('/x').then(() => this.after('Gone'))">Trash</p>`)
	wantAll(t, d.do(3, "Tidy", "--url", site.url).Reason, `"Tax report"`, `"Trash"`, "It may delete")
	d.do(0, "Tidy", "--url", site.url, "--yes", "--record", "r.json")
	d.do(3, "--replay", "r.json")
	d.do(0, "--replay", "r.json", "--yes")
	if got := site.received(); got != "GET /x; GET /x" {
		t.Errorf("the site got %q", got)
	}
}

func TestDoAsksBeforeAReloadSendsAFormAgain(t *testing.T) {
	d := deskWith(t, errand(arguments{"action": "reload"}))
	site := startShop(t, `<form method=post action=/x><input name=action value=delete><button>Go</button></form>`)
	d.env = append(d.env, "BROWSER_HEADLESS=true", "AWR_TAB_IDLE=60s")
	d.start("tab", "open", site.url).exits(0)
	defer func() { d.start("tab", "stop").exits(0) }()
	d.start("tab", "click", "button").exits(0)
	wantAll(t, d.do(3, "Look").Reason, "let the page send POST")
	if got := site.received(); got != "POST /x action=delete" {
		t.Errorf("the site got %q", got)
	}
}

func TestDoRecordsStepsThatOnlyLookAround(t *testing.T) {
	moves := []arguments{
		{"action": "resize", "width": 500, "height": 400}, {"action": "scrollIntoView", "ref": "Fares"}, clicking("Fares"),
		{"action": "back"}, {"action": "forward"}, {"action": "reload"},
	}
	d := deskWith(t, errand(moves...))
	site := startShop(t, `<p style="height: 3000px">Ferries</p><a href=/fares>Fares</a>`)
	outcome := d.do(0, "Look", "--url", site.url, "--record", "r.json")
	if again := d.do(0, "--replay", "r.json"); len(again.Steps) != len(moves) || strings.Count(site.received(), "GET /fares") < 4 {
		t.Errorf("the run was %+v\nthe replay %+v\nand the site got %q", outcome.Steps, again.Steps, site.received())
	}
}
