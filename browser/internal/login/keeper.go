package login

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	// checkpointInterval is the most of a login that a closed window can take with it.
	checkpointInterval = 500 * time.Millisecond
	// unjudgedLimit is how long a page whose requests never end goes unjudged.
	unjudgedLimit = 2 * time.Second
	// mostReports bounds what a page can queue between two checkpoints.
	mostReports = 200
)

// Browser is what a [Keeper] is told of the browser whose login it keeps.
type Browser struct {
	Service string
	Context playwright.BrowserContext
	Pages   func() []*page.Page
	// IsAlive turns false once the browser has gone, and End makes it go.
	IsAlive func() bool
	End     func()
	// RequireSignIn makes a first login only on a sign of signing in.
	RequireSignIn bool
}

// Keeper saves a browser's login as it goes, since a closed window can no longer be asked. It
// only gathers what happens, for a [logins.Visit] to judge.
type Keeper struct {
	Browser
	nudges  chan struct{}
	reports chan signInReport
	// state is the browser's at the last checkpoint, and known the login as it was last saved.
	state, known atomic.Pointer[logins.Login]

	// file is where the login was last seen, or "".
	file         atomic.Pointer[string]
	wasForgotten atomic.Bool

	mu    sync.Mutex
	visit *logins.Visit
	// documents counts those that the tabs have shown, the last of them at arrival.
	documents int
	arrival   time.Time
}

// signInReport is what watchSignIn of signin.js sends.
type signInReport struct {
	logins.Sight
	Kind     string
	Referred bool
	// state returns the browser's as the report came.
	state func() *logins.Login
}

// Keep restores the service's login, if it has one, and keeps it from then on.
func Keep(b Browser) (*Keeper, error) {
	file, _ := logins.Find(b.Service) // Load tells of a failure.
	login, err := logins.Load(b.Service)
	if errors.Is(err, output.NotFound) {
		login = &logins.Login{}
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), page.CallLimit)
	defer cancel()
	restored, err := restore(ctx, b.Context, login)
	if err != nil {
		return nil, err
	}
	k := &Keeper{
		Browser: b, visit: logins.NewVisit(b.Service, login, restored),
		nudges: make(chan struct{}, 1), reports: make(chan signInReport, mostReports),
	}
	k.state.Store(restored)
	k.known.Store(login)
	k.file.Store(&file)
	source := script.Source("page/signin.js")
	err = pw.Do(ctx, func() error {
		return cmp.Or(k.Context.ExposeBinding("awrSignIn", k.receive),
			k.Context.AddInitScript(playwright.Script{Content: new(fmt.Sprintf("(() => {\n%s\nwatchSignIn(awrSignIn);\n})()", source))}))
	})
	if err != nil {
		return nil, pw.Explain(err)
	}
	k.Context.OnRequest(func(request playwright.Request) {
		if signsOut(request) {
			k.queue(signInReport{Kind: "signedOut", Sight: logins.Sight{URL: request.URL()}})
		}
	})
	k.Context.OnRequestFinished(func(playwright.Request) { k.nudge() })
	go k.watch()
	return k, nil
}

func (k *Keeper) receive(source *playwright.BindingSource, arguments ...any) any {
	var report signInReport
	if len(arguments) != 1 || json.Unmarshal(fmt.Append(nil, arguments[0]), &report) != nil || !weburl.IsWeb(report.URL) {
		return nil
	}
	for _, t := range k.Pages() {
		if t.Page == source.Page {
			report.Status = t.Traffic.Document().Status
		}
	}
	k.queue(report)
	return nil
}

func (k *Keeper) queue(report signInReport) {
	state := *k.state.Load()
	report.state = sync.OnceValue(func() *logins.Login {
		if report.Kind == "shown" { // The next checkpoint may find another page's cookies, or no browser.
			ctx, cancel := context.WithTimeout(context.Background(), pw.CloseTimeout)
			defer cancel()
			_ = readCookies(ctx, k.Context, &state)
		}
		return &state
	})
	select {
	case k.reports <- report:
		go report.state()
		k.nudge()
	default:
	}
}

func (k *Keeper) nudge() {
	select {
	case k.nudges <- struct{}{}:
	default:
	}
}

func (k *Keeper) watch() {
	for k.IsAlive() {
		select {
		case <-k.nudges:
		case <-time.After(checkpointInterval):
		}
		if k.IsForgotten() {
			k.End()
		}
		_, _ = k.checkpoint(false)    // SaveLogin tells of a failure.
		time.Sleep(2 * pw.PollPeriod) // A busy page nudges without end.
	}
	_, _ = k.checkpoint(true)
}

