package browser

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/logins"
	"awr/internal/weburl"
	"awr/output"
)

// checkpointInterval is the most of a login that a closed window can take with it.
const checkpointInterval = 500 * time.Millisecond

// reportAttempts tells the keeper when a password is being entered.
const reportAttempts = `addEventListener("input", (event) => event.composedPath()[0].type === "password" && awrAttempt(), true)`

// keeper saves a browser's login as it goes, since a closed window can no longer be asked.
//
// From the sight of a sign-in form until it has been passed, the browser may be anonymous, and
// nothing is saved. Passing it replaces the login. At other times the login is only refreshed.
type keeper struct {
	service string
	process *process
	// attempted is set once a password is entered, or a sign-in goes by way of another site.
	attempted atomic.Bool
	nudges    chan struct{}

	mu sync.Mutex
	// state is the browser's at the last checkpoint, and base the one that was last saved.
	state, base *logins.Login
	// formURL is where a sign-in form is waiting to be passed, if one is.
	formURL string
	saved   bool
	failure error
}

// keepLogin restores the service's login, if it has one, and keeps it from then on.
func (p *process) keepLogin(service string) (*keeper, error) {
	login, err := logins.Load(service)
	if errors.Is(err, output.NotFound) {
		login = &logins.Login{}
	} else if err != nil {
		return nil, err
	}
	k := &keeper{service: service, process: p, state: login, base: login, nudges: make(chan struct{}, 1)}
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	err = do(ctx, func() error {
		return cmp.Or(restore(ctx, p.context, login),
			p.context.ExposeFunction("awrAttempt", func(...any) any { k.attempted.Store(true); return nil }),
			p.context.AddInitScript(playwright.Script{Content: new(reportAttempts)}))
	})
	if err != nil {
		return nil, explain(err)
	}
	p.context.OnRequestFinished(func(playwright.Request) { k.nudge() })
	go k.watch()
	return k, nil
}

func (k *keeper) nudge() {
	select {
	case k.nudges <- struct{}{}:
	default:
	}
}

func (k *keeper) watch() {
	for k.process.isAlive() {
		select {
		case <-k.nudges:
			time.Sleep(quietPeriod) // Scripts store what the request brought.
		case <-time.After(checkpointInterval):
		}
		k.checkpoint()
	}
}

// checkpoint looks at the browser, if it is still there, and saves what should be saved.
func (k *keeper) checkpoint() (saved bool, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if seen, ok := k.look(ctx); ok {
		k.judge(seen)
	}
	return k.saved && k.formURL == "", k.failure
}

// scene is what the tabs of a browser show.
type scene struct {
	// formURL is where one asks to sign in, and elsewhere is set if one is on another site than
	// the keeper's form.
	formURL   string
	elsewhere bool
	// fine is set if one shows a page that is loaded and no error.
	fine bool
}

// look brings the state up to date. It is not ok while a page is in no state to be judged.
func (k *keeper) look(ctx context.Context) (seen scene, ok bool) {
	next := *k.state
	for _, t := range k.process.openTabs() {
		address, status := t.page.URL(), t.traffic.document().status
		if !weburl.IsWeb(address) {
			continue
		}
		for _, frame := range t.loadedFrames() {
			isMain := frame == t.page.MainFrame()
			limited, cancel := context.WithTimeout(ctx, frameTimeout)
			state, err := call[signInState](limited, frame, "signInState", nil)
			if err == nil && isMain {
				err = readStorage(limited, frame, &next)
			}
			if cancel(); isMain && (err != nil || state.Loading || t.page.URL() != address) {
				return seen, false
			}
			if state.Asks || status == http.StatusUnauthorized {
				seen.formURL, _, _ = strings.Cut(weburl.WithoutFragment(address), "?")
			}
		}
		seen.fine = seen.fine || status < http.StatusBadRequest
		seen.elsewhere = seen.elsewhere || k.formURL != "" && weburl.Origin(address) != weburl.Origin(k.formURL)
	}
	cookies, err := await(ctx, func() ([]playwright.Cookie, error) { return k.process.context.Cookies() })
	if err == nil {
		next.Cookies, err = recode[[]logins.Cookie](cookies)
	}
	if err != nil {
		return seen, false
	}
	k.state = &next
	return seen, true
}

// signInState is the result of signin.js.
type signInState struct{ Asks, Loading bool }

func readStorage(ctx context.Context, frame playwright.Frame, into *logins.Login) error {
	storage := into.Storage(weburl.Origin(frame.URL()))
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
	into.SetStorage(storage)
	return nil
}

func (k *keeper) judge(seen scene) {
	if seen.elsewhere {
		k.attempted.Store(true)
	}
	switch {
	case seen.formURL != "":
		k.formURL = seen.formURL
	case !seen.fine || k.state.IsEmpty():
	case k.formURL == "":
		if new(logins.Login).Refresh(k.base, k.state) {
			k.save(func(stored *logins.Login) { stored.Refresh(k.base, k.state) })
		}
		k.saved = k.failure == nil
	case k.attempted.Swap(false):
		k.save(func(stored *logins.Login) {
			stored.Cookies, stored.Origins, stored.About.SignInURL = k.state.Cookies, k.state.Origins, k.formURL
		})
		k.formURL, k.saved = "", k.failure == nil
	}
}

func (k *keeper) save(change func(*logins.Login)) {
	if k.failure = logins.Update(k.service, func(stored *logins.Login) bool { change(stored); return true }); k.failure == nil {
		k.base = k.state
	}
}

// SaveLogin brings the login of [Options.Session] up to date, which also happens as the browser
// goes and when it stops. It reports whether the browser's login is saved: not so if a sign-in
// form has not been passed. It may be called after the browser has gone.
func (b *Browser) SaveLogin() (saved bool, err error) {
	if k := b.keeper.Load(); k != nil {
		return k.checkpoint()
	}
	return false, nil
}
