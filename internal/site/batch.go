// Package site converts many sources at once, politely, into a folder in which each
// page belongs to its source, and which a later run can resume or bring up to date.
package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"awr/internal/site/triage"
	"awr/output"
	"awr/reader"
)

// Batch is a list of sources, and what to do with them.
type Batch struct {
	Sources []Source
	// Dir gets the index, and the pages in P1, P2 and so on. If it is "", nothing is saved
	// and the records hold the markdown.
	Dir string
	// View shapes the markdown of each page.
	View reader.View
	// Resume keeps the pages that an earlier run made of the same sources.
	Resume bool
	// Options are those of every conversion. Resume keeps no page that was made with others, nor
	// one that lacks a screenshot which they ask for.
	Options reader.Options
	// Prune removes the pages of sources that are no longer listed, if the run ends with any page.
	Prune bool
	// Jobs and PerHost limit the pages in progress, in all and from one host.
	Jobs, PerHost int

	// Convert is called from many goroutines.
	Convert func(ctx context.Context, source Source, options reader.Options) (*reader.Page, error)
	// Report gets each record in input order, one at a time. An error stops the batch.
	Report func(Record) error
	// Progress gets the number of sources that just finished, never during a Report.
	Progress func(count int)
}

// Tally counts the sources of a batch by outcome.
type Tally struct {
	Converted, Kept, Failed int
	// Pruned counts the pages that were removed.
	Pruned int
}

type run struct {
	Batch
	schedule *schedule
	settings string
	triage   *triage.Triage

	mu      sync.Mutex
	journal journal
	// done marks the sources whose record is final, and reshape those that need only another
	// view of their saved page.
	done, reshape []bool
	// skipped has the positions of the pages that were spared the browser, by their kind.
	skipped  map[string][]int
	reported int
	tally    Tally
}

