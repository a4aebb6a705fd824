package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
)

const (
	defaultIdleMinutes, mostIdleMinutes = 15, 60
	// lateNavigationLimit is the wait for a navigation that starts after a click has settled.
	lateNavigationLimit = 15 * time.Second
	lookInterval        = 250 * time.Millisecond
)

// liveTab names a tab of a live browser. The default is the one that was used last.
type liveTab struct {
	BrowserID string `json:"browser_id" required:"true"`
	TabID     string `json:"tab_id"`
}

func (s *Server) inTab(ctx context.Context, at liveTab, work tabFunc) (value any, err error) {
	b, err := s.service.Temporary(at.BrowserID)
	if err != nil {
		return nil, err
	}
	err = b.Use(ctx, at.TabID, work.into(&value))
	return value, err
}

// actInTab is inTab for work that acts, after which the page may be asked for.
func (s *Server) actInTab(ctx context.Context, at liveTab, then thenRead, work tabFunc) (any, error) {
	work, err := then.after(work)
	if err != nil {
		return nil, err
	}
	return s.inTab(ctx, at, work)
}

func (s *Server) doInTab(ctx context.Context, at liveTab, then thenRead, action browser.Action) (any, error) {
	return s.actInTab(ctx, at, then, func(ctx context.Context, tab service.Tab) (any, error) { return do(ctx, tab, action) })
}

type openArguments struct {
	Service     string    `json:"service"`
	URL         string    `json:"url" required:"true"`
	IdleMinutes *int      `json:"idle_timeout_minutes" doc:"1 to 60, default 15"`
	Emulate     emulation `json:"emulate"`
	thenRead
}

type opened struct {
	BrowserID string `json:"browser_id"`
	TabID     string `json:"tab_id"`
	outcome
}

func (s *Server) browseOpen(ctx context.Context, a openArguments) (any, error) {
	minutes := *cmp.Or(a.IdleMinutes, new(defaultIdleMinutes))
	if minutes < 1 || minutes > mostIdleMinutes {
		return nil, output.Usage.Errorf("idle_timeout_minutes must be from 1 to %d, not %d", mostIdleMinutes, minutes)
	}
	view, reads, err := a.view()
	if err != nil {
		return nil, err
	}
	b, result, err := s.service.OpenTemporary(ctx, a.Service, a.URL, browser.Emulation(a.Emulate), time.Duration(minutes)*time.Minute)
	if err != nil {
		return nil, err
	}
	defer b.Release()
	report := opened{b.Name, result.TargetID, outcomeOf(result)}
	if !reads {
		return report, nil
	}
	tab, err := b.Tab(ctx, result.TargetID)
	if err != nil {
		return prose(encode(report), unread(err)), nil
	}
	return withPage(ctx, tab, report, view), nil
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
	return s.inTab(ctx, a.liveTab, func(ctx context.Context, tab service.Tab) (any, error) {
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
	thenRead
}

func (s *Server) browseFill(ctx context.Context, a fillArguments) (any, error) {
	action, err := fillAction(a.Fields)
	if err != nil {
		return nil, err
	}
	return s.doInTab(ctx, a.liveTab, a.thenRead, action)
}

type clickArguments struct {
	liveTab
	Selector          string `json:"selector"`
	Ref               string `json:"ref"`
	WaitForNavigation bool   `json:"wait_for_navigation"`
	Dialog            string `json:"dialog" enum:"accept dismiss"`
	thenRead
}

func (s *Server) browseClick(ctx context.Context, a clickArguments) (any, error) {
	return s.actInTab(ctx, a.liveTab, a.thenRead, func(ctx context.Context, tab service.Tab) (any, error) {
		before := tab.URL()
		clicked, err := do(ctx, tab, browser.Action{Kind: "click", Selector: a.Selector, Ref: a.Ref, Dialog: a.Dialog})
		if err != nil || !a.WaitForNavigation || clicked.Status != 0 || clicked.URL != before {
			return clicked, err
		}
		patient, cancel := s.service.Within(ctx, lateNavigationLimit)
		defer cancel()
		for tab.URL() == before {
			select {
			case <-patient.Done():
				clicked.Changes += "\nNo navigation followed."
				return clicked, ctx.Err()
			case <-time.After(lookInterval):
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
	thenRead
}

func (s *Server) browseGoto(ctx context.Context, a gotoArguments) (any, error) {
	return s.doInTab(ctx, a.liveTab, a.thenRead, browser.Action{Kind: "navigate", URL: a.URL})
}

type closeArguments struct {
	BrowserID string `json:"browser_id" required:"true"`
}

// saving says whether a browser's login is stored.
type saving struct {
	SessionSaved bool   `json:"session_saved"`
	SaveError    string `json:"save_error,omitempty"`
}

func savingOf(saved bool, err error) saving {
	if err != nil {
		return saving{SaveError: err.Error()}
	}
	return saving{SessionSaved: saved}
}

func (s *Server) browseClose(_ context.Context, a closeArguments) (any, error) {
	b, err := s.service.Temporary(a.BrowserID)
	if err != nil {
		return nil, err
	}
	b.Close("browse_close was called")
	return struct {
		Closed bool `json:"closed"`
		saving
	}{true, savingOf(b.SaveLogin())}, nil
}

type tabListing struct {
	TabID   string `json:"tab_id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

type listing struct {
	BrowserID          string       `json:"browser_id"`
	Service            string       `json:"service,omitempty"`
	State              string       `json:"state"`
	AgeSeconds         int          `json:"age_seconds"`
	IdleSeconds        int          `json:"idle_seconds"`
	IdleTimeoutMinutes int          `json:"idle_timeout_minutes"`
	Tabs               []tabListing `json:"tabs"`
}

func (s *Server) browseList(ctx context.Context, _ struct{}) (any, error) {
	listings := []listing{}
	for _, b := range s.service.ListTemporary() {
		l := listing{b.Name, b.Options.Session, "active", s.secondsSince(b.Opened), int(b.Idle.Seconds()), int(b.IdleLimit.Minutes()), []tabListing{}}
		if b.HandedOff {
			l.State = "handoff"
		}
		tabs, err := b.Tabs(ctx)
		if err != nil {
			return nil, err
		}
		for _, tab := range tabs {
			l.Tabs = append(l.Tabs, tabListing{tab.ID, tab.Title, tab.URL, tab.Current})
		}
		listings = append(listings, l)
	}
	return map[string]any{"browsers": listings}, nil
}
