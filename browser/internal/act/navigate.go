package act

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/weburl"
	"awr/output"
)

// Navigate loads an address.
type Navigate struct{ URL string }

// Run implements [Action].
func (n Navigate) Run(ctx context.Context, s *Step) error {
	// Only an address with a fragment can stay in the document, where changes are of interest.
	base, _, hasFragment := strings.Cut(n.URL, "#")
	current, _, _ := strings.Cut(s.URL(), "#")
	return load(ctx, s, n.URL, hasFragment && base == current, func() (playwright.Response, error) {
		return s.Goto(n.URL, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit})
	})
}

// Reload loads the page again.
type Reload struct{}

// Run implements [Action].
func (Reload) Run(ctx context.Context, s *Step) error {
	return load(ctx, s, s.URL(), false, func() (playwright.Response, error) {
		return s.Reload(playwright.PageReloadOptions{WaitUntil: playwright.WaitUntilStateCommit})
	})
}

// History goes back a page, or forward.
type History struct{ Forward bool }

// Run implements [Action].
func (h History) Run(ctx context.Context, s *Step) error {
	history, err := pw.Send[struct {
		CurrentIndex int
		Entries      []struct{ URL string }
	}](ctx, s.Session, "Page.getNavigationHistory", nil)
	if err != nil {
		return err
	}
	way, to, move := "back", history.CurrentIndex-1, func() (playwright.Response, error) {
		return s.GoBack(playwright.PageGoBackOptions{WaitUntil: playwright.WaitUntilStateCommit})
	}
	if h.Forward {
		way, to, move = "forward", history.CurrentIndex+1, func() (playwright.Response, error) {
			return s.GoForward(playwright.PageGoForwardOptions{WaitUntil: playwright.WaitUntilStateCommit})
		}
	}
	if to < 0 || to >= len(history.Entries) {
		s.remark("There is no page to go %s to.", way)
		return s.begin(ctx, false)
	}
	address := history.Entries[to].URL
	if err := page.RefuseLocal(address); err != nil {
		return err
	}
	return load(ctx, s, address, false, move)
}

// load starts a navigation and waits for its document. An HTTP error is no failure.
func load(ctx context.Context, s *Step, address string, withContent bool, navigate func() (playwright.Response, error)) error {
	// An earlier navigation, or a script that never yields, would hold this one up.
	if s.AwaitedDocument() != "" {
		s.StopLoading()
	}
	s.EndHungScript(page.FrameTimeout)
	if err := s.begin(ctx, withContent); err != nil {
		return err
	}
	_, err := pw.Await(ctx, navigate)
	latest, host := s.Traffic.Document(), weburl.Host(address)
	switch cause := pw.CauseOf(err); {
	case err == nil || cause == pw.Gone:
		return err
	case ctx.Err() != nil:
		s.StopLoading()
		return output.Timeout.Errorf("%s did not answer within %s", host, s.Timeout)
	case cause == pw.Download:
		s.Journal.Expect()
		return nil
	case cause == pw.Overtaken:
		return nil
	case pw.NetCode(err) == "ERR_ABORTED":
		s.remark("%s gave no page to show, so the tab stays where it was.", host)
		return nil
	}
	// The browser's error page would otherwise cut short the next navigation.
	pw.Poll(ctx, page.FrameTimeout, func() bool {
		now, _ := s.Place(ctx)
		return now.LoaderID != s.Start.Place.LoaderID && now.LoaderID != ""
	})
	if latest.Number > s.Start.Document && latest.Status >= http.StatusBadRequest {
		return nil
	}
	cause := pw.Explain(s.Failure(cmp.Or(s.Traffic.Document().FailedURL, address), err))
	failure := output.KindOf(cause).Errorf("cannot load %s: %v", host, cause)
	if errors.Is(cause, output.Forbidden) {
		return failure.WithHintOf(cause)
	}
	return failure.WithHint("Check the address, and that its server is running.")
}
