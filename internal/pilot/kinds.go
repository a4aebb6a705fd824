package pilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/llm"
)

// agentKinds are the kinds of [browser.Action] that are for agents, with only the params that are.
var agentKinds = sync.OnceValue(func() (kinds []browser.Kind) {
	for _, kind := range browser.Kinds() {
		if kind.ForAgents {
			kind.Params = slices.DeleteFunc(kind.Params, func(p browser.Param) bool { return !p.ForAgents })
			kinds = append(kinds, kind)
		}
	}
	return kinds
})

const canvasCommand = "canvas_command"

// spellings say where models and recordings word a kind in their own way.
var spellings = map[string]struct {
	name, help string
	params     map[string]llm.Field
}{
	"select": {help: "Choose an option.", params: map[string]llm.Field{"values": field("option", llm.String, "its label")}},
	"scroll": {help: "Scroll, to make the page load more."},
	"wait":   {help: "Wait for text to be shown, or for a moment."},
	"command": {canvasCommand, "Edit a canvas of nodes, on a page that has one. Begin with get_canvas_state.", map[string]llm.Field{
		"command": field("name", llm.String, "get_canvas_state, add_node, remove_node, connect, disconnect, update_node_param, save, or one that the page names"),
		"params":  jsonField,
	}},
}

func nameOf(kind browser.Kind) string { return cmp.Or(spellings[kind.Name].name, kind.Name) }

// onlyMovesView reports whether a kind only changes which part of a page is in the window.
func onlyMovesView(name string) bool {
	return slices.Contains([]string{"scroll", "scrollIntoView", "resize"}, name)
}

// isHarmless reports whether a kind uses no control. Any other, a new one included, may submit something.
func isHarmless(name string) bool {
	return onlyMovesView(name) || slices.Contains([]string{"hover", "wait", "navigate", "back", "forward"}, name)
}

// kindParams sorts a kind's params by where a [Move] holds them. Its name is "" for one of the agent's own actions.
type kindParams struct {
	name string
	// elements are in Target and OtherTargets, and others in Params. The rest have fields of their own.
	elements []browser.Param
	others   []string
}

func (m Move) kind() (k kindParams) {
	for _, kind := range agentKinds() {
		if nameOf(kind) != m.Action {
			continue
		}
		k.name = kind.Name
		for _, param := range kind.Params {
			_, isSpelled := spellings[kind.Name].params[param.Name]
			if param.Or != "" {
				k.elements = append(k.elements, param)
			} else if !isSpelled && !slices.Contains([]string{"text", "secret", "submit", "key", "direction", "url"}, param.Name) {
				k.others = append(k.others, param.Name)
			}
		}
	}
	return k
}

// takeParams moves the elements and the Params out of a model's arguments.
func (m *Move) takeParams(args map[string]any, observed *Observation) {
	kind := m.kind()
	for i, param := range kind.elements {
		written, _ := args[param.Name].(string)
		m.refs = append(m.refs, tidyRef(written))
		if target := targetOf(observed, m.refs[i]); i == 0 {
			m.Target = target
		} else {
			m.OtherTargets = append(m.OtherTargets, target)
		}
	}
	m.Params = maps.Clone(args)
	maps.DeleteFunc(m.Params, func(name string, value any) bool {
		return value == nil || value == "" || value == 0.0 || value == false || !slices.Contains(kind.others, name)
	})
	maps.DeleteFunc(args, func(name string, _ any) bool { return slices.Contains(kind.others, name) })
}

// check says why a recorded move cannot be taken, as the end of a sentence about it.
func (m Move) check() error {
	kind, targets := m.kind(), m.targets()
	if kind.name == "" && !slices.Contains([]string{menuAction.Name, callAction.Name, handOffAction.Name}, m.Action) {
		return fmt.Errorf("has the unknown action %q", text.Clip(m.Action, 40))
	}
	for i, param := range kind.elements {
		if param.Required && (i >= len(targets) || targets[i] == nil) {
			return fmt.Errorf("has no target for its %s", param.Name)
		}
	}
	if len(targets) > max(len(kind.elements), 1) {
		return errors.New("has too many targets")
	}
	for name := range m.Params {
		if !slices.Contains(kind.others, name) { // It would reach the browser without being judged.
			return fmt.Errorf("has the unknown param %q", text.Clip(name, 40))
		}
	}
	if err := json.Unmarshal([]byte(schema.JSON(m.Params)), new(browser.Action)); err != nil {
		return fmt.Errorf("has bad params: %w", err)
	}
	return nil
}

func (m Move) browserAction() browser.Action {
	kind := m.kind()
	action := browser.Action{Kind: cmp.Or(kind.name, m.Action), Secret: m.Secret, Submit: m.Submit, Key: m.Key, Direction: m.Direction, URL: m.URL, Values: m.Path}
	if m.Secret == "" {
		action.Text = m.Text
	}
	if len(kind.elements) == 0 { // A recording may give a key press or a scroll a target.
		action.Ref = m.ref()
	}
	params := map[string]any{}
	maps.Copy(params, m.Params)
	for i, ref := range m.refs[:min(len(m.refs), len(kind.elements))] {
		params[kind.elements[i].Name] = ref
	}
	_ = json.Unmarshal([]byte(schema.JSON(params)), &action) // A decision's types are checked, and a recording's too.
	switch {
	case m.Action == "select":
		action.Values = []string{m.Option}
	case m.Action == canvasCommand:
		action.Command, action.Params = m.Name, string(m.Arguments)
	case m.Action == "wait" && m.Text == "":
		action.TimeMS = cmp.Or(action.TimeMS, 2000)
	}
	return action
}
