package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
	"awr/output"
	"awr/reader"
)

const (
	// errorPageURL is where Chromium shows a navigation that failed.
	errorPageURL = "chrome-error://chromewebdata/"
	// maxNavigations is the longest chain of script and meta redirects.
	maxNavigations = 10
	// maxScreenshotHeight is the tallest picture, in pixels, that Chromium reliably draws.
	maxScreenshotHeight = 16384
)

var (
	stillLoadingNote = reader.NoteStillLoading.Notef("The page was still loading or changing when it was read.")
	hungNote         = reader.NoteHung.Notef("A script hung the page and was stopped, so content may be missing.")
)

// read takes a blank tab through loading, settling, scrolling and capture.
func (t *tab) read(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(t.traffic.viable, stop)
	shown, err := t.follow(ctx, request)
	if cause := context.Cause(t.traffic.viable); cause != nil {
		return nil, cause
	}
	return shown, err
}

// follow captures the document at which the page's own redirects end.
func (t *tab) follow(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	hasPage, err := t.navigate(ctx, request.URL, !request.NoRetry)
	if latest := t.traffic.document(); err != nil || !hasPage {
		return &reader.Rendering{URL: request.URL, Status: latest.status, Header: latest.header}, err
	}
	// Waiting stops early enough to leave time for the capture.
	patient, cancel := withShare(ctx, 0.8)
	defer cancel()
	for {
		settled, err := t.letLoad(patient, request.WaitFor)
		if err != nil {
			return nil, err
		}
		before := t.traffic.document().navigations
		notes := t.reveal(ctx, patient, request.Scroll, settled)
		shown, err := t.capture(ctx, request.Screenshot)
		switch latest := t.traffic.document(); {
		case ctx.Err() != nil || isGone(err):
			return nil, cmp.Or(ctx.Err(), err)
		case t.page.URL() == errorPageURL && latest.status >= http.StatusBadRequest:
			return &reader.Rendering{URL: request.URL, Status: latest.status, Header: latest.header}, nil
		case t.page.URL() == errorPageURL && latest.failure != nil:
			return nil, latest.failure
		case latest.navigations > before:
			continue // The new document deserves a wait of its own.
		case err != nil:
			return nil, err
		default:
			shown.URL, shown.Status, shown.Header, shown.Notes = t.page.URL(), latest.status, latest.header, notes
			return shown, nil
		}
	}
}

// withShare returns a context that ends after a share of the time that ctx has left.
func withShare(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(float64(time.Until(deadline))*share))
}

// navigate reports whether the address gave a page, and not a download or a bare status.
func (t *tab) navigate(ctx context.Context, address string, retry bool) (hasPage bool, err error) {
	for attempt := 0; ; attempt++ {
		_, err := await(ctx, func() (playwright.Response, error) {
			return t.page.Goto(address, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit})
		})
		latest := t.traffic.document()
		if retry && attempt < web.MaxRetries && web.ShouldRetry(ctx, latest.status, latest.header) {
			if err := web.Sleep(ctx, web.RetryDelay(latest.header, attempt)); err != nil {
				return false, err
			}
			continue
		}
		if err != nil && (latest.status >= http.StatusBadRequest || strings.Contains(err.Error(), "Download is starting")) {
			return false, nil
		}
		return err == nil, err
	}
}

// letLoad waits for the selector, if any, and then for quiet, which it reports.
func (t *tab) letLoad(ctx context.Context, selector string) (settled bool, err error) {
	for {
		before := t.traffic.document()
		t.letParse(ctx)
		if selector != "" && before.status < http.StatusBadRequest {
			if err := t.waitFor(ctx, selector); err != nil {
				return false, err
			}
		}
		if settled, err = t.settle(ctx, settleLimit); isGone(err) {
			return false, err
		}
		if t.traffic.document().navigations == before.navigations || ctx.Err() != nil || settled && selector == "" {
			return settled, nil
		}
	}
}

// reveal scrolls the page until patient ends at the latest, and returns notes on what may
// be missing from it.
func (t *tab) reveal(ctx, patient context.Context, limits reader.Scroll, settled bool) (notes []reader.Note) {
	if !settled && t.stopIfHung(ctx) {
		return []reader.Note{hungNote}
	}
	scroll := scrolling{tab: t, Scroll: limits, restless: !settled}
	if note := scroll.run(patient); note.Text != "" {
		notes = append(notes, note)
	}
	if _, loading := t.traffic.sample(); loading && scroll.moved && !scroll.restless {
		settled, _ = t.settle(patient, settleLimit)
	}
	if settled && patient.Err() != nil && t.stopIfHung(ctx) {
		return append(notes, hungNote)
	}
	if !settled || scroll.restless {
		notes = append(notes, stillLoadingNote)
	}
	return notes
}

func (t *tab) waitFor(ctx context.Context, selector string) error {
	err := do(ctx, func() error {
		return t.page.Locator(selector).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).First().WaitFor()
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return output.Timeout.Errorf("timed out waiting for %q to appear", selector).WithHint("Check the selector«, or allow more time with %s».", output.Setting("timeout"))
	case err != nil && !isGone(err) && ctx.Err() == nil:
		return output.Usage.Errorf("cannot wait for %q: %s", selector, firstLine(err)).WithHint("%s takes a CSS selector.", output.Setting("wait-for"))
	}
	return err
}

func (t *tab) capture(ctx context.Context, screenshot bool) (*reader.Rendering, error) {
	children := map[playwright.Frame][]playwright.Frame{}
	for _, frame := range t.loadedFrames() {
		children[frame.ParentFrame()] = append(children[frame.ParentFrame()], frame)
	}
	shown, err := captureFrame(ctx, t.page.MainFrame(), children)
	if err == nil && screenshot {
		shown.Screenshot, err = t.takePicture(ctx, t.screenshot)
	}
	return shown, err
}

// captureFrame flattens a frame and those within it. A frame's content is spliced in here
// and not in the page, so that no origin is shown another's.
func captureFrame(ctx context.Context, frame playwright.Frame, children map[playwright.Frame][]playwright.Frame) (*reader.Rendering, error) {
	var splices []string
	for _, child := range children[frame] {
		limited, cancel := withShare(ctx, 0.25)
		marker := "<!--" + rand.Text() + "-->"
		// A frame that cannot be read stays a frame, which the reader notes.
		if inner, err := captureFrame(limited, child, children); err == nil && inner.HTML != "" && markFrame(limited, child, marker) == nil {
			splices = append(splices, marker, inner.HTML)
		}
		cancel()
	}
	own, err := call[struct{ HTML, Charset string }](ctx, frame, "capture", nil)
	return &reader.Rendering{HTML: strings.NewReplacer(splices...).Replace(own.HTML), Charset: own.Charset}, err
}

func markFrame(ctx context.Context, frame playwright.Frame, marker string) error {
	return do(ctx, func() error {
		element, err := frame.FrameElement()
		if err == nil {
			_, err = element.Evaluate(`(element, marker) => void window[Symbol.for("awr")].markFrame(element, marker)`, marker)
		}
		return err
	})
}

func (t *tab) screenshot() ([]byte, error) {
	if _, err := t.page.Evaluate(`scrollTo({top: 0, behavior: "instant"})`); err != nil {
		return nil, err
	}
	return t.page.Screenshot(playwright.PageScreenshotOptions{
		FullPage: new(true), Clip: &playwright.Rect{Width: maxScreenshotHeight, Height: maxScreenshotHeight},
	})
}
