package render

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/output"
	"awr/reader"
)

const (
	// maxNavigations is the longest chain of script and meta redirects.
	maxNavigations = 10
	// MaxScreenshotSide is the tallest picture, in pixels, that Chromium reliably draws.
	MaxScreenshotSide = 16384
)

var (
	// StillLoadingNote is for a page that had not settled.
	StillLoadingNote = reader.NoteStillLoading.Notef("The page was still loading or changing when it was read.")
	hungNote         = reader.NoteHung.Notef("A script hung the page and was stopped, so content may be missing.")
)

// Read takes a blank tab through loading, settling, scrolling and capture.
func (t *Tab) Read(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(t.Traffic.Viable, stop)
	shown, err := t.follow(ctx, request)
	if cause := context.Cause(t.Traffic.Viable); cause != nil {
		return nil, cause
	}
	return shown, pw.Explain(t.Failure(cmp.Or(t.Traffic.Document().FailedURL, request.URL), err))
}

// follow captures the document at which the page's own redirects end.
func (t *Tab) follow(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	t.WaitsForAll = request.Screenshot
	hasPage, err := t.navigate(ctx, request.URL, !request.NoRetry)
	if latest := t.Traffic.Document(); err != nil || !hasPage {
		return &reader.Rendering{URL: request.URL, Status: latest.Status, Header: latest.Header}, err
	}
	// Waiting stops early enough to leave time for the capture.
	patient, cancel := pw.WithShare(ctx, 0.8)
	defer cancel()
	for {
		settled, err := t.letLoad(patient, request.WaitFor)
		if err != nil {
			return nil, err
		}
		before := t.Traffic.Document().Number
		notes := t.reveal(ctx, patient, request.Scroll, settled)
		shown, err := t.capture(ctx, request.Screenshot)
		switch latest := t.Traffic.Document(); {
		case ctx.Err() != nil || pw.IsGone(err):
			return nil, cmp.Or(ctx.Err(), err)
		case t.URL() == page.ErrorURL && latest.Status >= http.StatusBadRequest:
			return &reader.Rendering{URL: request.URL, Status: latest.Status, Header: latest.Header}, nil
		case t.URL() == page.ErrorURL && latest.Failure != nil:
			return nil, latest.Failure
		case latest.Number > before:
			continue // The new document deserves a wait of its own.
		case err != nil:
			return nil, err
		default:
			shown.URL, shown.Status, shown.Header, shown.Notes = t.URL(), latest.Status, latest.Header, notes
			return shown, nil
		}
	}
}

// navigate reports whether the address gave a page, and not a download or a bare status.
func (t *Tab) navigate(ctx context.Context, address string, retry bool) (hasPage bool, err error) {
	for attempt := 0; ; attempt++ {
		_, err := pw.Await(ctx, func() (playwright.Response, error) {
			return t.Goto(address, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit})
		})
		latest := t.Traffic.Document()
		if retry && attempt < web.MaxRetries && web.ShouldRetry(ctx, latest.Status, latest.Header) {
			if err := web.Sleep(ctx, web.RetryDelay(latest.Header, attempt)); err != nil {
				return false, err
			}
			continue
		}
		if err != nil && (latest.Status >= http.StatusBadRequest || pw.CauseOf(err) == pw.Download) {
			return false, nil
		}
		return err == nil, err
	}
}

// letLoad waits for the selector, if any, and then for quiet, which it reports.
func (t *Tab) letLoad(ctx context.Context, selector string) (settled bool, err error) {
	for {
		before := t.Traffic.Document()
		if selector == "" && t.IsPlainlyDone(ctx) {
			return true, nil
		}
		t.letParse(ctx)
		if selector != "" && before.Status < http.StatusBadRequest {
			if err := t.waitFor(ctx, selector); err != nil {
				return false, err
			}
		}
		if settled, err = t.Settle(ctx, page.SettleLimit); pw.IsGone(err) {
			return false, err
		}
		if t.Traffic.Document().Number == before.Number || ctx.Err() != nil || settled && selector == "" {
			return settled, nil
		}
	}
}

