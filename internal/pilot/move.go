package pilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/schema"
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
	// OtherTargets are for a kind that names several elements, as drag names where to drop.
	OtherTargets []*Target `json:"otherTargets,omitempty"`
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
	// Params are those of its kind that have no field here.
	Params map[string]any `json:"params,omitempty"`
	// HardToUndo needs confirmation whatever the page says. A replay accepts a dialog only with it.
	HardToUndo bool `json:"hardToUndo,omitempty"`

	// refs are the IDs of its targets on the page as it is now.
	refs []string
}

func (m Move) targets() []*Target { return append([]*Target{m.Target}, m.OtherTargets...) }

// ref is the ID of its first target, or "".
func (m Move) ref() string {
	if len(m.refs) == 0 {
		return ""
	}
	return m.refs[0]
}

// String says what the move is given, in words.
func (m Move) String() string {
	var parts []string
	add := func(part string, when bool) {
		if when {
			parts = append(parts, part)
		}
	}
	for i, target := range m.targets() {
		add("to", i > 0)
		if target != nil {
			parts = append(parts, target.String())
		}
		if i < len(m.refs) {
			add("["+m.refs[i]+"]", m.refs[i] != "")
		}
	}
	add(schema.JSON(m.Params), len(m.Params) > 0)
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
	return m.Action == "type" && !m.Submit || m.Action == "select"
}

// maySend reports whether the move is of a kind that can submit something.
func (m Move) maySend() bool {
	return m.Submit || m.Action == menuAction.Name || m.kind().name != "" && m.Action != "type" && !isHarmless(m.Action)
}

// step is how the move is told of, without a password that it types.
func (m Move) step(observed *Observation) Step {
	if item := itemAt(observed, m.ref()); item != nil && item.Password && m.Text != "" {
		m.Text = secret.Hidden
	}
	return Step{Action: m.Action, Input: m.String(), MaySend: m.maySend() && (m.Target == nil || m.Target.Role != "link")}
}

// perform carries out a move, and reports whether it had an effect.
func (j *job) perform(ctx context.Context, m Move) (result string, effective bool, err error) {
	j.last, j.acceptedDialog, j.wrote = browser.Result{}, false, false
	switch m.Action {
	case callAction.Name:
		return j.callTool(ctx, m)
	case handOffAction.Name:
		return "The person has given the page back.", true, j.handOff(ctx, m.Message)
	}
	if m.Action == menuAction.Name && j.observed.MenuMap == "" {
		return j.followMenu(ctx, m)
	}
	done, err := j.doAcrossSites(ctx, m)
	if err != nil {
		return "", false, err
	}
	result = done.Changes
	if len(done.Value) > 0 {
		result = "The page answered: " + text.Clip(string(done.Value), longestReply) + "\n" + result
	}
	return result, done.Changed || len(done.Value) > 0 || m.Action == "wait", nil
}

func (j *job) callTool(ctx context.Context, m Move) (result string, ok bool, err error) {
	tool, err := j.Tools.Tool(m.Name)
	if err != nil {
		return "", false, err
	}
	if err := tool.Validate(m.Arguments); err != nil { // Nobody is asked about a call that cannot be made.
		return "", false, err
	}
	name := fmt.Sprintf("call %s (%s %s) at %s", tool.Name, tool.Method(), tool.Path(), serverOf(tool))
	sent := j.newSentStep(name)
	if tool.Writes {
		if err := j.confirm(ctx, name, "Values: "+risk.JSON(m.Arguments)); err != nil {
			return "", false, err
		}
		sent.set(true)
	}
	reply, err := tool.Call(ctx, m.Arguments, apitool.CallOptions{AllowWrites: tool.Writes, MaxBytes: longestReply, Guard: guard.ForAPIs(j.AllowPrivate)})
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

// lookUpTools answers a question about the tools, which changes nothing.
func (j *job) lookUpTools(action, words string) (result string, ok bool, err error) {
	if action == describeAction.Name {
		tool, err := j.Tools.Tool(words)
		if err != nil {
			return "", false, err
		}
		described, err := json.Marshal(tool.Describe())
		return string(described), true, err
	}
	var lines []string
	for _, found := range j.Tools.Search(words, apitool.DefaultLimit) {
		if len(j.Tools) > 1 {
			found.Name = found.Collection + ":" + found.Name
		}
		lines = append(lines, found.String())
	}
	if len(lines) == 0 {
		return "", false, output.NotFound.Errorf("no tool matches").WithHint("Try other words.")
	}
	return strings.Join(lines, "\n"), true, nil
}
