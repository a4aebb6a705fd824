// Package pilot carries out a task in a live page: it looks, has a model choose what to do,
// does it, and feeds back what really changed. It also records and replays those steps.
package pilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
	"awr/reader"
)

// DefaultMaxSteps is how many decisions a run may take, unless told otherwise.
const DefaultMaxSteps = 15

// Page is where the agent acts: a tab of awr's, or a client's own page.
type Page interface {
	Look(ctx context.Context, view reader.View) (*Observation, error)
	// Preview describes the control that a click, type, select or press would use.
	Preview(ctx context.Context, action browser.Action) (*live.Preview, error)
	// Do takes the kinds of [browser.Action] that Observation.Kinds names, or all if it names none.
	// If it returns with something held, Allow or Refuse is called next.
	Do(ctx context.Context, action browser.Action, watch Watch) (*Progress, error)
	Allow(ctx context.Context, watch Watch) (*Progress, error)
	Refuse(ctx context.Context)
}

// Progress is how far an action has come: to its Result, or to something that is held.
type Progress struct {
	Result *browser.Result
	live.Progress
}

// Observation is a page at one moment.
type Observation struct {
	URL      string `json:"url"`
	Markdown string `json:"markdown"`
	live.Survey
	// MenuMap, if it is set, stands in for Menus, and the page follows a path itself: Do gets
	// the kind "menu", with the labels as Values.
	MenuMap string   `json:"menuMap,omitempty"`
	Kinds   []string `json:"kinds,omitempty"`
}

// Agent holds what a run or a replay may use.
type Agent struct {
	// Model is not needed for a replay.
	Model *llm.Client
	Page  Page
	Tools apitool.Catalog
	// AllowPrivate lets the tools call link-local addresses.
	AllowPrivate bool
	// Secrets are the names that the model may use. It never sees their values.
	Secrets []string
	// Unbound says of other secrets why they cannot be typed.
	Unbound map[string]error
	// MaxSteps counts decisions, each of which may hold several steps.
	MaxSteps int
	// Confirm asks a person whether to go ahead, and HandOff gives them the page until they
	// are done. Without either, the need for it ends the run as [NeedsPerson].
	// A question's first line completes "Go ahead and", and the others say what would be sent.
	Confirm func(ctx context.Context, question string) (bool, error)
	HandOff func(ctx context.Context, message string) error
	// AllowSite, if it is set, asks whether a step may go on to another site's origin.
	AllowSite func(ctx context.Context, origin string) (bool, error)
	// TakeOver has the agent stop where it is, and hand off.
	TakeOver <-chan struct{}
	// OnTarget, if it is set, is told the ID of the element that is about to be used.
	OnTarget func(ctx context.Context, ref string)
	// OnPassword, if it is set, is told what is typed into a field that hides its text.
	OnPassword func(string)
	// OnStep, if it is set, is called as each step starts, and again once it has a Result.
	OnStep func(Step)
	// OnSent, if it is set, gets [Outcome.Sent] as it changes, before a step goes out.
	OnSent func(steps []string)
}

// Status is how a run ended.
type Status string

// The ways in which a run ends.
const (
	Done        Status = "done"
	Failed      Status = "failed"
	OutOfSteps  Status = "out_of_steps"
	NeedsPerson Status = "needs_person"
	Interrupted Status = "interrupted"
)

// Step is one action and what came of it.
type Step struct {
	Number int    `json:"step"`
	Action string `json:"action"`
	// Input says what the action was given, in words.
	Input  string `json:"input"`
	Result string `json:"result"`
	// OK is false if the action was refused or had no effect.
	OK bool `json:"ok"`

	// MaySend is set if the action is of a kind that can submit something.
	MaySend bool `json:"-"`

	note string
}

// Usage is the tokens of a run.
type Usage struct {
	llm.Usage
	TotalTokens int `json:"totalTokens"`
	Calls       int `json:"calls"`
}

func (u *Usage) add(more llm.Usage) {
	u.Usage = u.Plus(more)
	u.TotalTokens, u.Calls = u.Total(), u.Calls+1
}

// Outcome is the end of a run or a replay.
type Outcome struct {
	Status Status `json:"status"`
	// Reason is the answer, or why there is none.
	Reason string `json:"reason"`
	URL    string `json:"url"`
	Steps  []Step `json:"steps"`
	Usage  Usage  `json:"usage"`
	// Data has the records that were extracted, and Flagged their values that were not on the page.
	Data    []any  `json:"data,omitzero"`
	Flagged []Flag `json:"flagged,omitempty"`
	// Sent names the steps that may have changed something on the site.
	Sent []string `json:"sent,omitempty"`
	// Recording has the steps that had an effect.
	Recording *Recording `json:"-"`

	cause error
}

