package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
	"awr/reader"
)

func TestToolListIsSmall(t *testing.T) {
	list, err := connect(t).session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(list)
	t.Logf("%d tools in %d bytes", len(list.Tools), len(encoded))
	if len(list.Tools) < 18 || len(encoded) >= 12_000 {
		t.Error("want at least 18 tools in under 12 KB")
	}
	for _, tool := range list.Tools {
		if tool.Annotations == nil || tool.Description == "" {
			t.Errorf("%s lacks annotations or a description", tool.Name)
		}
	}
	for _, kind := range browser.Kinds() {
		if !strings.Contains(string(encoded), `"`+kind.Name+`",`) {
			t.Errorf("the schema does not offer %s", kind.Name)
		}
	}
}

func TestBadCallsAreReadableResults(t *testing.T) {
	c := connect(t)
	local := "file://" + t.TempDir() + "/page.html"
	for _, bad := range [][3]string{
		{"fetch_page", `{}`, "give either url"},
		{"fetch_page", `{"url": "` + local + `"}`, "(forbidden)"},
		{"browse_open", `{"url": "` + local + `"}`, "(forbidden)"},
		{"browse_action", `{"url": "` + local + `"}`, "(forbidden)"},
		{"research", `{"query": "When?", "urls": ["` + local + `"]}`, "(forbidden)"},
		{"research", `{"query": "When?", "allow_private": true}`, "unknown field"},
		{"fetch_page", `{"page_id": "P9"}`, "no longer kept"},
		{"fetch_page", `{"page_id": "P9", "format": "pdf"}`, "markdown, text, html"},
		{"browse_open", `{"url": "about:blank", "service": "../up"}`, "(usage)"},
		{"browse_open", `{"url": "about:blank", "idle_timeout_minutes": 61}`, "from 1 to 60"},
		{"browse_inspect", `null`, "browser_id is required"},
		{"browse_click", `{"browser_id": "x", "ref": "B1"}`, "browse_list"},
		{"browse_fill", `{"browser_id": "x", "fields": [{"selector": "#a"}]}`, "needs value"},
		{"browse_action", `{"browser_id": "x", "actions": [{"type": "back"}, {"type": "click"}]}`, "actions[1]: click needs"},
	} {
		c.want(c.fails(bad[0], "%s", bad[1]), bad[2])
	}
	c.want(c.fails("browse_action", `{"url": %q, "service": "nobody"}`, c.site(nil)), "browse_login")
}

func TestFetchPagePagesAndFollows(t *testing.T) {
	c := connect(t)
	var long strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&long, "<p>Boat %d leaves from the north pier.</p>", i)
	}
	site := c.site(map[string]string{
		"/":      `<p>Run it with --offset 3. <a href=/fares>Fares</a></p>` + long.String(),
		"/fares": `<h2>Fares</h2><p class=price>A <b>return</b> is 2*3 [L7] <a href=/>coins</a>.</p><pre>x [L1] \*</pre>` + strings.Repeat("<p>Pay on board.</p>", 100),
	})
	part := c.call("fetch_page", `{"url": %q}`, site)
	c.want(part, "Page ID: P1", "Run it with --offset 3.")
	if part.StructuredContent != nil || text.Tokens(part.text) > 8000+1 {
		t.Errorf("the page is doubled, or takes %d tokens", text.Tokens(part.text))
	}
	readAll := func(part reply, arguments string) (all string) {
		for more := regexp.MustCompile(`ask again with offset=(\d+)`); more.MatchString(part.text); {
			all += part.text
			part = c.call("fetch_page", arguments, more.FindStringSubmatch(part.text)[1])
		}
		return all + part.text
	}
	if boats := strings.Count(readAll(part, `{"page_id": "P1", "offset": %s}`), "north pier"); boats != 1500 {
		t.Errorf("paging gave %d boats", boats)
	}
	c.want(c.call("fetch_page", `{"page_id": "p1", "link_id": "[L1]", "outline": true}`), "Page ID: P2", "Fares", "section=N")
	plain := c.call("fetch_page", `{"page_id": "P2", "format": "text"}`)
	c.want(plain, "\nFares\nA return is 2*3 [L7] coins.\n", "\nx [L1] \\*\n")
	html := c.call("fetch_page", `{"page_id": "P2", "format": "html", "max_tokens": 300}`)
	c.want(html, "Page ID: P3", "<b>return</b>", "Note: Cut")
	if all := readAll(html, `{"page_id": "P3", "format": "html", "offset": %s}`); !strings.Contains(all, "</main>") {
		t.Errorf("the HTML has no end: %s", all)
	}
	c.want(c.fails("fetch_page", `{"page_id": "P1", "link_id": "L99"}`), "no link")
}

