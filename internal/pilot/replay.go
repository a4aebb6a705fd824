package pilot

import (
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
	replayPatience = 3 * time.Second
	replayPoll     = 200 * time.Millisecond
)

// Replay repeats a recording from the page that is open, and stops at the first step that does
// not have its recorded effect.
func (a *Agent) Replay(ctx context.Context, recording *Recording) *Outcome {
	f := a.newFlight()
	f.isReplay = true
	return f.land(ctx, f.replay(ctx, recording))
}

func (f *flight) replay(ctx context.Context, recording *Recording) error {
	if err := f.look(ctx); err != nil {
		return err
	}
	var pairs []string
	for name, value := range recording.Variables {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	values, origin := strings.NewReplacer(pairs...), weburl.Origin(f.sight.URL)
	for i, recorded := range recording.Steps {
		step := recorded.rewritten(values.Replace)
		if strings.HasPrefix(step.URL, "/") {
			step.URL = origin + step.URL
		}
		var set []string
		named := serialsIn(append(slices.Collect(maps.Values(recording.Variables)), step.String())...)
		if recorded.Target != nil {
			set = recording.setIn(recorded.Target.Context)
		}
		err := f.take(Step{Action: step.Action, Input: step.String()}, func() (string, bool, error) { return f.repeat(ctx, step, set, named) })
		if _, ended := errors.AsType[*ending](err); ended || err != nil && ctx.Err() != nil {
			return err
		} else if err != nil {
			return end(Failed, "Step %d of %d (%s %s) failed: %s", i+1, len(recording.Steps), step.Action, text.Clip(step.String(), 200), f.Steps[i].Result)
		}
	}
	return end(Done, "All %d steps had their recorded effect.", len(recording.Steps))
}

// repeat takes set as [Target.find] does, and named as [shape] does.
func (f *flight) repeat(ctx context.Context, step RecordedStep, set, named []string) (result string, ok bool, err error) {
	if step.Target != nil {
		if err := f.await(ctx, func() (err error) { step.ref, err = step.Target.find(f.sight, set); return err }); err != nil {
			return "", false, err
		}
	}
	before := f.sight
	if wanted := step.Effect.Checked; wanted != nil && isChecked(itemAt(before, step.ref)) == *wanted {
		return "The box is already as it was recorded.", true, nil
	}
	result, effective, err := f.perform(ctx, step.Move)
	if err != nil {
		return "", false, err
	}
	if f.errorStatus != 0 && f.errorStatus != step.Effect.Status {
		return "", false, errors.New("it led to an error page: " + text.Clip(text.Line(result), 500))
	}
	// A field may hold its value already, and a page that is short has nowhere to scroll.
	mayBeIdle := step.fills() || step.Action == scrollAction.Name
	if !effective && !mayBeIdle {
		return "", false, errors.New("it had no effect: " + text.Clip(text.Line(result), 500))
	}
	if err := f.look(ctx); err != nil {
		return "", false, err
	}
	return result, true, f.await(ctx, func() error {
		if missed := step.missed(before, f.sight, named); missed != "" {
			return errors.New(missed + ". What happened: " + text.Clip(text.Line(result), 500))
		}
		return nil
	})
}

// await looks at the page again until check passes, or patience is up.
func (f *flight) await(ctx context.Context, check func() error) error {
	for deadline := time.Now().Add(replayPatience); ; {
		err := check()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if err := errors.Join(web.Sleep(ctx, replayPoll), f.look(ctx)); err != nil {
			return err
		}
	}
}
