package emulate

import (
	"cmp"
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
)

// setDevice takes nil for the browser's own.
func (t *Tab) setDevice(ctx context.Context, p *page.Page, device *playwright.DeviceDescriptor) error {
	if t.device == nil {
		if t.ownSize = p.ViewportSize(); t.ownSize == nil || t.ownSize.Width == 0 {
			t.ownSize = &playwright.Size{Width: 1280, Height: 900} // A window has none, and Playwright cannot go back to that.
		}
	}
	size := t.ownSize
	if t.device = device; device != nil {
		size = device.Viewport
	}
	if device == nil {
		if err := cmp.Or(pw.Tell(ctx, p.Session, "Emulation.clearDeviceMetricsOverride", nil), setTouch(ctx, p, false)); err != nil {
			return err
		}
	}
	if err := pw.Do(ctx, func() error { return p.SetViewportSize(size.Width, size.Height) }); err != nil {
		return err
	}
	return t.Restore(ctx, p)
}

// Restore gives the page its device again. Playwright knows only the size of the viewport, and drops
// the rest when it sets that or takes a picture.
func (t *Tab) Restore(ctx context.Context, p *page.Page) error {
	if t.device == nil {
		return nil
	}
	size, screen := p.ViewportSize(), cmp.Or(t.device.Screen, t.device.Viewport)
	if *size != *t.device.Viewport {
		screen = size
	}
	orientation := map[string]any{"type": "portraitPrimary", "angle": 0}
	if size.Width > size.Height {
		orientation = map[string]any{"type": "landscapePrimary", "angle": map[bool]int{true: 90}[t.device.IsMobile]}
	}
	// Chromium skips metrics that equal a session's last, so the window's place differs for a moment.
	for _, left := range []int{1, 0} {
		err := pw.Tell(ctx, p.Session, "Emulation.setDeviceMetricsOverride", map[string]any{
			"width": size.Width, "height": size.Height, "screenWidth": screen.Width, "screenHeight": screen.Height, "positionX": left, "positionY": 0,
			"deviceScaleFactor": t.device.DeviceScaleFactor, "mobile": t.device.IsMobile, "screenOrientation": orientation,
		})
		if err != nil {
			return err
		}
	}
	return setTouch(ctx, p, t.device.HasTouch)
}

// Screenshot is Playwright's, but keeps the layout of a mobile device. It takes the options Type
// and FullPage, and Clip as the largest size of a full page.
func (t *Tab) Screenshot(ctx context.Context, p *page.Page, options playwright.PageScreenshotOptions) ([]byte, error) {
	if t.device == nil || !t.device.IsMobile {
		return p.Screenshot(options)
	}
	metrics, err := pw.Send[struct {
		CSSContentSize    struct{ Width, Height float64 }
		CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight, Scale float64 }
	}](ctx, p.Session, "Page.getLayoutMetrics", nil)
	if err != nil {
		return nil, err
	}
	// A pixel of the picture is one of the viewport, as it is without a device.
	seen, isFull := metrics.CSSVisualViewport, options.FullPage != nil && *options.FullPage
	clip := map[string]any{"x": seen.PageX, "y": seen.PageY, "width": seen.ClientWidth, "height": seen.ClientHeight, "scale": seen.Scale / t.device.DeviceScaleFactor}
	if all := metrics.CSSContentSize; isFull {
		most := cmp.Or(options.Clip, &playwright.Rect{Width: all.Width, Height: all.Height})
		clip["x"], clip["y"], clip["width"], clip["height"] = 0, 0, min(all.Width, most.Width), min(all.Height, most.Height)
	}
	picture, err := pw.Send[struct{ Data []byte }](ctx, p.Session, "Page.captureScreenshot", map[string]any{
		"format": string(*cmp.Or(options.Type, playwright.ScreenshotTypePng)), "clip": clip, "captureBeyondViewport": isFull,
	})
	return picture.Data, err
}

func setTouch(ctx context.Context, p *page.Page, hasTouch bool) error {
	return pw.Tell(ctx, p.Session, "Emulation.setTouchEmulationEnabled", map[string]any{"enabled": hasTouch, "maxTouchPoints": 5})
}

// describePlatform adds what servers and scripts read in place of the user agent.
func describePlatform(agent map[string]any, device *playwright.DeviceDescriptor) {
	for _, system := range [][3]string{
		{"Android", "Android", "Linux armv81"}, {"iPhone", "iOS", "iPhone"}, {"iPad", "iOS", "iPad"}, {"Macintosh", "macOS", "MacIntel"}, {"Windows", "Windows", "Win32"},
	} {
		if !strings.Contains(device.UserAgent, system[0]) {
			continue
		}
		if agent["platform"] = system[2]; strings.Contains(device.UserAgent, "Chrome/") { // Only Chrome sends client hints.
			agent["userAgentMetadata"] = map[string]any{"platform": system[1], "platformVersion": "", "architecture": "", "model": "", "mobile": device.IsMobile}
		}
		return
	}
}
