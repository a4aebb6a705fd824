// Package browser drives a real Chromium. Only it and its internal packages import Playwright.
//
// A [Browser] keeps tabs open to read and act on. A [Renderer] loads pages once, for
// package reader.
package browser

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"awr/browser/internal/launch"
	"awr/browser/internal/login"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/output"
)

// Options set up a [Browser]. The zero value opens a window if there is a display.
type Options struct {
	Headless bool
	// ExecutablePath is the Chrome, Chromium or Edge to run. The default is an installed one.
	ExecutablePath string
	// UserDataDir keeps cookies and storage between runs. The default keeps nothing.
	UserDataDir string
	// Session names a saved login to start with, which is made if need be and kept up to date.
	Session string
	// RequireSignIn makes that login only on a sign of signing in. Otherwise a first visit is
	// saved unless it ends with a sign-in pending.
	RequireSignIn bool
	// CDPPort, unless it is zero, opens the DevTools protocol on that loopback port.
	CDPPort int
	// CDPURL is the address of a running browser to use instead. It is left running. "auto" is
	// the user's everyday Chrome, of which only the tabs that awr opens are seen.
	CDPURL string
	// FileDir is the one folder that uploads come from and downloads go to. Without it, both
	// are refused.
	FileDir string
	// PublicOnly and AllowedOrigins are as in [reader.Options], for a browser that awr starts.
	PublicOnly     bool
	AllowedOrigins []string
	// AllowPrivate lets pages reach link-local addresses, and public pages reach private ones.
	AllowPrivate bool
	// NoEvaluate refuses the actions that run a caller's script.
	NoEvaluate bool
	// Progress receives word of downloads of tools. Nil discards it.
	Progress io.Writer
}

// Browser is one Chromium with its tabs. It starts when first needed, and again after it has
// died or been stopped. It is safe for concurrent use, and must be stopped.
type Browser struct {
	options Options
	// mask hides the passwords that were typed into its tabs.
	mask secret.Mask

	// allowsPrivate starts as [Options.AllowPrivate].
	allowsPrivate atomic.Bool

	// lifecycle is held while the browser starts or stops.
	lifecycle sync.Mutex
	tools     launch.Tools
	running   atomic.Pointer[process]
	// keeper is that of the latest process.
	keeper atomic.Pointer[login.Keeper]
}

// New returns a browser that has started nothing yet.
func New(options Options) *Browser {
	options.Headless = options.Headless || !hasDisplay()
	b := &Browser{options: options, tools: launch.Tools{
		Attaches: options.CDPURL != "", NeedsFull: !options.Headless, Chosen: options.ExecutablePath, Progress: options.Progress,
	}}
	b.allowsPrivate.Store(options.AllowPrivate)
	return b
}

// AllowPrivate sets [Options.AllowPrivate] until the browser is stopped.
func (b *Browser) AllowPrivate() { b.allowsPrivate.Store(true) }

// farthest is the last zone that the browser's pages may reach.
func (b *Browser) farthest() guard.Zone {
	if b.allowsPrivate.Load() {
		return guard.Restricted
	}
	return guard.Private
}

func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != ""
}

// Start starts the browser, unless it is running.
func (b *Browser) Start(ctx context.Context) error {
	_, err := b.process(ctx)
	return err
}

func (b *Browser) process(ctx context.Context) (*process, error) {
	if p := b.latest(); p.isAlive() {
		return p, nil
	}
	return pw.Await(ctx, func() (*process, error) {
		b.lifecycle.Lock()
		defer b.lifecycle.Unlock()
		if p := b.running.Load(); p.isAlive() || ctx.Err() != nil {
			return p, ctx.Err()
		}
		b.running.Swap(nil).stop()
		b.tools.Unavailable = nil // A server outlives the fault that stopped a download.
		if err := b.tools.Install(ctx); err != nil {
			return nil, err
		}
		p, err := b.start(ctx)
		b.running.Store(p)
		return p, err
	})
}

// Stop ends the browser and waits until it is gone. It reports whether it was running.
func (b *Browser) Stop() bool {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	_, _ = b.SaveLogin() // A later call tells of a failure.
	b.allowsPrivate.Store(b.options.AllowPrivate)
	p := b.running.Swap(nil)
	defer p.stop()
	return p.isAlive()
}

