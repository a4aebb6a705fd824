package browser

import (
	"context"
	"regexp"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
	"awr/output"
)

// condition is one thing that a wait is for.
type condition struct {
	// name completes "waited for".
	name  string
	holds func(context.Context) (bool, error)
}

func (s *step) wait(ctx context.Context) error {
	if err := s.beginWait(ctx); err != nil {
		return err
	}
	if s.TimeMS > 0 {
		if err := web.Sleep(ctx, milliseconds(s.TimeMS)); err != nil {
			return err
		}
		s.say("Waited for %s.", milliseconds(s.TimeMS))
	}
	for _, c := range s.conditions() {
		var err error
		met := poll(ctx, s.runLimit(), func() (holds bool) {
			holds, err = c.holds(ctx)
			return holds || err != nil
		})
		if !met || isLate(err) {
			return s.tab.unlessHung(output.Timeout.Errorf("waited %s in vain for %s", s.timeout, c.name).
				WithHint("Read the page to see what it shows«, or allow more time with %s».", output.Setting("timeout")))
		}
		if err != nil {
			return err
		}
		s.say("Waited for %s.", c.name)
	}
	return nil
}

// beginWait is not held to the timeout, so that a short one still names what was missing.
func (s *step) beginWait(ctx context.Context) error {
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(s.timeout, elementLimit))
	defer cancel()
	return s.begin(patient, true)
}

func (s *step) conditions() (all []condition) {
	add := func(value, name string, holds func(context.Context) (bool, error)) {
		if value != "" {
			all = append(all, condition{strings.Replace(name, "%s", s.quote(value), 1), holds})
		}
	}
	add(s.URL, "the address %s", func(context.Context) (bool, error) { return matchesAddress(s.URL, s.tab.page.URL()), nil })
	add(s.LoadState, "the state %s", s.hasLoaded)
	add(s.Text, "the text %s", func(ctx context.Context) (bool, error) {
		shown, _, err := s.shows(ctx, func(f playwright.Frame) playwright.Locator { return f.GetByText(s.Text) })
		return shown, err
	})
	add(s.TextGone, "the text %s to go", func(ctx context.Context) (bool, error) {
		shown, certain, err := s.shows(ctx, func(f playwright.Frame) playwright.Locator { return f.GetByText(s.TextGone) })
		return certain && !shown, err
	})
	add(s.Selector, "the selector %s", func(ctx context.Context) (bool, error) {
		shown, _, err := s.shows(ctx, func(f playwright.Frame) playwright.Locator { return f.Locator("css=" + s.Selector) })
		return shown, err
	})
	add(s.Fn, "%s to be true", func(ctx context.Context) (bool, error) {
		encoded, err := s.runScript(ctx, s.tab.page.MainFrame(), true)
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

func (s *step) hasLoaded(ctx context.Context) (bool, error) {
	state := playwright.LoadState(s.LoadState)
	// Playwright is given the limit too, so that its waiter ends with this one.
	options := playwright.PageWaitForLoadStateOptions{State: &state, Timeout: new(float64((s.timeout + frameTimeout).Milliseconds()))}
	err := do(ctx, func() error { return s.tab.page.WaitForLoadState(options) })
	return err == nil, err
}

// shows reports whether any frame shows a match, and whether the main frame could be asked.
func (s *step) shows(ctx context.Context, locate func(playwright.Frame) playwright.Locator) (shown, certain bool, _ error) {
	for _, frame := range s.tab.loadedFrames() {
		isMain := frame == s.tab.page.MainFrame()
		limited, cancel := frameContext(ctx, isMain)
		count, err := await(limited, locate(frame).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).Count)
		cancel()
		switch {
		case count > 0:
			return true, true, nil
		case !isMain || leftPage(err):
		case err == nil:
			certain = true
		case ctx.Err() != nil || isGone(err):
			return false, false, err
		default:
			return false, false, output.Usage.Errorf("selector is not valid: %s", s.quote(firstLine(err))).WithHint("Give a CSS selector.")
		}
	}
	return false, certain, nil
}
