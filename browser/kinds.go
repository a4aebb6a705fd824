package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"awr/browser/internal/act"
	"awr/browser/internal/events"
	"awr/internal/base/live"
)

const (
	elementLimit    = 8 * time.Second
	waitLimit       = 20 * time.Second
	navigationLimit = 30 * time.Second
	// longestWaitMS caps every time that an action names.
	longestWaitMS = 120_000
	largestWindow = 8192
	mostPresses   = 500
)

// Kind is one kind of [Action]. Validation, the schemas of HTTP and MCP, the agent's choices and the
// shell's commands all come from [Kinds].
type Kind struct {
	Name, Help string
	// Params are the fields that it takes, beside the [CommonParams].
	Params []Param
	// ForAgents is set if the page agent may choose it.
	ForAgents bool

	// limit is its default timeout, where that is not elementLimit.
	limit time.Duration
	touch events.Touch
	// leaves is set if it does not read the page that it starts on.
	leaves bool
	// check finds what Params cannot say, and may respell the action.
	check func(*Action) error
	with  func(Action) act.Action
}

// Param is a field of [Action], by its JSON name.
type Param struct {
	Name, Help string
	// Or is set if it names an element by its ID. It is the field that takes a CSS selector instead.
	Or       string
	Required bool
	// Choices are its values, if they are few, and Most is the largest that a number may be, if there is a limit.
	Choices []string
	Most    int
	// ForAgents is set if the page agent may give it.
	ForAgents bool
}

var (
	element      = Param{Name: "ref", Or: "selector", Help: "an ID from read or snapshot", Required: true, ForAgents: true}
	maybeElement = Param{Name: "ref", Or: "selector", Help: element.Help}
	answer       = Param{Name: "dialog", Help: "the answer to a question that the page asks", Choices: []string{"accept", "dismiss"}}
)

// CommonParams are the fields that every kind takes.
func CommonParams() []Param {
	return []Param{answer, {Name: "promptText", Help: "the text for a prompt that is accepted"}, {Name: "timeoutMs", Help: "the time limit in milliseconds", Most: longestWaitMS}}
}

