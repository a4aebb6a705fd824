package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

const (
	// mostDownloads from one action are saved, and mostOffers from one page wait to be asked for.
	// A page that sends files without end would fill the disk.
	mostDownloads = 1000
	mostOffers    = 10
	// mostNamed is how many saved files a reply names.
	mostNamed = 10
	// seriesGap is the pause that ends a series of downloads. It is longer than those of downloads.js.
	seriesGap = 1500 * time.Millisecond
)

// downloads are a tab's files on their way in.
type downloads struct {
	mu sync.Mutex
	// isInvited is set once an action has touched the document. Until then, files are only offers.
	isInvited bool
	// path is where a caller wants the next one.
	path string
	// offers are those that the page began by itself.
	offers []*transfer
	// untold are being saved, and are in no reply yet. The first earlier are from before this action.
	untold  []*transfer
	earlier int
	// count is how many have come since the action began, the last at latest. dropped were past the limit.
	count, dropped int
	latest         time.Time
	// unclaimed is the latest that no download action has had.
	unclaimed *transfer
}

func (d *downloads) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *downloads) invited() (isInvited bool) {
	d.update(func() { isInvited = d.isInvited })
	return isInvited
}

// beginAction sets apart what has come so far. A wait leaves a download to be claimed.
func (d *downloads) beginAction(kind string) {
	d.update(func() {
		d.earlier, d.count = len(d.untold), 0
		switch kind {
		case "wait":
		case "hover", "scroll", "scrollIntoView", "resize":
			d.unclaimed = nil
		default:
			d.unclaimed, d.isInvited = nil, true
		}
	})
}

// leaveDocument drops what the page had offered.
func (d *downloads) leaveDocument() {
	d.update(func() {
		for _, offer := range d.offers {
			offer.discard()
		}
		d.offers, d.isInvited = nil, false
	})
}

// receive saves a download that an action or a person brought about, and holds any other.
func (t *Tab) receive(download playwright.Download) {
	tr := &transfer{download: download, done: make(chan struct{})}
	tr.file = Download{URL: text.Clip(t.masked(download.URL()), longestEntry), SuggestedFilename: text.Line(t.masked(download.SuggestedFilename()))}
	switch {
	case t.refusesFiles.Load():
		tr.discard()
	case t.downloads.invited() || t.process.handoff.Load() != nil:
		t.accept(tr)
	default:
		go t.acceptIfTouched(tr)
	}
}

// acceptIfTouched asks the page, since a person may use its window at any time.
func (t *Tab) acceptIfTouched(tr *transfer) {
	ctx, cancel := context.WithTimeout(context.Background(), frameTimeout)
	defer cancel()
	if !t.options().Headless {
		if wasTouched, _ := call[bool](ctx, t.page.MainFrame(), "wasTouched", nil); wasTouched {
			t.accept(tr)
			return
		}
	}
	d := &t.downloads
	d.update(func() {
		if len(d.offers) == mostOffers {
			tr.discard()
		} else {
			d.offers = append(d.offers, tr)
		}
	})
	t.journal.arrive(func(context.Context, *Result) string {
		line := fmt.Sprintf("The page began a download of %s by itself", quote(tr.file.SuggestedFilename))
		d.update(func() {
			if slices.Contains(d.offers, tr) {
				line += ", which is not saved. To save it, use download with no target"
			} else if !tr.isWanted {
				line += ", which was not saved"
			}
		})
		return line + "."
	})
}

func (t *Tab) accept(tr *transfer) {
	d := &t.downloads
	defer t.journal.noteArrival()
	d.update(func() {
		if d.count++; d.count > mostDownloads {
			d.dropped++
			tr.discard()
			return
		}
		tr.save(guard.Folder(t.options().FileDir), d.path)
		d.untold, d.unclaimed, d.latest, d.path = append(d.untold, tr), tr, time.Now(), ""
	})
}

// claim returns the latest download that no download action has had, or else the page's first
// offer, or nil. It has an offer told of by the next report if tell is set.
func (t *Tab) claim(tell bool) (tr *transfer) {
	d := &t.downloads
	d.update(func() {
		if tr, d.unclaimed = d.unclaimed, nil; tr != nil || len(d.offers) == 0 {
			return
		}
		tr, d.offers = d.offers[0], d.offers[1:]
		tr.save(guard.Folder(t.options().FileDir), d.path)
		if tell {
			d.untold = append(d.untold, tr)
		}
	})
	return tr
}

// awaitSeries waits for the last of several downloads, and reports whether it has come.
func (d *downloads) awaitSeries(ctx context.Context, limit time.Duration) bool {
	return poll(ctx, limit, func() (isOver bool) {
		d.update(func() { isOver = d.count < 2 || time.Since(d.latest) > seriesGap })
		return isOver
	})
}

