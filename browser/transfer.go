package browser

import (
	"cmp"
	"context"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/output"
)

// transfer is a download, which waits in the browser until it is saved or discarded.
type transfer struct {
	download playwright.Download
	// askedPath is where a caller had asked for it to go.
	askedPath string
	isWanted  bool
	// file's Path and err are set once done is closed.
	file   Download
	err    error
	done   chan struct{}
	ending sync.Once
}

// save starts moving the file into the folder, to a path or else under the page's name for it.
func (tr *transfer) save(folder guard.Folder, path string) {
	tr.askedPath, tr.isWanted = path, true
	tr.end(func() (err error) {
		if path, err = folder.Path(cmp.Or(path, safeFileName(tr.file.SuggestedFilename))); err != nil {
			return err
		}
		if failure := tr.download.Failure(); failure != nil {
			return output.Network.Errorf("the transfer broke off (%s)", firstLine(failure))
		}
		tr.file.Path, err = placeFile(path, tr.download.SaveAs)
		return err
	})
}

func (tr *transfer) discard() {
	tr.end(func() error { return output.Failed.Errorf("it was not saved") })
}

// end settles the transfer once, and leaves the browser no copy.
func (tr *transfer) end(settle func() error) {
	tr.ending.Do(func() {
		go func() {
			defer close(tr.done)
			if tr.err = settle(); tr.err != nil {
				_ = tr.download.Cancel() // It may have ended already.
			}
			_ = tr.download.Delete() // At the latest, the copy goes with the browser.
		}()
	})
}

// wait tells of a transfer that has ended even if ctx has too.
func (tr *transfer) wait(ctx context.Context) error {
	select {
	case <-tr.done:
	case <-ctx.Done():
	}
	select {
	case <-tr.done:
		return tr.err
	default:
		return ctx.Err()
	}
}
