package mcpserver

import (
	"context"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/server/httpapi"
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
	viewArguments
}

func (s *Server) fetchPage(ctx context.Context, a fetchArguments) (any, error) {
	view, err := a.view()
	if err != nil {
		return nil, err
	}
	page, err := s.pageFor(ctx, a)
	if err != nil {
		return nil, err
	}
	var shown string
	switch a.Format {
	case "html":
		shown, err = cut("Page ID: "+page.ID+"\n", page.html, view)
	case "text":
		shown, err = httpapi.Show(page.Page, view)
		shown = plainText(shown)
	default:
		shown, err = httpapi.Show(page.Page, view)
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
	case a.Format == "html" && page.html == "" || a.Render+a.WaitFor+a.Charset != "" && a.Offset == 0:
		return s.fetch(ctx, page.SourceURL, a)
	default:
		return page, nil
	}
}

func (s *Server) fetch(ctx context.Context, typed string, a fetchArguments) (*fetched, error) {
	address, err := webAddress(typed)
	if err != nil {
		return nil, err
	}
	recorder := &htmlRecorder{Renderer: s.renderer}
	options := s.readerOptions()
	options.Render, options.WaitFor, options.Charset = reader.RenderMode(a.Render), a.WaitFor, a.Charset
	if options.Render == reader.RenderNever && (a.Format == "html" || a.WaitFor != "") {
		return nil, output.Usage.Errorf("render=never rules out format=html and wait_for")
	}
	if a.Format == "html" {
		options.Renderer, options.Render = recorder, reader.RenderAlways
	}
	release, err := s.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	converted, err := reader.ConvertURL(ctx, address, options)
	if err != nil {
		return nil, err
	}
	if a.Format == "html" && recorder.html == "" {
		return nil, output.Unsupported.Errorf("%s is not an HTML page", text.Clip(converted.SourceURL, 300)).WithHint("Leave format out.")
	}
	page := &fetched{Page: converted, html: recorder.html}
	s.pages.add(page)
	return page, nil
}

// readerOptions are those for an address that a client chose.
func (s *Server) readerOptions() reader.Options {
	return reader.Options{Renderer: s.renderer, Guarded: true, AllowPrivate: s.config.Browser.AllowPrivate}
}

func webAddress(typed string) (string, error) {
	address, ok := weburl.FromTyped(typed)
	if !ok {
		address, ok = weburl.Normalize(typed)
	}
	const hint = "Give an address that starts with http:// or https://."
	switch {
	case !ok:
		return "", output.Usage.Errorf("%q is not a web address", text.Clip(typed, 200)).WithHint(hint)
	case !weburl.IsWeb(address):
		return "", output.Forbidden.Errorf("%s: addresses cannot be opened", text.Clip(weburl.Scheme(address), 40)).WithHint(hint)
	}
	return address, nil
}

// htmlRecorder keeps the HTML that a renderer hands to the reader.
type htmlRecorder struct {
	reader.Renderer
	html string
}

func (r *htmlRecorder) Render(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	rendering, err := r.Renderer.Render(ctx, request)
	if err == nil {
		r.html = rendering.HTML
	}
	return rendering, err
}
