package pilot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
	"awr/reader"
)

const (
	// maxBadReplies is how many replies in a row may be unusable.
	maxBadReplies = 3
	// maxFutile is how often one action may come to nothing while nothing else changes.
	maxFutile   = 3
	replyTokens = 4000
)

// Task is what to do.
type Task struct {
	Goal string
	// Earlier sums up the conversation that led to it, if any.
	Earlier string
	// Extracts lets the model add records to [Outcome.Data]. Each must fit Schema, if there is one.
	Extracts bool
	Schema   *schema.Given
	// OnToken, if it is set, has the model write its answer anew for a chat, and gets the
	// pieces as they come.
	OnToken func(string)
}

// run is a job that a model steers.
type run struct {
	*job
	Task
	// futile counts the tries of each action since the last that had an effect.
	futile map[string]int
	// warning is shown with the next prompt.
	warning string
	// shrink halves the prompt this many times, for a model with a small context.
	shrink int
	// captchaURL is where a person was last asked to solve one.
	captchaURL string
	// turn counts the decisions from 1.
	turn  int
	store store
}

// choice is a model's decision.
type choice struct {
	Move
	Note, Find, Query, Answer, Reason string
	Offset                            int
	Arguments                         string `json:"arguments"`
	HardToUndo                        bool   `json:"hard_to_undo"`
	Records                           string
	ReplacesLast                      bool `json:"replaces_last"`
	// then are the choices that follow it, unless there is a surprise.
	then []choice
}

// Run works on a task until it is done, has failed or is out of steps.
func (a *Agent) Run(ctx context.Context, task Task) *Outcome {
	r := &run{job: a.newJob(), Task: task, futile: map[string]int{}}
	if task.Schema != nil {
		r.Data = []any{}
	}
	outcome := r.finish(ctx, r.loop(ctx))
	if task.OnToken != nil && outcome.Status == Done {
		r.writeAnswer(ctx)
	}
	return outcome
}

// loop always ends with an error, which says how.
func (r *run) loop(ctx context.Context) error {
	if err := r.look(ctx); err != nil {
		return err
	}
	r.Recording = newRecording(r.Goal, r.observed.URL)
	limit := cmp.Or(r.MaxSteps, DefaultMaxSteps)
	for r.turn = 1; r.turn <= limit; r.turn++ {
		chosen, err := r.choose(ctx, limit)
		if err != nil {
			return err
		}
		switch chosen.Action {
		case doneAction.Name:
			if fault := r.dataFault(); fault != "" && !r.store.wasReminded && r.turn < limit {
				r.warning, r.store.wasReminded = "You are not done: "+fault+". Use \"extract\", or choose \"done\" again if there is nothing more.", true
				continue
			} else if fault != "" && fault != noRecords {
				return end(Failed, "The task is not done: %s.", fault)
			}
			return end(Done, "%s", cmp.Or(chosen.Answer, "Done."))
		case failAction.Name:
			return end(Failed, "%s", cmp.Or(chosen.Reason, "The model gave up."))
		}
		if err := r.takeSteps(ctx, chosen); err != nil {
			return err
		}
	}
	return end(OutOfSteps, "The task was not done within %d steps.", limit)
}

// choose asks the model what to do, unless only a person can go on.
func (r *run) choose(ctx context.Context, limit int) (chosen choice, err error) {
	if r.observed.Captcha != "" && r.captchaURL != r.observed.URL {
		r.captchaURL = r.observed.URL
		chosen.Move = Move{Action: handOffAction.Name, Message: captchaMessage(r.observed)}
		return chosen, nil
	}
	for badReplies := 1; ; {
		actions := r.actions()
		reply, isTakenOver, err := r.think(ctx, llm.Request{Messages: r.prompt(limit, actions), Actions: actions, MaxOutputTokens: replyTokens})
		if r.Usage.add(reply.Usage); isTakenOver {
			return takenOver, nil
		} else if err == nil {
			chosen, err = r.readChoice(reply.Decision)
		}
		bad, isBad := errors.AsType[*llm.BadReply](err)
		switch {
		case errors.Is(err, llm.ErrContextOverflow) && r.shrink < maxShrink:
			r.shrink++
			if err := r.lookAt(ctx, r.view); err != nil {
				return chosen, err
			}
		case !isBad:
			r.warning = ""
			return chosen, err
		case badReplies == maxBadReplies:
			return chosen, end(Failed, "The model gave %d unusable replies in a row: %s", maxBadReplies, bad.Reason)
		default:
			badReplies++
			r.warning = "Your last reply could not be used: " + bad.Reason
		}
	}
}

// TakenOver is the message of the hand-off that [Agent.TakeOver] brings.
const TakenOver = "The user took over the page."

var takenOver = choice{Move: Move{Action: handOffAction.Name, Message: TakenOver}}

// think asks the model, and drops the call if a person takes over meanwhile.
func (r *run) think(ctx context.Context, request llm.Request) (reply llm.Reply, isTakenOver bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		reply, err = r.Model.Complete(ctx, request)
	}()
	select {
	case <-r.TakeOver:
		isTakenOver = true
		cancel()
		<-answered
	case <-answered:
	}
	return reply, isTakenOver, err
}

func captchaMessage(observed *Observation) string {
	return "The page shows a " + observed.Captcha + ". Please solve it."
}

