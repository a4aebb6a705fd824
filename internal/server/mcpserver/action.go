package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"awr/browser"
	"awr/internal/base/text"
	"awr/output"
)

const mostActions = 100

// field is a [browser.Field] that tells an empty value from none.
type field struct {
	Selector string                 `json:"selector"`
	Ref      string                 `json:"ref"`
	Value    *string                `json:"value"`
	Keychain *browser.KeychainEntry `json:"keychain"`
	Secret   string                 `json:"secret"`
}

func fillAction(fields []field) (browser.Action, error) {
	action := browser.Action{Kind: "fill"}
	for _, f := range fields {
		if f.Value == nil && f.Keychain == nil && f.Secret == "" {
			return action, output.Usage.Errorf("a field to fill needs value, keychain or secret").WithHint(`To empty it, give "" as value.`)
		}
		action.Fields = append(action.Fields, browser.Field{
			Selector: f.Selector, Ref: f.Ref, Value: *cmp.Or(f.Value, new("")), Keychain: f.Keychain, Secret: f.Secret,
		})
	}
	return action, nil
}

// step is a [browser.Action], which may also name its kind as type and give one value.
type step struct {
	browser.Action
	Type   string  `json:"type" enum:"fill click goto wait select type press hover scrollIntoView drag scroll upload download dialog navigate back forward reload close resize evaluate command" doc:"fill, select: value. wait: selector, text, textGone, url, loadState or timeMs. evaluate: fn. Any takes dialog: accept or dismiss"`
	Value  *string `json:"value"`
	Fields []field `json:"fields" unlisted:"true"`
	Kind   string  `json:"kind" unlisted:"true"`
	MS     int     `json:"ms" unlisted:"true"`
}

func (s step) action() (browser.Action, error) {
	action := s.Action
	action.Kind, action.TimeMS = cmp.Or(s.Type, s.Kind), cmp.Or(s.TimeMS, s.MS)
	switch kind := strings.ToLower(action.Kind); {
	case kind == "":
		return action, output.Usage.Errorf("type is required")
	case kind == "fill":
		fields := s.Fields
		if len(fields) == 0 || s.Selector+s.Ref != "" {
			fields = append(fields, field{s.Selector, s.Ref, s.Value, s.Keychain, s.Secret})
		}
		fill, err := fillAction(fields)
		if err != nil {
			return action, err
		}
		action.Fields, action.Selector, action.Ref, action.Keychain, action.Secret = fill.Fields, "", "", nil, ""
	case kind == "goto":
		action.Kind = "navigate"
	case s.Value == nil:
	case kind == "select":
		action.Values = append(action.Values, *s.Value)
	case kind == "type":
		action.Text = *s.Value
	default:
		return action, output.Usage.Errorf("only fill, select and type take a value")
	}
	return action, action.Validate()
}

// actionsOf checks every step, so that a mistake in a later one leaves the page untouched.
func actionsOf(steps []step) (actions []browser.Action, _ error) {
	if len(steps) > mostActions {
		return nil, output.TooLarge.Errorf("%d actions are more than the %d of one call", len(steps), mostActions).WithHint("Use browse_open, and send them in parts.")
	}
	for i, s := range steps {
		action, err := s.action()
		if err != nil {
			return nil, fmt.Errorf("actions[%d]: %w", i, err)
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// outcome says what an action did.
type outcome struct {
	Action   string            `json:"action,omitempty"`
	URL      string            `json:"url"`
	Changes  string            `json:"changes"`
	Status   int               `json:"http_status,omitempty"`
	Result   json.RawMessage   `json:"result,omitempty"`
	Download *browser.Download `json:"download,omitempty"`
}

func outcomeOf(result *browser.Result) outcome {
	return outcome{URL: result.URL, Changes: result.Changes, Status: result.Status, Result: result.Value, Download: result.Download}
}

func do(ctx context.Context, tab *browser.Tab, action browser.Action) (outcome, error) {
	result, err := tab.Do(ctx, action)
	if err != nil {
		return outcome{}, err
	}
	done := outcomeOf(result)
	done.Action = label(action)
	return done, nil
}

// doAll stops at the first failure, whose error tells what was done before it.
func doAll(ctx context.Context, tab *browser.Tab, actions []browser.Action) (done []outcome, _ error) {
	for i, action := range actions {
		next, err := do(ctx, tab, action)
		if err != nil && i > 0 {
			return nil, fmt.Errorf("actions[%d], %s: %w\nDone before it: %s", i, label(action), err, encode(done))
		} else if err != nil {
			return nil, fmt.Errorf("actions[0], %s: %w", label(action), err)
		}
		done = append(done, next)
	}
	return done, nil
}

// label names an action without any value, as in "[fill] #password (keychain: shop/ann)".
func label(action browser.Action) string {
	fields := action.Fields
	if len(fields) == 0 {
		fields = []browser.Field{{Ref: action.Ref, Selector: action.Selector, Keychain: action.Keychain, Secret: action.Secret}}
	}
	var targets []string
	for _, f := range fields {
		target := f.Ref + f.Selector
		if f.Keychain != nil {
			target += fmt.Sprintf(" (keychain: %s/%s)", f.Keychain.Service, f.Keychain.Account)
		} else if f.Secret != "" {
			target += fmt.Sprintf(" (secret: %s)", f.Secret)
		}
		targets = append(targets, text.Clip(target, 200))
	}
	return text.Line("[" + action.Kind + "] " + strings.Join(targets, ", "))
}
