package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// walkThrough searches with the curl lines that browser-controller's clients type. Only the
// addresses, the tab's ID and the refs are replaced.
func walkThrough(t *testing.T, s *served) {
	t.Helper()
	site := startLiveSite(t)
	swaps := []string{"http://127.0.0.1:27182", s.base, "https://www.google.com", site}
	curl := func(line string) (reply apiReply) {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), "sh", "-c", strings.NewReplacer(swaps...).Replace(line)).Output()
		if err != nil || json.Unmarshal(out, &reply) != nil || reply["ok"] != true {
			t.Fatalf("%s gave %s (%v)", line, out, err)
		}
		return reply
	}
	refOf := func(node string) (ref, snapshot string) {
		t.Helper()
		reply := curl(`curl "http://127.0.0.1:27182/snapshot?profile=clawd&targetId=8B2E87A6..."`)
		match := regexp.MustCompile(`- ` + node + ` .*\[ref=(e\d+)\]`).FindStringSubmatch(reply.text("snapshot"))
		if match == nil || !strings.Contains(reply.text("refs"), match[1]+":") {
			t.Fatalf("no %s in %v", node, reply)
		}
		return match[1], reply.text("snapshot")
	}

	if reply := curl(`curl -X POST "http://127.0.0.1:27182/start?profile=clawd"`); reply["profile"] != "clawd" {
		t.Errorf("start gave %v", reply)
	}
	tab := curl(`curl -X POST "http://127.0.0.1:27182/tabs/open?profile=clawd" \
		-H "Content-Type: application/json" \
		-d '{"url": "https://www.google.com"}'`)
	if tab["url"] != site+"/" || tab["title"] != "검색" || tab["changed"] != true {
		t.Errorf("open gave %v", tab)
	}
	swaps = append(swaps, "8B2E87A6...", tab.text("targetId")[:8], "...", tab.text("targetId"))
	box, snapshot := refOf(`combobox "검색"`)
	wantAll(t, snapshot, "- search", "[active]", `- button "Google 검색"`)
	swaps = append(swaps, `"e42"`, `"`+box+`"`)
	typed := curl(`curl -X POST "http://127.0.0.1:27182/act?profile=clawd" \
		-H "Content-Type: application/json" \
		-d '{
		"targetId": "8B2E87A6...",
		"kind": "type",
		"ref": "e42",
		"text": "바이브 코딩",
		"submit": true
		}'`)
	if typed["targetId"] != tab["targetId"] || typed["changed"] != true || !strings.Contains(typed.text("url"), "/search?q=") {
		t.Errorf("type gave %v", typed)
	}
	link, snapshot := refOf(`link "자세히 보기"`)
	wantAll(t, snapshot, `- link "바이브 코딩 나무위키"`, "- /url: ", "/wiki/")
	swaps = append(swaps, `"e15"`, `"`+link+`"`)
	clicked := curl(`curl -X POST "http://127.0.0.1:27182/act?profile=clawd" \
		-d '{"kind":"click","ref":"e15","targetId":"..."}'`)
	if clicked["url"] != site+"/more" {
		t.Errorf("click gave %v", clicked)
	}

	s.post("/act", `{"profile": "clawd", "kind": "navigate", "url": "`+site+`"}`)
	box, _ = refOf(`combobox "검색"`)
	swaps = append([]string{`"e42"`, `"` + box + `"`}, swaps...) // The first match wins.
	curl(`curl -X POST "http://127.0.0.1:27182/act?profile=clawd" \
		-d '{"kind":"type","ref":"e42","text":"검색어","submit":true}'`)
	wantAll(t, s.get("/read?profile=clawd").text("markdown"), "검색어 나무위키 [L")
	if reply := curl(`curl -X POST "http://127.0.0.1:27182/stop?profile=clawd"`); reply["stopped"] != true || reply["profile"] != "clawd" {
		t.Errorf("stop gave %v", reply)
	}
}

func TestServeWalkThrough(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{})
	if status := s.get("/"); status["headless"] != true || status["running"] != false || status["pid"] != nil {
		t.Errorf("with no display, the status is %v", status)
	}
	walkThrough(t, s)
}

