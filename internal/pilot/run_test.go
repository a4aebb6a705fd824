package pilot

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/schema"
	"awr/internal/llm"
	"awr/internal/llm/llmtest"
	"awr/output"
	"awr/reader"
)

// fakePage does whatever it is asked, and shows how many actions it has taken.
type fakePage struct {
	items []live.Item
	kinds []string
	// holds is what the next action sets off.
	holds   *live.Held
	done    []browser.Action
	waiting browser.Action
	refused bool
}

// newFakePage gives its controls IDs that end in a mark, so that two pages can differ in them.
func newFakePage(mark string) *fakePage {
	return &fakePage{items: []live.Item{
		{Ref: "I1" + mark, Role: "textbox", Name: "Name"}, {Ref: "S1" + mark, Role: "combobox", Name: "Day"},
		{Ref: "B1" + mark, Role: "button", Name: "Next"}, {Ref: "B2" + mark, Role: "button", Name: "Delete"},
	}}
}

func (p *fakePage) Look(context.Context, reader.View) (*Observation, error) {
	return &Observation{URL: "https://ferries.example/", Markdown: schema.JSON(len(p.done)), Survey: live.Survey{Items: slices.Clone(p.items), HasCanvas: true}, Kinds: p.kinds}, nil
}

func (p *fakePage) Preview(_ context.Context, action browser.Action) (*live.Preview, error) {
	item := itemAt(&Observation{Survey: live.Survey{Items: p.items}}, action.Ref)
	if item == nil && action.Ref != "" {
		return nil, output.StaleRef.Errorf("%s is not on the page", action.Ref).WithHint("Use an ID of the page now.")
	} else if item == nil {
		return &live.Preview{}, nil
	}
	return &live.Preview{Role: item.Role, Name: item.Name, IsField: item.Role != "button"}, nil
}

func (p *fakePage) Do(ctx context.Context, action browser.Action, watch Watch) (*Progress, error) {
	if p.waiting = action; p.holds != nil && watch.gate()(*p.holds) {
		return &Progress{Progress: live.Progress{Held: p.holds}}, nil
	}
	return p.Allow(ctx, watch)
}

func (p *fakePage) Allow(context.Context, Watch) (*Progress, error) {
	p.done, p.holds = append(p.done, p.waiting), nil
	return &Progress{Result: &browser.Result{Changed: true, Changes: "The page took the " + p.waiting.Kind + "."}}, nil
}

func (p *fakePage) Refuse(context.Context) { p.refused = true }

// steer runs an agent whose model makes these decisions, and is then done.
func steer(t *testing.T, agent Agent, decisions ...string) (*Outcome, []llmtest.Call) {
	t.Helper()
	var replies []llmtest.Response
	for _, decision := range append(decisions, `{"action": "done", "answer": "Booked."}`) {
		replies = append(replies, llmtest.Say(decision))
	}
	server := llmtest.Start(llmtest.Sequence(replies...))
	defer server.Close()
	var err error
	if agent.Model, err = llm.New(llm.Config{BaseURL: server.URL, APIKey: "test-key"}); err != nil {
		t.Fatal(err)
	}
	return agent.Run(t.Context(), Task{Goal: "Book a ferry"}), server.Calls()
}

func wantActions(t *testing.T, page *fakePage, want ...browser.Action) {
	t.Helper()
	if got, want := schema.JSON(page.done), schema.JSON(want); got != want {
		t.Errorf("the page got %s\nwant         %s", got, want)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in %s", part, got)
		}
	}
}

func load(t *testing.T, written string) (*Recording, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "recording.json")
	if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadRecording(path)
}

