package crawl

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/internal/site/triage"
	"awr/output"
	"awr/reader"
)

// begin takes the crawl's scope from its start page, and leaves a transaction open for that page.
// Until it succeeds, the folder is as the last crawl left it. isDone is set if the start has moved.
func (r *run) begin(ctx context.Context, o outcome) (isDone bool, err error) {
	if target, ok := errors.AsType[redirected](o.err); ok {
		r.store.markDone(o.key)
		r.store.requeue(job{key: target.to, isStart: true, isTarget: true})
		if origin := weburl.Origin(target.to); origin != r.scope.Origin {
			r.scope.Origin = origin
			err = r.readRobots(ctx)
		}
		return true, cmp.Or(err, r.checkStart(target.to))
	}
	var links []reader.Link
	switch {
	case o.err == nil:
		links = o.page.Links
	case errors.Is(o.err, reader.ErrUnchanged):
		links, _ = reader.LoadLinks(filepath.Join(r.Dir, o.earlier.PageID))
	default:
		return false, o.err
	}
	if o.page != nil {
		if _, isSure := mayStandIn(o.page, o.earlier); isSure {
			return false, output.Failed.Errorf("the start page now shows %q, which looks like an outage or a sign-in", text.Clip(o.page.Title, 80)).
				WithHint("Try again later«, or sign in and pass %s». If that page is meant, remove the folder %s.", output.Setting("session"), o.earlier.PageID)
		}
	}
	r.scope.Place = placeOf(o.key, links)
	// A redirect to a first page within the folder that was named does not narrow the crawl.
	if named := strings.TrimSuffix(clean(r.Start.URL), "/") + "/"; strings.HasPrefix(o.key, named) {
		r.scope.Folder = strings.TrimPrefix(named, r.scope.Origin)
	}
	r.state.Scope, r.state.Missing = r.scope.Place, r.probe(ctx)
	fellBack := o.page != nil && skeletonOf(o.page) == r.state.Missing
	if fellBack && o.earlier.Dir != "" && !r.state.FellBackToStart && seenOf(o.page).Text != o.earlier.Seen.Text {
		return false, output.Failed.Errorf("the site now answers every address with one page, as in an outage").WithHint("Try again later.")
	}
	r.state.FellBackToStart = fellBack || o.page == nil && r.state.FellBackToStart
	if err := r.startAnew(); err != nil {
		return false, err
	}
	r.store.Do("BEGIN")
	r.seed(ctx, o.job)
	r.state.HasBegun = ctx.Err() == nil
	return false, ctx.Err()
}

func (r *run) checkStart(address string) error {
	if r.scope.robots.Allows(address) {
		return nil
	}
	return output.Forbidden.Errorf("robots.txt disallows %s", address).WithHint("If the site is yours, pass %s.", output.Setting("ignore-robots"))
}

// startAnew forgets what the last crawl changed.
func (r *run) startAnew() error {
	if r.Dir == "" {
		return nil
	}
	r.store.Do("BEGIN")
	r.store.eachRecord(func(record site.Record) {
		if record.Change == site.New || record.Change == site.Changed {
			record.Change = site.Same
			r.store.put(record)
		}
	})
	r.store.Do("COMMIT")
	return unwritable(cmp.Or(r.store.publish(), os.RemoveAll(site.BeforeDir(r.Dir, ""))))
}

// probe asks for a page that no site has, and returns its skeleton if the answer is no error.
func (r *run) probe(ctx context.Context) string {
	address := r.scope.Origin + r.scope.Folder + "awr-asks-for-nothing-here"
	if r.Depth == 0 || !r.scope.robots.Allows(address) {
		return ""
	}
	if _, err := r.fetch(ctx, address); err != nil {
		return ""
	}
	options := r.optionsFor(address)
	options.Triage = unsparing{triage.New()}
	options.Admit = func(hop string) error {
		if weburl.Origin(hop) != r.scope.Origin {
			return errOutside
		}
		return r.pace.wait(ctx)
	}
	page, err := reader.ConvertURL(ctx, address, options)
	if err != nil {
		return ""
	}
	return skeletonOf(page)
}
