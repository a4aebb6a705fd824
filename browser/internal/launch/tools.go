// Package launch finds, fetches and starts Chromium with the driver that Playwright needs.
package launch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"awr/output"
)

const (
	executableVariable = "BROWSER_EXECUTABLE_PATH"
	nodeVariable       = "PLAYWRIGHT_NODEJS_PATH"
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
		if t.Executable, err = findBrowser(t.Chosen, !t.NeedsFull); err != nil {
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

// findBrowser returns the path of the chosen or else an installed Chrome, Chromium or Edge, or "".
// The headless shell starts fastest, but is easily told from a visitor's browser.
func findBrowser(chosen string, allowShell bool) (string, error) {
	if program := cmp.Or(chosen, os.Getenv(executableVariable)); program != "" {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
		if chosen != "" {
			return "", output.NoBrowser.Errorf("%s is not a program", chosen).WithHint("Name a Chrome, Chromium or Edge, or leave the choice to awr.")
		}
		return "", output.NoBrowser.Errorf("%s names no program", executableVariable).WithHint("Point it at Chrome, Chromium or Edge, or unset it.")
	}
	candidates := browserCandidates()
	if allowShell {
		candidates = append([]string{"chromium-headless-shell", "chrome-headless-shell"}, candidates...)
	}
	return firstProgram(candidates...), nil
}

// firstProgram returns the path of the first of the candidates that can be run, or "".
func firstProgram(candidates ...string) string {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

func browserCandidates() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			program := filepath.Join("/Applications", app+".app", "Contents", "MacOS", app)
			paths = append(paths, program, filepath.Join(os.Getenv("HOME"), program))
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), program))
			}
		}
	}
	return append(paths, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge")
}

// findNode returns the Node.js that will run the driver in dir, or "".
func findNode(dir string) string {
	return firstProgram(os.Getenv(nodeVariable), filepath.Join(dir, "node"), "node")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Find returns the browser, the Node.js and the driver that would be used, and fetches none. One
// that is missing is "".
func Find() (browser, node, driverDir string, err error) {
	d, err := locateDriver()
	if err != nil {
		return "", "", "", err
	}
	if exists(d.cli()) {
		driverDir = d.dir
	}
	if browser, err = findBrowser("", true); err == nil && browser == "" {
		browser = d.downloadedBrowser()
	}
	return browser, findNode(d.dir), driverDir, err
}