func (r *run) readChoice(decision llm.Decision) (chosen choice, err error) {
	var args map[string]any
	_ = json.Unmarshal(decision.Args, &args) // It is an object.
	move := &chosen.Move
	move.Action = decision.Action
	move.takeParams(args, r.observed)
	if err := json.Unmarshal([]byte(schema.JSON(args)), &chosen); err != nil {
		return chosen, &llm.BadReply{Reason: "a value is out of range"}
	}
	move.HardToUndo = chosen.HardToUndo
	if move.Action == canvasCommand || move.Action == callAction.Name {
		move.Arguments = json.RawMessage(cmp.Or(strings.TrimSpace(chosen.Arguments), "{}"))
		if !json.Valid(move.Arguments) || move.Arguments[0] != '{' {
			return chosen, &llm.BadReply{Reason: "arguments must be a string that holds one JSON object"}
		}
	}
	if move.Secret != "" && !slices.Contains(r.Secrets, move.Secret) {
		return chosen, cmp.Or[error](r.Unbound[move.Secret], &llm.BadReply{Reason: "no secret has that name"})
	}
	return r.withFollowers(chosen, decision)
}

// tidyRef takes the ID out of the ways in which a page writes one.
func tidyRef(written string) string {
	written, _, _ = strings.Cut(strings.Trim(text.Line(written), "[]"), ":")
	return strings.ToUpper(text.Clip(written[strings.IndexByte(written, '#')+1:], 20))
}

func (r *run) lookAt(ctx context.Context, view reader.View) error {
	r.view, r.view.MaxTokens = view, pageTokens>>r.shrink
	return r.look(ctx)
}

// step carries out a choice. A refusal is the model's to deal with, and no error.
func (r *run) step(ctx context.Context, chosen choice) error {
	if item := itemAt(r.observed, chosen.ref()); item != nil && item.Password && chosen.Text != "" && r.OnPassword != nil {
		r.OnPassword(chosen.Text)
	}
	step := chosen.step(r.observed)
	step.Input, step.note = text.Line(step.Input+" "+chosen.Query+" "+chosen.Find), chosen.Note
	if chosen.Offset != 0 {
		step.Input += fmt.Sprint(" from ", chosen.Offset)
	}
	before, onlyReads := r.observed, true
	err := r.runStep(step, func() (string, bool, error) {
		switch chosen.Action {
		case readAction.Name:
			return "That part of the page is shown.", true, r.lookAt(ctx, reader.View{Find: chosen.Find, Offset: chosen.Offset})
		case extractAction.Name:
			return r.extract(chosen.Records, chosen.ReplacesLast)
		case searchAction.Name, describeAction.Name:
			return r.lookUpTools(chosen.Action, chosen.Query+chosen.Name)
		}
		onlyReads = false
		return r.perform(ctx, chosen.Move)
	})
	if _, ended := errors.AsType[*ending](err); ended || ctx.Err() != nil || errors.Is(err, output.Crashed) {
		return cmp.Or(err, ctx.Err())
	}
	if !onlyReads {
		r.Recording.forgetFailed(r.last.Answered)
	}
	if !onlyReads || err != nil && chosen.Action != extractAction.Name {
		if err := r.lookAt(ctx, reader.View{}); err != nil {
			return err
		}
	}
	step = r.Steps[len(r.Steps)-1]
	if step.OK && !onlyReads {
		chosen.Move.HardToUndo = chosen.Move.HardToUndo || r.acceptedDialog
		r.Recording.add(chosen.Move, before, r.observed, r.errorStatus(), writesIn(r.last))
	}
	if chosen.Message == TakenOver {
		return nil
	}
	return r.noticeRepetition(step, before)
}

// noticeRepetition calls out an action that keeps coming to nothing, and then ends the run.
func (r *run) noticeRepetition(step Step, before *Observation) error {
	key := step.Action + " " + step.Input
	// A query whose answer is the same each time is no progress either.
	if isQuery := step.Action == callAction.Name || step.Action == canvasCommand; isQuery {
		key += "\n" + step.Result
	}
	if step.OK && (r.observed.URL != before.URL || r.observed.Markdown != before.Markdown || step.Action == extractAction.Name) && step.Action != readAction.Name {
		clear(r.futile)
		return nil
	}
	switch r.futile[key]++; r.futile[key] {
	case maxFutile:
		return end(Failed, "The same action came to nothing %d times: %s %s", maxFutile, step.Action, text.Clip(step.Input, 200))
	case maxFutile - 1:
		r.warning = "You have repeated an action that had no effect. Do something else: one more try of it ends the run."
	}
	return nil
}

// writeAnswer streams the answer. If that fails, the task is still done, and has its short one.
func (r *run) writeAnswer(ctx context.Context) {
	var written strings.Builder
	reply, err := r.Model.Stream(ctx, llm.Request{Messages: r.answerPrompt(), MaxOutputTokens: replyTokens}, func(token string) {
		written.WriteString(token)
		r.OnToken(token)
	})
	r.Usage.add(reply.Usage)
	switch {
	case err == nil && written.Len() > 0:
		r.Reason = written.String()
	case written.Len() > 0:
		r.OnToken("\n\n(The answer broke off. In short: " + r.Reason + ")")
	default:
		r.OnToken(r.Reason)
	}
}
