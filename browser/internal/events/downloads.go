package events

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/text"
)

const (
	// MostDownloads from one action are saved, and mostOffers from one page wait to be asked for.
	// A page that sends files without end would fill the disk.
	MostDownloads = 1000
	mostOffers    = 10
	// seriesGap is the pause that ends a series of downloads. It is longer than those of downloads.js.
	seriesGap = 1500 * time.Millisecond
)

// downloads is the part of a [Journal] that is about files on their way in.
type downloads struct {
	// isInvited is set once an action has touched the document. Until then, files are only offers.
	isInvited, refusesAll bool
	// path is where a caller wants the next one.
	path string
	// offers are those that the page began by itself.
	offers []*Download
	// saved is how many have come since the action began, the last at latest.
	saved  int
	latest time.Time
	// unclaimed is the latest that no download action has had.
	unclaimed *Download
}

// RefuseDownloads is for a page that is only rendered, whose files nobody asked for.
func (j *Journal) RefuseDownloads() { j.update(func() { j.refusesAll = true }) }

// DropOffers discards what the page has offered, as when it leaves its document.
func (j *Journal) DropOffers() {
	j.update(func() {
		for _, offer := range j.offers {
			offer.discard()
		}
		j.offers, j.isInvited = nil, false
	})
}

// receive saves a download that an action or a person brought about, and holds any other.
func (j *Journal) receive(raw playwright.Download) {
	mask := j.page.Mask.Apply
	d := &Download{raw: raw, done: make(chan struct{}), URL: text.Clip(mask(raw.URL()), page.LongestEntry), Name: text.Line(mask(raw.SuggestedFilename()))}
	j.update(func() {
		if j.refusesAll {
			d.discard()
		} else if j.isInvited {
			j.accept(d)
		} else {
			go j.offer(d)
		}
	})
}

func (j *Journal) offer(d *Download) {
	ctx, cancel := context.WithTimeout(context.Background(), page.FrameTimeout)
	defer cancel()
	isWanted := j.hasPerson(ctx)
	j.update(func() {
		switch j.arrived = true; {
		case isWanted:
			j.accept(d)
		case len(j.offers) == mostOffers:
			j.current.Skipped++
			d.discard()
		default:
			j.offers, j.current.Downloads = append(j.offers, d), append(j.current.Downloads, d)
		}
	})
}

// accept needs the lock.
func (j *Journal) accept(d *Download) {
	if j.saved, j.arrived = j.saved+1, true; j.saved > MostDownloads {
		j.current.Unsaved++
		d.discard()
		return
	}
	d.save(j.folder, j.path)
	j.current.Downloads, j.unclaimed, j.latest, j.path = append(j.current.Downloads, d), d, time.Now(), ""
}

// AskForPath has the next download go to a path, or with "" under its own name.
func (j *Journal) AskForPath(path string) { j.update(func() { j.path = path }) }

// Claim returns the latest download that no download action has had, or else saves the page's
// first offer, or returns nil.
func (j *Journal) Claim() (d *Download) {
	j.update(func() {
		if d, j.unclaimed = j.unclaimed, nil; d == nil && len(j.offers) > 0 {
			d, j.offers = j.offers[0], j.offers[1:]
			d.save(j.folder, j.path)
		}
	})
	return d
}

// Unclaim leaves a download that has not ended to the next action.
func (j *Journal) Unclaim(d *Download) { j.update(func() { j.unclaimed = d }) }

// AwaitSeries waits for the last of several downloads, and reports whether it has come.
func (j *Journal) AwaitSeries(ctx context.Context, limit time.Duration) bool {
	return pw.Poll(ctx, limit, func() (isOver bool) {
		j.update(func() { isOver = j.saved < 2 || time.Since(j.latest) > seriesGap })
		return isOver
	})
}
