package pilot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
)

const (
	// A replay has no model's pauses, so it gives a slow page this long to catch up.
	replayTimeout = 3 * time.Second
	replayPoll    = 200 * time.Millisecond
)

// Replay repeats a recording from the page that is open, and stops at the first step that does
// not have its recorded effect.
func (a *Agent) Replay(ctx context.Context, recording *Recording) *Outcome {
	j := a.newJob()
	j.isReplay = true
	return j.finish(ctx, j.replay(ctx, recording))
}

func (j *job) replay(ctx context.Context, recording *Recording) error {
	if err := j.look(ctx); err != nil {
		return err
	}
	var pairs []string
	for name, value := range recording.Variables {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	values, origin := strings.NewReplacer(pairs...), weburl.Origin(j.observed.URL)
	for i, recorded := range recording.Steps {
		step := recorded.rewritten(values.Replace)
		if strings.HasPrefix(step.URL, "/") {
			step.URL = origin + step.URL
		}
		named := serialsIn(append(slices.Collect(maps.Values(recording.Variables)), step.String())...)
		var set [][]string
		for _, target := range recorded.targets() {
			set = append(set, recording.setIn(cmp.Or(target, &Target{}).Context))
		}
		err := j.runStep(Step{Action: step.Action, Input: step.String()}, func() (string, bool, error) { return j.replayStep(ctx, step, set, named) })
		if _, ended := errors.AsType[*ending](err); ended || err != nil && ctx.Err() != nil {
			return err
		} else if err != nil {
			return end(Failed, "Step %d of %d (%s %s) failed: %s", i+1, len(recording.Steps), step.Action, text.Clip(step.String(), 200), j.Steps[i].Result)
		}
	}
	return end(Done, "All %d steps had their recorded effect.", len(recording.Steps))
}

// replayStep takes a set for each target, as [Target.find] does, and named as [maskSerials] does.
func (j *job) replayStep(ctx context.Context, step RecordedStep, set [][]string, named []string) (result string, ok bool, err error) {
	step.refs = make([]string, len(set))
	err = j.await(ctx, func() (err error) {
		for i, target := range step.targets() {
			if target != nil && err == nil {
				step.refs[i], err = target.find(j.observed, set[i])
			}
		}
		return err
	})
	if err != nil {
		return "", false, err
	}
	before := j.observed
	if wanted := step.Effect.Checked; wanted != nil && isChecked(itemAt(before, step.ref())) == *wanted {
		return "The box is already as it was recorded.", true, nil
	}
	result, effective, err := j.perform(ctx, step.Move)
	if err != nil {
		return "", false, err
	}
	if j.errorStatus() != 0 && j.errorStatus() != step.Effect.Status {
		return "", false, errors.New("it led to an error page: " + text.Clip(text.Line(result), 500))
	}
	if err := j.checkWrites(ctx, step.Effect.Writes); err != nil {
		return "", false, err
	}
	// A field may hold its value already, and a page that is short has nowhere to scroll.
	mayBeIdle := step.fills() || onlyMovesView(step.Action)
	if !effective && !mayBeIdle {
		return "", false, errors.New("it had no effect: " + text.Clip(text.Line(result), 500))
	}
	if err := j.look(ctx); err != nil {
		return "", false, err
	}
	return result, true, j.await(ctx, func() error {
		if missed := step.missed(before, j.observed, named); missed != "" {
			return errors.New(missed + ". What happened: " + text.Clip(text.Line(result), 500))
		}
		return nil
	})
}

// await looks at the page again until check passes, or the time is up.
func (j *job) await(ctx context.Context, check func() error) error {
	for deadline := time.Now().Add(replayTimeout); ; {
		err := check()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if err := errors.Join(web.Sleep(ctx, replayPoll), j.look(ctx)); err != nil {
			return err
		}
	}
}