func wantFile(t *testing.T, path, dir, start string) {
	t.Helper()
	dir, _ = filepath.EvalSymlinks(dir)
	if data, err := os.ReadFile(path); err != nil || filepath.Dir(path) != dir || !strings.HasPrefix(string(data), start) {
		t.Errorf("%s starts with %.20q, want %q in %s (%v)", path, data, start, dir, err)
	}
}

func TestServeRoutes(t *testing.T) {
	t.Parallel()
	files, site := t.TempDir(), startLiveSite(t)
	base := startServe(t, serveSetup{flags: []string{"--file-dir", files}}).base
	run := func(name string, test func(t *testing.T, c apiClient)) {
		t.Run(name, func(t *testing.T) {
			c := apiClient{t, base}
			c.post("/navigate", `{"url": "`+site+`/controls"}`)
			test(t, c)
		})
	}
	run("views", func(t *testing.T, c apiClient) {
		wantAll(t, c.get("/read").text("markdown"), "Booking", "[button#B", "twelve coins")
		wantNone(t, c.get("/read?outline&maxTokens=0").text("markdown"), "twelve coins")
		wantAll(t, c.get("/read?find=return&only=main").text("markdown"), "twelve coins")
		wantNone(t, c.get("/snapshot?interactive=yes&compact=1").text("snapshot"), "twelve coins")
		wantNone(t, c.get("/snapshot?selector=%23ask").text("snapshot"), "Seats")
		wantAll(t, c.get("/snapshot?format=aria").text("nodes"), "name:Ask", "role:button")
		for _, query := range []string{"maxChars=60", "format=aria&limit=2"} {
			if reply := c.get("/snapshot?" + query); reply["truncated"] != true {
				t.Errorf("%s gave %v", query, reply)
			}
		}
	})
	run("other names and types", func(t *testing.T, c apiClient) {
		c.post("/act", `{"kind": "fill", "fields": [{"selector": "#seats", "type": "text", "value": 12}, {"selector": "#bike", "type": "checkbox", "value": 1}]}`)
		c.post("/act", `{"kind": "select", "element": "#day", "values": "Friday"}`)
		c.post("/act", `{"kind": "wait", "condition": "load", "timeoutMs": "20000"}`)
		c.post("/act", `{"kind": "scroll", "direction": "down"}`)
		ask := regexp.MustCompile(`"Ask".*\[ref=(e\d+)`).FindStringSubmatch(c.get("/snapshot").text("snapshot"))[1]
		c.post("/act", `{"kind": "hover", "ref": "@`+ask+`"}`)
		c.post("/act", `{"kind": "scrollIntoView", "ref": "ref=`+ask+`"}`)
		wantAll(t, c.post("/act", `{"kind": "evaluate", "code": "[seats.value, bike.checked, day.value]"}`).text("result"), "[12 true Friday]")
		c.want(http.StatusUnprocessableEntity, "POST /act", `{"kind": "evaluate", "fn": "() => nothing.here"}`)
	})
	run("captures", func(t *testing.T, c apiClient) {
		wantFile(t, c.post("/screenshot", `{"fullPage": true}`).text("path"), files, "\x89PNG")
		wantFile(t, c.post("/screenshot", `{"element": "#ask", "type": "jpeg"}`).text("path"), files, "\xff\xd8")
		wantFile(t, c.post("/pdf", "").text("path"), files, "%PDF")
	})
	run("dialogs", func(t *testing.T, c apiClient) {
		c.post("/hooks/dialog", `{"accept": true, "promptText": "Ada"}`)
		wantAll(t, c.post("/act", `{"kind": "click", "selector": "#ask"}`).text("changes"), "Your name?", "Name: Ada")
	})
	run("files", func(t *testing.T, c apiClient) {
		wantAll(t, c.post("/download", `{"selector": "#report", "path": "mine.txt"}`).text("download"), "suggestedFilename:report.txt", "mine.txt")
		wantFile(t, filepath.Join(files, "mine.txt"), files, "Ferries")
		c.post("/act", `{"kind": "click", "selector": "#later"}`)
		wantAll(t, c.post("/wait/download", `{"timeoutMs": 60000}`).text("download"), "report.txt")
		c.post("/hooks/file-chooser", `{"element": "#file", "paths": ["mine.txt"]}`)
		wantAll(t, c.post("/act", `{"kind": "evaluate", "fn": "file.files[0].text()"}`).text("result"), "Ferries")
		c.want(http.StatusForbidden, "POST /hooks/file-chooser", `{"element": "#file", "paths": ["../other.txt"]}`)
		c.want(http.StatusForbidden, "POST /download", `{"selector": "#report", "path": "../other.txt"}`)
		c.want(http.StatusForbidden, "POST /navigate", `{"url": "file://`+filepath.ToSlash(files)+`/mine.txt"}`)
	})
	run("logs", func(t *testing.T, c apiClient) {
		wantAll(t, c.get("/console").text("messages"), "quiet", "loud")
		wantNone(t, c.get("/console?level=warning").text("messages"), "quiet")
		wantAll(t, c.get("/errors?clear=true").text("errors"), "broken")
		wantNone(t, c.get("/errors").text("errors"), "broken")
		pings := c.get("/requests?filter=ping").text("requests")
		wantAll(t, pings, "/ping")
		wantNone(t, pings, "/controls")
	})
	run("cookies and storage", func(t *testing.T, c apiClient) {
		c.post("/cookies/set", `{"cookie": {"name": "seat", "value": 12}}`)
		wantAll(t, c.get("/cookies").text("cookies"), "name:seat", "value:12")
		c.post("/cookies/clear", "")
		wantNone(t, c.get("/cookies").text("cookies"), "seat")
		c.post("/storage/local/set", `{"key": "a", "value": "1"}`)
		c.post("/storage/local/set", `{"key": "b", "value": 2}`)
		wantAll(t, c.get("/storage/local?key=b").text("values"), "map[b:2]")
		wantAll(t, c.get("/storage/session").text("values"), "map[]")
		c.post("/storage/local/clear", "")
		wantAll(t, c.get("/storage/local").text("values"), "map[]")
	})
	run("tabs", func(t *testing.T, c apiClient) {
		first, second := c.get("/read").text("targetId"), c.open(site).text("targetId")
		wantAll(t, c.get("/tabs").text("tabs"), first, second, "title:Controls")
		c.post("/tabs/focus", `{"targetId": "`+first[:10]+`"}`)
		wantAll(t, c.get("/read").text("targetId"), first)
		wantAll(t, c.post("/tabs/action", `{"action": "select", "index": 1}`).text("targetId"), second)
		c.want(http.StatusOK, "DELETE /tabs/"+second, "")
		c.want(http.StatusNotFound, "GET /read?targetId="+second, "")
		wantAll(t, c.post("/tabs/action", `{"action": "new"}`).text("tab"), "about:blank")
		c.post("/act", `{"kind": "close"}`)
		wantNone(t, c.get("/tabs").text("tabs"), second, "about:blank")
	})
	run("every described kind is known", func(t *testing.T, c apiClient) {
		_, kinds, _ := strings.Cut(c.want(http.StatusBadRequest, "POST /act", `{"kind": "?"}`).text("error"), "Use one of: ")
		for kind := range strings.SplitSeq(strings.TrimSuffix(kinds, "."), ", ") {
			_, reply, err := c.try("POST /act", `{"kind": "`+kind+`", "timeoutMs": 500}`)
			if err != nil || reply["code"] == "failed" || strings.Contains(reply.text("error"), "unknown kind") {
				t.Errorf("%s gave %v (%v)", kind, reply, err)
			}
		}
	})
}

