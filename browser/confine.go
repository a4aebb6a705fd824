package browser

import (
	"context"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/internal/base/text"
)

// Confine holds the tab's frames, workers and sockets to a rule until release is called. It also
// asks admit about each request of the tab, redirects included. isPage is set for the address of
// the tab itself, or of a tab that it opens. A refused page is not loaded, and the next [Result]
// says why.
func (t *Tab) Confine(ctx context.Context, rule guard.Rule, admit func(address string, isPage bool) error) (release func(), err error) {
	c, lift := &confinement{tab: t, admit: admit}, func() {}
	c.members.Store(t.id, true)
	if t.process.guard != nil {
		lift = t.process.guard.confine(t, rule)
	}
	release = func() {
		defer lift()
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		for _, session := range c.sessions {
			_ = do(ctx, session.Detach) // It fails only if the tab is gone.
		}
	}
	// Only the browser sees the first request of a new tab, and only the tab its own fetches.
	for _, watch := range []struct {
		open    func() (playwright.CDPSession, error)
		pattern map[string]any
		judge   func(playwright.CDPSession, pausedRequest) error
	}{
		{t.process.context.Browser().NewBrowserCDPSession, map[string]any{"resourceType": "Document"}, c.judgePage},
		{func() (playwright.CDPSession, error) { return t.process.context.NewCDPSession(t.page) }, map[string]any{"urlPattern": "http*"}, c.judgePart},
	} {
		session, err := await(ctx, watch.open)
		if err == nil {
			c.sessions = append(c.sessions, session)
			session.On("Fetch.requestPaused", func(event map[string]any) { go gate(session, event, watch.judge) })
			_, err = send[any](ctx, session, "Fetch.enable", map[string]any{"patterns": []any{watch.pattern}})
		}
		if err != nil {
			release()
			return nil, explain(err)
		}
	}
	return release, nil
}

type confinement struct {
	tab      *Tab
	admit    func(address string, isPage bool) error
	sessions []playwright.CDPSession
	// members has the IDs of the tab and of those that it has opened.
	members sync.Map
}

type pausedRequest struct {
	RequestID, FrameID string
	Request            struct{ URL string }
}

func gate(session playwright.CDPSession, event map[string]any, judge func(playwright.CDPSession, pausedRequest) error) {
	paused, err := recode[pausedRequest](event)
	method, parameters := "Fetch.continueRequest", map[string]any{"requestId": event["requestId"]}
	if err != nil || judge(session, paused) != nil {
		method, parameters["errorReason"] = "Fetch.failRequest", "Aborted" // The tab stays where it is.
	}
	_, _ = session.Send(method, parameters) // It fails only if the request is gone.
}

func (c *confinement) judgePart(_ playwright.CDPSession, paused pausedRequest) error {
	if paused.FrameID == c.tab.id && c.tab.awaitedDocument() == paused.Request.URL {
		return nil // It is for judgePage, which tells of a refusal.
	}
	return c.admit(paused.Request.URL, false)
}

func (c *confinement) judgePage(session playwright.CDPSession, paused pausedRequest) error {
	ctx, cancel := context.WithTimeout(context.Background(), readyLimit)
	defer cancel()
	// A tab's main frame has the tab's ID. A frame within a page is no target, or not of that type.
	found, _ := send[struct {
		TargetInfo struct{ Type, OpenerID string }
	}](ctx, session, "Target.getTargetInfo", map[string]any{"targetId": paused.FrameID})
	_, isMember := c.members.Load(paused.FrameID)
	if _, isOpened := c.members.Load(found.TargetInfo.OpenerID); !isMember && (!isOpened || found.TargetInfo.Type != "page") {
		return nil
	}
	c.members.Store(paused.FrameID, true)
	err := c.admit(paused.Request.URL, true)
	if err != nil {
		c.tab.journal.note("%s was not loaded: %v.", text.Clip(c.tab.masked(paused.Request.URL), 200), err)
	}
	return err
}
