package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
	"awr/reader"
)

// thenRead asks for the page too, in the result of an action. The views are as in browse_inspect,
// and are not listed again.
type thenRead struct {
	Read      bool     `json:"read"`
	Only      []string `json:"only" unlisted:"true"`
	Outline   bool     `json:"outline" unlisted:"true"`
	Section   []string `json:"section" unlisted:"true"`
	Find      string   `json:"find" unlisted:"true"`
	Offset    int      `json:"offset" unlisted:"true"`
	MaxTokens *int     `json:"max_tokens" unlisted:"true"`
}

func (r thenRead) view() (_ reader.View, isAskedFor bool, _ error) {
	fields := wire.ViewFields{Only: r.Only, Outline: r.Outline, Section: r.Section, Find: r.Find, Offset: r.Offset, MaxTokens: r.MaxTokens}
	view, err := fields.View()
	view.Dialect = inspectDialect()
	return view, r.Read || fields.IsGiven(), err
}

// inspectDialect sends a note's advice to browse_inspect, since asking again would repeat the action.
func inspectDialect() output.Dialect {
	return output.Dialect{Spell: func(name, value string) string {
		return "browse_inspect mode=page " + dialectOf[inspectArguments]().Spell(name, value)
	}}
}

// after adds the page to what work returns, if that is asked for.
func (r thenRead) after(work tabFunc) (tabFunc, error) {
	view, isAskedFor, err := r.view()
	return func(ctx context.Context, tab service.Tab) (any, error) {
		report, err := work(ctx, tab)
		if err != nil || !isAskedFor {
			return report, err
		}
		return withPage(ctx, tab, report, view), nil
	}, err
}

// withPage never fails, since the actions must not look undone.
func withPage(ctx context.Context, tab service.Tab, report any, view reader.View) *mcp.CallToolResult {
	page, err := readTab(ctx, tab, view)
	if err != nil {
		page = unread(err)
	}
	return prose(encode(report), page)
}

func unread(err error) string {
	return "The actions were done, but the page could not be read.\n" + describe[actionArguments](err)
}
