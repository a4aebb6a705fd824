package pilot

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/llm"
)

// mostSteps is how many one decision may hold.
const mostSteps = 40

// withFollowers turns a decision that holds several steps into its first, which has the others.
func (r *run) withFollowers(chosen choice, decision llm.Decision) (choice, error) {
	type listed struct {
		Do, Ref, Value, Secret string
		HardToUndo             bool `json:"hard_to_undo"`
	}
	var args struct {
		Steps     []listed
		ThenClick string `json:"then_click"`
	}
	_ = json.Unmarshal(decision.Args, &args) // Its types are checked.
	if text.HasWord(args.ThenClick) && args.ThenClick != "null" {
		args.Steps = []listed{{Do: "click", Ref: args.ThenClick}}
	}
	isList := chosen.Action == stepsAction.Name
	if isList && (len(args.Steps) == 0 || len(args.Steps) > mostSteps) {
		return chosen, &llm.BadReply{Reason: fmt.Sprintf("give from 1 to %d steps", mostSteps)}
	}
	for _, step := range args.Steps {
		single := map[string]any{"ref": step.Ref, "hard_to_undo": step.HardToUndo}
		if param := map[string]string{"type": "text", "select": "option", "press": "key"}[step.Do]; param != "" {
			single[param] = step.Value
		}
		if step.Do == "type" {
			single["secret"] = step.Secret
		}
		next, err := r.readChoice(llm.Decision{Action: step.Do, Args: json.RawMessage(schema.JSON(single))})
		if err != nil {
			return chosen, err
		}
		chosen.then = append(chosen.then, next)
	}
	if !isList {
		return chosen, nil
	}
	first := chosen.then[0]
	first.Note, first.then = chosen.Note, chosen.then[1:]
	return first, nil
}

// takeSteps carries out a choice and those that follow it, each as if it were chosen alone.
func (r *run) takeSteps(ctx context.Context, chosen choice) error {
	for rest := chosen.then; ; chosen, rest = rest[0], rest[1:] {
		before := r.observed
		if err := r.step(ctx, chosen); err != nil || len(rest) == 0 {
			return err
		}
		select {
		case <-r.TakeOver:
			return r.step(ctx, takenOver)
		default:
		}
		if surprise := r.surprise(chosen, before, &rest[0]); surprise != "" {
			r.warning = text.Line(fmt.Sprintf("%s %d of your steps were not taken, since after step %d %s.", r.warning, len(rest), len(r.Steps), surprise))
			return nil
		}
	}
}

// unspaced drops what a field's mask adds to a number, as in (555) 123-4567.
var unspaced = strings.NewReplacer(" ", "", "(", "", ")", "", "-", "")

// surprise says why a step that was planned before the last one must not follow it, or returns "".
// It brings that step's target up to date.
func (r *run) surprise(last choice, before *Observation, next *choice) string {
	step, now := r.Steps[len(r.Steps)-1], targetOf(r.observed, next.ref())
	item := itemAt(r.observed, last.ref())
	isInvalid := func(observed *Observation) bool {
		item := itemAt(observed, last.ref())
		return item != nil && slices.Contains(item.States, "invalid")
	}
	switch {
	case last.Action == extractAction.Name && (!step.OK || r.store.lastHasFault):
		return "not all was stored as it is on the page"
	case last.Action == extractAction.Name:
	case r.last.Altered && (item == nil || last.Secret != "" || unspaced.Replace(item.Value) != unspaced.Replace(last.Text)):
		return "the field does not hold the value"
	case !step.OK && (!last.fills() || r.last.Changes == ""): // A field may hold its value already.
		return "nothing came of it"
	case r.last.Navigation != nil && !r.last.Navigation.SameDocument || routeOf(r.observed.URL) != routeOf(before.URL) || len(r.last.NewTabs) > 0 || r.last.Closed != "":
		return "another page is shown"
	case len(r.last.Dialogs) > 0 || len(r.last.Messages) > 0 && last.Action != "select" || len(lacking(facts(r.observed, "alert"), facts(before, "alert"))) > 0 || isInvalid(r.observed) && !isInvalid(before):
		return "the page has something to say"
	case slices.ContainsFunc(r.last.Requests, func(request browser.Request) bool { return hasFailed(request) && writeOf(request) != "" }):
		return "a request failed"
	case next.Target != nil && (now == nil || !next.Target.isStill(*now)):
		return next.ref() + " is not what it was"
	}
	if next.ref() != "" {
		next.Target = now
	}
	return ""
}
