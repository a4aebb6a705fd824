// Package login puts a saved login into a browser, and keeps it up to date from there.
package login

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/render"
	"awr/browser/internal/script"
	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/reader"
)

// State is the result of signin.js.
type State struct {
	logins.Sight
	Loading bool
}

// Look tells what the tab shows of signing in. A form in a frame counts as the page's own.
func Look(ctx context.Context, t *page.Page) (State, error) {
	state, err := script.Call[State](ctx, t.MainFrame(), "signInState", nil)
	state.Status = t.Traffic.Document().Status
	for _, frame := range t.LoadedFrames() {
		if err == nil && frame != t.MainFrame() {
			limited, cancel := context.WithTimeout(ctx, page.FrameTimeout)
			if inner, err := script.Call[State](limited, frame, "signInState", nil); err == nil && (inner.HasPassword() || inner.AsksSecondFactor()) {
				state.Inputs = append(state.Inputs, inner.Inputs...)
			}
			cancel()
		}
	}
	return state, err
}

// Read is [render.Tab.Read] with a saved login, for a tab that has a context to itself.
func Read(ctx context.Context, t *render.Tab, request reader.RenderRequest, service string) (*reader.Rendering, error) {
	saved, err := logins.Load(service)
	if err != nil {
		return nil, err
	}
	before, err := restore(ctx, t.Context(), saved)
	if err != nil {
		return nil, err
	}
	var signedOut atomic.Bool
	t.OnRequest(func(r playwright.Request) { signedOut.CompareAndSwap(false, signsOut(r)) })
	shown, err := t.Read(ctx, request)
	if err != nil {
		return nil, err
	}
	seen, unseen := Look(ctx, t.Page)
	if !weburl.IsWeb(seen.URL) {
		seen.URL = request.URL
	}
	if err := saved.Check(service, request.URL, seen.Sight); err != nil {
		return nil, err
	}
	after := *before
	if unseen != nil || signedOut.Load() || !saved.Covers(seen.URL) || seen.IsAnonymous() || seen.IsRefusal() ||
		readStorage(ctx, t.MainFrame(), &after) != nil || readCookies(ctx, t.Context(), &after) != nil {
		return shown, nil
	}
	return shown, logins.Merge(service, before, &after)
}

func signsOut(request playwright.Request) bool {
	return slices.Contains([]string{"document", "xhr", "fetch"}, request.ResourceType()) && logins.IsSignOutAddress(request.URL())
}

func readCookies(ctx context.Context, from playwright.BrowserContext, into *logins.Login) error {
	cookies, err := pw.Cookies[logins.Cookie](ctx, from)
	if err == nil {
		into.Cookies = cookies
	}
	return err
}

func readStorage(ctx context.Context, frame playwright.Frame, into *logins.Login) error {
	origin := weburl.Origin(frame.URL())
	storage := into.Storage(origin)
	for kind, items := range map[string]*[]logins.Item{"local": &storage.LocalStorage, "session": &storage.SessionStorage} {
		reply, err := script.Call[struct{ Values map[string]string }](ctx, frame, "storage", script.Storage{Kind: kind})
		if err != nil {
			return err
		}
		*items = nil
		for _, name := range slices.Sorted(maps.Keys(reply.Values)) {
			*items = append(*items, logins.Item{Name: name, Value: reply.Values[name]})
		}
	}
	if origin != "" && origin == weburl.Origin(frame.URL()) { // Else these may be another origin's.
		into.SetStorage(storage)
	}
	return nil
}
