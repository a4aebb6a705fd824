package browser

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

// keeper saves a browser's login as it goes, since a closed window can no longer be asked. It
// only gathers what happens, for a [logins.Visit] to judge.
type keeper struct {
	service string
	process *process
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

// keepLogin restores the service's login, if it has one, and keeps it from then on.
func (p *process) keepLogin(service string) (*keeper, error) {
	file, _ := logins.Find(service) // Load tells of a failure.
	login, err := logins.Load(service)
	if errors.Is(err, output.NotFound) {
		login = &logins.Login{}
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	restored, err := await(ctx, func() (*logins.Login, error) { return restore(ctx, p.context, login) })
	if err != nil {
		return nil, explain(err)
	}
	k := &keeper{
		service: service, process: p, visit: logins.NewVisit(service, login, restored),
		nudges: make(chan struct{}, 1), reports: make(chan signInReport, mostReports),
	}
	k.state.Store(restored)
	k.known.Store(login)
	k.file.Store(&file)
	source := script.Source("page/signin.js")
	err = do(ctx, func() error {
		return cmp.Or(p.context.ExposeBinding("awrSignIn", k.receive),
			p.context.AddInitScript(playwright.Script{Content: new(fmt.Sprintf("(() => {\n%s\nwatchSignIn(awrSignIn);\n})()", source))}))
	})
	if err != nil {
		return nil, explain(err)
	}
	p.context.OnRequest(func(request playwright.Request) {
		if signsOut(request) {
			k.queue(signInReport{Kind: "signedOut", Sight: logins.Sight{URL: request.URL()}})
		}
	})
	p.context.OnRequestFinished(func(playwright.Request) { k.nudge() })
	go k.watch()
	return k, nil
}

func (k *keeper) receive(source *playwright.BindingSource, arguments ...any) any {
	var report signInReport
	if len(arguments) != 1 || json.Unmarshal(fmt.Append(nil, arguments[0]), &report) != nil || !weburl.IsWeb(report.URL) {
		return nil
	}
	for _, t := range k.process.openTabs() {
		if t.page == source.Page {
			report.Status = t.traffic.document().status
		}
	}
	k.queue(report)
	return nil
}

func (k *keeper) queue(report signInReport) {
	state := *k.state.Load()
	report.state = sync.OnceValue(func() *logins.Login {
		if report.Kind == "shown" { // The next checkpoint may find another page's cookies, or no browser.
			ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
			defer cancel()
			_ = readCookies(ctx, k.process.context, &state)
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
		case <-time.After(checkpointInterval):
		}
		k.process.owner.endIfForgotten()
		_, _ = k.checkpoint(false) // SaveLogin tells of a failure.
		time.Sleep(2 * pollPeriod) // A busy page nudges without end.
	}
	_, _ = k.checkpoint(true)
}

// checkpoint looks at the browser, if it is still there, and saves what should be saved. If a
// verdict is due, it does not wait for a page to come to rest.
func (k *keeper) checkpoint(isDue bool) (saved bool, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.isForgotten() {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	state := *k.state.Load()
	tabs := slices.DeleteFunc(k.process.openTabs(), func(t *Tab) bool { return !k.process.isAlive() || !weburl.IsWeb(t.page.URL()) })
	documents, _, _ := progressOf(tabs)
	sights, isClear := look(ctx, tabs, &state)
	// The cookies are read after the reports that they are judged with.
	reports := make([]signInReport, len(k.reports))
	for i := range reports {
		reports[i] = <-k.reports
	}
	if !k.process.isAlive() || readCookies(ctx, k.process.context, &state) != nil {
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
	if isDue && !k.process.owner.options.RequireSignIn {
		k.visit.Concludes()
	}
	k.known.Store(k.visit.Login())
	if file, err := logins.Find(k.service); err == nil && !k.isForgotten() {
		k.file.Store(&file)
	}
	return k.visit.Saved()
}

func (k *keeper) apply(report signInReport) {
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
func progressOf(tabs []*Tab) (documents int, isBusy, isLeaving bool) {
	for _, t := range tabs {
		_, pending := t.traffic.sample()
		documents, isBusy, isLeaving = documents+t.traffic.document().navigations, isBusy || pending, isLeaving || t.awaitedDocument() != ""
	}
	return documents, isBusy, isLeaving
}

// look returns what the tabs show, and reads their storage. It is not clear while one is loading.
func look(ctx context.Context, tabs []*Tab, into *logins.Login) (sights []logins.Sight, isClear bool) {
	for _, t := range tabs {
		seen, err := t.sight(ctx)
		if err != nil || seen.Loading || readStorage(ctx, t.page.MainFrame(), into) != nil {
			return nil, false
		}
		sights = append(sights, seen.Sight)
	}
	return sights, true
}

// isForgotten reports whether the login was saved and has been removed since.
func (k *keeper) isForgotten() bool {
	if file := *k.file.Load(); file != "" {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			k.wasForgotten.Store(true)
		}
	}
	return k.wasForgotten.Load()
}

// endIfForgotten ends a browser whose login the user has removed, since it is still signed in.
func (b *Browser) endIfForgotten() {
	k := b.keeper.Load()
	if k == nil || !k.process.isAlive() || !k.isForgotten() {
		return
	}
	k.process.dead.Store(true)
	go func() {
		b.lifecycle.Lock()
		defer b.lifecycle.Unlock()
		k.process.stop()
	}()
}

// SaveLogin brings the login of [Options.Session] up to date, which also happens as the browser
// goes and when it stops. It reports whether the browser's login is saved: not so if a sign-in
// form has not been passed. It may be called after the browser has gone.
func (b *Browser) SaveLogin() (saved bool, err error) {
	if k := b.keeper.Load(); k != nil {
		return k.checkpoint(true)
	}
	return false, nil
}
