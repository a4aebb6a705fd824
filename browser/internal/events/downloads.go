package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

const (
	// MostDownloads from one action are saved, and mostOffers from one page wait to be asked for.
	// A page that sends files without end would fill the disk.
	MostDownloads = 1000
	mostOffers    = 10
	// seriesGap is the pause that ends a series of downloads. It is longer than those of downloads.js.
	seriesGap = 1500 * time.Millisecond
	// longestFileName, in bytes, leaves room for a number within what file systems allow.
	longestFileName = 200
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
		switch {
		case j.refusesAll:
			d.discard()
		case j.isInvited:
			j.accept(d)
		default:
			go j.offer(d)
		}
	})
}

// leaveToBrowser tells of a download in a browser that awr did not start, whose settings stay the user's.
func (j *Journal) leaveToBrowser(name string) {
	name = j.page.Quote(name)
	d := &Download{Name: name, done: make(chan struct{})}
	d.err = output.Conflict.Errorf("the running browser took %s into its own downloads", name).WithHint("Take it from there. Another try would make a copy.")
	d.isEnding.Store(true)
	close(d.done)
	j.Notice("The browser took %s into its own downloads.", name)
	j.update(func() { j.arrived, j.unclaimed = true, d })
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

// The outcomes of a download that the page began by itself: while it can still be asked for, and afterwards.
var (
	ErrOffered   = errors.New("the page began it by itself")
	ErrDiscarded = errors.New("it was not saved")
)

// Download is a file that waits in the browser until it is saved or discarded.
type Download struct {
	// Name is the one that the page suggests.
	URL, Name string

	raw playwright.Download
	// isEnding is set once it is being saved or discarded.
	isEnding atomic.Bool
	// askedPath is where a caller had asked for it to go. path and err are set once done is closed.
	askedPath, path string
	err             error
	done            chan struct{}
}

// save starts moving the file into the folder, to a path or else under the page's name for it.
func (d *Download) save(folder guard.Folder, path string) {
	d.askedPath = path
	d.end(func() (err error) {
		if path, err = folder.Path(cmp.Or(path, safeFileName(d.Name))); err != nil {
			return err
		}
		if failure := d.raw.Failure(); failure != nil {
			return output.Network.Errorf("the transfer broke off (%s)", pw.FirstLine(failure))
		}
		d.path, err = placeFile(path, d.raw.SaveAs)
		return pw.Explain(err)
	})
}

func (d *Download) discard() { d.end(func() error { return ErrDiscarded }) }

// end settles the download once, and leaves the browser no copy.
func (d *Download) end(settle func() error) {
	if d.isEnding.Swap(true) {
		return
	}
	go func() {
		defer close(d.done)
		if d.err = settle(); d.err != nil {
			_ = d.raw.Cancel() // It may have ended already.
		}
		_ = d.raw.Delete() // At the latest, the copy goes with the browser.
	}()
}

// Wait returns where the file was saved. It tells of a download that has ended even if ctx has too.
func (d *Download) Wait(ctx context.Context) (path string, err error) {
	if !d.isEnding.Load() {
		return "", ErrOffered
	}
	select {
	case <-d.done:
	case <-ctx.Done():
	}
	select {
	case <-d.done:
		return d.path, d.err
	default:
		return "", ctx.Err()
	}
}

// MoveTo takes a saved file to a path that was named only after it had begun.
func (d *Download) MoveTo(wanted string) (path string, err error) {
	if wanted == "" || wanted == d.askedPath || wanted == d.path {
		return d.path, nil
	}
	return placeFile(wanted, func(path string) error { return os.Rename(d.path, path) })
}

// placeFile claims a path, or the first free one like it, and has write fill it.
func placeFile(wanted string, write func(path string) error) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", err
	}
	extension := filepath.Ext(wanted)
	for path, number := wanted, 2; ; number++ {
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), number, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		if err = cmp.Or(claim.Close(), write(path)); err != nil {
			_ = os.Remove(path)
			return "", err
		}
		return path, nil
	}
}

// safeFileName makes a page's name for a file into one that is no path, option or hidden file.
func safeFileName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if text.IsWordRune(r) || strings.ContainsRune(" .,-+()", r) {
			return r
		}
		return '_'
	}, suggested)
	name = strings.TrimRight(strings.TrimLeft(name, " .-_"), " .")
	if extension := filepath.Ext(name); len(name) > longestFileName {
		extension = extension[:min(len(extension), 16)]
		name = strings.ToValidUTF8(name[:longestFileName-len(extension)]+extension, "")
	}
	if !filepath.IsLocal(name) { // It is empty, or the name of a device on Windows.
		return "download" + name
	}
	return name
}
