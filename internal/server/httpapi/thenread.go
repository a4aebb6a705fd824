package httpapi

import (
	"context"
	"net/url"

	"awr/internal/base/text"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

// thenRead asks for the page too, in the reply to an action.
type thenRead struct {
	Read bool `json:"read" doc:"Add the page as it is afterwards, as GET /read gives it. Any field of a view asks for that too."`
	wire.ViewFields
}

func (r thenRead) validate() error { _, err := r.View(); return err }

// pageShown is the page in the reply to an action, or else why it could not be read.
type pageShown struct {
	Markdown   string   `json:"markdown,omitempty"`
	Notes      []string `json:"notes,omitempty"`
	NextOffset int      `json:"nextOffset,omitempty"`
	ReadError  string   `json:"readError,omitempty"`
}

// readAfter never fails, since the action must not look undone.
func (s *Server) readAfter(ctx context.Context, tab service.Tab, asked thenRead) *pageShown {
	if !asked.Read && !asked.IsGiven() {
		return nil
	}
	view, _ := asked.View() // It was checked before the action.
	// A note's advice must lead to a read, since asking again would repeat the action.
	view.Dialect = output.Dialect{Spell: func(name, value string) string {
		if s.config.Private {
			return "'awr tab read " + output.Flag(name, value) + "'"
		}
		return "GET /read?" + url.Values{name: {value}}.Encode()
	}}
	page, err := tab.Read(ctx)
	if err != nil {
		return &pageShown{ReadError: text.Line(err.Error())}
	}
	shown, err := page.Show(view)
	if err != nil {
		return &pageShown{ReadError: text.Line(err.Error())}
	}
	return &pageShown{Markdown: shown.Text, Notes: shown.Notes, NextOffset: shown.NextOffset}
}
