package browser

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/act"
	"awr/browser/internal/handoff"
	"awr/browser/internal/login"
	"awr/browser/internal/netguard"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/record"
	"awr/browser/internal/view"
	"awr/internal/base/guard"
	"awr/internal/base/live"
	"awr/internal/base/liveview"
	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/reader"
)

// Internals gives awr's own packages what they need of a tab beyond this API. It is for them alone,
// and may change in any release.
func (t *Tab) Internals() internals { return internals{t} } //nolint:revive // It is not to be named.

type internals struct{ *Tab }

// Survey looks at the page as it is now. Call [Tab.Read] first, which waits for it to settle.
func (t internals) Survey(ctx context.Context) (*live.Survey, error) {
	return inTurn(ctx, t.Tab, page.CallLimit, t.view.Survey)
}

// Forms waits for the page to settle and lists its visible fields and submit buttons, in all frames.
func (t internals) Forms(ctx context.Context) ([]live.FormField, error) {
	return whenSettled(ctx, t.Tab, func(ctx context.Context, _ reader.Notes) ([]live.FormField, error) { return t.view.Forms(ctx) })
}

// Preview describes the control that an action would use. It touches nothing.
func (t internals) Preview(ctx context.Context, action Action) (*live.Preview, error) {
	if _, err := action.check(); err != nil {
		return nil, err
	}
	input := "click"
	if action.Submit || action.Kind == "press" && strings.HasSuffix(action.Key, "Enter") {
		input = "enter"
	} else if action.Kind == "type" || action.Kind == "select" {
		input = "change"
	}
	return inTurn(ctx, t.Tab, page.CallLimit, func(ctx context.Context) (*live.Preview, error) {
		step := t.newRun().step
		defer step.Release()
		return act.Preview(ctx, step, action.target(), input)
	})
}

// Confine holds the tab's frames, workers and sockets to a rule until release is called. It also
// asks admit about each request of the tab, redirects included. isPage is set for the address of
// the tab itself, or of a tab that it opens. A refused page is not loaded, and the next [Result]
// says why.
func (t internals) Confine(ctx context.Context, rule guard.Rule, admit func(address string, isPage bool) error) (release func(), err error) {
	return t.process.guard.Confine(ctx, t.page, netguard.Fence{Rule: rule, Admit: admit, Refused: func(address string, why error) {
		t.journal.Notice("%s was not loaded: %v.", text.Clip(t.page.Mask.Apply(address), 200), why)
	}})
}

// Record starts a recording, which lasts across navigations until it is stopped.
func (t internals) Record() live.Recording { return record.Record(t.page) }

// SignInState tells what the tab shows of signing in.
func (t internals) SignInState(ctx context.Context) (logins.Sight, error) {
	return inTurn(ctx, t.Tab, page.CallLimit, func(ctx context.Context) (logins.Sight, error) {
		seen, err := login.Look(ctx, t.page)
		t.page.Hide(&seen.URL, &seen.Heading, &seen.Text, &seen.Alert)
		return seen.Sight, err
	})
}

// HandOff gives the tab, and any that it opens, to a person, who is shown the message.
func (t internals) HandOff(message string) (live.Handoff, error) { return t.HandOffIn(nil, message) }

// HandOffIn has them work in a view of the caller's, if that is not nil. Secrets stay masked there.
func (t internals) HandOffIn(in *liveview.View, message string) (live.Handoff, error) {
	p := t.process
	given := handoff.Browser{
		Pages: p.pages, IsAlive: p.isAlive, Headless: t.options().Headless, Current: &p.handoff, View: in, Masked: t.masked,
		Resume: func(last *page.Page) { p.use(p.tabOf(last.Page)) },
		ArmChooser: func(at *page.Page, choose func(playwright.FileChooser) string) {
			if tab := p.tabOf(at.Page); tab != nil {
				tab.journal.ArmChooser(choose)
			}
		},
	}
	if p.keeper != nil {
		given.SaveLogin = p.keeper.Save
	}
	return handoff.Start(given, t.page, message)
}

// Watch shows the tab in a view, with its secrets masked, until ctx ends or the tab is gone.
func (t internals) Watch(ctx context.Context, in *liveview.View) error {
	return pw.Explain(handoff.Watch(ctx, t.page, in, t.masked))
}

func (t internals) masked(ctx context.Context, at *page.Page) ([]byte, error) {
	tab := t.process.tabOf(at.Page)
	if tab == nil {
		return nil, pw.ErrCrashed // It may be a popup that has just closed.
	}
	// This ends before the tab's own limit, at which a page that waits for an answer would be taken for hung.
	ctx, cancel := context.WithTimeout(ctx, page.ReadyLimit)
	defer cancel()
	return tab.Screenshot(ctx, ScreenshotOptions{JPEG: true})
}

// Aim brings an element into the window, as using it would, and returns a scene in which it is
// marked. The scene has a picture only if one is asked for.
func (t internals) Aim(ctx context.Context, ref string, withPicture bool) (scene liveview.Scene, err error) {
	scene, err = inTurn(ctx, t.Tab, page.CallLimit, func(ctx context.Context) (scene liveview.Scene, _ error) {
		target, err := t.view.Find(ctx, ref, "")
		if err != nil {
			return scene, err
		}
		defer pw.Dispose(target)
		return pw.Await(ctx, func() (liveview.Scene, error) {
			_, _ = target.Evaluate("(element) => element.scrollIntoViewIfNeeded()") // It is marked wherever it is.
			size, _ := t.page.Evaluate("({width: innerWidth, height: innerHeight})")
			scene, _ := pw.Recode[liveview.Scene](size)
			box, err := target.BoundingBox()
			scene.Mark = (*liveview.Box)(box)
			return scene, err
		})
	})
	if err == nil && withPicture {
		picture, _ := t.masked(ctx, t.page) // A question can do without.
		scene.Picture = base64.StdEncoding.EncodeToString(picture)
	}
	return scene, err
}

// View is the tab's page as the packages within this one see it, for their tests.
func (t internals) View() *view.View { return t.view }
