package pilot

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/text"
	"awr/output"
)

// longestReply is the most bytes of an API's or a canvas's reply that the model is shown.
const longestReply = 8000

// Move is an action on the page or an API, as a model chooses it and a recording keeps it.
type Move struct {
	Action string `json:"action"`
	// Target is what a recording has in place of the page's ID.
	Target *Target `json:"target,omitempty"`
	// Text is typed, unless Secret names what to type.
	Text      string   `json:"text,omitempty"`
	Secret    string   `json:"secret,omitempty"`
	Submit    bool     `json:"submit,omitempty"`
	Option    string   `json:"option,omitempty"`
	Key       string   `json:"key,omitempty"`
	Direction string   `json:"direction,omitempty"`
	URL       string   `json:"url,omitempty"`
	Path      []string `json:"path,omitempty"`
	// Name is that of a canvas command or a tool, and Arguments is its JSON object.
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Message   string          `json:"message,omitempty"`
	// HardToUndo needs confirmation, which also answers the page's own "Are you sure?".
	HardToUndo bool `json:"hardToUndo,omitempty"`

	ref string
}

// String says what the move is given, in words.
func (m Move) String() string {
	var parts []string
	add := func(part string, when bool) {
		if when {
			parts = append(parts, part)
		}
	}
	if m.Target != nil {
		parts = append(parts, m.Target.String())
	}
	add("["+m.ref+"]", m.ref != "")
	add("the secret "+m.Secret, m.Secret != "")
	add(strconv.Quote(m.Text+m.Option), m.Secret == "" && m.Action == "type" || m.Text+m.Option != "")
	add("and Enter", m.Submit)
	for _, plain := range []string{m.Key, m.Direction, m.URL, strings.Join(m.Path, " > "), m.Name, string(m.Arguments), m.Message} {
		add(plain, plain != "")
	}
	return text.Line(strings.Join(parts, " "))
}

// fills reports whether the move only gives a field a value.
func (m Move) fills() bool {
	return m.Action == typeAction.Name && !m.Submit || m.Action == selectAction.Name
}

// perform carries out a move, and reports whether it had an effect.
func (f *flight) perform(ctx context.Context, m Move) (result string, effective bool, err error) {
	f.errorStatus = 0
	switch m.Action {
	case callAction.Name:
		return f.callTool(ctx, m)
	case handOffAction.Name:
		return "The person has given the page back.", true, f.handOff(ctx, m.Message)
	}
	if m.HardToUndo {
		if err := f.confirm(ctx, m.Action+" "+m.String()+" on "+text.Clip(f.sight.URL, 200)); err != nil {
			return "", false, err
		}
	}
	if m.Action == menuAction.Name && f.sight.MenuMap == "" {
		return f.followMenu(ctx, m.Path)
	}
	done, err := f.do(ctx, m.browserAction())
	if err != nil {
		return "", false, err
	}
	result = done.Changes
	if len(done.Value) > 0 {
		result = "The page answered: " + text.Clip(string(done.Value), longestReply) + "\n" + result
	}
	return result, done.Changed || len(done.Value) > 0 || m.Action == waitAction.Name, nil
}

func (f *flight) do(ctx context.Context, action browser.Action) (*browser.Result, error) {
	done, err := f.Page.Do(ctx, action)
	if err == nil && done.Status >= http.StatusBadRequest {
		f.errorStatus = done.Status
	}
	return done, err
}

func (m Move) browserAction() browser.Action {
	action := browser.Action{Kind: m.Action, Ref: m.ref, Secret: m.Secret, Submit: m.Submit, Key: m.Key, Direction: m.Direction, URL: m.URL, Values: m.Path}
	if m.Secret == "" {
		action.Text = m.Text
	}
	switch m.Action {
	case selectAction.Name:
		action.Values = []string{m.Option}
	case canvasAction.Name:
		action.Kind, action.Command, action.Params = "command", m.Name, string(m.Arguments)
	case waitAction.Name:
		if m.Text == "" {
			action.TimeMS = 2000
		}
	}
	if m.HardToUndo {
		action.Dialog = "accept"
	}
	return action
}

func (f *flight) callTool(ctx context.Context, m Move) (result string, ok bool, err error) {
	tool, err := f.Tools.Tool(m.Name)
	if err != nil {
		return "", false, err
	}
	if err := tool.Validate(m.Arguments); err != nil { // Nobody is asked about a call that cannot be made.
		return "", false, err
	}
	if tool.Writes {
		if err := f.confirm(ctx, fmt.Sprintf("call %s (%s %s) with %s", tool.Name, tool.Method(), tool.Path(), text.Line(string(m.Arguments)))); err != nil {
			return "", false, err
		}
	}
	reply, err := tool.Call(ctx, m.Arguments, apitool.CallOptions{AllowWrites: tool.Writes, MaxBytes: longestReply})
	if reply == nil {
		return "", false, err
	}
	return reply.String(), err == nil, nil
}

// consult answers a question about the tools, which changes nothing.
func (f *flight) consult(action, words string) (result string, ok bool, err error) {
	if action == describeAction.Name {
		tool, err := f.Tools.Tool(words)
		if err != nil {
			return "", false, err
		}
		described, err := json.Marshal(tool.Describe())
		return string(described), true, err
	}
	var lines []string
	for _, found := range f.Tools.Search(words, apitool.DefaultLimit) {
		if len(f.Tools) > 1 {
			found.Name = found.Collection + ":" + found.Name
		}
		lines = append(lines, found.String())
	}
	if len(lines) == 0 {
		return "", false, output.NotFound.Errorf("no tool matches").WithHint("Try other words.")
	}
	return strings.Join(lines, "\n"), true, nil
}
