package pilot

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/pilot/risk"
	"awr/output"
)

// Watch says which dialogs and requests of a step wait for a person.
type Watch struct {
	risk.Verdict
	// Agreed is set once a person has agreed to the step. That covers the first request with a stake,
	// or else those in Allowed, and others like them.
	Agreed  bool
	Allowed []risk.Stake
	// Dismisses is set to say no to every dialog, as the run that was recorded did.
	Dismisses bool
}

// gate returns the function that picks what waits.
func (w Watch) gate() func(live.Held) bool {
	return func(held live.Held) bool {
		if held.IsDialog {
			return !w.Dismisses && (w.Agreed || w.Doubt != risk.None || risk.Dialog(held.Message) != risk.None)
		}
		stake := w.stakeOf(held)
		if w.Agreed && stake != risk.None && len(w.Allowed) == 0 {
			w.Allowed = []risk.Stake{stake}
		}
		return stake != risk.None && !slices.ContainsFunc(w.Allowed, stake.IsLike) && (!w.Agreed || !stake.IsLike(w.Stake))
	}
}

// stakeOf judges a request. A yes has settled the doubt about the step's own control.
func (w Watch) stakeOf(held live.Held) risk.Stake {
	if w.Agreed {
		w.Doubt = risk.None
	}
	return risk.Request(held, w.Verdict)
}

// plan is a step that is about to be taken.
type plan struct {
	Move
	risk.Verdict
	// control is nil for a step that uses none.
	control *live.Preview
}

// plan judges a move by what the page says of it.
func (j *job) plan(ctx context.Context, m Move) (p plan, err error) {
	p.Move = m
	switch m.Action {
	case "navigate":
		p.Stake = risk.Address(m.URL)
	case canvasCommand:
		p.Stake = risk.Command(m.Name)
	case "reload":
		p.Stake = risk.Address(j.observed.URL)
	case menuAction.Name:
		for _, label := range m.Path {
			p.Stake = cmp.Or(risk.Command(label), p.Stake)
		}
	case "click", "type", "select", "press":
		if p.control, err = j.Page.Preview(ctx, m.browserAction()); err != nil {
			return p, err
		}
		if at := slices.IndexFunc(p.control.Fields, func(f live.FormValue) bool { return f.IsTarget }); at >= 0 && (m.fills() || m.Submit) {
			field := &p.control.Fields[at]
			field.Value, field.Secret = cmp.Or(m.Secret, m.Text+m.Option), field.Secret || m.Secret != ""
			if shown := risk.Shown(*field); p.Text != "" && shown != text.Line(p.Text) {
				p.Text = shown
			}
		}
		if p.Verdict = risk.Judge(*p.control); m.Action == "press" {
			key, _ := live.Key(m.Key) // The action is refused for one that is unknown.
			p.Verdict = risk.Key(key, *p.control)
		}
	default:
		// Any other use of elements is judged as a click on the last, such as the bin that a drag ends on.
		if m.ref() != "" && m.maySend() {
			if p.control, err = j.Page.Preview(ctx, browser.Action{Kind: "click", Ref: m.refs[len(m.refs)-1]}); err != nil {
				return p, err
			}
			p.Verdict = risk.Judge(*p.control)
			p.Reads = false // Only a click on it is known to read.
		}
	}
	return p, nil
}

// name says which step it is, without its secrets.
func (p plan) name(address string) string {
	described := strings.TrimSpace(p.Action + " " + p.String())
	switch {
	case p.Action == "navigate":
		return "navigate " + risk.URL(p.URL)
	case p.Action == canvasCommand:
		described = p.Action + " " + p.Name + " " + risk.JSON(p.Arguments)
	case p.control != nil && p.control.Name != "" && (p.Target == nil || p.Submit):
		described += " (" + Target{Role: p.control.Role, Name: p.control.Name}.String() + ")"
	}
	return risk.MaskCards(described) + " on " + risk.URL(address)
}

// details are the lines of a question that say what would be sent.
func (p plan) details() (lines []string) {
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+risk.MaskCards(value))
		}
	}
	if p.Stake != risk.None {
		add("It may ", string(p.Stake)+".")
	}
	c := p.control
	if c == nil {
		return lines
	}
	add("Record: ", text.Clip(c.Record, 500))
	if c.InDialog {
		add("Dialog: ", text.Clip(c.Around, 500))
	} else if c.Record == "" {
		add("Beside it: ", text.Clip(cmp.Or(c.Around, c.Heading), 300))
	}
	if c.Method != http.MethodGet || c.Submits {
		add("Values: ", risk.Values(c.Fields))
	}
	if c.Address != "" {
		add("Request: ", c.Method+" "+risk.URL(c.Address))
	}
	return lines
}

