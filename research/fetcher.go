package research

import (
	"context"
	"errors"
	"slices"

	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// fetcher is the one gate between an address that a model chose and a page.
type fetcher struct {
	options      reader.Options
	allowPrivate bool
	// origins are those that the user named.
	origins []string
	// signIns maps a starting address to its form with a user and password, which no model sees.
	signIns map[string]string
	// corpus, if it is set, stands in for all of the web but origins.
	corpus *site.Corpus
}

// allow admits the origin of an address that the user typed, and returns the address.
func (f *fetcher) allow(typed string) (string, error) {
	full, ok := weburl.FromTyped(typed)
	if !ok || !weburl.IsWeb(full) {
		return "", output.Usage.Errorf("a starting address is not an http or https URL").
			WithHint("To research local files, convert them and pass the folder as %s.", output.Setting("corpus"))
	}
	address, _ := weburl.SplitCredentials(full)
	if f.signIns == nil {
		f.signIns = map[string]string{}
	}
	f.signIns[address], f.origins = full, append(f.origins, weburl.Origin(address))
	return address, nil
}

func (f *fetcher) fetch(ctx context.Context, address string, admit func(hop string) error) (*reader.Page, error) {
	named := slices.Contains(f.origins, weburl.Origin(address))
	if f.corpus != nil {
		if page, err := f.corpus.Page(ctx, address); !named || !errors.Is(err, output.NotFound) {
			return page, err
		}
	}
	if !weburl.IsWeb(address) {
		return nil, output.Forbidden.Errorf("only http and https addresses are opened")
	}
	options := f.options
	options.Admit = admit
	options.PublicOnly, options.AllowedOrigins = !f.allowPrivate, f.origins
	options.Guarded, options.AllowPrivate = true, f.allowPrivate
	if !named {
		options.Header = nil
	}
	if full, ok := f.signIns[address]; ok {
		address = full
	}
	page, err := reader.ConvertURL(ctx, address, options)
	if err == nil && !named {
		page.StartOrigin = "search"
	}
	return page, err
}
