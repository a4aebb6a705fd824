package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/output"
)

const (
	defaultIdleMinutes, mostIdleMinutes = 15, 60
	// lateNavigationLimit is the wait for a navigation that starts after a click has settled.
	lateNavigationLimit = 15 * time.Second
)

// liveTab names a tab of a live browser. The default is the one that was used last.
type liveTab struct {
	BrowserID string `json:"browser_id" required:"true"`
	TabID     string `json:"tab_id"`
}

func (s *Server) inTab(ctx context.Context, at liveTab, work tabFunc) (any, error) {
	b, err := s.browsers.find(at.BrowserID)
	if err != nil {
		return nil, err
	}
	return s.browsers.use(ctx, b, at.TabID, work)
}

func (s *Server) doInTab(ctx context.Context, at liveTab, action browser.Action) (any, error) {
	return s.inTab(ctx, at, func(ctx context.Context, tab *browser.Tab) (any, error) { return do(ctx, tab, action) })
}

type openArguments struct {
	Service     string `json:"service"`
	URL         string `json:"url" required:"true"`
	IdleMinutes *int   `json:"idle_timeout_minutes" doc:"1 to 60, default 15"`
}

type opened struct {
	BrowserID string `json:"browser_id"`
	TabID     string `json:"tab_id"`
	outcome
	Note string `json:"note,omitempty"`
}

func (s *Server) browseOpen(ctx context.Context, a openArguments) (any, error) {
	minutes := *cmp.Or(a.IdleMinutes, new(defaultIdleMinutes))
	if minutes < 1 || minutes > mostIdleMinutes {
		return nil, output.Usage.Errorf("idle_timeout_minutes must be from 1 to %d, not %d", mostIdleMinutes, minutes)
	}
	if err := checkStart(a.Service, a.URL); err != nil {
		return nil, err
	}
	_, missing := logins.Find(a.Service)
	b, tab, result, err := s.browsers.open(ctx, a.Service, a.URL, time.Duration(minutes)*time.Minute)
	if err != nil {
		return nil, err
	}
	defer s.browsers.release(b)
	reply := opened{BrowserID: b.id, TabID: tab.ID(), outcome: outcomeOf(result)}
	if address, err := webAddress(a.URL); err == nil && missing == nil {
		if err := tab.CheckLogin(ctx, address); errors.Is(err, output.LoginExpired) {
			reply.Note = err.Error()
		}
	}
	return reply, nil
}

// checkStart finds what is wrong with a call before a browser is started for it.
func checkStart(service, address string) error {
	if service != "" {
		if err := logins.CheckName(service); err != nil {
			return err
		}
	}
	return browser.Action{Kind: "navigate", URL: address}.Validate()
}

type inspectArguments struct {
	liveTab
	Mode string `json:"mode" enum:"forms page snapshot"`
	viewArguments
}

func (s *Server) browseInspect(ctx context.Context, a inspectArguments) (any, error) {
	view, err := a.view()
	if err != nil {
		return nil, err
	}
	if a.Mode != "page" && narrows(view) {
		return nil, output.Usage.Errorf("only, outline, section and find need mode=page")
	}
	return s.inTab(ctx, a.liveTab, func(ctx context.Context, tab *browser.Tab) (any, error) {
		switch a.Mode {
		case "page":
			page, err := readTab(ctx, tab, view)
			return prose(page), err
		case "snapshot":
			tree, err := tab.Snapshot(ctx, browser.SnapshotOptions{Compact: true})
			if err != nil {
				return nil, err
			}
			shown, err := cut("", tree.Text, view)
			return prose(cmp.Or(shown, "The page is empty.")), err
		default:
			fields, err := tab.Internals().Forms(ctx)
			if err != nil {
				return nil, err
			}
			return fitFields(tab.URL(), fields, view.Offset, view.MaxTokens), nil
		}
	})
}

type formListing struct {
	URL    string           `json:"url"`
	Fields []live.FormField `json:"fields"`
	Note   string           `json:"note,omitempty"`
}

