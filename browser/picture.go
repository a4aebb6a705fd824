package browser

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"awr/output"
)

// ScreenshotOptions choose what a screenshot shows. The zero value is a PNG of the viewport.
type ScreenshotOptions struct {
	FullPage, JPEG bool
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
	return inTurn(ctx, t, callLimit, func(ctx context.Context) ([]byte, error) {
		if !ofElement {
			shot := playwright.PageScreenshotOptions{Type: format, FullPage: &options.FullPage}
			if options.FullPage {
				shot.Clip = &playwright.Rect{Width: maxScreenshotHeight, Height: maxScreenshotHeight}
			}
			return t.concealed(ctx, func() ([]byte, error) { return t.page.Screenshot(shot) })
		}
		target, err := t.find(ctx, options.Ref, options.Selector)
		if err != nil {
			return nil, err
		}
		defer target.release()
		return t.concealed(ctx, func() ([]byte, error) {
			if visible, err := target.IsVisible(); err == nil && !visible { //nolint:staticcheck // A locator could come to mean another element.
				return nil, output.NotActionable.Errorf("%s is not visible", target.label).WithHint("Open what holds it first.")
			}
			return target.Screenshot(playwright.ElementHandleScreenshotOptions{Type: format}) //nolint:staticcheck // A locator could come to mean another element.
		})
	})
}

// PDF returns the page as it would be printed.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	document, err := inTurn(ctx, t, callLimit, func(ctx context.Context) ([]byte, error) {
		return t.concealed(ctx, func() ([]byte, error) { return t.page.PDF(playwright.PagePdfOptions{PrintBackground: new(true)}) })
	})
	if err == nil {
		err = t.checkPrinted(ctx, document)
	}
	if err != nil {
		return nil, err
	}
	return document, nil
}
