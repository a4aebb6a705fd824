package act

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/events"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/view"
	"awr/output"
)

// chooserLimit is the wait for the file chooser that a click should open.
const chooserLimit = 5 * time.Second

// Upload gives files to an input or to the chooser that an element opens, or else to the next chooser.
type Upload struct {
	Target
	Paths []string
}

// Run implements [Action].
func (u Upload) Run(ctx context.Context, s *Step) error {
	var paths, names []string
	for _, name := range u.Paths {
		path, err := s.Folder.Path(name)
		if err != nil {
			return err
		}
		// A folder could hold links that lead out.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return output.NotFound.Errorf("there is no file %s in %s", s.Quote(name), s.Folder).WithHint("Copy the file into that folder first.")
		}
		paths, names = append(paths, path), append(names, s.Quote(filepath.Base(path)))
	}
	files := strings.Join(names, ", ")
	choose := func(chooser playwright.FileChooser) string {
		ctx, cancel := context.WithTimeout(s.Traffic.Viable, page.ReadyLimit)
		defer cancel()
		if err := giveFiles(ctx, s, &view.Element{ElementHandle: chooser.Element(), Label: "it"}, paths); err != nil {
			return fmt.Sprintf("A file chooser opened, but took no file: %v.", pw.Explain(err))
		}
		return fmt.Sprintf("A file chooser opened, and was given %s.", files)
	}
	if !u.isSet() {
		s.Journal.ArmChooser(choose)
		s.remark("The next file chooser will get %s.", files)
		return nil
	}
	e, err := s.beginAt(ctx, u.Target)
	if err != nil {
		return err
	}
	if inputs := s.related(ctx, e, "fileInputs", nil); len(inputs) > 0 {
		s.remarkChange("%s was given %s.", e.Label, files)
		return giveFiles(ctx, s, &view.Element{ElementHandle: inputs[0], Label: e.Label}, paths)
	}
	s.Journal.ArmChooser(choose)
	defer s.Journal.ArmChooser(nil)
	if err := (Click{}).on(ctx, s, e); err != nil {
		return err
	}
	if !pw.Poll(ctx, min(chooserLimit, s.Timeout), func() bool { return !s.Journal.AwaitsChooser() }) {
		return output.NotActionable.Errorf("%s was clicked, but opened no file chooser", e.Label).WithHint("Name a file input, or the button that opens one.")
	}
	return nil
}

func giveFiles(ctx context.Context, s *Step, input *view.Element, paths []string) error {
	switch state, err := inspect(ctx, input); {
	case err != nil:
		return err
	case state.Disabled:
		return disabledError(input)
	case len(paths) > 1 && !state.Multiple:
		return output.Usage.Errorf("%s takes one of paths, not %d", input.Label, len(paths))
	}
	var files any = paths
	if s.IsConfined {
		var err error
		if files, err = contentsOf(paths); err != nil {
			return err
		}
	}
	return pw.Do(ctx, func() error { return input.SetInputFiles(files) }) //nolint:staticcheck // A locator could come to mean another element.
}

func contentsOf(paths []string) (files []playwright.InputFile, _ error) {
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files = append(files, playwright.InputFile{Name: filepath.Base(path), MimeType: cmp.Or(kind, "application/octet-stream"), Buffer: content})
	}
	return files, nil
}

// Download clicks an element, if it names one, and waits for a file. Path is where that goes.
type Download struct {
	Target
	Path string
}

// Run implements [Action].
func (d Download) Run(ctx context.Context, s *Step) error {
	_, _, err := d.Await(ctx, s)
	return err
}

// Await returns the file, and where it was saved. With no target, it does not touch the page.
func (d Download) Await(ctx context.Context, s *Step) (file *events.Download, path string, _ error) {
	wanted, err := s.Folder.Path(cmp.Or(d.Path, "download"))
	if err != nil {
		return nil, "", err
	} else if d.Path == "" {
		wanted = ""
	}
	s.Journal.AskForPath(wanted)
	defer s.Journal.AskForPath("")
	if d.isSet() {
		s.Journal.DropOffers() // They are not what this click brings.
		if err := (Click{Target: d.Target}).Run(ctx, s); err != nil {
			return nil, "", err
		}
	}
	if !pw.Poll(ctx, s.Timeout, func() bool { file = s.Journal.Claim(); return file != nil }) {
		return nil, "", output.Timeout.Errorf("no download began within %s", s.Timeout).WithHint("Read the page to see what it did instead.")
	}
	if path, err = file.Wait(ctx); err == nil && !d.isSet() { // It may have begun before its path was named.
		path, err = file.MoveTo(wanted)
	} else if err != nil && ctx.Err() != nil {
		s.Journal.Unclaim(file)
		err = output.Timeout.Errorf("the download of %s is still under way", s.Quote(file.Name)).WithHint("Use download, with no target, to wait for it.")
	}
	return file, path, err
}
