package page

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/script"
	"awr/internal/base/weburl"
)

const (
	// FrameTimeout bounds a call into a frame other than the main one, which may be hung.
	FrameTimeout = time.Second
	// HangLimit is how long a script may hold the page once waiting is over.
	HangLimit = 3 * time.Second
)

// LoadedFrames returns the main frame and every other that has a document.
func (p *Page) LoadedFrames() []playwright.Frame {
	return slices.DeleteFunc(slices.Clone(p.Frames()), func(frame playwright.Frame) bool {
		return frame != p.MainFrame() && (frame.URL() == "" || frame.URL() == ErrorURL || frame.IsDetached())
	})
}

// FrameContext limits a call into any frame but the main one.
func (p *Page) FrameContext(ctx context.Context, frame playwright.Frame, limit time.Duration) (context.Context, context.CancelFunc) {
	if frame == p.MainFrame() {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

// EachFrame works on all frames at once, so that those that hang cost one wait together.
func (p *Page) EachFrame(ctx context.Context, frames []playwright.Frame, work func(context.Context, int, playwright.Frame)) {
	var group sync.WaitGroup
	for i, frame := range frames {
		group.Go(func() {
			limited, cancel := p.FrameContext(ctx, frame, HangLimit)
			defer cancel()
			work(limited, i, frame)
		})
	}
	group.Wait()
}

// OriginOf returns the origin of an address, a blob's too, or "".
func OriginOf(address string) string {
	canonical, _ := weburl.Normalize(strings.TrimPrefix(address, "blob:"))
	return weburl.Origin(canonical)
}

// ReachOf is the origin whose documents a script in a frame can use. A blank frame has its maker's.
func ReachOf(frame playwright.Frame) string {
	for frame != nil && OriginOf(frame.URL()) == "" {
		if parent := frame.ParentFrame(); parent != nil {
			frame = parent
		} else if opener := OpenerOf(frame.Page()); opener != nil {
			frame = opener.MainFrame()
		} else {
			return ""
		}
	}
	return OriginOf(frame.URL())
}

// OpenerOf returns the page that opened one, or nil.
func OpenerOf(raw playwright.Page) playwright.Page {
	opener, _ := raw.Opener() // It only reads what is known.
	return opener
}

// ShowsOrigin reports whether any frame of a page can use the documents of an origin.
func ShowsOrigin(raw playwright.Page, origin string) bool {
	return slices.ContainsFunc(raw.Frames(), func(frame playwright.Frame) bool { return ReachOf(frame) == origin })
}

// In is the quickest way into a frame. Playwright would first load helpers of its own into each new document.
func (p *Page) In(frame playwright.Frame) script.Document {
	if frame != p.MainFrame() {
		return frame
	}
	return mainDocument{p.Session}
}

type mainDocument struct{ session playwright.CDPSession }

func (d mainDocument) Evaluate(expression string, _ ...any) (any, error) {
	reply, err := d.session.Send("Runtime.evaluate", map[string]any{"expression": expression, "awaitPromise": true, "returnByValue": true})
	fields, _ := reply.(map[string]any)
	result, _ := fields["result"].(map[string]any)
	return result["value"], err
}