func TestARunIsRecordedAndReplaysWithOtherIDs(t *testing.T) {
	want := func(mark, name string) []browser.Action {
		return []browser.Action{
			{Kind: "type", Ref: "I1" + mark, Text: name}, {Kind: "select", Ref: "S1" + mark, Values: []string{"Friday"}},
			{Kind: "drag", StartRef: "B2" + mark, EndRef: "B1" + mark}, {Kind: "resize", Width: 400, Height: 700},
			{Kind: "command", Command: "add_node", Params: `{"for":"` + name + `"}`}, {Kind: "wait", TimeMS: 2000}, {Kind: "reload"},
		}
	}
	page := newFakePage("")
	outcome, calls := steer(t, Agent{Page: page},
		`{"action": "type", "ref": "[input#I1: Name]", "text": "Kim", "note": "The fare is 12."}`, `{"action": "select", "ref": "s1", "option": "Friday"}`,
		`{"action": "drag", "startRef": "B2", "endRef": "B1"}`, `{"action": "resize", "width": 400, "height": "700"}`,
		`{"action": "canvas_command", "name": "add_node", "arguments": "{\"for\":\"Kim\"}"}`, `{"action": "wait"}`, `{"action": "reload"}`)
	if outcome.Status != Done || outcome.Reason != "Booked." || outcome.Usage.TotalTokens == 0 {
		t.Fatalf("got %+v", outcome)
	}
	wantActions(t, page, want("", "Kim")...)
	wantText(t, calls[3].Text(), "The fare is 12.", `drag button "Delete" [B2] to button "Next" [B1]`, "The page took the drag.")

	recording, err := load(t, schema.JSON(outcome.Recording))
	if err != nil || recording.Set("name", "Lee") != nil {
		t.Fatalf("got %+v, %v", recording, err)
	}
	page = newFakePage("7")
	if outcome = (&Agent{Page: page}).Replay(t.Context(), recording); outcome.Status != Done {
		t.Errorf("got %+v", outcome)
	}
	wantActions(t, page, want("7", "Lee")...)
}

func TestEveryKindForAgentsReachesThePageAndReplays(t *testing.T) {
	for _, kind := range agentKinds() {
		decision := map[string]any{"action": nameOf(kind)}
		for _, param := range kind.Params {
			offered := fieldFor(kind, param)
			switch {
			case param.Or != "":
				decision[offered.Name] = "B1"
			case offered.Type.Enum != nil:
				decision[offered.Name] = offered.Type.Enum[0]
			case len(param.Choices) > 0:
				decision[offered.Name] = param.Choices[0]
			case offered.Name == jsonField.Name:
				decision[offered.Name] = "{}"
			case param.Name != "secret":
				decision[offered.Name] = "1" // It is a text, a number, a list and true.
			}
		}
		page, again := newFakePage(""), newFakePage("")
		outcome, _ := steer(t, Agent{Page: page}, schema.JSON(decision))
		if len(page.done) != 1 || page.done[0].Kind != kind.Name {
			t.Fatalf("%v gave %+v", decision, outcome)
		}
		for _, param := range kind.Params {
			if param.Name != "secret" && reflect.ValueOf(page.done[0].Param(param.Name)).Elem().IsZero() {
				t.Errorf("%s lost its %s", kind.Name, param.Name)
			}
		}
		recording, err := load(t, schema.JSON(outcome.Recording))
		if err != nil {
			t.Fatal(err)
		}
		(&Agent{Page: again}).Replay(t.Context(), recording)
		wantActions(t, again, page.done...)
	}
}

func TestWhatIsOffered(t *testing.T) {
	_, calls := steer(t, Agent{Page: newFakePage("")})
	for _, kind := range browser.Kinds() {
		if calls[0].Offers(nameOf(kind)) != kind.ForAgents {
			t.Errorf("%s is offered: %t", kind.Name, !kind.ForAgents)
		}
	}
	if unions := strings.Count(string(calls[0].Body["response_format"]), `"anyOf"`); unions == 0 || unions > 16 {
		t.Errorf("the schema has %d unions, and some providers take only 16", unions)
	}
	_, calls = steer(t, Agent{Page: &fakePage{kinds: []string{"click", "menu", "command"}}})
	if got := strings.Join(calls[0].Actions, " "); got != "click menu hand_off done fail canvas_command" {
		t.Errorf("a page with few kinds is offered %s", got)
	}
}

func TestRefusalsGoBackToTheModel(t *testing.T) {
	page := newFakePage("")
	outcome, calls := steer(t, Agent{Page: page}, `{"action": "evaluate", "fn": "1"}`, `{"action": "click", "ref": "B9"}`, `{"action": "click", "ref": "B1"}`)
	wantText(t, calls[1].Text(), `"evaluate" is not available`)
	wantText(t, calls[2].Text(), "B9 is not on the page. Use an ID of the page now.")
	wantActions(t, page, browser.Action{Kind: "click", Ref: "B1"})
	if outcome.Status != Done || outcome.Steps[0].OK || len(outcome.Recording.Steps) != 1 {
		t.Errorf("got %+v", outcome)
	}
}

