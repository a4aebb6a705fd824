package chat

import (
	"context"
	"errors"
	"time"

	"awr/internal/apitool"
	"awr/internal/llm"
	"awr/internal/pilot"
)

// confirmPatience is how long a question waits for the person.
const confirmPatience = 10 * time.Minute

// errDeclined ends a turn whose step has said so already.
var errDeclined = errors.New("declined")

// act has the agent carry out the latest message.
func (t *turn) act(ctx context.Context) (status string, err error) {
	agent := &pilot.Agent{AllowPrivate: t.server.API.Service.Config().AllowPrivate, OnStep: t.sendStep}
	if agent.Model, err = llm.New(t.server.model(t.request)); err != nil {
		return "", err
	}
	if agent.Tools, err = apitool.Open(t.Collection); err != nil {
		return "", err
	}
	if t.Interactive {
		agent.Confirm = t.confirm
	}
	if t.kept != nil {
		agent.OnPassword = t.kept.mask.AddSecret
	}
	if t.Context != nil {
		agent.Page = &clientPage{turn: t, context: t.Context, entered: map[string]string{}}
	} else {
		release, err := t.takeTab(ctx, agent)
		if err != nil {
			return "", err
		}
		defer release()
	}
	earlier := t.server.unfinished.recall(t) + t.earlier
	agent.OnSent = func(steps []string) { t.server.unfinished.keep(t, steps) }
	outcome := agent.Run(ctx, pilot.Task{Goal: t.latest, Earlier: earlier, OnToken: t.say})
	if recording := outcome.Recording; outcome.Status == pilot.Done && t.kept != nil && len(recording.Steps) > 0 && recording.Check() == nil {
		t.send("recording", fields{"recording": recording})
	}
	t.sendUsage(outcome.Usage.Input, outcome.Usage.Output)
	if outcome.Status == pilot.Done {
		if ctx.Err() == nil {
			t.server.unfinished.keep(t, nil)
		}
		return string(outcome.Status), nil
	}
	if t.sent = pilot.SentNote(outcome.Sent); t.wasDeclined && t.kept != nil {
		return string(outcome.Status), errDeclined
	}
	return string(outcome.Status), outcome.Cause()
}

func (t *turn) confirm(ctx context.Context, question string) (bool, error) {
	event := fields{"content": question}
	if t.target != nil && t.target.Picture != "" && t.target.Mark != nil {
		event["target"] = t.target
	}
	answer, err := t.ask(ctx, "confirm", event, confirmPatience)
	t.wasDeclined = err == nil && !answer.Success
	return answer.Success, err
}

func (t *turn) sendStep(step pilot.Step) {
	if t.wasDeclined && t.kept != nil {
		step.Result = "You declined this step."
	}
	if t.maySend = step.MaySend; step.Result == "" {
		t.send("tool_start", fields{"tool": step.Action, "input": step.Input, "maySend": step.MaySend})
	} else {
		t.send("tool_end", fields{"tool": step.Action, "output": step.Result, "ok": step.OK})
	}
}