// Kinds lists the values of [Action.Kind].
func Kinds() []Kind {
	return []Kind{
		{
			Name: "click", Help: "Click a link or a control", ForAgents: true,
			Params: []Param{
				element, {Name: "doubleClick", Help: "click twice"}, {Name: "button", Help: "the mouse button", Choices: []string{"left", "right", "middle"}},
				{Name: "modifiers", Help: "keys to hold", Choices: live.ModifierKeys()},
			},
			with: func(a Action) act.Action {
				return act.Click{Target: a.target(), Double: a.DoubleClick, Button: a.Button, Modifiers: a.Modifiers}
			},
		},
		{
			Name: "type", Help: "Replace the text of a field, and read it back", ForAgents: true, check: checkType,
			Params: []Param{
				element, {Name: "text", Help: "the new text", ForAgents: true},
				{Name: "secret", Help: "in place of text, the NAME of a variable AWR_SECRET_<NAME>", ForAgents: true},
				{Name: "keychain", Help: "in place of text, a keychain entry that the user has bound to the page's origin"},
				{Name: "submit", Help: "press Enter afterwards", ForAgents: true}, {Name: "slowly", Help: "press a key for each character"},
				{Name: "append", Help: "type at the caret, as in a terminal", ForAgents: true},
			},
			with: func(a Action) act.Action { return act.Type{Field: a.ownField(), Submit: a.Submit} },
		},
		{
			Name: "fill", Help: "Give values to several fields", check: checkFill,
			Params: []Param{{Name: "fields", Help: "the controls, each with its text, its option, or true or false", Required: true}},
			with:   func(a Action) act.Action { return act.Fill{Fields: a.fields()} },
		},
		{
			Name: "select", Help: "Choose options of a select, combo box or list box", ForAgents: true,
			Params: []Param{element, {Name: "values", Help: "the labels or values of options", Required: true, ForAgents: true}},
			with:   func(a Action) act.Action { return act.Select{Target: a.target(), Values: a.Values} },
		},
		{
			Name: "press", Help: "Press a key", ForAgents: true,
			Params: []Param{
				{Name: "key", Help: "a key such as Enter or Control+a", Required: true, ForAgents: true}, maybeElement,
				{Name: "count", Help: "how many times", Most: mostPresses, ForAgents: true},
				{Name: "delayMs", Help: "how many milliseconds to hold it", Most: longestWaitMS},
			},
			check: func(a *Action) (err error) { a.Key, err = live.Key(a.Key); return err },
			with: func(a Action) act.Action {
				return act.Press{Target: a.target(), Key: a.Key, Count: a.Count, DelayMS: a.DelayMS}
			},
		},
		{
			Name: "hover", Help: "Move the mouse over an element", Params: []Param{element}, ForAgents: true, touch: events.Movement,
			with: func(a Action) act.Action { return act.Hover{Target: a.target()} },
		},
		{
			Name: "drag", Help: "Drag one element onto another", ForAgents: true,
			Params: []Param{
				{Name: "startRef", Or: "startSelector", Help: "the ID of the element to pick up", Required: true, ForAgents: true},
				{Name: "endRef", Or: "endSelector", Help: "the ID of the element to drop it on", Required: true, ForAgents: true},
			},
			with: func(a Action) act.Action {
				return act.Drag{From: act.Target{Ref: a.StartRef, Selector: a.StartSelector}, To: act.Target{Ref: a.EndRef, Selector: a.EndSelector}}
			},
		},
		{
			Name: "scroll", Help: "Scroll the page or a pane", ForAgents: true, touch: events.Movement,
			Params: []Param{
				{Name: "direction", Help: "which way", Choices: []string{"down", "up", "left", "right", "top", "bottom"}, ForAgents: true}, maybeElement,
				{Name: "amount", Help: "the distance in pixels, if not a screen", Most: 1 << 24},
			},
			with: func(a Action) act.Action {
				return act.Scroll{Target: a.target(), Direction: cmp.Or(a.Direction, "down"), Amount: a.Amount}
			},
		},
		{
			Name: "scrollIntoView", Help: "Bring an element into view", Params: []Param{element}, ForAgents: true, touch: events.Movement,
			with: func(a Action) act.Action { return act.ScrollIntoView{Target: a.target()} },
		},
		{
			Name: "resize", Help: "Set the size of the viewport", ForAgents: true, touch: events.Movement,
			Params: []Param{
				{Name: "width", Help: "the width in pixels", Required: true, Most: largestWindow, ForAgents: true},
				{Name: "height", Help: "the height in pixels", Required: true, Most: largestWindow, ForAgents: true},
			},
			with: func(a Action) act.Action { return act.Resize{Width: a.Width, Height: a.Height} },
		},
		{
			Name: "upload", Help: "Give files to a file input or its button",
			Params: []Param{
				{Name: "ref", Or: "selector", Help: "the control's ID, or none for the next file chooser"},
				{Name: "paths", Help: "the files to send, in the file folder", Required: true},
			},
			check: func(a *Action) error { return a.needs(!slices.Contains(a.Paths, ""), "paths, the files to send") },
			with:  func(a Action) act.Action { return act.Upload{Target: a.target(), Paths: a.Paths} },
		},
		{
			Name: "download", Help: "Click for a file, or save one that is under way or on offer", limit: navigationLimit,
			Params: []Param{maybeElement, {Name: "path", Help: "where in the file folder to save it"}},
			with:   func(a Action) act.Action { return act.Download{Target: a.target(), Path: a.Path} },
		},
		{
			Name: "dialog", Help: "Say how to answer the page's next question", leaves: true,
			Params: []Param{{Name: answer.Name, Help: answer.Help, Choices: answer.Choices, Required: true}},
			with:   func(a Action) act.Action { return act.Dialog{Answer: a.Dialog, PromptText: a.PromptText} },
		},
		{
			Name: "navigate", Help: "Load an address", ForAgents: true, limit: navigationLimit, leaves: true,
			Params: []Param{{Name: "url", Help: "the address to load", Required: true, ForAgents: true}},
			check:  checkAddress, with: func(a Action) act.Action { return act.Navigate{URL: a.URL} },
		},
		{Name: "back", Help: "Go back a page", ForAgents: true, limit: navigationLimit, leaves: true, with: func(Action) act.Action { return act.History{} }},
		{Name: "forward", Help: "Go forward a page", ForAgents: true, limit: navigationLimit, leaves: true, with: func(Action) act.Action { return act.History{Forward: true} }},
		{Name: "reload", Help: "Load the page again", ForAgents: true, limit: navigationLimit, with: func(Action) act.Action { return act.Reload{} }},
		{Name: "close", Help: "Close the tab"}, // It waits for no turn, and so is the tab's own job.
		{
			Name: "wait", Help: "Wait for text, an element, an address or some time", ForAgents: true, limit: waitLimit, touch: events.Waiting, check: checkWait,
			Params: []Param{
				{Name: "text", Help: "text that must be shown", ForAgents: true}, {Name: "textGone", Help: "text that must go"},
				{Name: "selector", Help: "a CSS selector that must be visible"}, {Name: "url", Help: "a pattern that the address must match"},
				{Name: "loadState", Help: "a state that the page must reach", Choices: []string{"load", "domcontentloaded", "networkidle"}},
				{Name: "timeMs", Help: "milliseconds to wait", Most: longestWaitMS}, {Name: "fn", Help: "JavaScript that must come true"},
			},
			with: func(a Action) act.Action {
				return act.Wait{Time: milliseconds(a.TimeMS), Text: a.Text, TextGone: a.TextGone, Selector: a.Selector, URL: a.URL, LoadState: a.LoadState, Fn: a.Fn}
			},
		},
		{
			Name: "evaluate", Help: "Run JavaScript, and give its result as JSON", limit: waitLimit,
			Params: []Param{{Name: "fn", Help: "an expression, or a function that gets the element", Required: true}, maybeElement},
			check: func(a *Action) error {
				return a.needs(strings.TrimSpace(a.Fn) != "", "fn, an expression or a function")
			},
			with: func(a Action) act.Action { return act.Evaluate{Target: a.target(), Fn: a.Fn} },
		},
		{
			Name: "command", Help: "Send one of the commands that a page offers", ForAgents: true, limit: navigationLimit,
			Params: []Param{
				{Name: "command", Help: "the name of the command", Required: true, ForAgents: true},
				{Name: "params", Help: "its parameters, as the text of a JSON object", ForAgents: true},
			},
			check: func(a *Action) error { return a.needs(json.Valid([]byte(cmp.Or(a.Params, "{}"))), "params as JSON") },
			with:  func(a Action) act.Action { return act.Command{Name: a.Command, Params: a.Params} },
		},
	}
}
