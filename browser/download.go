package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/guard"
	"awr/internal/text"
	"awr/output"
)

// longestFileName, in bytes, leaves room for a number within what file systems allow.
const longestFileName = 200

// transfer is a download on its way into the folder for files.
type transfer struct {
	// askedPath is where a caller had asked for it to go when it began.
	askedPath string
	// file's Path and err are set once done is closed.
	file Download
	err  error
	done chan struct{}
}

// receive saves a download, whether or not an action is waiting for it.
func (t *Tab) receive(download playwright.Download) {
	tr := &transfer{askedPath: t.journal.askForPath(""), done: make(chan struct{})}
	tr.file = Download{URL: text.Clip(t.masked(download.URL()), longestEntry), SuggestedFilename: text.Line(t.masked(download.SuggestedFilename()))}
	if t.refusesFiles.Load() || !t.journal.arrive(tr.describe) {
		go func() { _ = download.Cancel() }() // A page that sends files without end would fill the disk.
		return
	}
	t.journal.offer(tr)
	go func() {
		defer close(tr.done)
		tr.file.Path, tr.err = t.save(download, cmp.Or(tr.askedPath, safeFileName(tr.file.SuggestedFilename)))
	}()
}

func (t *Tab) save(download playwright.Download, name string) (string, error) {
	folder := guard.Folder(t.options().FileDir)
	path, err := folder.Path(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = download.Delete() }() // The browser's own copy goes with it at the latest.
	if failure := download.Failure(); failure != nil {
		return "", output.Network.Errorf("the transfer broke off (%s)", firstLine(failure))
	}
	return placeFile(path, download.SaveAs)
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

func (tr *transfer) wait(ctx context.Context) error {
	select {
	case <-tr.done:
		return tr.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (tr *transfer) describe(ctx context.Context, result *Result) string {
	switch err := tr.wait(ctx); {
	case err == nil:
		result.Download = new(tr.file)
		return "Downloaded " + tr.file.Path
	case ctx.Err() != nil:
		return fmt.Sprintf("A download of %s is under way. Use download, with no target, to wait for it.", quote(tr.file.SuggestedFilename))
	default:
		return fmt.Sprintf("A download of %s failed: %v.", quote(tr.file.SuggestedFilename), explain(err))
	}
}

// askForDownload checks the folder and the path, and has the next download go there.
func (s *step) askForDownload() error {
	path, err := guard.Folder(s.tab.options().FileDir).Path(cmp.Or(s.Path, "download"))
	if err == nil && s.Path != "" {
		s.Path = path
		s.tab.journal.askForPath(path)
	}
	return err
}

// awaitDownload waits for the end of the latest download that no download action has had.
func (s *step) awaitDownload(ctx context.Context) (tr *transfer, _ error) {
	if !poll(ctx, s.timeout, func() bool { tr = s.tab.journal.offer(nil); return tr != nil }) {
		return nil, output.Timeout.Errorf("no download began within %s", s.timeout).WithHint("Read the page to see what it did instead.")
	}
	err := tr.wait(ctx)
	if err != nil && ctx.Err() != nil {
		s.tab.journal.offer(tr)
		return nil, output.Timeout.Errorf("the download of %s is still under way", quote(tr.file.SuggestedFilename)).WithHint("Use download, with no target, to wait for it.")
	}
	return tr, explain(err)
}

func (s *step) download(ctx context.Context) error {
	defer s.tab.journal.askForPath("")
	if err := s.askForDownload(); err != nil {
		return err
	}
	if err := s.click(ctx); err != nil {
		return err
	}
	_, err := s.awaitDownload(ctx)
	return err
}

// awaitDownloadOutOfTurn leaves the tab free for the click that will start the download.
func (s *step) awaitDownloadOutOfTurn(ctx context.Context) (*Result, error) {
	defer s.tab.journal.askForPath("")
	if err := s.askForDownload(); err != nil {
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
