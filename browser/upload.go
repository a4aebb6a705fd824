package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/output"
)

func (s *step) upload(ctx context.Context) error {
	t := s.tab
	paths, err := t.uploadPaths(s.Paths)
	if err != nil {
		return err
	}
	if !s.hasTarget() {
		t.journal.armFiles(paths)
		s.say("The next file chooser will get %s.", fileNames(paths))
		return nil
	}
	e, err := s.target(ctx)
	if err != nil {
		return err
	}
	if inputs := s.related(ctx, e, "fileInputs", nil); len(inputs) > 0 {
		s.changed("%s was given %s.", e.label, fileNames(paths))
		return giveFiles(ctx, &element{ElementHandle: inputs[0], label: e.label}, paths)
	}
	t.journal.armFiles(paths)
	defer t.journal.armFiles(nil)
	if err := s.clickOn(ctx, e); err != nil {
		return err
	}
	if !poll(ctx, min(announcementLimit, s.timeout), func() bool { return !t.journal.hasArmedFiles() }) {
		return output.NotActionable.Errorf("%s was clicked, but opened no file chooser", e.label).WithHint("Name a file input, or the button that opens one.")
	}
	return nil
}

func (t *Tab) uploadPaths(names []string) (paths []string, _ error) {
	folder := guard.Folder(t.options().FileDir)
	for _, name := range names {
		path, err := folder.Path(name)
		if err != nil {
			return nil, err
		}
		// A folder could hold links that lead out.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, output.NotFound.Errorf("there is no file %s in %s", quote(name), folder).WithHint("Copy the file into that folder first.")
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func giveFiles(ctx context.Context, input *element, paths []string) error {
	switch state, err := ask[control](ctx, input, "inspect", nil); {
	case err != nil:
		return err
	case state.Disabled:
		return disabledError(input)
	case len(paths) > 1 && !state.Multiple:
		return output.Usage.Errorf("%s takes one of paths, not %d", input.label, len(paths))
	}
	return do(ctx, func() error { return input.SetInputFiles(paths) }) //nolint:staticcheck // A locator could come to mean another element.
}

func fileNames(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, quote(filepath.Base(path)))
	}
	return strings.Join(names, ", ")
}

// answerChooser runs in an event handler, so it leaves the call to the browser to a goroutine.
func (t *Tab) answerChooser(chooser playwright.FileChooser) {
	given := make(chan error, 1)
	paths := t.journal.armedFiles()
	if paths == nil {
		t.journal.note("A file chooser opened, and was given nothing. Use upload on the same element.")
		return
	}
	t.journal.add(func(context.Context, *Result) string {
		if err := <-given; err != nil {
			return fmt.Sprintf("A file chooser opened, but took no file: %v.", explain(err))
		}
		return fmt.Sprintf("A file chooser opened, and was given %s.", fileNames(paths))
	})
	go func() {
		ctx, cancel := context.WithTimeout(t.traffic.viable, elementLimit)
		defer cancel()
		err := giveFiles(ctx, &element{ElementHandle: chooser.Element(), label: "it"}, paths)
		t.journal.armFiles(nil)
		given <- err
	}()
}