// reveal scrolls the page until patient ends at the latest, and returns notes on what may
// be missing from it.
func (t *Tab) reveal(ctx, patient context.Context, limits reader.Scroll, settled bool) (notes []reader.Note) {
	if t.wasStopped = !settled && t.StopIfHung(ctx); t.wasStopped {
		return []reader.Note{hungNote}
	}
	scroll := scrolling{Page: t.Page, Scroll: limits, restless: !settled}
	if note := scroll.run(patient); note.Text != "" {
		notes = append(notes, note)
	}
	if _, loading := t.Traffic.Sample(); loading && scroll.moved && !scroll.restless {
		settled, _ = t.Settle(patient, page.SettleLimit)
	}
	if t.wasStopped = settled && patient.Err() != nil && t.StopIfHung(ctx); t.wasStopped {
		return append(notes, hungNote)
	}
	if !settled || scroll.restless {
		return append(notes, StillLoadingNote)
	}
	return append(notes, SilenceNotes(t.Page)...)
}

// SilenceNotes name the other sites that a page was read without.
func SilenceNotes(p *page.Page) []reader.Note {
	hosts := p.Traffic.SilentHosts()
	if len(hosts) == 0 {
		return nil
	}
	named := text.Clip(text.Line(p.Mask.Apply(strings.Join(hosts, ", "))), 200)
	return []reader.Note{reader.NoteUnread.Notef("The page was read without scripts or frames from %s, which had not answered.", named)}
}

func (t *Tab) waitFor(ctx context.Context, selector string) error {
	err := pw.Do(ctx, func() error {
		return t.Locator(selector).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).First().WaitFor()
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return output.Timeout.Errorf("timed out waiting for %q to appear", selector).WithHint("Check the selector«, or allow more time with %s».", output.Setting("timeout"))
	case err != nil && !pw.IsGone(err) && ctx.Err() == nil:
		return output.Usage.Errorf("cannot wait for %q: %s", selector, pw.FirstLine(err)).WithHint("%s takes a CSS selector.", output.Setting("wait-for"))
	}
	return err
}

// letParse waits for the end of the HTML, which slow scripts may hold up for longer than
// page.SettleLimit. It waits for no event, since a parser that a download cut short fires none.
func (t *Tab) letParse(ctx context.Context) {
	limited, cancel := pw.WithShare(ctx, 1.0/3)
	defer cancel()
	for {
		parsed, _ := script.Call[bool](limited, t.In(t.MainFrame()), "isParsed", nil)
		if parsed || web.Sleep(limited, page.QuietPeriod/4) != nil {
			return
		}
	}
}

func (t *Tab) capture(ctx context.Context, screenshot bool) (*reader.Rendering, error) {
	children := map[playwright.Frame][]playwright.Frame{}
	for _, frame := range t.LoadedFrames() {
		children[frame.ParentFrame()] = append(children[frame.ParentFrame()], frame)
	}
	shown, err := t.captureFrame(ctx, t.MainFrame(), children)
	if err == nil && screenshot {
		shown.Screenshot, err = t.Conceal(ctx, t.screenshot)
	}
	return shown, err
}

// captureFrame flattens a frame and those within it. A frame's content is spliced in here
// and not in the page, so that no origin is shown another's.
func (t *Tab) captureFrame(ctx context.Context, frame playwright.Frame, children map[playwright.Frame][]playwright.Frame) (*reader.Rendering, error) {
	var splices []string
	for _, child := range children[frame] {
		limited, cancel := pw.WithShare(ctx, 0.25)
		marker := "<!--" + rand.Text() + "-->"
		// A frame that cannot be read stays a frame, which the reader notes.
		if inner, err := t.captureFrame(limited, child, children); err == nil && inner.HTML != "" && script.MarkFrame(limited, child, marker) == nil {
			splices = append(splices, marker, inner.HTML)
		}
		cancel()
	}
	own, err := script.Call[struct{ HTML, Charset string }](ctx, t.In(frame), "capture", nil)
	return &reader.Rendering{HTML: strings.NewReplacer(splices...).Replace(own.HTML), Charset: own.Charset}, err
}

func (t *Tab) screenshot() ([]byte, error) {
	if _, err := t.Evaluate(`scrollTo({top: 0, behavior: "instant"})`); err != nil {
		return nil, err
	}
	return t.Screenshot(playwright.PageScreenshotOptions{
		FullPage: new(true), Clip: &playwright.Rect{Width: MaxScreenshotSide, Height: MaxScreenshotSide},
	})
}
