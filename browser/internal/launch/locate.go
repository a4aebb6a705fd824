package launch

import (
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

// findBrowser returns the path of an installed Chrome, Chromium or Edge, or "". The
// headless shell starts fastest, but is easily told from a visitor's browser.
func findBrowser(allowShell bool) (string, error) {
	if chosen := os.Getenv(executableVariable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", output.NoBrowser.Errorf("%s names no program", executableVariable).WithHint("Point it at Chrome, Chromium or Edge, or unset it.")
		}
		return path, nil
	}
	candidates := browserCandidates()
	if allowShell {
		candidates = append([]string{"chromium-headless-shell", "chrome-headless-shell"}, candidates...)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", nil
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
	for _, candidate := range []string{os.Getenv(nodeVariable), filepath.Join(dir, "node"), "node"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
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
	if browser, err = findBrowser(true); err == nil && browser == "" {
		browser = d.downloadedBrowser()
	}
	return browser, findNode(d.dir), driverDir, err
}
