package service

import (
	"context"
	"errors"
	"slices"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/logins"
	"awr/output"
	"awr/reader"
	"awr/research"
)

// Visit opens a page in a browser of its own, with a saved login if one is named, for one call.
func (s *Service) Visit(ctx context.Context, login, typed string, as browser.Emulation, work func(context.Context, Tab) error) error {
	address, err := guard.WebAddress(typed)
	if err != nil {
		return err
	}
	if login != "" {
		if _, err := logins.Load(login); errors.Is(err, output.NotFound) {
			return output.NotFound.Errorf("%w", err).WithHint("Sign in with %s, or leave %s out.", Tool("login"), output.Setting("service"))
		} else if err != nil {
			return err
		}
	}
	return s.inTurn(ctx, func() error {
		b, release, err := s.browserForVisit(login)
		if err != nil {
			return err
		}
		defer release()
		tab, _, err := b.Open(ctx, address, as)
		if err != nil {
			return err
		}
		if b.class == profile {
			defer tab.Close()
		}
		return work(ctx, tab)
	})
}

func (s *Service) browserForVisit(login string) (b *Browser, release func(), err error) {
	if login == "" && s.config.CDPURL != "" { // The user's Chrome asks them about each new connection.
		b, err = s.Profile("")
		return b, func() {}, err
	}
	options := s.config.BrowserOptions()
	options.Session, options.Headless = login, true
	b = newBrowser(oneOff, "", options)
	s.locked(func() { s.pool = append(s.pool, b) })
	return b, func() { b.end(); s.locked(func() { s.remove(b) }) }, nil
}

// Fetched is a page with the HTML that a browser showed, which is empty if none was needed.
type Fetched struct {
	*reader.Page
	HTML string
}

// Fetch converts an address that a client chose.
func (s *Service) Fetch(ctx context.Context, typed string, options reader.Options) (page Fetched, err error) {
	err = s.inTurn(ctx, func() error { page, err = s.FetchNow(ctx, typed, options); return err })
	return page, err
}

// FetchNow is [Service.Fetch] within a [Service.Visit], which has its turn already.
func (s *Service) FetchNow(ctx context.Context, typed string, options reader.Options) (Fetched, error) {
	address, err := guard.WebAddress(typed)
	if err != nil {
		return Fetched{}, err
	}
	recorder := &htmlRecorder{Renderer: s.renderer}
	options.Renderer, options.Guarded, options.AllowPrivate = recorder, true, s.config.AllowPrivate
	page, err := reader.ConvertURL(ctx, address, options)
	return Fetched{page, recorder.html}, err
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

// Question is what a client asks the researcher.
type Question struct {
	Query string
	// URLs are read in place of a search.
	URLs []string
	// AlsoSearches makes URLs only a start. Conversation is as in [research.Options].
	AlsoSearches bool
	Conversation string
	// Model, unless it is nil, replaces the configured one.
	Model   *research.Model
	OnEvent func(research.Event)
}

// Research is [research.Run] with the configured options.
func (s *Service) Research(ctx context.Context, q Question) (result *research.Result, err error) {
	options := s.config.Research
	options.URLs, options.OnEvent, options.Reader.Renderer = slices.Clone(q.URLs), q.OnEvent, s.renderer
	for i, typed := range q.URLs {
		if options.URLs[i], err = guard.WebAddress(typed); err != nil {
			return nil, err
		}
	}
	if options.Conversation = q.Conversation; q.AlsoSearches && options.Engine+options.Corpus == "" {
		options.Engine = "auto"
	}
	if q.Model != nil {
		options.Model = *q.Model
	}
	err = s.inTurn(ctx, func() error { result, err = research.Run(ctx, q.Query, options); return err })
	return result, err
}

// inTurn runs work once fewer than the most one-off calls are under way.
func (s *Service) inTurn(ctx context.Context, work func() error) error {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