// checkpoint looks at the browser, if it is still there, and saves what should be saved. If a
// verdict is due, it does not wait for a page to come to rest.
func (k *Keeper) checkpoint(isDue bool) (saved bool, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.IsForgotten() {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), pw.CloseTimeout)
	defer cancel()
	state := *k.state.Load()
	tabs := slices.DeleteFunc(k.Pages(), func(t *page.Page) bool { return !k.IsAlive() || !weburl.IsWeb(t.URL()) })
	documents, _, _ := progressOf(tabs)
	sights, isClear := lookAtAll(ctx, tabs, &state)
	// The cookies are read after the reports that they are judged with.
	reports := make([]signInReport, len(k.reports))
	for i := range reports {
		reports[i] = <-k.reports
	}
	if !k.IsAlive() || readCookies(ctx, k.Context, &state) != nil {
		isClear = false
		for _, report := range reports {
			if report.Kind == "shown" {
				state.Cookies = report.state().Cookies
			}
		}
	}
	k.state.Store(&state)
	k.visit.Holds(&state)
	for _, report := range reports {
		k.apply(report)
	}
	documentsNow, isBusy, isLeaving := progressOf(tabs)
	if documentsNow != k.documents {
		k.documents, k.arrival = documentsNow, time.Now()
	}
	// Cookies that came with a page which has not been seen yet may be an anonymous visitor's.
	if isClear && !isLeaving && documents == documentsNow && len(k.reports) == 0 {
		k.visit.Shows(sights)
		if isDue || len(tabs) > 0 && len(reports) == 0 && (!isBusy || time.Since(k.arrival) > unjudgedLimit) {
			k.visit.Rests()
		}
	} else if isDue {
		k.visit.Ends()
	}
	if isDue && !k.RequireSignIn {
		k.visit.Concludes()
	}
	k.known.Store(k.visit.Login())
	if file, err := logins.Find(k.Service); err == nil && !k.IsForgotten() {
		k.file.Store(&file)
	}
	return k.visit.Saved()
}

func (k *Keeper) apply(report signInReport) {
	switch report.Kind {
	case "sent":
		k.visit.Submits(report.Sight, report.state())
	case "left":
		k.visit.Wanders()
	case "led":
		k.visit.IsLed()
	case "shown":
		k.visit.Arrives(report.Sight, report.Referred, report.state())
	case "signedOut":
		k.visit.SignsOut(report.URL)
	}
}

// progressOf counts the documents of tabs, and tells whether any request, or a document, is awaited.
func progressOf(tabs []*page.Page) (documents int, isBusy, isLeaving bool) {
	for _, t := range tabs {
		_, pending := t.Traffic.Sample()
		documents, isBusy, isLeaving = documents+t.Traffic.Document().Number, isBusy || pending, isLeaving || t.AwaitedDocument() != ""
	}
	return documents, isBusy, isLeaving
}

// lookAtAll returns what the tabs show, and reads their storage. It is not clear while one is loading.
func lookAtAll(ctx context.Context, tabs []*page.Page, into *logins.Login) (sights []logins.Sight, isClear bool) {
	for _, t := range tabs {
		seen, err := Look(ctx, t)
		if err != nil || seen.Loading || readStorage(ctx, t.MainFrame(), into) != nil {
			return nil, false
		}
		sights = append(sights, seen.Sight)
	}
	return sights, true
}

// IsForgotten reports whether the login was saved and has been removed since.
func (k *Keeper) IsForgotten() bool {
	if file := *k.file.Load(); file != "" {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			k.wasForgotten.Store(true)
		}
	}
	return k.wasForgotten.Load()
}

// Check fails with [output.LoginExpired] if the login's site answered 401, or asks to sign in instead
// of showing the page that was requested.
func (k *Keeper) Check(ctx context.Context, t *page.Page, requested string) error {
	limited, cancel := context.WithTimeout(ctx, page.ReadyLimit)
	defer cancel()
	shown, _ := Look(limited, t) // A page that cannot be asked is judged by its status.
	if err := ctx.Err(); err != nil {
		return err
	}
	requested, _ = weburl.FromTyped(requested)
	if shown.URL = t.Mask.Apply(shown.URL); !weburl.IsWeb(shown.URL) {
		shown.URL = requested
	}
	return k.known.Load().Check(k.Service, requested, shown.Sight)
}

// Save brings the login up to date, and reports whether the browser's is saved: not so if a sign-in
// form has not been passed. It may be called after the browser has gone.
func (k *Keeper) Save() (saved bool, err error) { return k.checkpoint(true) }
