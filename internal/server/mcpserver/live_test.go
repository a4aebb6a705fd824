package mcpserver

import (
	"regexp"
	"testing"
	"time"

	"awr/internal/service"
)

func (c client) open(arguments string, values ...any) (id string) {
	c.Helper()
	return c.call("browse_open", arguments, values...).field("browser_id")
}

func (c client) browser(id string) *service.Temporary {
	c.Helper()
	b, err := c.server.service.Temporary(id)
	if err != nil {
		c.Fatal(err)
	}
	return b
}

func TestLiveBrowserActsAndReachesPopups(t *testing.T) {
	c := connect(t)
	site := c.site(map[string]string{
		"/":     `<label>Bike <input id=bike type=checkbox></label><a id=help href=/help target=_blank>Help</a>`,
		"/help": `<p>Ask the crew.</p><button onclick="setTimeout(() => location = '/', 2500)">Later</button>`,
	})
	id := c.open(`{"url": %q}`, site)
	c.want(c.call("browse_fill", `{"browser_id": %q, "fields": [{"selector": "#bike", "value": true}]}`, id), "changes")
	c.want(c.call("browse_inspect", `{"browser_id": %q}`, id), `"css_selector":"#bike"`, `"checked":true`)
	c.want(c.call("browse_inspect", `{"browser_id": %q, "mode": "snapshot"}`, id), `checkbox "Bike"`, "[ref=")
	c.want(c.fails("browse_action", `{"browser_id": %q, "actions": [{"type": "evaluate", "fn": "6 * 7"},
		{"type": "click", "selector": "#none", "timeoutMs": 100}]}`, id), "actions[1], [click] #none", `"result":42`)

	clicked := c.call("browse_click", `{"browser_id": %q, "selector": "#help"}`, id)
	popup := regexp.MustCompile(`A new tab opened: (\w+)`).FindStringSubmatch(clicked.text)
	if popup == nil {
		t.Fatalf("no tab is named in %s", clicked.text)
	}
	c.want(c.call("browse_inspect", `{"browser_id": %q, "tab_id": %q, "mode": "page"}`, id, popup[1]), "Ask the crew.", "[button#B1: Later]")
	if later := c.call("browse_click", `{"browser_id": %q, "ref": "B1", "wait_for_navigation": true}`, id); later.field("url") != site+"/" {
		t.Errorf("the click gave %s", later.text)
	}
	c.want(c.call("browse_goto", `{"browser_id": %q, "url": "%s/gone"}`, id, site), `"http_status":404`)

	for range 2 {
		c.call("browse_action", `{"browser_id": %q, "actions": [{"type": "close"}]}`, id)
	}
	<-c.browser(id).Stopped
	c.want(c.fails("browse_inspect", `{"browser_id": %q}`, id), "last window was closed")
}

func TestIdleBrowsersCloseAndMakeRoom(t *testing.T) {
	c := connect(t)
	brief, usual := c.open(`{"url": "about:blank", "idle_timeout_minutes": 1}`), c.open(`{"url": "about:blank"}`)
	used := c.open(`{"url": "about:blank"}`)
	c.want(c.fails("browse_open", `{"url": "about:blank"}`), "at most 3", brief)

	c.clock.advance(time.Minute)
	c.want(c.fails("browse_inspect", `{"browser_id": %q}`, brief), "idle for 1 min")
	c.clock.advance(14*time.Minute - time.Second)
	c.want(c.call("browse_list", `{}`), usual, `"idle_seconds":899`)
	c.call("browse_inspect", `{"browser_id": %q}`, used)
	c.clock.advance(time.Second)
	list := c.call("browse_list", `{}`)
	c.want(list, used)
	c.wantNo(list, brief, usual)
	if c.browser(usual).Status().Running {
		t.Error("an idle browser still runs")
	}
	c.want(c.call("browse_close", `{"browser_id": %q}`, c.open(`{"url": "about:blank"}`)), `"closed":true`)
}

func TestHandoffPollsAndPausesTheIdleTimer(t *testing.T) {
	c := connect(t)
	site := c.site(map[string]string{"/": "<p>Prove that you are human."})
	id := c.open(`{"url": %q}`, site)
	c.want(c.call("browse_handoff", `{"browser_id": %q}`, id), `"status":"waiting"`, `"live_view_url":"http://127.0.0.1:`)
	c.want(c.fails("browse_goto", `{"browser_id": %q, "url": %q}`, id, site), "(conflict)", "browse_handoff")

	polled := make(chan reply)
	go func() { polled <- c.try("browse_handoff", `{"browser_id": %q}`, id) }()
	c.clock.awaitAlarm(t, 50*time.Second)
	c.clock.advance(50 * time.Second)
	c.want(<-polled, `"status":"waiting"`, `"elapsed_seconds":50`)
	go func() { polled <- c.try("browse_handoff", `{"browser_id": %q, "max_wait_seconds": 600}`, id) }()
	c.clock.awaitAlarm(t, 55*time.Second)
	c.clock.advance(55 * time.Second)
	c.want(<-polled, `"elapsed_seconds":105`)

	c.clock.advance(time.Hour)
	c.want(c.call("browse_list", `{}`), `"state":"handoff"`)
	tab, err := c.browser(id).Tab(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	tab.Close()
	<-c.browser(id).Stopped
	c.wantNo(c.call("browse_list", `{}`), id)
	c.want(c.call("browse_handoff", `{"browser_id": %q}`, id), `"status":"completed"`, `"reason":"page_closed"`, `"final_url":"`+site+`/"`, `"browser_open":false`)
}

func TestCloseEndsAHandoff(t *testing.T) {
	c := connect(t)
	id := c.open(`{"url": "about:blank"}`)
	c.call("browse_handoff", `{"browser_id": %q}`, id)
	polled := make(chan reply)
	go func() { polled <- c.try("browse_handoff", `{"browser_id": %q}`, id) }()
	c.call("browse_close", `{"browser_id": %q}`, id)
	c.want(<-polled, `"status":"completed"`, `"reason":"cancelled"`)
}
