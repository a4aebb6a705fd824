package handoff

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/handoff/liveview"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/live"
)

// inlineSelects draws a select's list inside the page, since a screencast shows no native one.
const inlineSelects = `{
	const add = () => document.documentElement.append(Object.assign(document.createElement("style"),
		{id: %q, textContent: "select, ::picker(select) {appearance: base-select}"}));
	if (window === top) document.body ? add() : addEventListener("DOMContentLoaded", add);
}`

// remoteView stands in for the window of a headless browser during a hand-off.
type remoteView struct {
	*liveview.View
	tab    atomic.Pointer[page.Page]
	dialog atomic.Pointer[playwright.Dialog]
}

func (h *Handoff) serveRemoteView() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	listener = guard.Reserve(listener)
	h.remote = &remoteView{}
	h.remote.View = liveview.New(h.active, func(input liveview.Input) {
		if input.Kind == "done" {
			h.end(live.HandoffDone)
			return
		}
		ctx, cancel := context.WithTimeout(h.active, page.CallLimit)
		defer cancel()
		_ = pw.Do(ctx, func() error { return h.remote.pass(input) }) // The person sees what came of it.
	}, func() { h.end(live.HandoffExpired) })
	h.remote.Update(func(s *liveview.Scene) { s.Message, s.URL = h.message, h.lastURL })
	h.url = "http://" + listener.Addr().String() + h.remote.Path()

	server := &http.Server{Handler: h.remote, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with the hand-off.
	context.AfterFunc(h.active, func() {
		grace, cancel := context.WithTimeout(context.Background(), pw.CloseTimeout)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	return nil
}

// watch sends a tab's pictures to the view, and its input to that tab.
func (v *remoteView) watch(ctx context.Context, t *page.Page, session playwright.CDPSession, id string) {
	v.tab.Store(t)
	session.On("Page.screencastFrame", func(event map[string]any) {
		picture, _ := event["data"].(string)
		size, _ := pw.Recode[struct{ DeviceWidth, DeviceHeight float64 }](event["metadata"])
		v.Update(func(s *liveview.Scene) { s.Picture, s.Width, s.Height = picture, size.DeviceWidth, size.DeviceHeight })
		go func() {
			_, _ = session.Send("Page.screencastFrameAck", map[string]any{"sessionId": event["sessionId"]})
		}()
	})
	runInEveryDocument(ctx, session, id, fmt.Sprintf(inlineSelects, id))
	_ = pw.Tell(ctx, session, "Page.startScreencast", map[string]any{"format": "jpeg", "quality": 75})
}

// Ask leaves a page's question to the person. In a window, the browser itself asks it.
func (h *Handoff) Ask(dialog playwright.Dialog) {
	if h.remote != nil {
		h.remote.dialog.Store(&dialog)
		h.remote.Update(func(s *liveview.Scene) { s.Dialog = &liveview.Dialog{Type: dialog.Type(), Message: dialog.Message()} })
	}
}

func (v *remoteView) answer(accept bool, reply string) {
	dialog := v.dialog.Swap(nil)
	if dialog == nil {
		return
	}
	v.Update(func(s *liveview.Scene) { s.Dialog = nil })
	if accept {
		_ = (*dialog).Accept(reply) // These fail only if the dialog is gone.
	} else {
		_ = (*dialog).Dismiss()
	}
}

func (v *remoteView) pass(input liveview.Input) error {
	t := v.tab.Load()
	if t == nil {
		return nil
	}
	switch keyboard := t.Keyboard(); input.Kind {
	case "accept", "dismiss":
		v.answer(input.Kind == "accept", input.Text)
		return nil
	case "text":
		return keyboard.InsertText(input.Text)
	case "key":
		if utf8.RuneCountInString(input.Key) == 1 && !slices.Contains(input.Modifiers, "ControlOrMeta") {
			return keyboard.Type(input.Key)
		}
		return keyboard.Press(strings.Join(append(input.Modifiers, input.Key), "+"))
	}
	return passMouse(t.Mouse(), input)
}

func passMouse(mouse playwright.Mouse, input liveview.Input) error {
	button, clicks := playwright.MouseButtonLeft, max(input.Clicks, 1)
	if other, ok := map[int]*playwright.MouseButton{1: playwright.MouseButtonMiddle, 2: playwright.MouseButtonRight}[input.Button]; ok {
		button = other
	}
	switch err := mouse.Move(input.X, input.Y); {
	case err != nil:
		return err
	case input.Kind == "down":
		return mouse.Down(playwright.MouseDownOptions{Button: button, ClickCount: &clicks})
	case input.Kind == "up":
		return mouse.Up(playwright.MouseUpOptions{Button: button, ClickCount: &clicks})
	case input.Kind == "wheel":
		return mouse.Wheel(input.DeltaX, input.DeltaY)
	}
	return nil
}
