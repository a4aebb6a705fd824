package mcpserver

import (
	"context"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

type fetchArguments struct {
	URL     string `json:"url"`
	PageID  string `json:"page_id"`
	LinkID  string `json:"link_id"`
	Format  string `json:"format" enum:"markdown text html"`
	Render  string `json:"render" enum:"auto if-empty always never"`
	WaitFor string `json:"wait_for" doc:"CSS selector"`
	Charset string `json:"charset" unlisted:"true"`
	OCRLang string `json:"ocr_lang" unlisted:"true"`
	Pages   string `json:"pages" doc:"Of a PDF, as 3-5"`
	viewArguments
}

func (s *Server) fetchPage(ctx context.Context, a fetchArguments) (any, error) {
	view, err := a.view()
	if err != nil {
		return nil, err
	}
	if a.Pages != "" {
		var ok bool
		if view.Pages, ok = text.Numbers(a.Pages); !ok {
			return nil, output.Usage.Errorf("%q names no pages", text.Clip(a.Pages, 60)).WithHint("Use numbers, such as 3,5 or 2-4.")
		}
	}
	page, err := s.pageFor(ctx, a)
	if err != nil {
		return nil, err
	}
	var shown string
	view.Dialect = dialectOf[fetchArguments]()
	switch a.Format {
	case "html":
		shown, err = cut("Page ID: "+page.ID+"\n", page.HTML, view)
	case "text":
		shown, err = page.Text(view)
	default:
		shown, err = page.View(view)
	}
	return prose(shown), err
}

// pageFor returns the page that the arguments name, from the cache if it can.
func (s *Server) pageFor(ctx context.Context, a fetchArguments) (*fetched, error) {
	if (a.URL == "") == (a.PageID == "") || a.URL != "" && a.LinkID != "" {
		return nil, output.Usage.Errorf("give either url, or page_id with or without link_id")
	}
	if a.URL != "" {
		return s.fetch(ctx, a.URL, a)
	}
	page, err := s.pages.get(a.PageID)
	switch {
	case err != nil:
		return nil, err
	case a.LinkID != "":
		link, err := page.link(a.LinkID)
		if err != nil {
			return nil, err
		}
		if link.Kind == "contact" {
			return nil, output.Unsupported.Errorf("%s is not a page, but %s", link.ID, text.Clip(link.URL, 300)).WithHint("")
		}
		return s.fetch(ctx, link.URL, a)
	case a.Format == "html" && page.HTML == "" || a.Render+a.WaitFor+a.Charset+a.OCRLang != "" && a.Offset == 0:
		return s.fetch(ctx, page.SourceURL, a)
	default:
		return page, nil
	}
}

func (s *Server) fetch(ctx context.Context, address string, a fetchArguments) (*fetched, error) {
	options := reader.Options{Render: reader.RenderMode(a.Render), WaitFor: a.WaitFor, Charset: a.Charset, OCRLanguages: a.OCRLang}
	if options.Render == reader.RenderNever && (a.Format == "html" || a.WaitFor != "") {
		return nil, output.Usage.Errorf("render=never rules out format=html and wait_for")
	}
	if a.Format == "html" {
		options.Render = reader.RenderAlways
	}
	converted, err := s.service.Fetch(ctx, address, options)
	switch {
	case err != nil:
		return nil, err
	case a.Format != "html":
		converted.HTML = ""
	case converted.HTML == "":
		return nil, output.Unsupported.Errorf("%s is not an HTML page", text.Clip(converted.SourceURL, 300)).WithHint("Leave format out.")
	}
	page := &fetched{Fetched: converted}
	s.pages.add(page)
	return page, nil
}
