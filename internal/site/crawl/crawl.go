// Package crawl converts a whole site into a folder of pages, and keeps that folder up to date.
//
// Addresses are fetched side by side, but judged one at a time in a fixed order: by their distance
// from the start, then by length, then by name. So the result depends neither on timing nor on
// where a crawl was killed.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"awr/internal/site"
	"awr/internal/site/find"
	"awr/internal/site/triage"
	"awr/output"
	"awr/reader"
)

const (
	// DefaultMaxPages is where a crawl stops unless it is told otherwise.
	DefaultMaxPages = 1000
	// requestsPerPage bounds the addresses that turn out to be no new page.
	requestsPerPage, spareRequests = 10, 1000
	// batchSize is how many addresses are taken from the frontier at once.
	batchSize = 256
	// lookAhead is how many pages for each job may wait in memory for an earlier one.
	lookAhead = 32
)

// Crawl is a site or a local folder, and what to do with it.
type Crawl struct {
	Start site.Source
	// Dir gets the pages. If it is "", the crawl only reports their addresses.
	Dir string
	// Include and Exclude are patterns for paths, with * for any text.
	Include, Exclude []string
	// Depth is the most links from the start, if it is not negative. MaxPages is 0 for no limit.
	Depth, MaxPages int
	IgnoreRobots    bool
	// Prune removes the pages that are gone.
	Prune bool
	// Jobs is the most pages in progress.
	Jobs    int
	View    reader.View
	Options reader.Options

	// Report gets each record, and Remark each address that is broken or left out for a reason worth telling.
	Report func(site.Record) error
	Remark func(sentence string)
}

// Tally counts the addresses of a crawl by outcome.
type Tally struct {
	New, Changed, Same, Gone, Failed int
	// Converted counts the pages that were converted, and Rendered those that a browser loaded.
	Converted, Rendered int
	// These were left out. Refused are by robots.txt or noindex, and Endless by calendars and the like.
	Duplicates, Broken, Refused, Endless, Unsupported int
	// Waiting counts the addresses that were left when MaxPages stopped the crawl.
	Waiting  int
	Requests int
	// Resumed is set if the crawl went on with one that was stopped.
	Resumed bool
}

// Pages counts those that the crawl has stored or confirmed.
func (t Tally) Pages() int { return t.New + t.Changed + t.Same }

type run struct {
	Crawl
	settings string
	triage   *triage.Triage
	pace     pace

	// mu guards all below, which jobs only read.
	mu    sync.Mutex
	store *store
	state state
	scope scope
	// recent are addresses that have been offered to the frontier.
	recent map[string]bool
}

// Run crawls, or goes on with the same crawl if that was stopped. A page that fails is no error.
func (c Crawl) Run(ctx context.Context) (Tally, error) {
	r := &run{Crawl: c, settings: site.SettingsOf(c.Options), triage: triage.New(), recent: map[string]bool{}}
	if err := r.aim(); err != nil {
		return Tally{}, err
	}
	if c.Dir != "" {
		lock, undo, err := site.Lock(c.Dir)
		if err != nil {
			return Tally{}, err
		}
		defer lock.Close()
		if err := site.ScanIndex(c.Dir, func(site.Record) error { return nil }); err != nil {
			undo()
			return Tally{}, err
		}
	}
	var err error
	if r.store, err = openStore(ctx, c.Dir); err != nil {
		return Tally{}, unwritable(err)
	}
	if err = r.prepare(ctx); err == nil {
		err = r.work(ctx)
	}
	if err == nil {
		err = r.finish(ctx)
	}
	if r.state.HasBegun {
		err = cmp.Or(err, unwritable(r.store.publish()))
	}
	if err = cmp.Or(err, unwritable(r.store.close())); err == nil && c.Dir != "" && r.state.Tally.Pages() > 0 {
		var index *find.Index
		if index, err = find.Open(ctx, c.Dir); err == nil {
			err = index.Close()
		}
	}
	return r.state.Tally, err
}

func unwritable(err error) error {
	if _, isKnown := errors.AsType[*output.Error](err); err == nil || isKnown {
		return err
	}
	return output.Failed.Errorf("cannot write the crawl: %w", err).WithHint("Make room and run it again«, or choose another folder with %s».", output.Setting("out"))
}

// prepare takes up the crawl that was stopped, if it is this one, and else puts the start in a new frontier.
func (r *run) prepare(ctx context.Context) error {
	request := fmt.Sprint(r.Start.Key(), r.settings, r.Include, r.Exclude, r.Depth, r.IgnoreRobots, r.View.Links)
	was := r.store.state()
	resumes := was.Request == request && was.HasBegun && !was.IsFinished
	for _, kind := range was.Misjudged {
		r.triage.Distrust(kind)
	}
	if err := r.store.takeStock(resumes); err != nil {
		return unwritable(err)
	}
	if resumes {
		r.state, r.scope.Place = was, was.Scope
		r.state.Tally.Resumed = true
		return cmp.Or(unwritable(r.store.publish()), r.readRobots(ctx))
	}
	r.state = state{Request: request, Misjudged: was.Misjudged, Highest: r.store.highest(), FellBackToStart: was.FellBackToStart}
	r.store.clearFrontier()
	if r.Start.URL == "" {
		return r.beginLocal(ctx)
	}
	r.store.enqueue(job{key: clean(r.Start.URL), isStart: true})
	if err := r.readRobots(ctx); err != nil {
		return err
	}
	return r.checkStart(r.Start.URL)
}

// work judges addresses until none is left, or the limit is reached.
func (r *run) work(ctx context.Context) error {
	for ctx.Err() == nil {
		tally, room := &r.state.Tally, batchSize
		if r.MaxPages > 0 {
			room = min(room, r.MaxPages-tally.Pages(), requestsPerPage*r.MaxPages+spareRequests-tally.Requests)
		}
		jobs := r.store.next(room)
		if (len(jobs) == 0 || jobs[0].wave >= lastWave) && !r.state.HasRecalled && room > 0 {
			r.recall()
			continue
		}
		if len(jobs) == 0 {
			jobs = r.store.skippedAs(r.triage.Misjudged(), batchSize)
		}
		if len(jobs) == 0 {
			tally.Waiting = r.store.waiting()
			return unwritable(r.store.Err())
		}
		if err := r.workOn(ctx, jobs); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// workOn fetches jobs side by side, and judges their outcomes in order.
func (r *run) workOn(ctx context.Context, jobs []job) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	outcomes, busy := make(chan chan outcome, lookAhead*r.Jobs), make(chan struct{}, r.Jobs)
	workers.Go(func() {
		defer close(outcomes)
		for _, j := range jobs {
			done := make(chan outcome, 1)
			select {
			case outcomes <- done:
			case <-ctx.Done():
				return
			}
			busy <- struct{}{}
			workers.Go(func() {
				defer func() { <-busy }()
				done <- r.visit(ctx, j)
			})
		}
	})
	for done := range outcomes {
		result := <-done
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.commit(ctx, result); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// recall adds the pages of earlier crawls that nothing links to now.
func (r *run) recall() {
	r.state.HasRecalled = true
	r.store.Do("BEGIN")
	r.store.eachKey(func(key string) {
		if r.Depth < 0 && r.scope.refusal(key) == nil {
			r.store.enqueue(job{key: key, wave: recalledWave})
		}
	})
	r.store.setState(r.state)
	r.store.Do("COMMIT")
}
