package browser

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/reader"
)

// signInState is the result of signin.js.
type signInState struct {
	logins.Sight
	Loading bool
}

// sight tells what the tab shows of signing in. A form in a frame counts as the page's own.
func (t *tab) sight(ctx context.Context) (signInState, error) {
	state, err := call[signInState](ctx, t.page.MainFrame(), "signInState", nil)
	state.Status = t.traffic.document().status
	for _, frame := range t.loadedFrames() {
		if err == nil && frame != t.page.MainFrame() {
			limited, cancel := context.WithTimeout(ctx, frameTimeout)
			if inner, err := call[signInState](limited, frame, "signInState", nil); err == nil && (inner.HasPassword() || inner.AsksSecondFactor()) {
				state.Inputs = append(state.Inputs, inner.Inputs...)
			}
			cancel()
		}
	}
	return state, err
}

// SignInState tells awr's own packages what the tab shows of signing in. It is not a stable API.
func (t *Tab) SignInState(ctx context.Context) (logins.Sight, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (logins.Sight, error) {
		seen, err := t.sight(ctx)
		seen.URL, seen.Heading, seen.Text, seen.Alert = t.masked(seen.URL), t.masked(seen.Heading), t.masked(seen.Text), t.masked(seen.Alert)
		return seen.Sight, err
	})
}

// CheckLogin is for after a navigation in a browser with an [Options.Session]. It returns an
// error of kind [awr/output.LoginExpired] if the login's site answered 401, or asks to sign in
// instead of showing the page that was requested.
func (t *Tab) CheckLogin(ctx context.Context, requestedURL string) error {
	return t.process.owner.checkLogin(ctx, t.tab, requestedURL)
}

func (b *Browser) checkLogin(ctx context.Context, t *tab, requested string) error {
	k := b.keeper.Load()
	if k == nil {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, readyLimit)
	defer cancel()
	shown, _ := t.sight(limited) // A page that cannot be asked is judged by its status.
	if err := ctx.Err(); err != nil {
		return err
	}
	requested, _ = weburl.FromTyped(requested)
	if shown.URL = b.mask.Apply(shown.URL); !weburl.IsWeb(shown.URL) {
		shown.URL = requested
	}
	return k.known.Load().Check(k.service, requested, shown.Sight)
}

// readSignedIn is [tab.read] with a saved login, for a tab that has a context to itself.
func (t *tab) readSignedIn(ctx context.Context, request reader.RenderRequest, service string) (*reader.Rendering, error) {
	login, err := logins.Load(service)
	if err != nil {
		return nil, err
	}
	before, err := await(ctx, func() (*logins.Login, error) { return restore(ctx, t.page.Context(), login) })
	if err != nil {
		return nil, explain(err)
	}
	var signedOut atomic.Bool
	t.page.OnRequest(func(r playwright.Request) { signedOut.CompareAndSwap(false, signsOut(r)) })
	shown, err := t.read(ctx, request)
	if err != nil {
		return nil, explain(err)
	}
	seen, unseen := t.sight(ctx)
	if !weburl.IsWeb(seen.URL) {
		seen.URL = request.URL
	}
	if err := login.Check(service, request.URL, seen.Sight); err != nil {
		return nil, err
	}
	after := *before
	if unseen != nil || signedOut.Load() || !login.Covers(seen.URL) || seen.IsAnonymous() || seen.IsRefusal() ||
		readStorage(ctx, t.page.MainFrame(), &after) != nil || readCookies(ctx, t.page.Context(), &after) != nil {
		return shown, nil
	}
	return shown, logins.Merge(service, before, &after)
}

func signsOut(request playwright.Request) bool {
	return slices.Contains([]string{"document", "xhr", "fetch"}, request.ResourceType()) && logins.IsSignOutAddress(request.URL())
}

func readCookies(ctx context.Context, from playwright.BrowserContext, into *logins.Login) error {
	cookies, err := await(ctx, func() ([]playwright.Cookie, error) { return from.Cookies() })
	if err == nil {
		into.Cookies, err = recode[[]logins.Cookie](cookies)
	}
	return err
}

func readStorage(ctx context.Context, frame playwright.Frame, into *logins.Login) error {
	origin := weburl.Origin(frame.URL())
	storage := into.Storage(origin)
	for kind, items := range map[string]*[]logins.Item{"local": &storage.LocalStorage, "session": &storage.SessionStorage} {
		reply, err := call[struct{ Values map[string]string }](ctx, frame, "storage", storageCall{Kind: kind})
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
