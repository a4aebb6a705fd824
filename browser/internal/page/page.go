// Package page follows one page of a browser: its requests, its frames, and whether it has settled or hangs.
package page

import (
	"cmp"
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	// BlankURL is what a new tab shows, and ErrorURL a navigation that failed.
	BlankURL = "about:blank"
	ErrorURL = "chrome-error://chromewebdata/"
	// CallLimit bounds a call on a page that has no limit of its own, and ReadyLimit its set-up.
	CallLimit  = 30 * time.Second
	ReadyLimit = 10 * time.Second
	// LongestEntry is the most characters that are kept of an address, a value or a line of a log.
	LongestEntry = 2000
)

// Page is one page of a browser, with what is known of its requests.
type Page struct {
	playwright.Page
	// ID, the DevTools target's, and Session are set once the page is ready.
	ID      string
	Session playwright.CDPSession
	Traffic *Traffic
	// Mask hides what was typed into the browser. It may know nothing.
	Mask *secret.Mask
	// Proxy, if the browser has the guard's, knows why it dropped a request.
	Proxy *guard.Proxy
	// WaitsForAll is set if all pictures and frames are wanted, however slow their sites are.
	WaitsForAll bool

	ready   chan struct{}
	unready error
	settled settled
	// busySince is when a script was first found to hold the page, if it has done so since.
	busySince time.Time
}

// New starts following a page, and gives up on it once it has shown more than mostDocuments.
func New(raw playwright.Page, mask *secret.Mask, proxy *guard.Proxy, mostDocuments int) *Page {
	return &Page{Page: raw, Traffic: watchTraffic(raw, mostDocuments), Mask: mask, Proxy: proxy, ready: make(chan struct{})}
}

// Connect opens the page's session, lets setUp listen to it, and makes the page ready.
func (p *Page) Connect(setUp func()) {
	defer close(p.ready)
	ctx, cancel := context.WithTimeout(context.Background(), ReadyLimit)
	defer cancel()
	if p.Session, p.unready = pw.NewSession(ctx, p.Context(), p.Page); p.unready == nil {
		setUp()
		var target Target
		target, p.unready = p.target(ctx)
		p.ID = target.TargetID
	}
}

// Ready waits for the end of [Page.Connect].
func (p *Page) Ready(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.unready
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Target is what the browser knows of a page without asking it.
type Target struct{ TargetID, Title, URL string }

func (p *Page) target(ctx context.Context) (Target, error) {
	reply, err := pw.Send[struct{ TargetInfo Target }](ctx, p.Session, "Target.getTargetInfo", nil)
	return reply.TargetInfo, err
}

// Describe returns the page's masked title and address, even if it hangs.
func (p *Page) Describe(ctx context.Context) (Target, error) {
	ctx, cancel := context.WithTimeout(ctx, ReadyLimit)
	defer cancel()
	if err := p.Ready(ctx); err != nil {
		return Target{}, pw.Explain(err)
	}
	target, err := p.target(ctx)
	return Target{p.ID, text.Line(p.Mask.Apply(target.Title)), p.Mask.Apply(target.URL)}, pw.Explain(err)
}

// Address is the page's URL, masked.
func (p *Page) Address() string { return p.Mask.Apply(p.URL()) }

// Place is the document that a page shows. Each new document has another LoaderID.
type Place struct{ LoaderID, URL, URLFragment, UnreachableURL string }

// Address is that of the document, or of the one that could not be loaded.
func (p Place) Address() string { return cmp.Or(p.UnreachableURL, p.URL+p.URLFragment) }

// Place asks the browser which document the page shows.
func (p *Page) Place(ctx context.Context) (Place, error) {
	reply, err := pw.Send[struct{ FrameTree struct{ Frame Place } }](ctx, p.Session, "Page.getFrameTree", nil)
	return reply.FrameTree.Frame, err
}

// OnNewDocument calls back whenever the page has left its document for another.
func (p *Page) OnNewDocument(then func()) {
	p.Session.On("Page.frameNavigated", func(event map[string]any) {
		if frame, _ := event["frame"].(map[string]any); frame["parentId"] == nil {
			then()
		}
	})
}

// Failure returns why a request failed: what the proxy knows, or else the browser's error.
func (p *Page) Failure(address string, err error) error {
	if p.Proxy != nil && pw.IsHangUp(err) {
		return cmp.Or(p.Proxy.FailureOf(address), err)
	}
	return err
}

// Discard closes the page. One that fails to close goes with its browser.
func (p *Page) Discard() { _ = pw.Within(pw.CloseTimeout, func() error { return p.Close() }) }

// Quote shows a short, printable form of the page's text. It masks first, since a cut could leave
// half of a password.
func (p *Page) Quote(shown string) string {
	return `"` + text.Clip(text.Line(p.Mask.Apply(shown)), 200) + `"`
}

// Hide masks texts in place.
func (p *Page) Hide(texts ...*string) {
	for _, shown := range texts {
		*shown = p.Mask.Apply(*shown)
	}
}

// RefuseLocal keeps callers from the files and settings that an attached browser may show.
func RefuseLocal(address string) error {
	switch scheme := weburl.Scheme(address); scheme {
	case "", "http", "https", "about", "blob", "data", "chrome-error":
		return nil
	default:
		return output.Forbidden.Errorf("a %s: page is neither read nor acted on", text.Clip(scheme, 40)).WithHint("Navigate to a web page, or choose another tab.")
	}
}
