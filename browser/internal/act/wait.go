package act

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/view"
	"awr/internal/base/web"
	"awr/output"
)

// Wait waits for some time, and then for each of the conditions that it names.
type Wait struct {
	Time                                         time.Duration
	Text, TextGone, Selector, URL, LoadState, Fn string
}

// condition is one thing that a wait is for.
type condition struct {
	// name completes "waited for".
	name  string
	holds func(context.Context) (bool, error)
}

// Run implements [Action].
func (w Wait) Run(ctx context.Context, s *Step) error {
	if err := s.RefuseProbe(w.Selector); err != nil {
		return err
	}
	if err := beginWait(ctx, s); err != nil {
		return err
	}
	if w.Time > 0 {
		if err := web.Sleep(ctx, w.Time); err != nil {
			return err
		}
		s.remark("Waited for %s.", w.Time)
	}
	for _, c := range w.conditions(s) {
		var err error
		met := pw.Poll(ctx, s.Timeout, func() (holds bool) {
			holds, err = c.holds(ctx)
			return holds || err != nil
		})
		if !met || pw.IsLate(err) {
			return s.UnlessHung(output.Timeout.Errorf("waited %s in vain for %s", s.Timeout, c.name).
				WithHint("Read the page to see what it shows«, or allow more time with %s».", output.Setting("timeout")))
		}
		if err != nil {
			return err
		}
		s.remark("Waited for %s.", c.name)
	}
	return nil
}

// beginWait is not held to the timeout, so that a short one still names what was missing.
func beginWait(ctx context.Context, s *Step) error {
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(s.Timeout, page.ReadyLimit))
	defer cancel()
	return s.begin(patient, true)
}

func (w Wait) conditions(s *Step) (all []condition) {
	add := func(value, name string, holds func(context.Context) (bool, error)) {
		if value != "" {
			all = append(all, condition{strings.Replace(name, "%s", s.Quote(value), 1), holds})
		}
	}
	add(w.URL, "the address %s", func(context.Context) (bool, error) { return matchesAddress(w.URL, s.URL()), nil })
	add(w.LoadState, "the state %s", func(ctx context.Context) (bool, error) { return w.hasLoaded(ctx, s) })
	add(w.Text, "the text %s", func(ctx context.Context) (bool, error) {
		shown, _, err := shows(ctx, s, func(f playwright.Frame) playwright.Locator { return f.GetByText(w.Text) })
		return shown, err
	})
	add(w.TextGone, "the text %s to go", func(ctx context.Context) (bool, error) {
		shown, certain, err := shows(ctx, s, func(f playwright.Frame) playwright.Locator { return f.GetByText(w.TextGone) })
		return certain && !shown, err
	})
	add(w.Selector, "the selector %s", func(ctx context.Context) (bool, error) {
		if !view.IsCSS(w.Selector) {
			return s.Shows(ctx, w.Selector)
		}
		shown, _, err := shows(ctx, s, func(f playwright.Frame) playwright.Locator { return f.Locator("css=" + w.Selector) })
		return shown, err
	})
	add(w.Fn, "%s to be true", func(ctx context.Context) (bool, error) {
		encoded, err := runScript(ctx, s, s.MainFrame(), w.Fn, true)
		return encoded == "true", err
	})
	return all
}

// matchesAddress takes a part of an address, or a pattern for all of it with * for any text.
func matchesAddress(pattern, address string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.Contains(address, pattern)
	}
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", address)
	return matched
}

func (w Wait) hasLoaded(ctx context.Context, s *Step) (bool, error) {
	state := playwright.LoadState(w.LoadState)
	// Playwright is given the limit too, so that its waiter ends with this one.
	options := playwright.PageWaitForLoadStateOptions{State: &state, Timeout: new(float64((s.Timeout + page.FrameTimeout).Milliseconds()))}
	err := pw.Do(ctx, func() error { return s.WaitForLoadState(options) })
	return err == nil, err
}

// shows reports whether any frame shows a match, and whether the main frame could be asked.
func shows(ctx context.Context, s *Step, locate func(playwright.Frame) playwright.Locator) (shown, certain bool, _ error) {
	for _, frame := range s.LoadedFrames() {
		isMain := frame == s.MainFrame()
		limited, cancel := s.FrameContext(ctx, frame, page.FrameTimeout)
		count, err := pw.Await(limited, locate(frame).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).Count)
		cancel()
		switch {
		case count > 0:
			return true, true, nil
		case !isMain || pw.LeftPage(err):
		case err == nil:
			certain = true
		case ctx.Err() != nil || pw.IsGone(err):
			return false, false, err
		default:
			return false, false, output.Usage.Errorf("selector is not valid: %s", s.Quote(pw.FirstLine(err))).WithHint("Give a CSS selector.")
		}
	}
	return false, certain, nil
}
