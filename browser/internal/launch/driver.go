package launch

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

//go:embed launcher.cjs
var launcher []byte

// driver is Playwright's Node.js half, in the user's cache folder.
type driver struct {
	dir, version string
}

// playwrightSetup serialises calls that read or set playwright-go's globals.
var playwrightSetup sync.Mutex

func runOptions(dir string) *playwright.RunOptions {
	// The defaults write to stdout, which belongs to awr's results.
	return &playwright.RunOptions{DriverDirectory: dir, Stdout: io.Discard, Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler)}
}

func newDriver(dir string) (*playwright.PlaywrightDriver, error) {
	playwrightSetup.Lock()
	defer playwrightSetup.Unlock()
	return playwright.NewDriver(runOptions(dir))
}

func locateDriver() (driver, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return driver{}, output.NoBrowser.Errorf("no cache folder for the browser's driver: %w", err)
	}
	upstream, err := newDriver(cache)
	if err != nil {
		return driver{}, err
	}
	return driver{filepath.Join(cache, "awr", "playwright-"+upstream.Version), upstream.Version}, nil
}

func (d driver) cli() string { return filepath.Join(d.dir, "package", "cli.js") }

func (d driver) isInstalled() bool { return exists(d.cli()) && findNode(d.dir) != "" }

// browserRecord holds the path of the Chromium that awr downloaded, if it did.
func (d driver) browserRecord() string { return filepath.Join(d.dir, "chromium.path") }

func (d driver) downloadedBrowser() string {
	if path, err := os.ReadFile(d.browserRecord()); err == nil && exists(string(path)) {
		return string(path)
	}
	return ""
}

// exclusively runs install unless another process gets there first.
func (d driver) exclusively(ctx context.Context, isDone func() bool, install func() error) error {
	if isDone() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(d.dir), 0o777); err != nil {
		return err
	}
	lock := flock.New(d.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if isDone() {
		return nil
	}
	return install()
}

// install fetches the driver, and Node.js if there is none. It appears whole or not at all.
func (d driver) install(ctx context.Context, progress io.Writer) error {
	return d.exclusively(ctx, d.isInstalled, func() error {
		what := "the Playwright driver " + d.version
		if node := findNode(d.dir); node == "" {
			what += " and Node.js"
		} else if err := os.Setenv(nodeVariable, node); err != nil {
			return err
		}
		fmt.Fprintf(progress, "Fetching %s (first use only)...\n", what)
		staging := d.dir + ".partial"
		upstream, err := newDriver(staging)
		if err == nil {
			err = os.RemoveAll(staging)
		}
		if err == nil {
			err = pw.Do(ctx, upstream.DownloadDriver)
		}
		if err == nil {
			err = os.RemoveAll(d.dir)
		}
		if err != nil {
			return fmt.Errorf("cannot fetch %s: %w", what, err)
		}
		return os.Rename(staging, d.dir)
	})
}

// installBrowser has Playwright download its own Chromium.
func (d driver) installBrowser(ctx context.Context, progress io.Writer) error {
	return d.exclusively(ctx, func() bool { return d.downloadedBrowser() != "" }, func() error {
		fmt.Fprintln(progress, "No Chrome, Chromium or Edge is installed. Fetching Chromium (first use only)...")
		download := exec.CommandContext(ctx, findNode(d.dir), d.cli(), "install", "--no-shell", "chromium")
		download.Stdout, download.WaitDelay = progress, time.Second
		if err := download.Run(); err != nil {
			return output.NoBrowser.Errorf("no browser is installed and Chromium could not be downloaded").
				WithHint("Install Chrome, Chromium or Edge, or point %s at one.", executableVariable)
		}
		running, err := d.start()
		if err != nil {
			return err
		}
		defer func() { _ = running.Stop() }()
		return output.WriteFiles(d.dir, 0o666, output.File{Name: filepath.Base(d.browserRecord()), Data: []byte(running.Chromium.ExecutablePath())})
	})
}

// start runs the driver. It ends its browsers and itself when awr's end of its pipe
// closes, so even a killed awr leaves nothing behind.
func (d driver) start() (*playwright.Playwright, error) {
	dir := filepath.Join(d.dir, "launcher")
	if current, _ := os.ReadFile(filepath.Join(dir, "package", "cli.js")); !bytes.Equal(current, launcher) {
		if output.WriteFiles(filepath.Join(dir, "package"), 0o666, output.File{Name: "cli.js", Data: launcher}) != nil {
			dir = d.dir // A read-only cache only starts slower.
		}
	}
	playwrightSetup.Lock()
	defer playwrightSetup.Unlock()
	// playwright-go takes the path of Node.js from the environment alone.
	if err := os.Setenv(nodeVariable, findNode(d.dir)); err != nil {
		return nil, err
	}
	running, err := playwright.Run(runOptions(dir))
	if err != nil {
		return nil, output.NoBrowser.Errorf("the Playwright driver did not start: %w", err).
			WithHint("It needs Node.js 20 or later. If you have that, delete %s and run '%s'.", d.dir, output.Command("doctor %s", output.Setting("install")))
	}
	return running, nil
}
