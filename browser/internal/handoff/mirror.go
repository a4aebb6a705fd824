package handoff

import (
	"context"
	"encoding/base64"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/liveview"
	"awr/internal/base/web"
	"awr/output"
)

// maskedInterval is the pause between pictures that have to be masked, since that touches the page.
const maskedInterval = 400 * time.Millisecond

// Masked takes a JPEG of a page with its secrets drawn as dots.
type Masked func(context.Context, *page.Page) ([]byte, error)

// Watch sends a page's pictures to a view until ctx ends or the page is gone.
func Watch(ctx context.Context, t *page.Page, view *liveview.View, masked Masked) error {
	session, err := pw.NewSession(ctx, t.Context(), t.Page)
	if err != nil {
		return err
	}
	defer pw.Detach(session)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	view.Update(func(s *liveview.Scene) { s.URL = t.Address() })
	mirror(ctx, t, session, view, masked)
	select {
	case <-ctx.Done():
	case <-t.Traffic.Viable.Done():
	}
	return nil
}

// mirror starts a screencast. A frame cannot be masked, so with masked and any secret it only says that a picture is due.
func mirror(ctx context.Context, t *page.Page, session playwright.CDPSession, view *liveview.View, masked Masked) {
	due := make(chan struct{}, 1)
	session.On("Page.screencastFrame", func(event map[string]any) {
		picture, _ := event["data"].(string)
		size, _ := pw.Recode[struct{ DeviceWidth, DeviceHeight float64 }](event["metadata"])
		isPlain := masked == nil || !t.Mask.HasSecrets()
		// A masked picture brings its own size, since a frame that is drawn while one is taken may have an old one.
		givesSize := isPlain || t.ViewportSize() == nil
		view.Update(func(s *liveview.Scene) {
			if givesSize {
				s.Width, s.Height = size.DeviceWidth, size.DeviceHeight
			}
			if isPlain {
				s.Picture, s.Veil = picture, ""
			}
		})
		select {
		case due <- struct{}{}:
		default:
		}
		go func() {
			_, _ = session.Send("Page.screencastFrameAck", map[string]any{"sessionId": event["sessionId"]})
		}()
	})
	go func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
				return
			case <-due:
			}
			address := t.Address()
			if view.Update(func(s *liveview.Scene) { s.URL = address }); masked != nil && t.Mask.HasSecrets() {
				showMasked(ctx, t, view, masked)
				_ = web.Sleep(ctx, maskedInterval)
			}
		}
	}()
	starting, cancel := context.WithTimeout(ctx, page.ReadyLimit)
	defer cancel()
	_ = pw.Tell(starting, session, "Page.startScreencast", map[string]any{"format": "jpeg", "quality": 75})
}

func showMasked(ctx context.Context, t *page.Page, view *liveview.View, masked Masked) {
	// Once begun it is seen through, or the dots would stay.
	picture, err := masked(context.WithoutCancel(ctx), t)
	size := t.ViewportSize()
	view.Update(func(s *liveview.Scene) {
		if err == nil {
			if size != nil {
				s.Width, s.Height = float64(size.Width), float64(size.Height)
			}
			s.Picture, s.Veil = base64.StdEncoding.EncodeToString(picture), ""
		} else if errors.Is(err, output.Forbidden) {
			s.Picture, s.Veil = "", "The page is hidden, since it shows a secret that cannot be masked."
		}
	})
}
