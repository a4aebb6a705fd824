package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/browser"
	"awr/internal/base/steps"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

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
	Type   string  `json:"type"`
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
		return action, output.Usage.Errorf("type is required").WithHint("The tool's schema lists the types.")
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
	return action, nil
}

// Amend offers the table of actions in few words: of each kind, the fields that it needs.
func (actionArguments) Amend(arguments *jsonschema.Schema) {
	step := arguments.Properties["actions"].Items
	wire.OfferChoices(step, "type")
	help := "fill, select: value. wait: selector, text, textGone, url, loadState or timeMs."
	for _, kind := range browser.Kinds() {
		var needed []string
		for _, param := range kind.Params {
			if param.Required && param.Name != "ref" && step.Properties[param.Name] != nil && kind.Name != "select" {
				needed = append(needed, param.Name)
			}
		}
		if needed != nil {
			help += " " + kind.Name + ": " + strings.Join(needed, ", ") + "."
		}
	}
	kinds := step.Properties["type"]
	kinds.Enum, kinds.Description = append(kinds.Enum, "goto"), help+" Any takes dialog"
}

func actionsOf(list []step) (actions []browser.Action, _ error) {
	for i, s := range list {
		action, err := s.action()
		if err != nil {
			return nil, &steps.Error{Index: i, Err: err}
		}
		actions = append(actions, action)
	}
	return actions, steps.Check(actions)
}

// outcome says what an action did.
type outcome struct {
	Action   string            `json:"action,omitempty"`
	URL      string            `json:"url"`
	Changes  string            `json:"changes"`
	Status   int               `json:"http_status,omitempty"`
	Result   json.RawMessage   `json:"result,omitempty"`
	Download *browser.Download `json:"download,omitempty"`
	Note     string            `json:"note,omitempty"`
}

func outcomeOf(r service.Result) outcome {
	done := outcome{Action: r.Action, URL: r.URL, Changes: r.Changes, Status: r.Status, Result: r.Value, Download: r.Download}
	if r.Expired != nil {
		done.Note = r.Expired.Error()
	}
	return done
}

func do(ctx context.Context, tab service.Tab, action browser.Action) (outcome, error) {
	result, err := tab.Act(ctx, action)
	if err != nil {
		return outcome{}, err
	}
	return outcomeOf(result), nil
}

// doAll's error tells what was done before it.
func doAll(ctx context.Context, tab service.Tab, actions []browser.Action) (done []outcome, _ error) {
	results, err := tab.ActAll(ctx, actions)
	for _, result := range results {
		done = append(done, outcomeOf(result))
	}
	if err != nil && done != nil {
		err = fmt.Errorf("%w\nDone before it: %s", err, encode(done))
	}
	return done, err
}