func TestRiskyStepsWaitForAYes(t *testing.T) {
	removal := &live.Held{Method: "DELETE", URL: "https://ferries.example/api/bookings/4"}
	for _, c := range []struct {
		decision, question string
		holds              *live.Held
	}{
		{`{"action": "click", "ref": "B2"}`, `click button "Delete" [B2] on https://ferries.example/`, nil},
		{`{"action": "click", "ref": "B1", "hard_to_undo": true}`, `click button "Next"`, nil},
		{`{"action": "drag", "startRef": "B1", "endRef": "B2"}`, `drag button "Next" [B1] to button "Delete" [B2]`, nil},
		{`{"action": "reload", "hard_to_undo": true}`, "reload on https://ferries.example/", nil},
		{`{"action": "forward"}`, "let the page send DELETE", removal},
	} {
		for answer, want := range map[string]Status{"": NeedsPerson, "no": Failed, "yes": Done} {
			page, asked := newFakePage(""), ""
			page.holds = c.holds
			agent := Agent{Page: page}
			if answer != "" {
				agent.Confirm = func(_ context.Context, question string) (bool, error) {
					asked = question
					return answer == "yes" && len(page.done) == 0, nil
				}
			}
			outcome, _ := steer(t, agent, c.decision)
			wantText(t, asked+outcome.Reason, c.question)
			if outcome.Status != want || (len(page.done) == 1) != (want == Done) || page.refused != (c.holds != nil && want != Done) {
				t.Errorf("%s, answered %q: the page got %v, and the run %+v", c.decision, answer, page.done, outcome)
			}
			if want != Done {
				continue
			}
			page = newFakePage("7")
			page.holds = c.holds
			if again := (&Agent{Page: page}).Replay(t.Context(), outcome.Recording); again.Status != NeedsPerson || len(page.done) > 0 {
				t.Errorf("%s was replayed with no question: %+v", c.decision, again)
			}
		}
	}
}

func TestAReleasedRecordingReplaysUpToAMissingEffect(t *testing.T) {
	t.Parallel() // It waits for the effect.
	recording, err := load(t, `{"version": 1, "task": "Book", "url": "https://old.example/", "variables": {"day": "Friday"}, "steps": [
		{"action": "navigate", "url": "/book"},
		{"action": "type", "target": {"role": "textbox", "name": "Name"}, "secret": "NAME", "submit": true},
		{"action": "select", "target": {"role": "combobox", "name": "Day"}, "option": "{{day}}"},
		{"action": "scroll", "direction": "bottom"}, {"action": "press", "key": "Escape", "target": {"role": "textbox", "name": "Name"}},
		{"action": "canvas_command", "name": "connect", "arguments": {"to": 2}, "effect": {"appeared": ["Next"]}},
		{"action": "back", "effect": {"appeared": ["Booked"]}}, {"action": "back"}]}`)
	if err != nil {
		t.Fatal(err)
	}
	page := newFakePage("")
	outcome := (&Agent{Page: page}).Replay(t.Context(), recording)
	wantText(t, outcome.Reason, "Step 7 of 8", `should show "Booked"`)
	wantActions(t, page, []browser.Action{
		{Kind: "navigate", URL: "https://ferries.example/book"}, {Kind: "type", Ref: "I1", Secret: "NAME", Submit: true},
		{Kind: "select", Ref: "S1", Values: []string{"Friday"}}, {Kind: "scroll", Direction: "bottom"}, {Kind: "press", Ref: "I1", Key: "Escape"},
		{Kind: "command", Command: "connect", Params: `{"to":2}`}, {Kind: "back"},
	}...)
}

func TestARecordingHoldsOnlyWhatTheAgentMayDo(t *testing.T) {
	for step, want := range map[string]string{
		`{"action": "evaluate", "params": {"fn": "1"}}`:                  `unknown action "evaluate"`,
		`{"action": "wait", "params": {"fn": "1"}}`:                      `unknown param "fn"`,
		`{"action": "navigate", "params": {"url": "/delete"}}`:           `unknown param "url"`,
		`{"action": "resize", "params": {"width": "wide"}}`:              "bad params",
		`{"action": "back", "otherTargets": [null]}`:                     "too many targets",
		`{"action": "drag", "target": {"role": "button", "name": "Up"}}`: "no target for its endRef",
	} {
		if _, err := load(t, schema.JSON(map[string]any{"version": 1, "steps": []json.RawMessage{[]byte(step)}})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", step, err, want)
		}
	}
}