// fitFields lists as many fields from an offset as a budget holds, and always one.
func fitFields(address string, fields []live.FormField, offset, budget int) formListing {
	form, spent := formListing{URL: address, Fields: []live.FormField{}}, 0
	for i := offset; i < len(fields); i++ {
		if spent += text.Tokens(encode(fields[i])); budget > 0 && spent > budget && i > offset {
			form.Note = fmt.Sprintf("Cut: %d fields are left. For more, ask again with offset=%d.", len(fields)-i, i)
			break
		}
		form.Fields = append(form.Fields, fields[i])
	}
	return form
}

type fillArguments struct {
	liveTab
	Fields []field `json:"fields" required:"true"`
}

func (s *Server) browseFill(ctx context.Context, a fillArguments) (any, error) {
	action, err := fillAction(a.Fields)
	if err != nil {
		return nil, err
	}
	return s.doInTab(ctx, a.liveTab, action)
}

type clickArguments struct {
	liveTab
	Selector          string `json:"selector"`
	Ref               string `json:"ref"`
	WaitForNavigation bool   `json:"wait_for_navigation"`
	Dialog            string `json:"dialog" enum:"accept dismiss"`
}

func (s *Server) browseClick(ctx context.Context, a clickArguments) (any, error) {
	return s.inTab(ctx, a.liveTab, func(ctx context.Context, tab *browser.Tab) (any, error) {
		before := tab.URL()
		clicked, err := do(ctx, tab, browser.Action{Kind: "click", Selector: a.Selector, Ref: a.Ref, Dialog: a.Dialog})
		if err != nil || !a.WaitForNavigation || clicked.Status != 0 || clicked.URL != before {
			return clicked, err
		}
		patient, cancel := s.within(ctx, lateNavigationLimit)
		defer cancel()
		for tab.URL() == before {
			select {
			case <-patient.Done():
				clicked.Changes += "\nNo navigation followed."
				return clicked, ctx.Err()
			case <-time.After(watchInterval):
			}
		}
		loaded, err := do(ctx, tab, browser.Action{Kind: "wait", LoadState: "load"})
		clicked.URL, clicked.Changes = loaded.URL, clicked.Changes+"\nThen it went to "+loaded.URL
		return clicked, err
	})
}

type gotoArguments struct {
	liveTab
	URL string `json:"url" required:"true"`
}

func (s *Server) browseGoto(ctx context.Context, a gotoArguments) (any, error) {
	return s.doInTab(ctx, a.liveTab, browser.Action{Kind: "navigate", URL: a.URL})
}

type closeArguments struct {
	BrowserID string `json:"browser_id" required:"true"`
}

// saving says whether a browser's login is stored.
type saving struct {
	SessionSaved bool   `json:"session_saved"`
	SaveError    string `json:"save_error,omitempty"`
}

func (b *liveBrowser) save() saving {
	saved, err := b.SaveLogin()
	if err != nil {
		return saving{SaveError: err.Error()}
	}
	return saving{SessionSaved: saved}
}

func (s *Server) browseClose(_ context.Context, a closeArguments) (any, error) {
	b, err := s.browsers.find(a.BrowserID)
	if err != nil {
		return nil, err
	}
	s.browsers.close(b, closedByCall)
	return struct {
		Closed bool `json:"closed"`
		saving
	}{true, b.save()}, nil
}

type tabListing struct {
	TabID   string `json:"tab_id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

func (s *Server) browseList(ctx context.Context, _ struct{}) (any, error) {
	listings := s.browsers.list()
	for i, l := range listings {
		tabs, err := l.browser.Tabs(ctx)
		if err != nil {
			return nil, err
		}
		listings[i].Tabs = []tabListing{}
		for _, tab := range tabs {
			listings[i].Tabs = append(listings[i].Tabs, tabListing{tab.ID, tab.Title, tab.URL, tab.Current})
		}
	}
	return map[string]any{"browsers": listings}, nil
}
