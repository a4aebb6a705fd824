package pilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/pilot/risk"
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
	// HardToUndo needs confirmation whatever the page says. A replay accepts a dialog only with it.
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
	add("Space", m.Key == " ")
	for _, plain := range []string{m.Key, m.Direction, m.URL, strings.Join(m.Path, " > "), m.Name, string(m.Arguments), m.Message} {
		add(plain, plain != "")
	}
	return text.Line(strings.Join(parts, " "))
}

// fills reports whether the move only gives a field a value.
func (m Move) fills() bool {
	return m.Action == typeAction.Name && !m.Submit || m.Action == selectAction.Name
}

// maySend reports whether the move is of a kind that can submit something.
func (m Move) maySend() bool {
	return m.Submit || slices.Contains([]string{clickAction.Name, pressAction.Name, selectAction.Name, menuAction.Name, canvasAction.Name}, m.Action)
}

// step is how the move is told of, without a password that it types.
func (m Move) step(sight *Sight) Step {
	if item := itemAt(sight, m.ref); item != nil && item.Password && m.Text != "" {
		m.Text = secret.Hidden
	}
	return Step{Action: m.Action, Input: m.String(), MaySend: m.maySend() && (m.Target == nil || m.Target.Role != "link")}
}

// perform carries out a move, and reports whether it had an effect.
func (f *flight) perform(ctx context.Context, m Move) (result string, effective bool, err error) {
	f.errorStatus, f.acceptedDialog = 0, false
	switch m.Action {
	case callAction.Name:
		return f.callTool(ctx, m)
	case handOffAction.Name:
		return "The person has given the page back.", true, f.handOff(ctx, m.Message)
	}
	if m.Action == menuAction.Name && f.sight.MenuMap == "" {
		return f.followMenu(ctx, m)
	}
	done, err := f.do(ctx, m)
	if err != nil {
		return "", false, err
	}
	result = done.Changes
	if len(done.Value) > 0 {
		result = "The page answered: " + text.Clip(string(done.Value), longestReply) + "\n" + result
	}
	return result, done.Changed || len(done.Value) > 0 || m.Action == waitAction.Name, nil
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
	name := fmt.Sprintf("call %s (%s %s) at %s", tool.Name, tool.Method(), tool.Path(), serverOf(tool))
	sent := f.newDispatch(name)
	if tool.Writes {
		if err := f.confirm(ctx, name, "Values: "+risk.JSON(m.Arguments)); err != nil {
			return "", false, err
		}
		sent.set(true)
	}
	reply, err := tool.Call(ctx, m.Arguments, apitool.CallOptions{AllowWrites: tool.Writes, MaxBytes: longestReply, Guard: guard.ForAPIs(f.AllowPrivate)})
	if reply == nil {
		return "", false, sent.failed(ctx, err)
	}
	return reply.String(), err == nil, nil
}

// serverOf is the origin that a tool's calls go to, or the program that takes them.
func serverOf(tool *apitool.Tool) string {
	var address string
	if tool.HTTP != nil {
		address = tool.HTTP.BaseURL
	} else if server := tool.Source.MCP; server != nil {
		if address = server.URL; address == "" && len(server.Command) > 0 {
			return "the program " + server.Command[0]
		}
	}
	address, _ = weburl.FromTyped(address)
	return cmp.Or(weburl.Origin(address), "no address")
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
