package pilot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/liveview"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

// TabPage is a [Page] in one of awr's browsers. It stays within a [Fence], and follows the tabs
// that the page opens. It must be released.
type TabPage struct {
	browser *browser.Browser
	fence   Fence
	// tabs are the one that it began in, and those opened from there. The last is the current one.
	tabs     []*browser.Tab
	releases []func()
	// supervisors has one for each tab that is within the fence.
	supervisors map[*browser.Tab]supervisor
	// unlock frees the tab that it began in for another task.
	unlock func()
	// refused is the last page on another site that was asked for.
	refused atomic.Pointer[string]
}

func (p *TabPage) gate() func(address string, isPage bool) error {
	return p.fence.gate(func(address string) { p.refused.Store(&address) })
}

// supervisor carries out actions in a tab, and returns early from one with what needsAnswer picks.
type supervisor interface {
	Do(ctx context.Context, action browser.Action, needsAnswer func(live.Held) bool) (*browser.Result, live.Progress, error)
	Allow(ctx context.Context, needsAnswer func(live.Held) bool) (*browser.Result, live.Progress, error)
	Refuse()
}

// busyTimeout lets a task that was just stopped finish releasing its tab.
const busyTimeout = 3 * time.Second

// busyTabs has a channel for each tab that a task is working in, which is closed when that ends.
var busyTabs sync.Map

func lockTab(tab *browser.Tab) (unlock func(), err error) {
	ended, patience := make(chan struct{}), time.After(busyTimeout)
	for {
		other, isTaken := busyTabs.LoadOrStore(tab, ended)
		if !isTaken {
			return sync.OnceFunc(func() { busyTabs.Delete(tab); close(ended) }), nil
		}
		select {
		case <-other.(chan struct{}):
		case <-patience:
			return nil, output.Conflict.Errorf("another task is working in this tab").WithHint("Wait for it, stop it, or use another tab.")
		}
	}
}

// NewTabPage takes over a tab, named as for [browser.Browser.Tab]. With an address, it loads
// that first. The fence gains the site that the tab starts on.
func NewTabPage(ctx context.Context, b *browser.Browser, tabID, address string, fence Fence) (_ *TabPage, err error) {
	tab, err := b.Tab(ctx, tabID)
	if errors.Is(err, output.Crashed) && address != "" {
		tab, err = b.NewTab(ctx)
	}
	if err != nil {
		return nil, err
	}
	p := &TabPage{browser: b, fence: fence, supervisors: map[*browser.Tab]supervisor{}}
	if p.unlock, err = lockTab(tab); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Release()
		}
	}()
	if address != "" {
		// The user chose it, and so wherever on the public web it redirects to.
		p.fence = Fence{Sites: append(slices.Clone(fence.Sites), address), AnySite: true, AllowPrivate: fence.AllowPrivate}
		if err := p.load(ctx, tab, address); err != nil {
			return nil, err
		}
		fence.Sites = p.fence.Sites
	}
	if weburl.IsWeb(tab.URL()) {
		fence.Sites = append(slices.Clone(fence.Sites), tab.URL())
	}
	p.fence, p.tabs = fence, nil
	return p, p.enter(ctx, tab)
}

func (p *TabPage) load(ctx context.Context, tab *browser.Tab, address string) error {
	defer p.liftFence()
	if err := p.enter(ctx, tab); err != nil {
		return err
	}
	result, err := tab.Do(ctx, browser.Action{Kind: "navigate", URL: address})
	if err != nil {
		return err
	} else if result.Status == 0 && !weburl.IsWeb(result.URL) {
		return output.Failed.Errorf("there is no page to start from: %s", result.Changes)
	}
	return tab.CheckLogin(ctx, address)
}

func (p *TabPage) enter(ctx context.Context, tab *browser.Tab) error {
	release, err := tab.Internals().Confine(ctx, p.fence.rule(), p.gate())
	if err != nil {
		return err
	}
	supervisor, err := tab.Internals().Supervise(ctx)
	if err != nil {
		release()
		return err
	}
	p.tabs, p.releases, p.supervisors[tab] = append(p.tabs, tab), append(p.releases, supervisor.Close, release), supervisor
	return nil
}

// Release lifts the fence, and frees the tab for another task.
func (p *TabPage) Release() {
	p.liftFence()
	p.unlock()
}

func (p *TabPage) liftFence() {
	for _, release := range p.releases {
		release()
	}
	p.releases = nil
}

// Tab is the one that the agent is in.
func (p *TabPage) Tab() *browser.Tab { return p.tabs[len(p.tabs)-1] }

