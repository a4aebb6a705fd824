// Package launch finds, fetches and starts Chromium with the driver that Playwright needs.
package launch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"awr/output"
)

// Tools are the driver and the programs from which a browser is started.
type Tools struct {
	// Attaches is set if the browser runs already, and NeedsFull if the headless shell will not do.
	Attaches, NeedsFull bool
	// Chosen is the program that the caller named, if any.
	Chosen   string
	Progress io.Writer

	driver driver
	// Programs are the browsers to try in turn, once they are installed.
	Programs []string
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

// IsInstalled reports whether [Tools.Install] would fetch nothing.
func (t *Tools) IsInstalled() bool {
	return t.Unavailable == nil && t.find() == nil && t.driver.isInstalled() && (t.Attaches || len(t.Programs) > 0)
}

func (t *Tools) find() (err error) {
	if !t.driver.isInstalled() {
		if t.driver, err = locateDriver(); err != nil {
			return err
		}
	}
	if !t.Attaches {
		t.Programs, err = t.driver.findBrowsers(t.Chosen, !t.NeedsFull)
	}
	return err
}

func (t *Tools) fetch(ctx context.Context) error {
	if err := t.find(); err != nil {
		return err
	}
	if err := t.driver.install(ctx, t.progress()); err != nil || t.Attaches || len(t.Programs) > 0 {
		return err
	}
	return t.Download(ctx)
}

// Download fetches a Chromium, unless the user has chosen a browser. The driver is installed.
func (t *Tools) Download(ctx context.Context) error {
	if !t.mayDownload() {
		return nil
	}
	err := t.driver.installBrowser(ctx, t.progress())
	if err == nil {
		t.Programs = append(t.Programs, t.driver.downloadedBrowser())
	}
	return err
}

func (t *Tools) mayDownload() bool {
	return t.Chosen+os.Getenv(executableVariable) == "" && (len(t.Programs) == 0 || t.driver.downloadedBrowser() == "")
}

func (t *Tools) progress() io.Writer { return cmp.Or(t.Progress, io.Discard) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Setup is what would be used. A part that is missing is "".
type Setup struct {
	Browser, Node, Driver string
	// NodeLack says why there is no Node.
	NodeLack string
}

// Find looks for the parts that rendering needs, and fetches none.
func Find() (Setup, error) {
	d, err := locateDriver()
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Node: d.node, NodeLack: d.nodeLack}
	if exists(d.cli()) {
		setup.Driver = d.dir
	}
	browsers, err := d.findBrowsers("", true)
	if len(browsers) > 0 {
		setup.Browser = browsers[0]
	}
	return setup, err
}
