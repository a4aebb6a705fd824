package launch

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"awr/output"
)

const executableVariable = "BROWSER_EXECUTABLE_PATH"

// findBrowsers returns the chosen program, or else each installed Chrome, Chromium and Edge, best
// first. The headless shell starts fastest, but is easily told from a visitor's browser.
func (d driver) findBrowsers(chosen string, allowShell bool) ([]string, error) {
	if program := cmp.Or(chosen, os.Getenv(executableVariable)); program != "" {
		if found := programs(program); found != nil {
			return found, nil
		}
		if chosen != "" {
			return nil, output.NoBrowser.Errorf("%s is not a program", chosen).WithHint("Name a Chrome, Chromium or Edge, or leave the choice to awr.")
		}
		return nil, output.NoBrowser.Errorf("%s names no program", executableVariable).WithHint("Point it at Chrome, Chromium or Edge, or unset it.")
	}
	candidates := append(browserCandidates(), d.downloadedBrowser())
	if allowShell {
		candidates = append([]string{"chromium-headless-shell", "chrome-headless-shell"}, candidates...)
	}
	var free, confined []string
	for _, path := range programs(candidates...) {
		if snapFolder(path) == "" {
			free = append(free, path)
		} else {
			confined = append(confined, path)
		}
	}
	return append(free, confined...), nil
}

// programs returns the paths of the candidates that can be run. Links to one file count once.
func programs(candidates ...string) (paths []string) {
	var files []string
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if file, _ := filepath.EvalSymlinks(path); err == nil && !slices.Contains(files, file) {
			paths, files = append(paths, path), append(files, file)
		}
	}
	return paths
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
