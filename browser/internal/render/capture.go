package render

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/reader"
)

func (t *Tab) capture(ctx context.Context, screenshot bool) (*reader.Rendering, error) {
	children := map[playwright.Frame][]playwright.Frame{}
	for _, frame := range t.LoadedFrames() {
		children[frame.ParentFrame()] = append(children[frame.ParentFrame()], frame)
	}
	shown, err := captureFrame(ctx, t.MainFrame(), children)
	if err == nil && screenshot && t.Conceal != nil {
		shown.Screenshot, err = t.Conceal(ctx, t.screenshot)
	} else if err == nil && screenshot {
		shown.Screenshot, err = pw.Await(ctx, t.screenshot)
	}
	return shown, err
}

// captureFrame flattens a frame and those within it. A frame's content is spliced in here
// and not in the page, so that no origin is shown another's.
func captureFrame(ctx context.Context, frame playwright.Frame, children map[playwright.Frame][]playwright.Frame) (*reader.Rendering, error) {
	var splices []string
	for _, child := range children[frame] {
		limited, cancel := pw.WithShare(ctx, 0.25)
		marker := "<!--" + rand.Text() + "-->"
		// A frame that cannot be read stays a frame, which the reader notes.
		if inner, err := captureFrame(limited, child, children); err == nil && inner.HTML != "" && script.MarkFrame(limited, child, marker) == nil {
			splices = append(splices, marker, inner.HTML)
		}
		cancel()
	}
	own, err := script.Call[struct{ HTML, Charset string }](ctx, frame, "capture", nil)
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