// Reset stops the browser and deletes its [Options.UserDataDir], with the cookies and storage in it.
// It reports whether there was one. A folder that awr never ran a browser in is refused.
func (b *Browser) Reset() (existed bool, err error) {
	b.Stop()
	return launch.RemoveProfile(b.options.UserDataDir)
}

// Status describes a browser.
type Status struct {
	Running, Headless, Sandboxed bool
	// PID is zero for a browser that is not running, or that awr did not start.
	PID            int
	ExecutablePath string
	Tabs           int
}

// Status describes the browser, and starts nothing.
func (b *Browser) Status() Status {
	status := Status{Headless: b.options.Headless, Sandboxed: launch.UsesSandbox()}
	if p := b.latest(); p.isAlive() {
		status.Running, status.PID, status.ExecutablePath, status.Tabs = true, p.pid, p.Executable, len(p.openTabs())
	}
	return status
}

// NewTab opens a blank tab, which becomes the current one. The blank tab that a browser
// starts with is used first.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	p, err := b.process(ctx)
	if err != nil {
		return nil, err
	}
	t, err := p.newTab(ctx)
	if pw.IsGone(err) { // The browser died too recently to be known dead.
		p.dead.Store(true)
		if p, err = b.process(ctx); err == nil {
			t, err = p.newTab(ctx)
		}
	}
	return t, pw.Explain(err)
}

// OpenTab loads an address in a new tab, and waits for the page to settle. If the address
// cannot be loaded, no tab is left open.
func (b *Browser) OpenTab(ctx context.Context, address string) (*Tab, *Result, error) {
	t, err := b.NewTab(ctx)
	if err != nil {
		return nil, nil, err
	}
	result, err := t.Do(ctx, Action{Kind: "navigate", URL: address})
	if err != nil {
		t.Close()
		return nil, nil, err
	}
	return t, result, nil
}

// Tab returns the tab whose ID is or starts with id, which becomes the current one. An empty
// id means the current tab, or a blank one if there is none. If the browser has died with its
// tabs, the first call says so with an error of kind [output.Crashed].
func (b *Browser) Tab(ctx context.Context, id string) (*Tab, error) {
	p := b.latest()
	if p != nil && !p.isAlive() && !p.lossReported.Swap(true) {
		if k := b.keeper.Load(); k != nil && k.IsForgotten() {
			return nil, output.NotFound.Errorf("the login %s was forgotten, and its browser closed", k.Service).WithHint("Sign in again.")
		}
		return nil, output.Crashed.Errorf("the browser crashed or was closed, and its tabs with it").WithHint("Open the page again.")
	}
	if id != "" {
		return p.tabByID(ctx, id)
	}
	p, err := b.process(ctx)
	if err != nil {
		return nil, err
	}
	if t := p.current(); t != nil {
		return p.use(t), t.page.Ready(ctx)
	}
	return b.NewTab(ctx)
}

// FindTab returns a tab by its whole ID. It starts nothing, and does not make it the current one.
func (b *Browser) FindTab(id string) (*Tab, error) {
	if p := b.latest(); p.isAlive() {
		for _, candidate := range p.pages() {
			if t := p.tabOf(candidate.Page); t != nil && candidate.ID == id {
				return t, nil
			}
		}
	}
	return nil, output.NotFound.Errorf("there is no such tab")
}

// Tabs lists the tabs in the order that they were opened. It starts nothing, and a hung page
// does not hold it up.
func (b *Browser) Tabs(ctx context.Context) ([]TabInfo, error) {
	list, p := []TabInfo{}, b.latest()
	if !p.isAlive() {
		return list, nil
	}
	for _, t := range p.openTabs() {
		if info, err := t.Info(ctx); err == nil {
			list = append(list, info)
		}
	}
	return list, ctx.Err()
}

// SaveLogin brings the login of [Options.Session] up to date, which also happens as the browser
// goes and when it stops. It reports whether the browser's login is saved: not so if a sign-in
// form has not been passed. It may be called after the browser has gone.
func (b *Browser) SaveLogin() (saved bool, err error) {
	if k := b.keeper.Load(); k != nil {
		return k.Save()
	}
	return false, nil
}

// latest returns the browser's latest process, or nil. It first ends one whose login the user has
// removed, since that is still signed in.
func (b *Browser) latest() *process {
	p := b.running.Load()
	if p.isAlive() && p.keeper != nil && p.keeper.IsForgotten() {
		p.end()
	}
	return p
}
