// Package batch converts many sources at once, politely, into a folder that a later run
// can resume.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"awr/internal/text"
	"awr/internal/web"
	"awr/output"
	"awr/reader"
)

// Source is one input of a batch.
type Source struct {
	// Name is the source as it was given.
	Name string
	// URL is its web address, or "" if it is local.
	URL string
	// Stream marks a source that may differ under the same name, so it is never kept.
	Stream bool
}

var credentials = regexp.MustCompile(`^(\s*[A-Za-z][A-Za-z0-9+.-]*://)[^/?#]*@`)

// label is the name without a user or password, even if the address does not parse.
func (s Source) label() string { return credentials.ReplaceAllString(s.Name, "$1") }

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
	// Jobs and PerHost limit the pages in progress, in all and from one host.
	Jobs, PerHost int

	// Convert is called from many goroutines.
	Convert func(ctx context.Context, source Source, pageID string) (*reader.Page, error)
	// Report gets each record in input order, one at a time. An error stops the batch.
	Report func(Record) error
	// Progress gets the number of sources that just finished, never during a Report.
	Progress func(count int)
}

// Tally counts the sources of a batch by outcome.
type Tally struct {
	Converted, Kept, Failed int
}

type run struct {
	Batch
	schedule *schedule

	mu       sync.Mutex
	journal  journal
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
	r := &run{Batch: b, schedule: newSchedule(), journal: journal{file: scratch, spans: make([]span, len(b.Sources))}}
	defer func() { _ = r.journal.file.Close() }()
	if b.Dir == "" {
		err = r.work(ctx)
	} else {
		err = r.workInFolder(ctx)
	}
	return r.tally, err
}

func (r *run) workInFolder(ctx context.Context) error {
	lock, err := r.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := r.prepare(); err != nil {
		return err
	}
	stopped := r.work(ctx)
	if err := r.completeIndex(); err != nil {
		return cmp.Or(stopped, r.unwritable(err))
	}
	return stopped
}

// completeIndex gives every source a record, and puts them in order.
func (r *run) completeIndex() error {
	unfinished := output.Interrupted.Errorf("the batch stopped first").WithHint("Run again with --resume.")
	for position := range r.Sources {
		if !r.journal.has(position) {
			if err := r.journal.add(position, r.failure(position, unfinished)); err != nil {
				return err
			}
		}
	}
	return r.journal.publish(r.Dir)
}

func (r *run) work(ctx context.Context) error {
	if err := r.reportReady(); err != nil {
		return err
	}
	r.Progress(r.tally.Kept)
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
		if r.journal.has(position) {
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
	record, err := r.convert(ctx, a)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return nil
	case a.again && errors.Is(err, output.HTTPStatus):
		r.schedule.postpone(q, a.job, a.wait)
		return nil
	default:
		record = r.failure(j.position, err)
	}
	defer r.schedule.release(q, 1)
	return r.finish(j.position, record)
}

func (r *run) convert(ctx context.Context, a *attempt) (record Record, err error) {
	source := r.Sources[a.position]
	defer func() {
		if cause := recover(); cause != nil {
			err = output.Failed.Errorf("%s: internal error: %v", source.label(), cause).WithHint("This is a bug in awr. Convert this source alone to see where.")
		}
	}()
	if source.URL != "" {
		if err := a.Admit(source.URL); err != nil {
			return record, fmt.Errorf("%s: %w", source.label(), err)
		}
	}
	record = r.newRecord(a.position)
	page, err := r.Convert(web.WithPacer(ctx, a), source, record.PageID)
	if err != nil {
		return record, err
	}
	record.OK, record.Title, record.SourceURL, record.Notes = true, page.Title, page.SourceURL, page.Notes
	if r.Dir == "" {
		record.Markdown, err = page.View(r.View)
	} else {
		record.Dir, err = page.ID, r.save(page)
	}
	if err != nil {
		return record, fmt.Errorf("%s: %w", source.label(), err)
	}
	return record, nil
}

// save leaves no page behind if it fails, as it does when the page lacks what the view asks for.
func (r *run) save(page *reader.Page) error {
	dir := filepath.Join(r.Dir, page.ID)
	err := page.SaveView(dir, r.View)
	if err == nil {
		return nil
	}
	_ = removePage(dir)
	_, viewErr := page.View(r.View)
	return cmp.Or(viewErr, err)
}

func (r *run) newRecord(position int) Record {
	return Record{Version: indexVersion, Source: r.Sources[position].label(), PageID: pageID(position)}
}

func (r *run) failure(position int, err error) Record {
	record := r.newRecord(position)
	record.Error = strings.TrimSpace(text.Printable(err.Error()))
	record.Code, record.Hint = output.KindOf(err), text.Printable(output.HintOf(err))
	return record
}

func (r *run) finish(position int, record Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.journal.add(position, record); err != nil {
		return r.unwritable(err)
	}
	if record.OK {
		r.tally.Converted++
	} else {
		r.tally.Failed++
	}
	defer r.Progress(1)
	return r.reportReady()
}

// reportReady reports the records that no unfinished source comes before.
func (r *run) reportReady() error {
	for ; r.reported < len(r.Sources) && r.journal.has(r.reported); r.reported++ {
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