// Look implements [Page].
func (p *TabPage) Look(ctx context.Context, view reader.View) (*Observation, error) {
	page, err := p.Tab().Read(ctx)
	for errors.Is(err, output.Crashed) && len(p.tabs) > 1 { // A popup has closed itself.
		p.tabs = p.tabs[:len(p.tabs)-1]
		page, err = p.Tab().Read(ctx)
	}
	if err != nil {
		return nil, err
	}
	markdown, err := page.View(view)
	if err != nil {
		return nil, err
	}
	survey, err := p.Tab().Internals().Survey(ctx)
	if err != nil {
		return nil, err
	}
	return &Observation{URL: p.Tab().URL(), Markdown: markdown, Survey: *survey}, nil
}

// Preview implements [Page].
func (p *TabPage) Preview(ctx context.Context, action browser.Action) (*live.Preview, error) {
	return p.Tab().Internals().Preview(ctx, action)
}

// Do implements [Page].
func (p *TabPage) Do(ctx context.Context, action browser.Action, watch Watch) (*Progress, error) {
	if strings.HasPrefix(action.URL, "/") {
		action.URL, _ = weburl.NewResolver(p.Tab().URL(), "").Resolve(action.URL)
	}
	if address, ok := weburl.FromTyped(action.URL); ok && action.Kind == "navigate" {
		if err := p.gate()(address, true); err != nil {
			return nil, err
		}
	}
	result, progress, err := p.supervisors[p.Tab()].Do(ctx, action, watch.gate())
	if err != nil {
		return nil, err
	}
	return &Progress{result, progress}, p.follow(ctx, result)
}

// Allow implements [Page].
func (p *TabPage) Allow(ctx context.Context, watch Watch) (*Progress, error) {
	result, progress, err := p.supervisors[p.Tab()].Allow(ctx, watch.gate())
	if err != nil {
		return nil, err
	}
	return &Progress{result, progress}, p.follow(ctx, result)
}

// Refuse implements [Page].
func (p *TabPage) Refuse(context.Context) { p.supervisors[p.Tab()].Refuse() }

// follow moves to a tab that the action opened, or back from one that has closed.
func (p *TabPage) follow(ctx context.Context, result *browser.Result) error {
	if result == nil { // It is held.
		return nil
	}
	if result.Closed != "" && len(p.tabs) > 1 {
		p.tabs = p.tabs[:len(p.tabs)-1]
		result.Changes += "\nYou are back in the tab that opened it."
	}
	for _, info := range slices.Concat(result.Earlier.NewTabs, result.NewTabs) {
		if info.ID == "" {
			continue
		}
		opened, err := p.browser.Tab(ctx, info.ID)
		if err != nil {
			return err
		}
		if !weburl.IsWeb(info.URL) || p.gate()(info.URL, true) != nil {
			opened.Close()
			continue
		}
		result.Changes += "\nYou are in that tab now."
		return p.enter(ctx, opened)
	}
	return nil
}

// HandOff gives the page to a person until they are done, with no fence, since a sign-in may go
// by way of other sites. show gets the address of the live view, or "" if there is a window.
func (p *TabPage) HandOff(ctx context.Context, message string, show func(liveURL string)) error {
	return p.HandOffIn(ctx, nil, message, show)
}

// HandOffIn has them work in a view, if that is not nil.
func (p *TabPage) HandOffIn(ctx context.Context, in *liveview.View, message string, show func(liveURL string)) error {
	p.liftFence()
	handoff, err := p.Tab().Internals().HandOffIn(in, message)
	if err != nil {
		return err
	}
	defer handoff.Cancel()
	show(handoff.URL())
	select {
	case <-handoff.Ended():
	case <-ctx.Done():
		return ctx.Err()
	}
	if reason, _ := handoff.Outcome(); reason != live.HandoffDone {
		return fmt.Errorf("it ended as %s", reason)
	}
	return p.restoreFence(ctx)
}

// admit widens the fence by a site.
func (p *TabPage) admit(ctx context.Context, origin string) error {
	p.liftFence()
	p.fence.Sites = append(slices.Clip(p.fence.Sites), origin)
	return p.restoreFence(ctx)
}

func (p *TabPage) restoreFence(ctx context.Context) error {
	tabs := p.tabs
	p.tabs = nil
	var err error
	for _, tab := range tabs {
		err = p.enter(ctx, tab) // One that has closed is left out.
	}
	if len(p.tabs) == 0 {
		p.tabs = tabs
		return err
	} else if errors.Is(err, output.Crashed) {
		return nil
	}
	return err
}
