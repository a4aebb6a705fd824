package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

// refuseLocal keeps callers from the files and settings that an attached browser may show.
func refuseLocal(address string) error {
	switch scheme := weburl.Scheme(address); scheme {
	case "", "http", "https", "about", "blob", "data", "chrome-error":
		return nil
	default:
		return output.Forbidden.Errorf("a %s: page is neither read nor acted on", text.Clip(scheme, 40)).WithHint("Navigate to a web page, or choose another tab.")
	}
}

func (s *step) open(ctx context.Context) error {
	// A browser that awr did not start has no proxy to ask.
	if p := s.tab.process; p.proxy == nil && weburl.IsWeb(s.URL) {
		if err := guard.NewAddresses(guard.UpTo(p.owner.farthest())).Check(ctx, s.URL); err != nil {
			return err
		}
	}
	// Only an address with a fragment can stay in the document, where changes are of interest.
	base, _, hasFragment := strings.Cut(s.URL, "#")
	current, _, _ := strings.Cut(s.tab.page.URL(), "#")
	return s.load(ctx, s.URL, hasFragment && base == current, func() (playwright.Response, error) {
		return s.tab.page.Goto(s.URL, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit})
	})
}

func (s *step) reload(ctx context.Context) error {
	return s.load(ctx, s.tab.page.URL(), false, func() (playwright.Response, error) {
		return s.tab.page.Reload(playwright.PageReloadOptions{WaitUntil: playwright.WaitUntilStateCommit})
	})
}

// travel goes back or forward.
func (s *step) travel(ctx context.Context) error {
	page := s.tab.page
	history, err := send[struct {
		CurrentIndex int
		Entries      []struct{ URL string }
	}](ctx, s.tab.session, "Page.getNavigationHistory", nil)
	if err != nil {
		return err
	}
	to, move := history.CurrentIndex-1, func() (playwright.Response, error) {
		return page.GoBack(playwright.PageGoBackOptions{WaitUntil: playwright.WaitUntilStateCommit})
	}
	if s.Kind == "forward" {
		to, move = history.CurrentIndex+1, func() (playwright.Response, error) {
			return page.GoForward(playwright.PageGoForwardOptions{WaitUntil: playwright.WaitUntilStateCommit})
		}
	}
	if to < 0 || to >= len(history.Entries) {
		s.say("There is no page to go %s to.\n%s", s.Kind, noChange)
		return nil
	}
	address := history.Entries[to].URL
	if err := refuseLocal(address); err != nil {
		return err
	}
	return s.load(ctx, address, false, move)
}

// load starts a navigation and waits for its document. An HTTP error is no failure.
func (s *step) load(ctx context.Context, address string, withContent bool, navigate func() (playwright.Response, error)) error {
	t := s.tab
	t.makeWay()
	if err := s.begin(ctx, withContent); err != nil {
		return err
	}
	_, err := await(ctx, navigate)
	latest, host := t.traffic.document(), weburl.Host(address)
	switch {
	case err == nil || isGone(err):
		return err
	case ctx.Err() != nil:
		t.stopLoading()
		return output.Timeout.Errorf("%s did not answer within %s", host, s.timeout).WithHint("Try again«, or allow more time with %s».", output.Setting("timeout"))
	case strings.Contains(err.Error(), "Download is starting"):
		t.journal.announce(false)
		return nil
	case strings.Contains(err.Error(), "interrupted by another navigation"):
		return nil
	case strings.Contains(err.Error(), "ERR_ABORTED"):
		s.say("%s gave no page to show, so the tab stays where it was.", host)
		return nil
	}
	// The browser's error page would otherwise cut short the next navigation.
	poll(ctx, frameTimeout, func() bool {
		now, _ := t.place(ctx)
		return now.LoaderID != s.start.place.LoaderID && now.LoaderID != ""
	})
	if latest.navigations > s.start.navigations && latest.status >= http.StatusBadRequest {
		return nil
	}
	cause, hint := t.process.explainLoad(cmp.Or(t.traffic.document().failedURL, address), err), "Check the address, and that its server is running."
	if errors.Is(cause, output.Forbidden) {
		hint = output.HintOf(cause)
	}
	return output.KindOf(cause).Errorf("cannot load %s: %v", host, cause).WithHint("%s", hint)
}

// makeWay ends what would hold up a navigation: an earlier one, or a script that never yields.
func (t *Tab) makeWay() {
	if t.awaitedDocument() != "" {
		t.stopLoading()
	}
	t.endHungScript(frameTimeout)
}

func (t *Tab) stopLoading() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = send[any](ctx, t.session, "Page.stopLoading", nil) // There may be nothing left to stop.
}

// awaitedDocument is the address of a navigation whose server has yet to answer, or "".
func (t *Tab) awaitedDocument() string {
	if request := t.journal.awaitedRequest(); request != nil {
		return t.masked(request.URL())
	}
	return ""
}
