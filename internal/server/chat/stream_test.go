package chat

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"awr/internal/llm"
	"awr/internal/server/httpapi"
	"awr/internal/service"
	"awr/research"
)

func wantEvents(t *testing.T, events []fields, want string) {
	t.Helper()
	var types []string
	for _, event := range events {
		types = append(types, fmt.Sprint(event["type"]))
	}
	if got := strings.Join(slices.Compact(types), " "); got != want {
		t.Fatalf("got %s, want %s:\n%v", got, want, events)
	}
}

func TestServerActsOnItsOwnTab(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("Friday is off.", false))
	tab := o.openSite()
	events := slices.Collect(o.chat("Cancel Friday", fields{"provider": "openai", "pipeline_stage": "ignored"}))
	wantEvents(t, events, "tool_start tool_end token token_usage done")
	usage := events[len(events)-2]["usage"].(map[string]any)
	if total := usage["totalTokens"].(float64); total == 0 || total != usage["inputTokens"].(float64)+usage["outputTokens"].(float64) {
		t.Errorf("usage: %v", usage)
	}
	if page := must(tab.Read(t.Context())).Markdown(); !strings.Contains(page, "cancelled") || !strings.Contains(fmt.Sprint(events[1]["output"]), "cancelled") {
		t.Errorf("%v\n%s", events[1], page)
	}
}

func TestClientRunsPageCommandsItself(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("Friday is off.", false))
	var events []fields
	for event := range o.chat("Cancel Friday", fields{"page_context": fields{
		"url": "https://app.example/", "elements": "[0]<a>Home</a>\n[7]<button>Cancel</button>", "snapshotId": "0badcafe", "timestamp": 1,
		"data": fields{"menuMap": "[메뉴 구조]\nBookings > [Open, Past]"},
	}}) {
		if events = append(events, event); event["type"] != "page_command" {
			continue
		}
		if got := fmt.Sprint(event["action"], event["params"]); got != "click_elementmap[index:7 snapshot_id:0badcafe]" {
			t.Errorf("the command is %s", got)
		}
		for _, status := range []int{http.StatusOK, http.StatusNotFound} {
			response := o.post(t.Context(), fmt.Sprint("/api/ai-chat/command-result/", event["requestId"]),
				fields{"success": true, "action": "click_element", "pageContext": fields{"url": "https://app.example/", "elements": "Gone for good"}})
			if _ = response.Body.Close(); response.StatusCode != status {
				t.Errorf("posting the result gave %d, want %d", response.StatusCode, status)
			}
		}
	}
	wantEvents(t, events, "tool_start page_command tool_end token token_usage done")
	calls := o.model.Calls()
	if !strings.Contains(calls[0].Text(), "Bookings > [Open, Past]") || !strings.Contains(calls[1].Text(), "Gone for good") || must(o.api.Service.Profile("")).Status().Running {
		t.Errorf("the model saw:\n%s", calls[1].Text())
	}
}

func TestNobodyToAskEndsTheRun(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("", true))
	events := slices.Collect(o.chat("Cancel Friday", fields{"page_context": fields{"elements": "[7]<button>Cancel</button>"}}))
	wantEvents(t, events, "tool_start tool_end token_usage error done")
	if status := events[len(events)-1]["status"]; status != "needs_person" {
		t.Errorf("it ended as %v", status)
	}
}

func TestDisconnectCancelsTheRun(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("", false))
	var id any
	for event := range o.chat("Cancel Friday", fields{"page_context": fields{"elements": "[7]<button>Cancel</button>"}}) {
		if id = event["requestId"]; id != nil {
			break
		}
	}
	for deadline := time.Now().Add(commandPatience / 2); ; time.Sleep(10 * time.Millisecond) {
		if _, waiting := o.chats.awaited.Load(id); !waiting {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("the run is still waiting for a client that has left")
		}
	}
}

func TestATabTakesOneChatAtATime(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("", true))
	o.openSite()
	for event := range o.chat("Cancel Friday", fields{"interactive": true}) {
		if event["type"] == "confirm" {
			if second := slices.Collect(o.chat("Cancel Friday", fields{})); second[0]["code"] != "conflict" {
				t.Errorf("a second chat got %v", second)
			}
			break
		}
	}
	wantEvents(t, slices.Collect(o.chat("Cancel Friday", fields{})), "tool_start tool_end token_usage error done")
}

func TestAnotherProviderNeverGetsTheServersAddressOrKey(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	s := Server{API: must(httpapi.New(must(service.New(service.Config{Research: research.Options{Model: research.Model{BaseURL: "http://gateway.example", APIKey: modelKey}}}))))}
	if got := s.model(&request{Provider: "Google", Model: "m"}); got != (llm.Config{Provider: "gemini", Model: "m"}) {
		t.Errorf("got %+v", got)
	}
}
