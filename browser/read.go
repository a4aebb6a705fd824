package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/render"
	"awr/browser/internal/view"
	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

// Read waits for the page to settle and returns it. Its IDs are valid as [Action.Ref].
func (t *Tab) Read(ctx context.Context) (*reader.Page, error) {
	return whenSettled(ctx, t, func(ctx context.Context, notes reader.Notes) (*reader.Page, error) {
		shown, err := t.view.Capture(ctx)
		if err != nil {
			return nil, err
		}
		address := t.URL()
		if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file:") {
			address = ""
		}
		read, err := reader.ConvertCapture(ctx, shown.HTML, address, shown.IDs)
		if err == nil {
			read.Status, read.Notes = t.page.Traffic.Document().Status, slices.Concat(read.Notes, notes, undrawnNotes(shown.Undrawn))
			t.lookWhenIdle()
		}
		return read, err
	})
}

// whenSettled looks at the page in its turn and when it is quiet, and again if it navigated meanwhile.
func whenSettled[T any](ctx context.Context, t *Tab, look func(context.Context, reader.Notes) (T, error)) (T, error) {
	const mostLooks = 10
	return inTurn(ctx, t, page.CallLimit, func(ctx context.Context) (seen T, err error) {
		for range mostLooks {
			var settled bool
			if settled, err = t.page.SettleIfChanged(ctx); err == nil {
				seen, err = look(ctx, t.notes(settled))
			}
			if !pw.LeftPage(err) {
				break
			}
		}
		return seen, err
	})
}

// notes say why the page may not be the one that the caller expects.
func (t *Tab) notes(settled bool) (notes reader.Notes) {
	latest := t.page.Traffic.Document()
	switch address := t.page.URL(); {
	case latest.Status >= http.StatusBadRequest && address != page.BlankURL && (address != page.ErrorURL || latest.Failure == nil || pw.NetCode(latest.Failure) == "ERR_HTTP_RESPONSE_CODE_FAILURE"):
		notes = append(notes, reader.NoteHTTPStatus.Notef("The server answered %s.", text.Line(reader.StatusError{Status: latest.Status}.Error())))
	case address == page.ErrorURL && latest.Failure != nil:
		notes = append(notes, reader.NoteLoadFailed.Notef("The page did not load: %v.", pw.Explain(t.page.Failure(latest.FailedURL, latest.Failure))))
	}
	if !settled {
		return append(notes, render.StillLoadingNote)
	}
	return append(notes, render.SilenceNotes(t.page)...)
}

// undrawnNotes tell of grids and editors that draw only a part of what they hold.
func undrawnNotes(all []view.Undrawn) (notes reader.Notes) {
	const most = 5
	for _, part := range all[:min(len(all), most)] {
		switch what := text.Clip(text.Line(part.What), 10); {
		case what == "lines":
			notes = append(notes, reader.NoteMoreOnScroll.Notef("An editor shows only %d of its lines. Scroll it for the others. Typing replaces them all.", part.Shown))
		case what == "painted":
			notes = append(notes, reader.NoteUnread.Notef("A terminal is drawn as a picture. Type in it with append, even no text, and the reply gives its screen."))
		case part.Total > 0:
			notes = append(notes, reader.NoteMoreOnScroll.Notef("A grid shows %d of %d %s. Scroll it, or turn its page, for the others.", part.Shown, part.Total, what))
		default:
			notes = append(notes, reader.NoteMoreOnScroll.Notef("A grid shows %d %s, and may have more. Scroll it for those.", part.Shown, what))
		}
	}
	return notes
}

// ScreenshotOptions choose what a screenshot shows. The zero value is a PNG of the viewport.
type ScreenshotOptions struct {
	FullPage, JPEG bool
	// Labels draws the ID of each link and control on the picture.
	Labels bool
	// Ref or Selector names one element to show.
	Ref, Selector string
}

// Screenshot returns a picture of the tab.
func (t *Tab) Screenshot(ctx context.Context, options ScreenshotOptions) ([]byte, error) {
	format, ofElement := playwright.ScreenshotTypePng, options.Ref+options.Selector != ""
	if options.JPEG {
		format = playwright.ScreenshotTypeJpeg
	}
	if ofElement && options.FullPage {
		return nil, output.Usage.Errorf("a screenshot shows an element or the full page, not both")
	}
	return inTurn(ctx, t, page.CallLimit, func(ctx context.Context) ([]byte, error) {
		if options.Labels {
			remove, err := t.view.DrawLabels(ctx)
			if err != nil {
				return nil, err
			}
			defer remove()
		}
		if !ofElement {
			shot := playwright.PageScreenshotOptions{Type: format, FullPage: &options.FullPage}
			if options.FullPage {
				shot.Clip = &playwright.Rect{Width: render.MaxScreenshotSide, Height: render.MaxScreenshotSide}
			}
			return t.view.Concealed(ctx, func() ([]byte, error) { return t.emulated.Screenshot(ctx, t.page, shot) })
		}
		target, err := t.view.Find(ctx, options.Ref, options.Selector)
		if err != nil {
			return nil, err
		}
		defer pw.Dispose(target)
		return t.view.Concealed(ctx, func() ([]byte, error) {
			if visible, err := target.IsVisible(); err == nil && !visible { //nolint:staticcheck // A locator could come to mean another element.
				return nil, output.NotActionable.Errorf("%s is not visible", target.Label).WithHint("Open what holds it first.")
			}
			return target.Screenshot(playwright.ElementHandleScreenshotOptions{Type: format}) //nolint:staticcheck // A locator could come to mean another element.
		})
	})
}

// PDF returns the page as it would be printed.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	document, err := inTurn(ctx, t, page.CallLimit, func(ctx context.Context) ([]byte, error) {
		return t.view.Concealed(ctx, func() ([]byte, error) { return t.page.PDF(playwright.PagePdfOptions{PrintBackground: new(true)}) })
	})
	if err == nil {
		err = t.view.CheckPrinted(ctx, document)
	}
	if err != nil {
		return nil, err
	}
	return document, nil
}