// Run converts the sources. One that fails is recorded and counted, and is no error.
func (b Batch) Run(ctx context.Context) (Tally, error) {
	scratch, err := os.CreateTemp("", "awr-batch")
	if err != nil {
		return Tally{}, err
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	if os.Remove(scratch.Name()) != nil {
		defer os.Remove(scratch.Name())
	}
	r := &run{Batch: b, settings: SettingsOf(b.Options), schedule: newSchedule(), journal: journal{file: scratch, spans: make([]span, len(b.Sources))}}
	r.done, r.reshape = make([]bool, len(b.Sources)), make([]bool, len(b.Sources))
	defer func() { _ = r.journal.file.Close() }()
	if b.Dir == "" {
		err = r.work(ctx)
	} else {
		err = r.workInFolder(ctx)
	}
	return r.tally, err
}

func (r *run) workInFolder(ctx context.Context) error {
	lock, undo, err := Lock(r.Dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := r.plan(); err != nil {
		undo()
		r.tally = Tally{}
		return err
	}
	output.RemoveDrafts(r.Dir)
	if err := r.journal.publish(r.Dir); err != nil {
		return unwritable(err)
	}
	r.outrankSingle()
	r.triage, r.skipped = triage.New(), map[string][]int{}
	r.Options.Triage = r.triage
	stopped := r.work(ctx)
	for stopped == nil && r.reopenMisjudged() {
		stopped = r.runJobs(ctx)
	}
	if stopped == nil && r.Prune && r.tally.Failed < len(r.Sources) {
		stopped = r.prune()
	}
	if err := r.journal.publish(r.Dir); err != nil {
		return cmp.Or(stopped, unwritable(err))
	}
	return stopped
}

func (r *run) work(ctx context.Context) error {
	if err := r.reportReady(); err != nil {
		return err
	}
	r.Progress(r.tally.Kept)
	return r.runJobs(ctx)
}

// reopenMisjudged has the pages converted again that were spared a browser which their kind needs.
func (r *run) reopenMisjudged() (found bool) {
	r.schedule = newSchedule()
	for _, kind := range r.triage.Misjudged() {
		for _, position := range r.skipped[kind] {
			r.done[position], found = false, true
			r.tally.Converted--
		}
		delete(r.skipped, kind)
	}
	return found
}

func (r *run) runJobs(ctx context.Context) error {
	r.enqueue()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	context.AfterFunc(ctx, r.schedule.stop)
	var workers sync.WaitGroup
	for range min(r.Jobs, len(r.Sources)) {
		workers.Go(func() {
			for q, j, ok := r.schedule.next(); ok && ctx.Err() == nil; q, j, ok = r.schedule.next() {
				if err := r.try(ctx, q, j); err != nil {
					cancel(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

func (r *run) enqueue() {
	queues := map[string]*queue{"": {spare: r.Jobs}}
	for position, source := range r.Sources {
		if r.done[position] {
			continue
		}
		host := hostOf(source.URL)
		if queues[host] == nil {
			queues[host] = &queue{host: host, spare: r.PerHost}
		}
		r.schedule.add(queues[host], job{position: position})
	}
}

// try makes one attempt at a job. Its error is one that ends the batch.
func (r *run) try(ctx context.Context, q *queue, j job) error {
	a := &attempt{job: j, schedule: r.schedule}
	earlier, err := r.earlier(j.position)
	if err != nil {
		return err
	}
	if r.reshape[j.position] && r.saveAgain(earlier) == nil {
		defer r.schedule.release(q, 1)
		return r.finish(j.position, earlier, &r.tally.Kept)
	}
	record, err := r.convert(ctx, a, earlier)
	count := &r.tally.Converted
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return nil
	case a.again && errors.Is(err, output.HTTPStatus):
		r.schedule.postpone(q, a.job, a.wait)
		return nil
	default:
		record, count = earlier.Failed(err), &r.tally.Failed
	}
	defer r.schedule.release(q, 1)
	return r.finish(j.position, record, count)
}

// earlier returns the record that a source has before it is converted.
func (r *run) earlier(position int) (Record, error) {
	if r.Dir == "" {
		return Record{Version: indexVersion, Source: r.Sources[position].label(), PageID: pageID(position + 1)}, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.journal.record(position)
}

func (r *run) convert(ctx context.Context, a *attempt, earlier Record) (record Record, err error) {
	source := r.Sources[a.position]
	defer func() {
		if cause := recover(); cause != nil {
			err = output.Failed.Errorf("%s: internal error: %v", source.label(), cause).WithHint("This is a bug in awr. Convert this source alone to see where.")
		}
	}()
	if source.URL != "" {
		if err := a.admit(source.URL); err != nil {
			return record, fmt.Errorf("%s: %w", source.label(), err)
		}
	}
	record = Record{Version: indexVersion, Source: earlier.Source, PageID: earlier.PageID, Key: earlier.Key}
	options := r.Options
	options.PageID, options.Admit, options.OnBusy = record.PageID, a.admit, a.busy
	page, err := r.Convert(ctx, source, options)
	if err != nil {
		return record, err
	}
	record.OK, record.Title, record.SourceURL, record.Notes = true, page.Title, page.SourceURL, page.Notes.Say(output.Shell)
	if record.Rendered = page.Visit.Rendered; page.Visit.SkippedAs != "" {
		defer func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			if err == nil {
				r.skipped[page.Visit.SkippedAs] = append(r.skipped[page.Visit.SkippedAs], a.position)
			}
		}()
	}
	if r.Dir == "" {
		record.Markdown, err = page.View(r.View)
	} else {
		record.Dir, record.Settings, err = page.ID, r.settings, Save(page, earlier, r.Dir, r.View)
	}
	if err != nil {
		return record, fmt.Errorf("%s: %w", source.label(), err)
	}
	return record, nil
}

// Save writes a page to its folder in dir, unless it is no good and would replace an earlier copy.
func Save(page *reader.Page, earlier Record, dir string, view reader.View) error {
	if earlier.Dir != "" && !slices.Equal(page.Notes.Say(output.Shell), earlier.Notes) {
		if page.BotWall != "" {
			return output.Blocked.Errorf("blocked by a bot wall (%s)", page.BotWall)
		} else if len(page.Regions) == 0 {
			return output.Failed.Errorf("the page now shows nothing").WithHint("To save it all the same, remove its folder.")
		}
	}
	if len(view.Sections)+len(view.Pages) > 0 || view.Offset > 0 {
		if _, err := page.View(view); err != nil {
			return err
		}
	}
	return page.SaveView(filepath.Join(dir, page.ID), view)
}

// saveAgain gives a saved page the view of this run, without its source.
func (r *run) saveAgain(record Record) error {
	folder, err := r.folderOf(record.PageID)
	if err != nil {
		return err
	}
	page, err := folder.Load()
	if err != nil {
		return err
	}
	return Save(page, record, r.Dir, r.View)
}

func (r *run) finish(position int, record Record, count *int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.journal.add(position, record); err != nil {
		return unwritable(err)
	}
	r.done[position] = true
	*count++
	defer r.Progress(1)
	return r.reportReady()
}

// reportReady reports the records that no unfinished source comes before.
func (r *run) reportReady() error {
	for ; r.reported < len(r.Sources) && r.done[r.reported]; r.reported++ {
		record, err := r.journal.record(r.reported)
		if err != nil {
			return err
		}
		if record.Dir != "" {
			record.Dir = filepath.Join(r.Dir, record.Dir)
		}
		if err := r.Report(record); err != nil {
			return err
		}
	}
	return nil
}