// reportDownloads waits for the files that are being saved, until ctx ends, and tells of them.
func (s *step) reportDownloads(ctx context.Context) {
	var (
		d                = &s.tab.downloads
		untold           []*transfer
		earlier, dropped int
	)
	d.update(func() {
		untold, earlier, dropped, d.untold, d.earlier, d.dropped = d.untold, d.earlier, d.dropped, nil, 0, 0
	})
	before, _ := describeTransfers(ctx, untold[:earlier])
	for _, line := range before {
		s.say("%s%s", beforeAction, line)
	}
	lines, saved := describeTransfers(ctx, untold[earlier:])
	for _, line := range lines {
		s.changed("%s", line)
	}
	if dropped > 0 {
		s.say("%d more files were not saved, since one action saves at most %d.", dropped, mostDownloads)
	}
	if len(saved) > 0 {
		s.result.Download = &saved[len(saved)-1]
	}
	if len(saved) > 1 {
		s.result.Downloads = saved
	}
}

func describeTransfers(ctx context.Context, transfers []*transfer) (lines []string, saved []Download) {
	var failures []string
	pending := 0
	for _, tr := range transfers {
		switch err, name := tr.wait(ctx), quote(tr.file.SuggestedFilename); {
		case err == nil:
			if saved = append(saved, tr.file); len(saved) <= mostNamed {
				lines = append(lines, "Downloaded "+tr.file.Path)
			}
		case ctx.Err() == nil:
			failures = append(failures, fmt.Sprintf("A download of %s failed: %v.", name, explain(err)))
		default:
			pending++
			failures = append(failures, fmt.Sprintf("A download of %s is under way. Use download, with no target, to wait for it.", name))
		}
	}
	if len(saved) > mostNamed {
		lines = append(lines, fmt.Sprintf("Downloaded %d more, %d in all, to %s", len(saved)-mostNamed, len(saved), filepath.Dir(saved[len(saved)-1].Path)))
	}
	if len(failures) > mostNamed {
		failures = append(failures[:mostNamed], fmt.Sprintf("In all, %d downloads failed and %d are under way.", len(failures)-pending, pending))
	}
	return append(lines, failures...), saved
}

// askForDownload checks the folder and the path, and has the next download go there until forget is called.
func (s *step) askForDownload() (forget func(), err error) {
	d := &s.tab.downloads
	path, err := guard.Folder(s.tab.options().FileDir).Path(cmp.Or(s.Path, "download"))
	if err == nil && s.Path != "" {
		s.Path = path
		d.update(func() { d.path = path })
	}
	return func() { d.update(func() { d.path = "" }) }, err
}

// awaitDownload waits for the end of the download that [Tab.claim] gives.
func (s *step) awaitDownload(ctx context.Context) (tr *transfer, _ error) {
	if !poll(ctx, s.timeout, func() bool { tr = s.tab.claim(s.hasTarget()); return tr != nil }) {
		return nil, output.Timeout.Errorf("no download began within %s", s.timeout).WithHint("Read the page to see what it did instead.")
	}
	err := tr.wait(ctx)
	if d := &s.tab.downloads; err != nil && ctx.Err() != nil {
		d.update(func() { d.unclaimed = tr })
		return nil, output.Timeout.Errorf("the download of %s is still under way", quote(tr.file.SuggestedFilename)).WithHint("Use download, with no target, to wait for it.")
	}
	return tr, explain(err)
}

func (s *step) download(ctx context.Context) error {
	forget, err := s.askForDownload()
	defer forget()
	if err != nil {
		return err
	}
	s.tab.downloads.leaveDocument() // What the page offered before is not what this click brings.
	if err := s.click(ctx); err != nil {
		return err
	}
	_, err = s.awaitDownload(ctx)
	return err
}

// awaitDownloadOutOfTurn leaves the tab free for the click that will start the download.
func (s *step) awaitDownloadOutOfTurn(ctx context.Context) (*Result, error) {
	forget, err := s.askForDownload()
	defer forget()
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	defer context.AfterFunc(s.tab.traffic.viable, cancel)()
	tr, err := s.awaitDownload(limited)
	if err != nil && s.tab.traffic.viable.Err() != nil {
		err = s.tab.gone()
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	file := tr.file
	if s.Path != "" && s.Path != tr.askedPath && s.Path != file.Path {
		if file.Path, err = placeFile(s.Path, func(path string) error { return os.Rename(tr.file.Path, path) }); err != nil {
			return nil, err
		}
	}
	s.result.Download = &file
	s.changed("Downloaded %s", file.Path)
	return s.finish(), nil
}
