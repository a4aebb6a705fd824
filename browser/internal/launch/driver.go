package launch

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

//go:embed launcher.cjs
var launcher string

// driver is Playwright's Node.js half, in the user's cache folder.
type driver struct {
	dir, version string
	// node runs it. If there is none, nodeLack says why.
	node, nodeLack string
}

// playwrightSetup serialises calls that read or set playwright-go's globals, or its variables.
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
	d := driver{dir: filepath.Join(cache, "awr", "playwright-"+upstream.Version), version: upstream.Version}
	d.node, d.nodeLack = findNode(d.dir)
	return d, nil
}

func (d driver) cli() string { return filepath.Join(d.dir, "package", "cli.js") }

func (d driver) isInstalled() bool { return d.node != "" && exists(d.cli()) }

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

// install fetches the driver, and Node.js if none will do. It appears whole or not at all.
func (d *driver) install(ctx context.Context, progress io.Writer) error {
	isDone := func() bool {
		if d.node == "" {
			d.node, d.nodeLack = findNode(d.dir)
		}
		return d.isInstalled()
	}
	return d.exclusively(ctx, isDone, func() error {
		what := "the Playwright driver " + d.version
		if d.node == "" {
			what += " and Node.js"
		}
		fmt.Fprintf(progress, "Fetching %s (first use only)...\n", what)
		err := pw.Do(ctx, d.download)
		switch {
		case errors.As(err, new(*tls.CertificateVerificationError)):
			return output.NoBrowser.Errorf("cannot fetch %s: %w", what, err).
				WithHint("Install this system's certificates, as with 'sudo apt-get install ca-certificates', or name your network's own in SSL_CERT_FILE.")
		case err != nil && d.node == "":
			return output.NoBrowser.Errorf("%s, and the download failed: %w", d.nodeLack, err).
				WithHint("Install Node.js %d or later, or name mirrors in NODE_MIRROR and PLAYWRIGHT_GO_NPM_REGISTRY.", oldestNode)
		case err != nil:
			return output.NoBrowser.Errorf("cannot fetch %s: %w", what, err).WithHint("Check the network, or name a mirror of npm in PLAYWRIGHT_GO_NPM_REGISTRY.")
		case !isDone():
			return output.NoBrowser.Errorf("%s", d.nodeLack).WithHint("Install your system's Node.js, %d or later.", oldestNode)
		}
		return nil
	})
}

func (d driver) download() error {
	staging := d.dir + ".partial"
	upstream, err := newDriver(staging)
	if err == nil {
		err = os.RemoveAll(staging)
	}
	if err == nil { // It fetches Node.js unless this names one.
		err = withEnvironment(map[string]string{nodeVariable: d.node}, upstream.DownloadDriver)
	}
	if err != nil {
		return err
	}
	_ = os.Rename(d.browserRecord(), driver{dir: staging}.browserRecord()) // Most have none.
	if err := os.RemoveAll(d.dir); err != nil {
		return err
	}
	return os.Rename(staging, d.dir)
}

// installBrowser has Playwright download its own Chromium.
func (d driver) installBrowser(ctx context.Context, progress io.Writer) error {
	return d.exclusively(ctx, func() bool { return d.downloadedBrowser() != "" }, func() error {
		fmt.Fprintln(progress, "No working Chrome, Chromium or Edge is installed. Fetching Chromium (first use only, which may take minutes)...")
		download := exec.CommandContext(ctx, d.node, d.cli(), "install", "--no-shell", "chromium")
		download.WaitDelay = time.Second // What it prints is mostly retries and stack traces.
		if err := download.Run(); err != nil {
			release, _ := os.ReadFile("/etc/os-release") // Only Linux has it.
			return output.NoBrowser.Errorf("no working browser is installed, and Chromium could not be downloaded").
				WithHint("%s, or point %s at a browser.", browserRemedy(string(release)), executableVariable)
		}
		running, err := d.start(launcherOptions{})
		if err != nil {
			return err
		}
		defer func() { _ = running.Stop() }()
		return output.WriteFiles(d.dir, 0o666, output.File{Name: filepath.Base(d.browserRecord()), Data: []byte(running.Chromium.ExecutablePath())})
	})
}

// launcherOptions are the settings of launcher.cjs.
type launcherOptions struct {
	// scratch is the folder for temporary files, if not the system's.
	scratch string
	// disposable names the way to start a browser that keeps nothing, if that is what follows.
	disposable string
}

// start runs the driver. It ends its browsers and itself when awr's end of its pipe
// closes, so even a killed awr leaves nothing behind.
func (d driver) start(o launcherOptions) (running *playwright.Playwright, err error) {
	if _, err := os.Stat(os.TempDir()); err != nil {
		return nil, output.NoBrowser.Errorf("the browser needs a temporary folder: %w", err).WithHint("Make it, or name another in TMPDIR.")
	}
	dir, program := d.dir, d.node
	if own, err := d.writeLauncher(); err == nil { // A read-only cache only starts slower.
		if dir = own; runtime.GOOS != "windows" && exists(shell) {
			program = shell
		}
	}
	if runtime.GOOS == "windows" {
		o.disposable = "" // It has no groups of processes to kill.
	}
	err = withEnvironment(map[string]string{nodeVariable: program, "AWR_NODE": d.node, "AWR_SCRATCH": o.scratch, "AWR_DISPOSABLE": o.disposable}, func() (err error) {
		running, err = playwright.Run(runOptions(dir))
		return err
	})
	if err != nil {
		return nil, output.NoBrowser.Errorf("the Playwright driver did not start: %w", err).WithHint("Delete %s and run '%s'.", d.dir, installCommand())
	}
	return running, nil
}

const shell = "/bin/sh"

// writeLauncher returns the folder of a cli.js that is also a shell script. playwright-go runs that
// file twice, first only to ask its version, which a shell tells far sooner than Node.js.
func (d driver) writeLauncher() (dir string, _ error) {
	source := []byte(`":" //; test "$1" = --version && echo ` + d.version + ` && exit; exec "$AWR_NODE" "$0" "$@"` + "\n" + launcher)
	sum := sha256.Sum256(source)
	if dir = filepath.Join(d.dir, fmt.Sprintf("launcher-%x", sum[:4])); exists(driver{dir: dir}.cli()) {
		return dir, nil
	}
	// A package.json further up could have Node.js take the launcher for a module.
	return dir, output.WriteFiles(filepath.Join(dir, "package"), 0o666, output.File{Name: "package.json", Data: []byte("{}")}, output.File{Name: "cli.js", Data: source})
}

// withEnvironment sets variables for a call of playwright-go, which takes them in no other way.
func withEnvironment(variables map[string]string, call func() error) error {
	playwrightSetup.Lock()
	defer playwrightSetup.Unlock()
	for name, value := range variables {
		if before, wasSet := os.LookupEnv(name); wasSet {
			defer os.Setenv(name, before)
		} else {
			defer os.Unsetenv(name)
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return call()
}
