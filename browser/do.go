package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/secret"
	"awr/internal/base/web"
	"awr/output"
)

const (
	// reportLimit bounds the looks at the page before and after an action.
	reportLimit = 15 * time.Second
	pollPeriod  = 25 * time.Millisecond
)

// actionKind is how one kind of action is carried out.
type actionKind struct {
	run   func(*step, context.Context) error
	limit time.Duration
	// leaves is set if the action does not read the page that it starts on.
	leaves bool
}

var kinds = sync.OnceValue(func() map[string]actionKind {
	return map[string]actionKind{
		"click":          {(*step).click, elementLimit, false},
		"hover":          {(*step).hover, elementLimit, false},
		"drag":           {(*step).drag, elementLimit, false},
		"type":           {(*step).typeText, elementLimit, false},
		"fill":           {(*step).fill, elementLimit, false},
		"select":         {(*step).selectOptions, elementLimit, false},
		"press":          {(*step).press, elementLimit, false},
		"scroll":         {(*step).scroll, elementLimit, false},
		"scrollIntoView": {(*step).scrollIntoView, elementLimit, false},
		"resize":         {(*step).resize, elementLimit, false},
		"upload":         {(*step).upload, elementLimit, false},
		"download":       {(*step).download, navigationLimit, false},
		"wait":           {(*step).wait, waitLimit, false},
		"evaluate":       {(*step).evaluate, waitLimit, false},
		"command":        {(*step).command, navigationLimit, false},
		"dialog":         {(*step).armDialog, elementLimit, true},
		"navigate":       {(*step).open, navigationLimit, true},
		"reload":         {(*step).reload, navigationLimit, false},
		"back":           {(*step).travel, navigationLimit, true},
		"forward":        {(*step).travel, navigationLimit, true},
		"close":          {}, // It waits for no turn.
	}
})

// step is one action under way in a tab, with what is known so far of its effects.
type step struct {
	Action
	tab     *Tab
	timeout time.Duration
	result  Result
	lines   []string
	// told has the labels of the fields whose values the lines give.
	told []string
	// start is nil until the action is about to touch the page.
	start *baseline
	// checks run once the page has settled, if it is still the same document.
	checks []func(context.Context)
	held   []playwright.ElementHandle
	// secrets are those that the action names.
	secrets map[secret.Ref]secret.Secret
}

// Do carries out an action, waits for the page to settle and says what changed.
func (t *Tab) Do(ctx context.Context, action Action) (*Result, error) {
	return t.doStep(ctx, action, func(*step) {})
}

// doStep gives the action's step to keep, so that one which is paused can still be reported.
func (t *Tab) doStep(ctx context.Context, action Action, keep func(*step)) (*Result, error) {
	action, err := action.canonical()
	if err != nil {
		return nil, err
	}
	if t.options().NoEvaluate && action.Fn != "" && (action.Kind == "evaluate" || action.Kind == "wait") {
		return nil, output.Forbidden.Errorf("running scripts is switched off").WithHint("Read the page, or wait for text or a selector, instead.")
	}
	kind := kinds()[action.Kind]
	s := &step{Action: action, tab: t, result: Result{TargetID: t.id, URL: t.URL()}}
	s.timeout = cmp.Or(milliseconds(action.TimeoutMS), kind.limit)
	keep(s)
	switch {
	case action.Kind == "close":
		t.Close()
		s.changed("The tab was closed.")
		return s.finish(), nil
	case action.Kind == "download" && !action.hasTarget():
		return s.awaitDownloadOutOfTurn(ctx)
	}
	if err := s.lookUpSecrets(ctx); err != nil {
		return nil, err
	}
	limit := s.runLimit() + 2*s.timeout + reportLimit
	return takeTurn(ctx, t, limit, func(ctx context.Context) (*Result, error) {
		if !kind.leaves {
			if err := cmp.Or(refuseLocal(t.page.URL()), s.refuseLeak()); err != nil {
				return nil, err
			}
		}
		defer s.release()
		return s.carryOut(ctx, kind)
	})
}

func (s *step) carryOut(ctx context.Context, kind actionKind) (*Result, error) {
	if s.Dialog != "" && s.Kind != "dialog" {
		s.tab.journal.arm(s.dialogAnswer())
		defer s.tab.journal.arm(nil)
	}
	limited, cancel := context.WithTimeout(ctx, s.runLimit())
	defer cancel()
	if err := kind.run(s, limited); err != nil {
		return nil, err
	}
	if s.start != nil {
		if err := s.report(ctx); err != nil {
			return nil, err
		}
	}
	return s.finish(), nil
}

// runLimit is the timeout, and the time that the action is asked to spend.
func (s *step) runLimit() time.Duration {
	spent := milliseconds(s.TimeMS+s.DelayMS) + time.Duration(len(s.Fields))*time.Second/2
	if s.Slowly {
		spent += 4 * slowKeyDelay * time.Duration(len([]rune(s.Text)))
	}
	return s.timeout + spent
}

func milliseconds(count int) time.Duration { return time.Duration(count) * time.Millisecond }

// say adds a line to the reply.
func (s *step) say(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// changed adds a line that tells of a change.
func (s *step) changed(format string, args ...any) {
	s.result.Changed = true
	s.say(format, args...)
}

// quote masks before it cuts, since a cut could leave half of a password.
func (s *step) quote(shown string) string { return quote(s.tab.masked(shown)) }

// find returns an element that is released with the step.
func (s *step) find(ctx context.Context, ref, selector string) (*element, error) {
	found, err := s.tab.find(ctx, ref, selector)
	if err != nil {
		return nil, err
	}
	if s.held = append(s.held, found.ElementHandle); found.rebound {
		s.say("The page had redrawn %s, which was found again.", found.label)
	}
	return found, nil
}

// target finds the action's element and notes how the page is before it is touched.
func (s *step) target(ctx context.Context) (*element, error) {
	found, err := s.find(ctx, s.Ref, s.Selector)
	if err != nil {
		return nil, err
	}
	return found, s.begin(ctx, true)
}

// targetOrPage is [step.target] for an action that may name no element.
func (s *step) targetOrPage(ctx context.Context) (scope, error) {
	if s.hasTarget() {
		return s.target(ctx)
	}
	return s.tab.page.MainFrame(), s.begin(ctx, true)
}

func (s *step) release() {
	held := s.held
	go func() {
		for _, handle := range held {
			_ = handle.Dispose() // It fails only if the element went with its page.
		}
	}()
}

func (s *step) dialogAnswer() *dialogAnswer {
	return &dialogAnswer{accept: s.Dialog == "accept", promptText: s.PromptText, lasting: s.Kind != "dialog"}
}

func (s *step) armDialog(context.Context) error {
	s.tab.journal.arm(s.dialogAnswer())
	s.say("The next dialog will be answered with %s.", s.Dialog)
	return nil
}

// poll waits until done holds, and reports whether it did within limit.
func poll(ctx context.Context, limit time.Duration, done func() bool) bool {
	for end := time.Now().Add(limit); !done(); {
		if time.Now().After(end) || web.Sleep(ctx, pollPeriod) != nil {
			return false
		}
	}
	return true
}

func isLate(err error) bool { return errors.Is(err, context.DeadlineExceeded) }
