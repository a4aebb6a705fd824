package handoff

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/liveview"
	"awr/internal/base/weburl"
)

// remoteView stands in for the browser's window during a hand-off.
type remoteView struct {
	*liveview.View
	seat atomic.Pointer[seat]

	mu sync.Mutex
	// answerer takes the answer to the dialog that is shown, with the files that came for it.
	answerer func(accept bool, reply string, files []playwright.InputFile)
	files    []playwright.InputFile
	// size is the person's own, if their screen is narrow.
	size *playwright.Size
}

// seat is the tab that the person is in.
type seat struct {
	*page.Page
	session playwright.CDPSession
	// ownSize is nil for a tab that has its window's.
	ownSize *playwright.Size
}

// serveLink gives the view an address of its own.
func (h *Handoff) serveLink() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	listener = guard.Reserve(listener)
	link := liveview.NewLink(h.active, h.remote.View)
	h.url = "http://" + listener.Addr().String() + link.Path()
	server := &http.Server{Handler: link, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with the hand-off.
	context.AfterFunc(h.active, func() {
		grace, cancel := context.WithTimeout(context.Background(), pw.CloseTimeout)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	return nil
}

// receive carries out an input. Its error is dropped, since the person sees what came of it.
func (h *Handoff) receive(input liveview.Input) {
	ctx, cancel := context.WithTimeout(h.active, page.CallLimit)
	defer cancel()
	if input.Kind == "down" || input.Kind == "key" || input.Kind == "text" {
		h.goOn()
	}
	switch v, at := h.remote, h.remote.seat.Load(); {
	case input.Kind == "done":
		if warning := h.done(); warning != "" {
			v.Update(func(s *liveview.Scene) { s.Warning = warning })
		}
	case input.Kind == "accept" || input.Kind == "dismiss":
		v.answer(input.Kind == "accept", input.Text)
	case input.Kind == "file":
		v.addFile(input.Text, input.Data)
	case input.Kind == "show" || input.Kind == "close":
		h.turnTo(ctx, input.Text, input.Kind == "close")
	case input.Kind == "size":
		v.resize(ctx, input.X, input.Y)
	case at != nil:
		_ = pw.Do(ctx, func() error { return at.pass(ctx, input) })
		if input.Kind == "up" || input.Kind == "key" && slices.Contains([]string{" ", "Enter", "ArrowDown", "ArrowUp", "F4"}, input.Key) {
			v.offerPicker(ctx, at.Page)
		}
	}
}

func (v *remoteView) resize(ctx context.Context, width, height float64) {
	const least, most = 200, 2000
	v.mu.Lock()
	if v.size = nil; width > 0 {
		v.size = &playwright.Size{Width: int(min(max(width, least), most)), Height: int(min(max(height, least), most))}
	}
	size := v.size
	v.mu.Unlock()
	v.seat.Load().fit(ctx, size)
}

// fit lays the page out for a size, or with nil for its own.
func (s *seat) fit(ctx context.Context, size *playwright.Size) {
	if s == nil || s.ownSize == nil {
		return
	} else if size == nil {
		size = s.ownSize
	}
	if now := s.ViewportSize(); now != nil && *now != *size {
		_ = pw.Do(ctx, func() error { return s.SetViewportSize(size.Width, size.Height) }) // It fails only if the tab is going.
	}
}

// sit puts the person in a tab, and returns the function that takes them out.
func (v *remoteView) sit(ctx context.Context, t *page.Page, session playwright.CDPSession, masked Masked) (leave func(context.Context)) {
	at := &seat{Page: t, session: session}
	if own := t.ViewportSize(); own != nil {
		at.ownSize = new(*own)
	}
	v.seat.Store(at)
	v.mu.Lock()
	size := v.size
	v.mu.Unlock()
	shown, stop := context.WithCancel(ctx)
	fitting, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	at.fit(fitting, size)
	mirror(shown, t, session, v.View, masked)
	return func(ctx context.Context) {
		stop()
		v.answer(false, "")
		at.fit(ctx, nil)
	}
}

func (s *seat) pass(ctx context.Context, input liveview.Input) (err error) {
	switch keyboard := s.Keyboard(); input.Kind {
	case "back", "forward":
		_, err = s.Evaluate("history." + input.Kind + "()")
	case "reload":
		err = pw.Tell(ctx, s.session, "Page.reload", nil)
	case "go":
		if address, ok := weburl.FromTyped(strings.TrimSpace(input.Text)); ok && weburl.IsWeb(address) {
			go func() { _, _ = s.Goto(address) }() // A slow site must not hold up the input that would leave it.
		}
	case "compose":
		end := len(utf16.Encode([]rune(input.Text)))
		err = pw.Tell(ctx, s.session, "Input.imeSetComposition", map[string]any{"text": input.Text, "selectionStart": end, "selectionEnd": end})
	case "text":
		err = keyboard.InsertText(input.Text)
	case "key":
		if utf8.RuneCountInString(input.Key) == 1 && !slices.Contains(input.Modifiers, "ControlOrMeta") {
			return keyboard.Type(input.Key)
		}
		err = keyboard.Press(strings.Join(append(input.Modifiers, input.Key), "+"))
	default:
		err = passMouse(s.Mouse(), input)
	}
	return err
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