func TestServeKeepsPagesAndScriptsOut(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{flags: []string{"--no-evaluate"}})
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><body><script>
			fetch("%s/stop", {method: "POST", mode: "no-cors", body: "{}"}).then(() => document.body.append("Answered"))</script>`, s.base)
	}))
	defer page.Close()
	s.open(page.URL)
	visitor := startServe(t, serveSetup{}) // With another home, its browser does not know the port for awr's.
	visitor.open(page.URL)
	visitor.post("/act", `{"kind": "wait", "text": "Answered"}`)
	if s.get("/")["running"] != true {
		t.Error("a page stopped the browser")
	}
	s.want(http.StatusForbidden, "POST /act", `{"kind": "evaluate", "code": "1"}`)
	s.want(http.StatusForbidden, "POST /act", `{"kind": "wait", "fn": "true"}`)
}

func TestServeToken(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{flags: []string{"--token", "flag"}, env: []string{"AWR_TOKEN=variable"}})
	s.want(http.StatusUnauthorized, "GET /tabs", "")
	for token, want := range map[string]string{"flag": `"tabs":[]`, "variable": `"forbidden"`} {
		out, _ := exec.CommandContext(t.Context(), "curl", "-H", "Authorization: Bearer "+token, s.base+"/tabs").Output()
		wantAll(t, string(out), want)
	}
}

func TestServeRefusesBadSettings(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{})
	for flags, want := range map[string]string{
		"--port 0 --bind 0.0.0.0":      "AWR_TOKEN",
		"--port 0 --file-dir .":        "overlaps",
		"--port 0 --config other.json": "no such file",
		"--port 70000":                 "65535",
		"--port " + strings.TrimPrefix(s.base, "http://127.0.0.1:"): "--port",
	} {
		awr := exec.CommandContext(t.Context(), "awr", strings.Fields("serve "+flags)...)
		awr.Dir, awr.Env = s.dir, s.awr.Env
		if out, err := awr.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s gave %s, want %q", flags, out, want)
		}
	}
}

func TestServeProfiles(t *testing.T) {
	t.Parallel()
	port, site := unusedPort(t), startLiveSite(t)
	s := startServe(t, serveSetup{config: fmt.Sprintf(`{"maxProfiles": 2, "profiles": {"sandbox": {"cdpPort": %d}}}`, port)})
	s.post("/start", "")
	s.post("/tabs/open", `{"profile": "sandbox", "url": "`+site+`"}`)
	first, second := s.get("/"), s.get("/?profile=sandbox")
	if second.number("cdpPort") != port || first["cdpPort"] != nil || first["pid"] == second["pid"] || first["userDataDir"] == second["userDataDir"] {
		t.Errorf("the profiles are not apart: %v and %v", first, second)
	}
	wantAll(t, s.get("/profiles").text("profiles"), "name:default", "name:sandbox", "running:true")
	wantAll(t, s.want(http.StatusConflict, "POST /start?profile=third", "").text("error"), "maxProfiles")
	s.post("/cookies/set?profile=sandbox", `{"cookie": {"name": "seat", "value": "12", "expires": 4000000000}}`)
	wantNone(t, s.get("/cookies").text("cookies"), "seat")
	s.post("/stop", "")

	guest := startServe(t, serveSetup{config: `{"attachOnly": true}`, flags: []string{"--config", "browser-controller.json"}, env: []string{fmt.Sprint("BROWSER_CDP_PORT=", port)}})
	guest.post("/start?profile=clawd", "")
	wantAll(t, guest.get("/tabs?profile=clawd").text("tabs"), site)
	guest.post("/stop?profile=clawd", "")
	wantAll(t, s.get("/read?profile=sandbox").text("markdown"), "검색")

	s.post("/stop?profile=sandbox", "")
	guest.want(http.StatusServiceUnavailable, "POST /start", "")
	wantAll(t, s.get("/cookies?profile=sandbox").text("cookies"), "seat")
}

func TestServeTakesAListOfActions(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{})
	s.open("about:blank")
	done := s.post("/act", `{"actions": [{"kind": "evaluate", "code": "document.body.innerHTML = '<input id=a>'"}, {"kind": "type", "selector": "#a", "text": "Ada"}]}`)
	wantAll(t, done.text("results"), "appeared:map[items:[map[id:I1", `holds "Ada"`)
	cut := s.want(http.StatusUnprocessableEntity, "POST /act", `{"actions": [{"kind": "evaluate", "fn": "6 * 7"}, {"kind": "evaluate", "fn": "throw 1"}, {"kind": "close"}]}`)
	wantAll(t, cut.text("error")+cut.text("results"), "actions[1]", "result:42")
	wantAll(t, s.get("/read").text("markdown"), "Ada")
}