// terms are the parts of a question that must still hold when the answer comes.
func (p plan) terms() string {
	if p.control == nil {
		return ""
	}
	name := p.control.Name
	if p.Target != nil && p.Target.Ticking {
		name = maskSerials(name, nil)
	}
	return name + p.control.Address + risk.Values(slices.DeleteFunc(slices.Clone(p.control.Fields), func(f live.FormValue) bool { return f.Type == "hidden" }))
}

// confirmStep asks about a step, and checks that the page has not changed it meanwhile.
func (j *job) confirmStep(ctx context.Context, m Move, p plan) error {
	if err := j.confirm(ctx, p.name(j.observed.URL), p.details()...); err != nil {
		return err
	}
	now, err := j.plan(ctx, m)
	if err == nil && now.terms() != p.terms() {
		return output.Conflict.Errorf("the page changed while the user was asked, so nothing was done").WithHint("Check it, and try again.")
	}
	return err
}

// confirm ends the job unless a person agrees.
func (j *job) confirm(ctx context.Context, what string, details ...string) error {
	if slices.Contains(j.Sent, what) {
		details = append(details, "An earlier try may have been sent.")
	}
	question := strings.Join(append([]string{text.Line(what)}, details...), "\n")
	if j.Confirm == nil {
		return end(NeedsPerson, "This needs confirmation, and there is nobody to ask: %s", question)
	}
	agreed, err := j.Confirm(ctx, question)
	if err == nil && !agreed {
		return end(Failed, "The user declined: %s", question)
	}
	return err
}

// do carries out a move in the page, with a question before each part that cannot be undone.
func (j *job) do(ctx context.Context, m Move) (*browser.Result, error) {
	p, err := j.plan(ctx, m)
	if err != nil {
		return nil, err
	}
	if j.OnTarget != nil && m.ref() != "" {
		j.OnTarget(ctx, m.refs[len(m.refs)-1])
	}
	watch := Watch{Verdict: p.Verdict, Agreed: m.HardToUndo || p.Stake != risk.None, Dismisses: j.isReplay && !m.HardToUndo}
	if watch.Agreed {
		if err := j.confirmStep(ctx, m, p); err != nil {
			return nil, err
		}
	}
	name, isLink := p.name(j.observed.URL), len(m.refs) < 2 && p.control != nil && p.control.Method == http.MethodGet && !p.control.Submits
	sent := j.newSentStep(name)
	sent.set(watch.Agreed || m.maySend() && !isLink)
	progress, err := j.Page.Do(ctx, m.browserAction(), watch)
	for err == nil && progress.Held != nil {
		sent.set(watch.Agreed && slices.ContainsFunc(progress.Writes, risk.Writes))
		if err := j.confirmHeld(ctx, p, *progress.Held); err != nil {
			j.Page.Refuse(context.WithoutCancel(ctx))
			return nil, err
		}
		if !progress.Held.IsDialog {
			watch.Allowed = append(watch.Allowed, watch.stakeOf(*progress.Held))
		}
		watch.Agreed, j.acceptedDialog = true, j.acceptedDialog || progress.Held.IsDialog
		sent.set(true)
		progress, err = j.Page.Allow(ctx, watch)
	}
	if err != nil {
		return nil, sent.failed(ctx, err)
	}
	done := progress.Result
	isOpen := slices.ContainsFunc(progress.Unanswered, func(r live.Held) bool { return watch.Agreed || !p.Reads && risk.Writes(r) })
	if sent.set(isOpen || watch.Agreed || !p.Reads && slices.ContainsFunc(progress.Writes, risk.Writes)); isOpen {
		done.Changes += "\n" + unanswered
	}
	j.last, j.wrote = *done, slices.ContainsFunc(progress.Writes, risk.Writes)
	return done, nil
}

func (j *job) confirmHeld(ctx context.Context, p plan, held live.Held) error {
	name := p.name(j.observed.URL)
	if held.IsDialog {
		p.Stake = cmp.Or(risk.Dialog(held.Message), p.Stake)
		question := "accept the page's dialog " + strconv.Quote(risk.MaskCards(text.Clip(text.Line(held.Message), 1000)))
		return j.confirm(ctx, question, append([]string{"Step: " + name}, p.details()...)...)
	}
	details := []string{fmt.Sprintf("It may %s.", cmp.Or(risk.Request(held, p.Verdict), risk.Lasts)), "Step: " + name}
	control := cmp.Or(p.control, &live.Preview{})
	if control.Record != "" {
		details = append(details, "Record: "+risk.MaskCards(text.Clip(control.Record, 500)))
	}
	if values := risk.Body(held.Body, control.Fields); values != "" {
		details = append(details, "Values: "+values)
	}
	return j.confirm(ctx, "let the page send "+held.Method+" "+risk.URL(held.URL), details...)
}
