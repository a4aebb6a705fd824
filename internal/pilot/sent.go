package pilot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"awr/output"
)

const unanswered = "It may have been sent, although the site has not said so. Check before you repeat it."

// SentNote warns of steps that may have reached the site, or is "" if there are none.
func SentNote(steps []string) string {
	if len(steps) == 0 {
		return ""
	}
	return "This may have been sent, so check before you repeat it: " + strings.Join(steps, "; ")
}

// sentStep keeps one step in [Outcome.Sent] for as long as it may have reached the site.
type sentStep struct {
	*job
	name    string
	earlier []string
	isOut   bool
}

func (j *job) newSentStep(name string) *sentStep {
	return &sentStep{job: j, name: name, earlier: slices.Clip(j.Sent)}
}

func (d *sentStep) set(isOut bool) {
	if isOut == d.isOut {
		return
	}
	if d.Sent, d.isOut = d.earlier, isOut; isOut && !slices.Contains(d.earlier, d.name) {
		d.Sent = append(d.earlier, d.name) //nolint:gocritic // The earlier list is kept, to go back to.
	}
	if d.OnSent != nil {
		d.OnSent(d.Sent)
	}
}

// failed adds the warning to an error that leaves open whether the step went through.
func (d *sentStep) failed(ctx context.Context, err error) error {
	if ctx.Err() == nil && isRefusal(err) {
		d.set(false)
	}
	switch {
	case !d.isOut:
		return err
	case ctx.Err() != nil:
		return output.Interrupted.Errorf("Interrupted").WithHint(unanswered)
	}
	return output.KindOf(err).Errorf("%w", err).WithHint(unanswered)
}

// isRefusal reports whether an error says that a step was not taken at all.
func isRefusal(err error) bool {
	return slices.ContainsFunc([]error{output.Usage, output.NotFound, output.StaleRef, output.Covered, output.NotActionable, output.Forbidden, output.Conflict},
		func(kind error) bool { return errors.Is(err, kind) })
}
