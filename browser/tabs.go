package browser

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/text"
	"awr/output"
)

// maxTabs keeps a page that opens windows without end from taking all memory.
const maxTabs = 50

// tabList is the tabs of a [process].
type tabList struct {
	mu sync.Mutex
	// tabs are in the order of their opening, and recent in that of their last use.
	tabs, recent []*Tab
	// spare is the blank tab that the browser started with, until it is used.
	spare *Tab
}

// adopt returns the tab of a page, whoever opened it. It may run in an event handler, where
// no call to the browser can be waited for.
func (p *process) adopt(raw playwright.Page) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.IndexFunc(p.tabs, func(t *Tab) bool { return t.page.Page == raw }); at >= 0 {
		return p.tabs[at]
	}
	t := newTab(p, raw)
	if len(p.tabs) >= maxTabs {
		go t.page.Discard()
	}
	p.tabs = append(p.tabs, t)
	raw.OnClose(func(playwright.Page) { p.forget(t) })
	return t
}

// tabOf returns the tab of a page, or nil if that is hidden.
func (p *process) tabOf(raw playwright.Page) *Tab {
	for _, t := range p.openTabs() {
		if t.page.Page == raw {
			return t
		}
	}
	return nil
}

func (p *process) pages() (pages []*page.Page) {
	for _, t := range p.openTabs() {
		pages = append(pages, t.page)
	}
	return pages
}

func (p *process) openSpare() error {
	raw, err := p.Context.NewPage()
	if err == nil {
		spare := p.adopt(raw)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.spare = spare
	}
	return err
}

func (p *process) forget(t *Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isIt := func(other *Tab) bool { return other == t }
	p.tabs, p.recent = slices.DeleteFunc(p.tabs, isIt), slices.DeleteFunc(p.recent, isIt)
	if p.spare == t {
		p.spare = nil
	}
}

// use makes a tab the current one.
func (p *process) use(t *Tab) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.tabs, t) {
		p.recent = append(slices.DeleteFunc(p.recent, func(other *Tab) bool { return other == t }), t)
	}
	if p.spare == t {
		p.spare = nil
	}
	return t
}

// current is the tab that was last used, or else the first, or nil.
func (p *process) current() *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.recent) > 0 {
		return p.recent[len(p.recent)-1]
	}
	if len(p.tabs) > 0 {
		return p.tabs[0]
	}
	return nil
}

func (p *process) openTabs() []*Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.tabs)
}

func (p *process) tabByID(ctx context.Context, id string) (*Tab, error) {
	var matches []*Tab
	if p.isAlive() {
		matches = slices.DeleteFunc(p.openTabs(), func(t *Tab) bool {
			return t.page.Ready(ctx) != nil || !strings.HasPrefix(t.ID(), strings.ToUpper(id))
		})
	}
	switch id = text.Clip(text.Line(id), 40); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(matches) == 0:
		return nil, output.NotFound.Errorf("tab %s not found", id).WithHint("It may have been closed. List the tabs, or open a new one.")
	case len(matches) > 1:
		return nil, output.Conflict.Errorf("%d tabs have an ID that starts with %s", len(matches), id).WithHint("Give more of the ID.")
	}
	return p.use(matches[0]), nil
}

func (p *process) newTab(ctx context.Context) (*Tab, error) {
	p.mu.Lock()
	t, count := p.spare, len(p.tabs)
	p.spare = nil
	p.mu.Unlock()
	if count >= maxTabs {
		return nil, output.Conflict.Errorf("%d tabs are open, which is the limit", count).WithHint("Close one first.")
	}
	if t == nil || t.page.URL() != page.BlankURL {
		raw, err := pw.Await(ctx, p.Context.NewPage)
		if err != nil {
			return nil, err
		}
		t = p.adopt(raw)
	}
	return p.use(t), t.page.Ready(ctx)
}

// unusedTabBeyond returns a tab that is not among known and that no caller has used, or nil.
func (p *process) unusedTabBeyond(known []*Tab) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.tabs {
		if !slices.Contains(known, t) && !slices.Contains(p.recent, t) && t.page.URL() != page.BlankURL {
			return t
		}
	}
	return nil
}
