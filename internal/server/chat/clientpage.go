package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/pilot"
	"awr/output"
	"awr/reader"
)

// commandPatience is longer than the 30 s that a client gives a canvas.
const commandPatience = 45 * time.Second

// pageContext is a client's own page, with its elements as "[0]<button>…".
type pageContext struct {
	PageType, URL, Title, Elements, SnapshotID string
	Data                                       struct{ MenuMap string }
	AvailableActions                           []string
}

// clientPage is a [pilot.Page] whose commands the client runs itself.
type clientPage struct {
	*turn
	context *pageContext
	// entered has what was typed or chosen, by [element.key], since a client may not list values.
	entered map[string]string
}

func (p *clientPage) Look(context.Context, reader.View) (*pilot.Observation, error) {
	c := p.context
	sight := &pilot.Observation{
		URL: c.URL, MenuMap: cmp.Or(text.Printable(c.Data.MenuMap), "(none)"), Kinds: []string{"click", "type", "select", "scroll", "menu"},
		Markdown: "# " + text.Line(c.Title) + "\n\nAn element's ID is the number before it.\n\n" + text.Printable(c.Elements),
	}
	if c.PageType == "canvas" || len(p.Canvas) > len("null") || slices.Contains(c.AvailableActions, "add_node") {
		sight.Kinds, sight.HasCanvas = append(sight.Kinds, "command"), true
	}
	return sight, nil
}

func (p *clientPage) Preview(_ context.Context, action browser.Action) (*live.Preview, error) {
	if _, _, err := p.commandFor(action); err != nil {
		return nil, err
	}
	return previewOf(text.Printable(p.context.Elements), action.Ref, p.context.URL, p.entered), nil
}

// Allow and Refuse are never called, since a client tells of no dialog or request.
func (p *clientPage) Allow(context.Context, pilot.Watch) (*pilot.Progress, error) {
	return nil, output.Conflict.Errorf("nothing is waiting for an answer")
}
func (p *clientPage) Refuse(context.Context) {}

func (p *clientPage) Do(ctx context.Context, action browser.Action, _ pilot.Watch) (*pilot.Progress, error) {
	name, params, err := p.commandFor(action)
	if err != nil {
		return nil, err
	}
	answer, err := p.ask(ctx, "page_command", fields{"action": name, "params": params}, commandPatience)
	if err != nil {
		return nil, err
	}
	before := p.context
	p.context = cmp.Or(answer.PageContext, before)
	if !answer.Success {
		return nil, output.NotActionable.Errorf("%s", cmp.Or(text.Clip(text.Line(answer.Error), 500), "the page refused it"))
	}
	done := &browser.Result{URL: p.context.URL, Changed: true, Changes: "The page's elements changed."}
	switch {
	case answer.PageContext == nil:
		done.Changes = "The client reported success, and sent no new view of the page."
	case p.context.URL != before.URL:
		done.Changes = "Navigated to " + text.Clip(p.context.URL, 300) + "."
	case p.context.Elements == before.Elements:
		done.Changed, done.Changes = false, "No change was seen."
	}
	if action.Kind == "command" {
		done.Value = answer.Result
	}
	if p.context.URL != before.URL {
		clear(p.entered)
	} else if action.Kind == "type" || action.Kind == "select" {
		p.entered[elementKey(text.Printable(before.Elements), action.Ref)] = action.Text + strings.Join(action.Values, "")
	}
	return &pilot.Progress{Result: done}, nil
}

func (p *clientPage) commandFor(action browser.Action) (name string, params any, err error) {
	common := fields{"snapshot_id": p.context.SnapshotID}
	switch action.Kind {
	case "command":
		return action.Command, json.RawMessage(action.Params), nil
	case "menu":
		common["steps"] = action.Values
		return "navigate_plan", common, nil
	case "scroll":
		direction := cmp.Or(action.Direction, "down")
		if direction != "down" && direction != "up" {
			return "", nil, output.Usage.Errorf("this page scrolls only by a screen, up or down").WithHint("Scroll up or down, as often as it takes.")
		}
		common["down"], common["num_pages"] = direction == "down", 1
		return "scroll", common, nil
	case "click":
		name = "click_element"
	case "type":
		name, common["text"] = "input_text", action.Text
	case "select":
		name, common["text"] = "select_option", strings.Join(action.Values, "")
	}
	if action.Submit {
		return "", nil, output.Usage.Errorf("this page cannot press Enter").WithHint("Type without submit, and click the form's button.")
	}
	if common["index"], err = strconv.Atoi(action.Ref); err != nil {
		return "", nil, output.Usage.Errorf("%q is not the number of an element", action.Ref)
	}
	return name, common, nil
}