// Err is nil if the task is done, and else has the kind for the exit code.
func (o *Outcome) Err() error {
	switch o.Status {
	case Done:
		return nil
	case NeedsPerson:
		return output.Partial.Errorf("%s", o.Reason).WithHint("Run it in a terminal.« %s agrees to every confirmation.»", output.Setting("yes"))
	case Interrupted:
		return output.Interrupted.Errorf("%s", strings.TrimSuffix("interrupted. "+SentNote(o.Sent), ". "))
	case OutOfSteps:
		return output.Failed.Errorf("%s", o.Reason).WithHint("Allow more with %s, or split the task.", output.Setting("max-steps"))
	}
	return output.Failed.Errorf("%s", o.Reason).WithHintOf(o.cause)
}

// Cause is what ended the run, without the hints of [Outcome.Err] for a command line.
func (o *Outcome) Cause() error { return o.cause }

// ending is an error that ends a run with a status.
type ending struct {
	status Status
	reason string
}

func (e *ending) Error() string { return e.reason }

func end(status Status, format string, args ...any) error {
	return &ending{status, fmt.Sprintf(format, args...)}
}

// job is a run or a replay under way.
type job struct {
	*Agent
	Outcome
	// observed is the page as it was last seen, through view.
	observed *Observation
	view     reader.View
	// last is the result of the last move, which is empty for one that was not in the page.
	last browser.Result
	// acceptedDialog is set if the last move's dialog was.
	acceptedDialog bool
	// wrote is set if the last move sent the site something.
	wrote    bool
	isReplay bool
}

// errorStatus is that of an error page which the last move led to, or 0.
func (j *job) errorStatus() int {
	if j.last.Status < http.StatusBadRequest {
		return 0
	}
	return j.last.Status
}

func (a *Agent) newJob() *job { return &job{Agent: a, Outcome: Outcome{Steps: []Step{}}} }

func (j *job) look(ctx context.Context) error {
	view := j.view
	view.MaxTokens = cmp.Or(view.MaxTokens, pageTokens)
	observed, err := j.Page.Look(ctx, view)
	if err == nil {
		j.observed, j.URL = observed, observed.URL
	}
	return err
}

// finish turns the error that ended a job into its outcome.
func (j *job) finish(ctx context.Context, err error) *Outcome {
	j.Status, j.Reason, j.cause = Failed, text.Printable(err.Error()), err
	if ended, ok := errors.AsType[*ending](err); ok {
		j.Status = ended.status
	} else if ctx.Err() != nil {
		j.Status, j.Reason = Interrupted, "The run was interrupted."
	}
	for _, name := range slices.Sorted(maps.Keys(j.Unbound)) {
		if unbound := j.Unbound[name]; !j.isReplay && (j.Status == Failed || j.Status == NeedsPerson) && !errors.Is(err, unbound) {
			j.Reason += "\n" + unbound.Error() + ", so it could not be typed. " + output.HintOf(unbound)
		}
	}
	if note := SentNote(j.Sent); note != "" && j.Status != Done {
		j.Reason += "\n" + note
	}
	return &j.Outcome
}

// runStep runs one step, and tells of it before and after.
func (j *job) runStep(step Step, run func() (result string, ok bool, err error)) error {
	tell := func() {
		if j.OnStep != nil {
			j.OnStep(step)
		}
	}
	step.Number = len(j.Steps) + 1
	tell()
	result, ok, err := run()
	if step.Result, step.OK = result, ok && err == nil; err != nil {
		step.Result = text.Line(strings.TrimSuffix(err.Error(), ".") + ". " + output.HintOf(err))
		if _, ended := errors.AsType[*ending](err); ended {
			step.Result = err.Error()
		} else if errors.Is(err, context.Canceled) {
			step.Result = "Interrupted."
		}
	}
	step.Result = text.Printable(cmp.Or(step.Result, "Nothing came back."))
	j.Steps = append(j.Steps, step)
	tell()
	return err
}

func (j *job) handOff(ctx context.Context, message string) error {
	if j.HandOff == nil {
		return end(NeedsPerson, "This needs a person, and there is nobody to ask: %s", message)
	}
	if err := j.HandOff(ctx, message); err != nil && ctx.Err() == nil {
		return end(Failed, "The hand-off failed: %v", err)
	}
	return ctx.Err()
}
