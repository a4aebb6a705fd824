package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/reader"
)

// unreadFrame stands for a frame that did not answer, which the reader notes.
const unreadFrame = "<iframe srcdoc></iframe>"

// liveView is what a tab remembers between looks at its page. Only the call that has the
// tab's turn uses it.
type liveView struct {
	registry
	calm   calm
	frames map[playwright.Frame]*frameView
}

// frameView is what is remembered of one frame.
type frameView struct {
	// marker stands for the frame in its parent, once that has been told.
	marker string
	// outline is the latest, which the page need not list again while it stays true.
	outline frameReply
}

// frameReply is a frame's answer to a method of view.js.
type frameReply struct {
	HTML, Stamp string
	Nodes       []*sighting
	// Invalid is set if the selector is not CSS.
	Invalid bool
}

// replies has an answer for the main frame and for each other that gave one, in the page's order.
type replies struct {
	main     frameReply
	byMarker map[string]frameReply
	nodes    []*sighting
}

// ask calls a method of view.js in every frame. A frame that fails to answer is left out.
func (t *Tab) ask(ctx context.Context, method string, argument func(*frameView) any) (*replies, error) {
	frames, main := t.loadedFrames(), t.page.MainFrame()
	known := make(map[playwright.Frame]*frameView, len(frames))
	for _, frame := range frames {
		known[frame] = cmp.Or(t.view.frames[frame], &frameView{})
	}
	t.view.frames = known
	eachFrame(ctx, frames, main, func(ctx context.Context, _ int, frame playwright.Frame) {
		if view := known[frame]; frame != main && view.marker == "" {
			if marker := "<!--" + rand.Text() + "-->"; markFrame(ctx, frame, marker) == nil {
				view.marker = marker
			}
		}
	})
	answers, failures := make([]frameReply, len(frames)), make([]error, len(frames))
	eachFrame(ctx, frames, main, func(ctx context.Context, i int, frame playwright.Frame) {
		answers[i], failures[i] = call[frameReply](ctx, frame, method, argument(known[frame]))
	})
	all := &replies{byMarker: map[string]frameReply{}}
	for i, frame := range frames {
		answer, view := t.tidied(answers[i], frame), known[frame]
		if answer.Stamp != "" && answer.Stamp == view.outline.Stamp {
			answer = view.outline
		} else if answer.Stamp != "" {
			view.outline = answer
		}
		switch all.nodes = append(all.nodes, answer.Nodes...); {
		case frame == main && failures[i] != nil:
			return nil, failures[i]
		case frame == main:
			all.main = answer
		case view.marker != "":
			all.byMarker[view.marker] = answer
		}
	}
	return all, nil
}

// eachFrame works on all frames at once, so that those that hang cost one wait together.
func eachFrame(ctx context.Context, frames []playwright.Frame, main playwright.Frame, work func(context.Context, int, playwright.Frame)) {
	var group sync.WaitGroup
	for i, frame := range frames {
		group.Go(func() {
			if frame == main {
				work(ctx, i, frame)
				return
			}
			limited, cancel := context.WithTimeout(ctx, hangLimit)
			defer cancel()
			work(limited, i, frame)
		})
	}
	group.Wait()
}

// tidied makes a frame's answer safe to show.
func (t *Tab) tidied(answer frameReply, frame playwright.Frame) frameReply {
	kept := answer.Nodes[:0]
	for _, s := range answer.Nodes {
		if s != nil {
			s.frame = frame
			s.tidy(t.masked)
			kept = append(kept, s)
		}
	}
	answer.Nodes = kept
	return answer
}

// html returns the main frame's capture with those of the others spliced in.
func (r *replies) html() string {
	unused := maps.Clone(r.byMarker)
	var splice func(capture string) string
	splice = func(capture string) string {
		for marker, inner := range unused {
			if before, after, found := strings.Cut(capture, marker); found {
				delete(unused, marker)
				capture = before + splice(cmp.Or(inner.HTML, unreadFrame)) + after
			}
		}
		return capture
	}
	return splice(r.main.HTML)
}

// Read waits for the page to settle and returns it. Its IDs are valid as [Action.Ref].
func (t *Tab) Read(ctx context.Context) (*reader.Page, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*reader.Page, error) {
		var shown *replies
		settled, err := t.onceSettled(ctx, func() (err error) {
			shown, err = t.ask(ctx, "read", func(*frameView) any { return nil })
			return err
		})
		if err != nil {
			return nil, err
		}
		t.view.refresh(shown.nodes)
		ids := reading{t, make(map[string]*sighting, len(shown.nodes))}
		for _, s := range shown.nodes {
			ids.byKey[s.Key] = s
		}
		address := t.URL()
		if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file:") {
			address = ""
		}
		page, err := reader.ConvertCapture(ctx, cmp.Or(shown.html(), "<!DOCTYPE html>"), address, ids)
		if err == nil {
			page.Status, page.Notes = t.traffic.document().status, append(page.Notes, t.notes(settled)...)
		}
		return page, err
	})
}

// onceSettled looks at the page when it is quiet, and again if it navigated meanwhile.
func (t *Tab) onceSettled(ctx context.Context, look func() error) (settled bool, err error) {
	for range maxNavigations {
		if settled, err = t.settleIfStirred(ctx); err != nil {
			return false, err
		}
		if err = look(); err == nil || !strings.Contains(err.Error(), "context was destroyed") {
			break
		}
	}
	return settled, err
}

// notes say why the page may not be the one that the caller expects.
func (t *Tab) notes(settled bool) (notes reader.Notes) {
	latest := t.traffic.document()
	switch address := t.page.URL(); {
	case latest.status >= http.StatusBadRequest && address != blankURL && (address != errorPageURL || latest.failure == nil || strings.Contains(latest.failure.Error(), "HTTP_RESPONSE")):
		notes = append(notes, reader.NoteHTTPStatus.Notef("The server answered %s.", text.Line(reader.StatusError{Status: latest.status}.Error())))
	case address == errorPageURL && latest.failure != nil:
		notes = append(notes, reader.NoteLoadFailed.Notef("The page did not load: %v.", explain(latest.failure)))
	}
	if !settled {
		notes = append(notes, stillLoadingNote)
	}
	return notes
}

// reading answers the reader's questions about one capture.
type reading struct {
	tab   *Tab
	byKey map[string]*sighting
}

func (r reading) ID(key string) string {
	if s := r.byKey[key]; s != nil && key != "" {
		return r.tab.view.idOf(s)
	}
	return ""
}

func (r reading) Mask(shown string) string { return r.tab.masked(shown) }
