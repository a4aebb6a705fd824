// Package launch finds, fetches and starts Chromium with the driver that Playwright needs.
package launch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"

	"awr/output"
)

// Tools are the driver and the program from which a browser is started.
type Tools struct {
	// Attaches is set if the browser runs already, and NeedsFull if the headless shell will not do.
	Attaches, NeedsFull bool
	// Chosen is the program that the caller named, if any.
	Chosen   string
	Progress io.Writer

	driver driver
	// Executable is the program to start, once it is installed.
	Executable string
	// Unavailable remembers a failed download, so that a batch tries it once.
	Unavailable error
}

// Install fetches whichever of the driver, Node.js and a browser is missing.
func (t *Tools) Install(ctx context.Context) error {
	if t.Unavailable != nil {
		return t.Unavailable
	}
	err := t.fetch(ctx)
	if err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if t.Unavailable = err; !errors.Is(err, output.NoBrowser) {
		t.Unavailable = output.NoBrowser.Errorf("%w", err)
	}
	return t.Unavailable
}

func (t *Tools) fetch(ctx context.Context) (err error) {
	progress := cmp.Or(t.Progress, io.Discard)
	if !t.Attaches {
		if t.Executable, err = t.findBrowser(); err != nil {
			return err
		}
	}
	if t.driver, err = locateDriver(); err != nil {
		return err
	}
	if err := t.driver.install(ctx, progress); err != nil || t.Attaches || t.Executable != "" {
		return err
	}
	err = t.driver.installBrowser(ctx, progress)
	t.Executable = t.driver.downloadedBrowser()
	return err
}

func (t *Tools) findBrowser() (string, error) {
	if t.Chosen == "" {
		return findBrowser(!t.NeedsFull)
	}
	path, err := exec.LookPath(t.Chosen)
	if err != nil {
		return "", output.NoBrowser.Errorf("%s is not a program", t.Chosen).WithHint("Name a Chrome, Chromium or Edge, or leave the choice to awr.")
	}
	return path, nil
}
