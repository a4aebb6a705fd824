package mcpserver

import (
	"context"

	"awr/browser"
	"awr/internal/base/weburl"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
	"awr/reader"
)

// livePageID marks a page whose IDs must not pass for those of a fetched one.
const livePageID = "live"

// place is a page to open for one call, or else a live browser.
type place struct {
	Service   string    `json:"service"`
	URL       string    `json:"url"`
	BrowserID string    `json:"browser_id"`
	TabID     string    `json:"tab_id"`
	Emulate   emulation `json:"emulate"`
}

// emulation is a [browser.Emulation] with the names that tools use.
type emulation struct {
	Device      string `json:"device"`
	ColorScheme string `json:"color_scheme"`
	Locale      string `json:"locale"`
	Timezone    string `json:"timezone"`
}

// tabFunc is the work of a call on its tab.
type tabFunc func(context.Context, service.Tab) (any, error)

// into keeps the work's value, for a call of the service.
func (work tabFunc) into(value *any) func(context.Context, service.Tab) error {
	return func(ctx context.Context, tab service.Tab) (err error) {
		*value, err = work(ctx, tab)
		return err
	}
}

func (s *Server) at(ctx context.Context, p place, work tabFunc) (value any, err error) {
	switch as := browser.Emulation(p.Emulate); {
	case p.BrowserID != "" && p.URL+p.Service == "":
		return s.inTab(ctx, liveTab{p.BrowserID, p.TabID}, func(ctx context.Context, tab service.Tab) (any, error) {
			if as != (browser.Emulation{}) {
				if _, err := tab.Emulate(ctx, as); err != nil {
					return nil, err
				}
			}
			return work(ctx, tab)
		})
	case p.URL != "" && p.BrowserID+p.TabID == "":
		err = s.service.Visit(ctx, p.Service, p.URL, as, work.into(&value))
		return value, err
	default:
		return nil, output.Usage.Errorf("give either url (with service, for a saved login) or browser_id").
			WithHint("To load an address in a live browser, use browse_goto or a goto action.")
	}
}

type actionArguments struct {
	place
	Actions   []step `json:"actions"`
	Read      bool   `json:"read"`
	Find      string `json:"find"`
	Offset    int    `json:"offset"`
	MaxTokens *int   `json:"max_tokens"`
	// Section and Outline are for those who follow a note's advice.
	Section []string `json:"section" unlisted:"true"`
	Outline bool     `json:"outline" unlisted:"true"`
	Only    []string `json:"only" unlisted:"true"`
}

func (s *Server) browseAction(ctx context.Context, a actionArguments) (any, error) {
	actions, err := actionsOf(a.Actions)
	if err != nil {
		return nil, err
	}
	asked := viewArguments{a.Only, a.Outline, a.Section, a.Find, a.Offset, a.MaxTokens}
	view, err := asked.view()
	if err != nil {
		return nil, err
	}
	return s.at(ctx, a.place, func(ctx context.Context, tab service.Tab) (any, error) {
		if len(actions) == 0 && a.URL != "" && !weburl.IsWeb(tab.URL()) {
			page, err := s.readDocument(ctx, a.place, view)
			return prose(page), err
		}
		if len(actions) == 0 {
			page, err := readTab(ctx, tab, view)
			return prose(page), err
		}
		done, err := doAll(ctx, tab, actions)
		report := map[string]any{"results": done}
		if err != nil || a.BrowserID != "" && !a.Read && !wire.ViewFields(asked).IsGiven() {
			return report, err
		}
		if a.BrowserID != "" {
			view.Dialect = inspectDialect()
		}
		return withPage(ctx, tab, report, view), nil
	})
}

func readTab(ctx context.Context, tab service.Tab, view reader.View) (string, error) {
	page, err := tab.Read(ctx)
	if err != nil {
		return "", err
	}
	page.ID = livePageID
	return page.View(view)
}

// readDocument reads what a browser downloads in place of showing it, such as a PDF.
func (s *Server) readDocument(ctx context.Context, p place, view reader.View) (string, error) {
	page, err := s.service.FetchNow(ctx, p.URL, reader.Options{Session: p.Service, Render: reader.RenderNever})
	if err != nil {
		return "", err
	}
	page.ID = livePageID
	return page.View(view)
}
