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

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

// longestFileName, in bytes, leaves room for a number within what file systems allow.
const longestFileName = 200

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
