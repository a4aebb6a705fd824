package netguard

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
)

// Fence is where an agent's page may go.
type Fence struct {
	// Rule holds for its frames, workers and sockets too, in a browser that has a [Guard].
	Rule guard.Rule
	// Admit is asked about each of its requests, redirects included. isPage is set for the address
	// of the page itself, or of one that it opens.
	Admit func(address string, isPage bool) error
	// Refused is told of each page that was not loaded.
	Refused func(address string, why error)
}

// Confine holds a page to a fence until release is called. g is nil in a browser that awr did not start.
func (g *Guard) Confine(ctx context.Context, p *page.Page, fence Fence) (release func(), err error) {
	c, lift := &confinement{Fence: fence, page: p}, g.hold(p, fence.Rule)
	c.members.Store(p.ID, true)
	var sessions []playwright.CDPSession
	release = func() {
		defer lift()
		for _, session := range sessions {
			_ = pw.Within(pw.CloseTimeout, session.Detach) // It fails only if the tab is gone.
		}
	}
	// Only the browser sees the first request of a new tab, and only the tab its own fetches.
	for _, watch := range []struct {
		open    func() (playwright.CDPSession, error)
		pattern map[string]any
		judge   func(playwright.CDPSession, pw.Paused) error
	}{
		{p.Context().Browser().NewBrowserCDPSession, map[string]any{"resourceType": "Document"}, c.judgePage},
		{func() (playwright.CDPSession, error) { return p.Context().NewCDPSession(p.Page) }, map[string]any{"urlPattern": "http*"}, c.judgePart},
	} {
		session, err := pw.Await(ctx, watch.open)
		if err == nil {
			sessions = append(sessions, session)
			err = pw.Intercept(ctx, session, []map[string]any{watch.pattern}, func(paused pw.Paused) { paused.Resolve(watch.judge(session, paused) == nil) })
		}
		if err != nil {
			release()
			return nil, pw.Explain(err)
		}
	}
	return release, nil
}

// hold has the proxy apply a rule to a page. It cuts the tunnels that the page may have opened
// before, and that no free tab needs.
func (g *Guard) hold(p *page.Page, rule guard.Rule) (lift func()) {
	if g == nil {
		return func() {}
	}
	g.change(func() { g.confined[p.Page] = rule })
	p.Proxy.CloseTunnels(func(r guard.Request) bool {
		isNeeded := g.trustsOrigin(cmp.Or(r.Header.Get("Origin"), "https://"+r.HostPort))
		return !isNeeded && !slices.ContainsFunc(g.confinedRules(), func(rule guard.Rule) bool { return rule(context.Background(), r) })
	})
	return func() { g.change(func() { delete(g.confined, p.Page) }) }
}

type confinement struct {
	Fence
	page *page.Page
	// members has the IDs of the page and of those that it has opened.
	members sync.Map
}

func (c *confinement) judgePart(_ playwright.CDPSession, paused pw.Paused) error {
	if paused.FrameID == c.page.ID && c.page.AwaitedDocument() == paused.Request.URL {
		return nil // It is for judgePage, which tells of a refusal.
	}
	return c.Admit(paused.Request.URL, false)
}

func (c *confinement) judgePage(session playwright.CDPSession, paused pw.Paused) error {
	ctx, cancel := context.WithTimeout(context.Background(), page.ReadyLimit)
	defer cancel()
	// A tab's main frame has the tab's ID. A frame within a page is no target, or not of that type.
	found, _ := pw.Send[struct {
		TargetInfo struct{ Type, OpenerID string }
	}](ctx, session, "Target.getTargetInfo", map[string]any{"targetId": paused.FrameID})
	_, isMember := c.members.Load(paused.FrameID)
	if _, isOpened := c.members.Load(found.TargetInfo.OpenerID); !isMember && (!isOpened || found.TargetInfo.Type != "page") {
		return nil
	}
	c.members.Store(paused.FrameID, true)
	err := c.Admit(paused.Request.URL, true)
	if err != nil {
		c.Refused(paused.Request.URL, err)
	}
	return err
}
