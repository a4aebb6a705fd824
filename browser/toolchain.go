package browser

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"

	"awr/output"
)

// toolchain is the driver and the program from which a browser is started.
type toolchain struct {
	// attaches is set if the browser runs already, and needsFull if the headless shell will not do.
	attaches, needsFull bool
	// chosen is the program that the caller named, if any.
	chosen   string
	progress io.Writer

	driver     driver
	executable string
	// unavailable remembers a failed download, so that a batch tries it once.
	unavailable error
}

// install fetches whichever of the driver, Node.js and a browser is missing.
func (t *toolchain) install(ctx context.Context) error {
	if t.unavailable != nil {
		return t.unavailable
	}
	err := t.fetch(ctx)
	if err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if t.unavailable = err; !errors.Is(err, output.NoBrowser) {
		t.unavailable = output.NoBrowser.Errorf("%w", err)
	}
	return t.unavailable
}

func (t *toolchain) fetch(ctx context.Context) (err error) {
	progress := cmp.Or(t.progress, io.Discard)
	if !t.attaches {
		if t.executable, err = t.findBrowser(); err != nil {
			return err
		}
	}
	if t.driver, err = locateDriver(); err != nil {
		return err
	}
	if err := t.driver.install(ctx, progress); err != nil || t.attaches || t.executable != "" {
		return err
	}
	err = t.driver.installBrowser(ctx, progress)
	t.executable = t.driver.downloadedBrowser()
	return err
}

func (t *toolchain) findBrowser() (string, error) {
	if t.chosen == "" {
		return findBrowser(!t.needsFull)
	}
	path, err := exec.LookPath(t.chosen)
	if err != nil {
		return "", output.NoBrowser.Errorf("%s is not a program", t.chosen).WithHint("Name a Chrome, Chromium or Edge, or leave the choice to awr.")
	}
	return path, nil
}
