package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// commit judges an outcome, and stores all that follows from it in one transaction.
func (r *run) commit(ctx context.Context, o outcome) error {
	if errors.Is(o.err, output.LoginExpired) || errors.Is(o.err, errPaused) || errors.Is(o.err, output.NoBrowser) {
		return o.err
	}
	if o.page != nil && r.Options.BaseURL == "" && clean(o.page.SourceURL) != o.key && o.earlier.Dir == "" && !o.isTarget && weburl.IsWeb(o.key) {
		o.page, o.err = nil, redirected{clean(o.page.SourceURL)}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if o.isStart && !r.state.HasBegun {
		if isDone, err := r.begin(ctx, o); err != nil || isDone {
			return err
		}
		o.earlier.Change = r.store.recordOf(o.key).Change
	} else {
		r.store.Do("BEGIN")
	}
	r.store.markDone(o.key)
	record, err := r.judge(ctx, o)
	if err != nil {
		return err
	}
	if record.PageID != "" {
		r.store.put(record)
	} else if o.isRemoved && r.store.isDone(o.key) {
		o.earlier.OK, o.earlier.Change = false, site.Gone
		r.store.put(o.earlier)
	}
	r.state.Tally.Requests++
	r.state.Misjudged = r.triage.Misjudged()
	r.store.setState(r.state)
	if r.store.Do("COMMIT"); r.store.Err() != nil || record.PageID == "" {
		return unwritable(r.store.Err())
	}
	if err := r.store.appendToIndex(record); err != nil || o.isRedo && record.OK {
		return unwritable(err)
	}
	return r.Report(record)
}

// judge returns the record of an outcome, or none if the address gets none.
func (r *run) judge(ctx context.Context, o outcome) (none site.Record, _ error) {
	tally, hasCopy := &r.state.Tally, o.earlier.Dir != "" && o.earlier.Change != site.Gone
	status, _ := errors.AsType[reader.StatusError](o.err)
	isMissing := status.Status == http.StatusNotFound || status.Status == http.StatusGone || r.scope.Origin == localOrigin && errors.Is(o.err, fs.ErrNotExist)
	if o.isRedo {
		r.store.Do("UPDATE pages SET skippedAs = '' WHERE key = ?", o.key)
		*r.countOf(o.earlier.Change)--
	}
	if target, ok := errors.AsType[redirected](o.err); ok {
		r.enqueue(target.to, job{wave: o.wave + 1, depth: o.depth, isTarget: true})
		return none, nil
	}
	switch {
	case o.err == nil:
		return r.judgePage(ctx, o)
	case errors.Is(o.err, reader.ErrUnchanged):
		return r.confirm(o)
	case isMissing && o.earlier.Dir != "":
		return r.markGone(ctx, o)
	case isMissing && o.earlier.Change != site.Gone:
		tally.Broken++
		r.Remark(fmt.Sprintf("A link is broken: %v", o.err))
	case isMissing:
	case hasCopy:
		return r.fail(o, o.err), nil
	case errors.As(o.err, new(sameBytes)):
		tally.Duplicates++
	case errors.Is(o.err, errRobots):
		tally.Refused++
	case errors.Is(o.err, output.Unsupported):
		tally.Unsupported++
	case !errors.As(o.err, new(refused)):
		return r.fail(o, o.err), nil
	}
	return none, nil
}

func (r *run) countOf(change site.Change) *int {
	tally := &r.state.Tally
	return cmp.Or(map[site.Change]*int{site.New: &tally.New, site.Changed: &tally.Changed}[change], &tally.Same)
}

const mostCopiesFollowed = 5

// judgePage stores a page, unless it is no page of its own. Then any earlier copy stays.
func (r *run) judgePage(ctx context.Context, o outcome) (none site.Record, _ error) {
	page, tally, hasCopy := o.page, &r.state.Tally, o.earlier.Dir != "" && o.earlier.Change != site.Gone
	seen, skeleton := seenOf(page), skeletonOf(page)
	seen.Series = seriesOf(page, skeleton)
	if tally.Converted++; page.Visit.Rendered {
		tally.Rendered++
	}
	leaveOut := func(count *int, why string) (site.Record, error) {
		if hasCopy {
			return r.fail(o, output.Failed.Errorf("%s: %s", o.key, why).WithHint("If that is meant, remove its folder.")), nil
		}
		*count++
		return none, nil
	}
	isAsBefore := hasCopy && seen.Text == o.earlier.Seen.Text
	owner, isCopy := r.store.find("text", seen.Text)
	isCopy = isCopy && owner.PageID != o.earlier.PageID && !isAsBefore
	if canonical := clean(page.Visit.Canonical); !hasCopy && !isCopy && canonical != o.key && r.scope.refusal(canonical) == nil {
		// Some sites call one address that of all their pages.
		owner = r.store.recordOf(canonical)
		if isCopy = owner.Dir != "" && owner.Change != site.Gone && owner.Title == page.Title; !r.store.isDone(canonical) && !o.hasWaited && !o.isStart {
			r.enqueue(canonical, job{wave: o.wave + 1, depth: o.depth})
			return none, r.putOff(o, o.wave+2)
		}
	}
	follow := func() {
		if !page.Visit.NoFollow || r.IgnoreRobots {
			r.follow(o.job, seen.Series, page.Links, page.Visit.MoreLinks)
		}
	}
	moved, standIn := clean(page.SourceURL), "stand-in "+seen.Text
	hasMoved := hasCopy && moved != clean(o.earlier.SourceURL)
	switch may, isSure := mayStandIn(page, o.earlier); {
	case isAsBefore:
		r.isEndless(o.job, seen.Series)
	case hasCopy && (isSure || may && o.hasWaited && r.store.count(standIn, 0) > 1):
		return leaveOut(nil, fmt.Sprintf("it now shows %q, which looks like an outage or a sign-in", text.Clip(page.Title, 80)))
	case skeleton == r.state.Missing && !o.isStart:
		return leaveOut(&tally.Broken, "the site answers as it does for a page that it lacks")
	case hasMoved && page.Visit.HasMoved && moved != o.key && !o.isStart && !logins.IsSignInAddress(moved):
		r.enqueue(moved, job{wave: o.wave + 1, depth: o.depth, isTarget: true})
		o.err = output.NotFound.Errorf("%s: it has moved for good to %s", o.key, moved).WithHint("That page has a record of its own.")
		return r.markGone(ctx, o)
	case hasMoved && page.Title != o.earlier.Title:
		r.enqueue(moved, job{wave: o.wave + 1, depth: o.depth, isTarget: true})
		return leaveOut(nil, "it now leads to another page, "+moved)
	case isCopy && !hasCopy && !o.hasWaited && !r.store.isDone(owner.Key):
		return none, r.putOff(o, lastWave) // The page may have moved here.
	case hasCopy && may && !isCopy && !o.hasWaited && !o.isStart:
		// Whether other pages now show the same is known at the end.
		r.store.count(standIn, 1)
		r.followCopy(o)
		return none, r.putOff(o, lastWave)
	case r.isEndless(o.job, seen.Series) && !hasCopy:
		if r.store.count("told "+seen.Series, 1) == 1 {
			r.Remark("Left out, with others like it, as one of an endless series: " + o.key)
		}
		return leaveOut(&tally.Endless, "")
	case isCopy:
		// A copy may link to more, but one with a session in its address would do so without end.
		if r.store.count("copy "+seen.Text, 1) <= mostCopiesFollowed {
			follow()
		}
		return leaveOut(&tally.Duplicates, "it now shows the same as "+owner.PageID)
	}
	if follow(); page.Visit.NoIndex && !r.IgnoreRobots {
		return leaveOut(&tally.Refused, "it now asks not to be indexed")
	}
	return r.keep(ctx, o, seen)
}

func (r *run) putOff(o outcome, wave int) error {
	o.wave, o.hasWaited = wave, true
	r.store.requeue(o.job)
	return nil
}

// keep saves a page under its ID.
func (r *run) keep(ctx context.Context, o outcome, seen site.Seen) (site.Record, error) {
	page, earlier := o.page, o.earlier
	record := site.NewRecord(r.sourceOf(o.key), r.numberFor(o))
	switch record.Change = site.Changed; {
	case earlier.Dir == "" || earlier.Change == site.Gone || o.isRedo && earlier.Change == site.New:
		record.Change = site.New
	case seen.Text == earlier.Seen.Text && seen.Links == earlier.Seen.Links:
		record.Change = cmp.Or(earlier.Change, site.Same)
	}
	page.ID, record.OK, record.Title, record.SourceURL, record.Notes = record.PageID, true, page.Title, page.SourceURL, page.Notes.Say(output.Shell)
	record.Dir, record.Settings, record.Rendered, record.Seen = page.ID, r.settings, page.Visit.Rendered, seen
	if r.Dir != "" {
		if record.Change != site.New {
			if err := r.setAsideCopy(ctx, earlier); err != nil {
				return record, err
			}
		}
		if err := site.Save(page, earlier, r.Dir, r.View); err != nil {
			o.earlier.PageID = record.PageID
			return r.fail(o, fmt.Errorf("%s: %w", o.key, err)), nil
		}
	}
	*r.countOf(record.Change)++
	r.store.put(record)
	r.store.Do("UPDATE pages SET skippedAs = ? WHERE number = ?", page.Visit.SkippedAs, record.Number())
	r.store.putEdges(record.Number(), page)
	return record, nil
}

// numberFor gives a new page the next number whose folder is free, or is its own from before a kill.
func (r *run) numberFor(o outcome) int {
	if o.earlier.PageID != "" {
		return o.earlier.Number()
	}
	for {
		r.state.Highest++
		dir := filepath.Join(r.Dir, site.NewRecord(site.Source{}, r.state.Highest).PageID)
		if _, err := os.Lstat(dir); r.Dir == "" || err != nil {
			return r.state.Highest
		}
		if folder, err := reader.ReadFolder(dir); err == nil && clean(folder.SourceURL) == o.key {
			return r.state.Highest
		}
	}
}

// setAsideCopy keeps a page as it was before this crawl, for an export of what has changed.
func (r *run) setAsideCopy(ctx context.Context, record site.Record) error {
	before := site.BeforeDir(r.Dir, record.PageID)
	if _, err := os.Stat(before); err == nil {
		return nil
	}
	page, err := reader.LoadFolder(ctx, filepath.Join(r.Dir, record.PageID))
	if err != nil {
		return ctx.Err() // A page that is damaged counts as new.
	}
	return page.Save(before)
}

// confirm keeps a page that has not changed, and follows the links that were saved with it.
func (r *run) confirm(o outcome) (site.Record, error) {
	record := o.earlier
	record.OK, record.Error, record.Code, record.Hint, record.Change = true, "", "", "", site.Same
	r.state.Tally.Same++
	r.isEndless(o.job, record.Seen.Series)
	r.followCopy(o)
	return record, nil
}

// followCopy follows the links that were saved with a page.
func (r *run) followCopy(o outcome) {
	if o.earlier.Dir != "" && r.Dir != "" && (!o.earlier.Seen.NoFollow || r.IgnoreRobots) && r.scope.Origin != localOrigin {
		links, _ := reader.LoadLinks(filepath.Join(r.Dir, o.earlier.PageID)) // Its pages are recalled anyway.
		r.follow(o.job, o.earlier.Seen.Series, links)
	}
}

func (r *run) markGone(ctx context.Context, o outcome) (site.Record, error) {
	record := o.earlier.Failed(o.err)
	if record.Change = site.Gone; o.earlier.Change == site.Gone {
		return site.Record{}, nil
	}
	r.state.Tally.Gone++
	r.store.Do("DELETE FROM edges WHERE number = ?", record.Number())
	return record, r.setAsideCopy(ctx, record)
}

// fail records a failure, which leaves any copy as it is. The links of that copy are still followed.
func (r *run) fail(o outcome, err error) site.Record {
	record := o.earlier
	if record.Key == "" {
		record = site.NewRecord(r.sourceOf(o.key), r.numberFor(o))
	}
	r.followCopy(o)
	r.state.Tally.Failed++
	return record.Failed(err)
}

const mostSignOutsTold = 10

// follow puts a page's links in the frontier.
func (r *run) follow(from job, skeleton string, lists ...[]reader.Link) {
	if r.Depth >= 0 && from.depth >= r.Depth || r.scope.Origin == localOrigin {
		return
	}
	next := job{wave: from.wave + 1, depth: from.depth + 1, skeleton: skeleton}
	if skeleton != "" && skeleton == from.skeleton {
		next.streak = from.streak + 1
	}
	for _, links := range lists {
		for _, link := range links {
			switch address := clean(link.URL); {
			case link.Kind == "anchor" || link.Kind == "external":
			case !logins.SaysSignOut(link.Text) && !signsOut(address):
				r.enqueue(link.URL, next)
			case !strings.Contains(link.URL, "#") && r.store.count("sign-out", 0) < mostSignOutsTold && r.store.count("told "+address, 1) == 1:
				r.store.count("sign-out", 1)
				r.Remark("Not followed, as it looks like a sign-out: " + strings.Split(address, "?")[0])
			}
		}
	}
}

// enqueue adds an address that is in scope. One that is refused is counted, once.
func (r *run) enqueue(address string, j job) {
	// Most links are in a menu, and come again on every page.
	const mostRemembered = 10_000
	if address = weburl.WithoutFragment(address); r.recent[address] {
		return
	} else if len(r.recent) == mostRemembered {
		clear(r.recent)
	}
	r.recent[address], j.key = true, clean(address)
	switch err := r.scope.refusal(j.key); {
	case err == nil:
		r.store.enqueue(j)
	case errors.Is(err, errOutside) || r.store.isDone(j.key):
	default:
		r.store.enqueue(j)
		if r.store.markDone(j.key); errors.Is(err, errRobots) {
			r.state.Tally.Refused++
		} else {
			r.state.Tally.Endless++
		}
	}
}
