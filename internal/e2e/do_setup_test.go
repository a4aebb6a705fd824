package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"awr/internal/llm/llmtest"
	"awr/internal/pilot"
)

// workshop is an app whose settings lie behind a closed menu, a cover and a form's rules.
type workshop struct {
	url string
	mu  sync.Mutex
	// writes are the bodies that were posted to it.
	writes []string
}

// startWorkshop serves the app. A redesign has other IDs, classes and order, and without names
// a control that it lacks.
func startWorkshop(t *testing.T, redesigned bool, without string) *workshop {
	app := new(workshop)
	arrange := func(parts ...string) string {
		parts = slices.DeleteFunc(parts, func(part string) bool { return without != "" && strings.Contains(part, without) })
		if redesigned {
			slices.Reverse(parts)
		}
		return strings.Join(parts, "\n")
	}
	suffix := map[bool]string{true: "-x9"}[redesigned]
	group := func(label string, items ...string) string {
		return `<div><button class="toggle~" aria-expanded=false onclick="this.ariaExpanded = !(this.nextElementSibling.hidden ^= 1)">` +
			label + ` ▸</button><ul class="list~" hidden>` + arrange(items...) + `</ul></div>`
	}
	menu := "<nav>" + arrange(
		group("Workflows", `<li><a href=/flows>Overview</a>`, `<li><a href=/flow-settings>Settings</a>`),
		group("Tools", `<li><a href=/tools>Overview</a>`, `<li><a href=/tool-settings>Settings</a>`)) + "</nav>"
	pages := map[string]string{
		"/": menu + "<h1>Home</h1>",
		"/tool-settings": menu + `<h1>Tool settings</h1><form id="form~" onsubmit="store(event)">` + arrange(
			`<p><label>Tool name <input id="name~" name=tool required></label>`,
			`<p><label>Owner <input id="owner~" name=owner type=email required></label>`,
			`<p><button id="save~">Save</button>`) + `</form><p role=status id=status></p><ul id=nodes></ul>
			<div id="cover~" role=dialog style="position:fixed;inset:0;background:#fff">News! <button onclick="this.parentNode.remove()">Got it</button></div>
			<script>
			async function store(event) {
				event.preventDefault();
				const {tool, owner} = event.target.elements;
				await fetch("/api/tools", {method: "POST", body: tool.value + " " + owner.value});
				document.getElementById("status").textContent = "Saved " + tool.value + " at " + Date.now();
			}
			addEventListener("message", ({data}) => data.type === "xgen:canvas-command" && setTimeout(() => {
				if (data.action === "add_node") nodes.append(Object.assign(document.createElement("li"), {textContent: "Node " + data.params.type}));
				postMessage({type: "xgen:canvas-result", requestId: data.requestId, result: {nodes: nodes.children.length}});
			}, 1200));
			</script>`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.Method == http.MethodPost:
			app.mu.Lock()
			defer app.mu.Unlock()
			app.writes = append(app.writes, r.URL.Path+" "+string(body))
		case r.URL.Path == "/api/status":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"engine": "healthy"}`)
		default:
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8><title>Workshop</title>", strings.ReplaceAll(pages[r.URL.Path], "~", suffix))
		}
	}))
	t.Cleanup(server.Close)
	app.url = server.URL
	return app
}

func (w *workshop) written() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.writes, "\n")
}

// importWorkshop makes tools of the app's API.
func (d *desk) importWorkshop(app *workshop) {
	d.write("api.json", `{"openapi": "3.1.0", "info": {"title": "Workshop", "version": "1"}, "paths": {
		"/api/status": {"get": {"operationId": "getEngineStatus", "summary": "Check the engine"}},
		"/api/restart": {"post": {"operationId": "restartEngine", "summary": "Restart the engine"}}}}`)
	d.start("api", "import", "api.json", "--collection", "workshop", "--base-url", app.url).exits(0)
}

// sighted is what a fake model is shown, in its parts.
type sighted struct{ steps, last, page string }

func sightOf(call llmtest.Call) (s sighted) {
	s.steps, s.page, _ = strings.Cut(call.Messages[len(call.Messages)-1].Content, "The page now:")
	s.last = s.steps[strings.LastIndex(s.steps, "Result: ")+1:]
	return s
}

// ref returns the ID of the link or the control with a label, or "".
func (s sighted) ref(label string) string {
	label = regexp.QuoteMeta(label)
	match := regexp.MustCompile(`#([BIS]\d+): ` + label + `|` + label + ` \[(L\d+)\]`).FindStringSubmatch(s.page)
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

type arguments = map[string]any

func (s sighted) click(label string) llmtest.Response {
	return llmtest.Decide("click", arguments{"ref": s.ref(label)})
}

// handyman sets up a tool in the workshop. It makes the mistakes that a hasty model would, and
// mends them only when it is told of them.
func handyman(call llmtest.Call) llmtest.Response {
	s := sightOf(call)
	switch {
	case call.Stream:
		return llmtest.Say("The tool is **set up**.")
	case !strings.Contains(s.page, "Tool settings"):
		if !strings.Contains(s.page, "Tools > [") {
			return llmtest.Decide("fail", arguments{"reason": "There is no menu map."})
		}
		return llmtest.Decide("menu", arguments{"path": []string{"Tools", "Settings"}})
	case strings.Contains(s.last, "covered") && strings.Contains(s.last, "Got it"):
		return s.click("Got it")
	case s.ref("Got it") != "":
		return s.click("Save")
	case !strings.Contains(s.page, "= Lathe"):
		return llmtest.Decide("type", arguments{"ref": s.ref("Tool name"), "text": "Lathe"})
	case strings.Contains(s.last, "Owner") && strings.Contains(s.last, "fill out"):
		return llmtest.Decide("type", arguments{"ref": s.ref("Owner"), "text": "kim@shop.example"})
	case !strings.Contains(s.page, "Saved Lathe"):
		return s.click("Save")
	case !strings.Contains(s.steps, `{"nodes":1}`):
		return llmtest.Decide("canvas_command", arguments{"name": "add_node", "arguments": `{"type": "Lathe"}`})
	case !call.Offers("call_tool") || strings.Contains(s.last, "healthy"):
		return llmtest.Decide("done", arguments{"answer": "The tool is set up."})
	case strings.Contains(s.last, "getEngineStatus"):
		return llmtest.Decide("call_tool", arguments{"name": "getEngineStatus", "arguments": "{}"})
	}
	return llmtest.Decide("search_tools", arguments{"query": "engine status"})
}

// do runs 'awr do' with no window, and returns its outcome.
func (d *desk) do(exitCode int, args ...string) (outcome pilot.Outcome) {
	d.Helper()
	run := d.start(append([]string{"do", "--headless", "--json"}, args...)...).exits(exitCode)
	if err := json.Unmarshal([]byte(run.stdout.String()), &outcome); err != nil {
		d.Fatalf("%v:\n%s", err, &run.stdout)
	}
	return outcome
}