func TestPageCacheDropsWhatWasUsedLeastLately(t *testing.T) {
	var cache pageCache
	for range mostPages + 1 {
		cache.add(&fetched{Fetched: service.Fetched{Page: new(reader.Page)}})
		if _, err := cache.get("P1"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := cache.get("P2"); !errors.Is(err, output.NotFound) {
		t.Errorf("P2 gave %v", err)
	}
	cache.add(&fetched{Fetched: service.Fetched{Page: new(reader.Page), HTML: strings.Repeat("x", mostPageBytes)}})
	if len(cache.pages) != 1 {
		t.Errorf("%d pages are kept with one that fills the cache", len(cache.pages))
	}
}

func TestOneShotCallsTakeTurns(t *testing.T) {
	c := connect(t)
	const turns = 4
	var waiting, excess atomic.Int32
	gate := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if waiting.Add(1) > turns {
			excess.Add(1)
		}
		<-gate
		waiting.Add(-1)
		fmt.Fprint(w, "Ferries run hourly.")
	}))
	defer site.Close()
	var calls sync.WaitGroup
	for range 3 * turns {
		calls.Go(func() { c.want(c.try("fetch_page", `{"url": %q}`, site.URL), "hourly") })
	}
	eventually(t, "every turn is taken", func() bool { return waiting.Load() >= turns })
	c.call("browse_list", `{}`)
	close(gate)
	if calls.Wait(); excess.Load() > 0 {
		t.Errorf("%d calls ran out of turn", excess.Load())
	}
}

func TestSavedLoginsServeOneShotCalls(t *testing.T) {
	c := connect(t)
	site := c.site(map[string]string{
		"/members": `<p id=out>Welcome back</p><select id=day onchange="out.textContent = 'Booked ' + value"><option>Monday<option>Friday</select>`,
		"/login":   `<form method=post><input name=user><input type=password name=password><button>Sign in</button></form>`,
	})
	for _, service := range []string{"good", "stale"} {
		err := logins.Update(service, func(login *logins.Login) bool {
			login.Cookies = []logins.Cookie{{Name: "id", Value: service + "-cookie", Domain: "127.0.0.1", Path: "/", Expires: float64(c.clock.Now().Unix() + 86400)}}
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	c.want(c.call("browse_status", `{"service": "none"}`), `"exists":false`)
	c.want(c.call("browse_status", `{}`), `"good"`)
	status := c.call("browse_status", `{"service": "stale", "url": "%s/members"}`, site)
	c.want(status, `"exists":true`, `"domains":["127.0.0.1"]`, `"age_seconds"`, `"first_expiry"`, `"valid":false`)
	c.wantNo(status, "stale-cookie")
	c.want(c.call("browse_action", `{"service": "good", "url": "%s/members", "actions": [
		{"type": "select", "selector": "#day", "value": "Friday"}, {"kind": "wait", "text": "Booked"}]}`, site), "[select] #day", "\nBooked Friday")
	c.want(c.fails("browse_action", `{"service": "stale", "url": "%s/members"}`, site), "(login_expired)", "browse_login")
	c.want(c.fails("browse_action", `{"service": "stale", "url": "%s/login", "actions": [{"type": "goto", "url": "%[1]s/members"}]}`, site), "(login_expired)")
	stale := c.call("browse_open", `{"service": "stale", "url": "about:blank"}`).field("browser_id")
	c.want(c.call("browse_goto", `{"browser_id": %q, "url": "%s/members"}`, stale, site), `"note":`, "expired")
	picture := c.call("browse_screenshot", `{"service": "good", "url": "%s/members"}`, site).Content[0]
	if image, ok := picture.(*mcp.ImageContent); !ok || !strings.HasPrefix(string(image.Data), "\x89PNG") {
		t.Errorf("the screenshot is a %T", picture)
	}
}
