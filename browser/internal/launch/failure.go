package launch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"awr/browser/internal/pw"
	"awr/internal/base/text"
	"awr/output"
)

// ErrNoneStarts is within the error of browsers that are installed, and of which none starts.
var ErrNoneStarts = errors.New("no browser starts")

// startFailure is why one browser did not start.
type startFailure struct {
	program, reason string
	// remedy is the sentence that says what mends it, or "".
	remedy string
}

func (f startFailure) Error() string { return f.program + ": " + f.reason }

var (
	loggedLine     = text.Pattern(`(?m)\[pid=\d+\]\[(?:err|out)\] (?:\[[\d:/.]+:(\w+):\S+\] )?(.*\S)`)
	exitLine       = text.Pattern(`process did exit: exitCode=(\w+), signal=(\w+)`)
	missingLibrary = text.Pattern(`error while loading shared libraries: ([\w.+-]+):`)
)

// explain finds a browser's own words in the log that Playwright adds to its error.
func (d driver) explain(program string, err error) error {
	if err == nil {
		return nil
	}
	log := err.Error()
	failure := startFailure{program: program, reason: cmp.Or(lastWords(log), pw.FirstLine(err))}
	switch library := missingLibrary().FindStringSubmatch(log); {
	case library != nil:
		failure.reason, failure.remedy = "the library "+library[1]+" is missing", d.libraryRemedy(library[1])
	case strings.Contains(log, "requires the chromium snap"):
		failure.reason, failure.remedy = "it only stands in for the chromium snap, which is not installed", "Run 'sudo snap install chromium'."
	case pw.CauseOf(err) == pw.NoSandbox:
		failure.reason, failure.remedy = "this system allows it no sandbox", "If you accept the risk, set "+noSandboxVariable+"=1."
	case strings.Contains(log, "Missing X server") || strings.Contains(log, "without having a XServer"):
		failure.reason, failure.remedy = "the display cannot be opened", "Unset DISPLAY, or set BROWSER_HEADLESS=true."
	}
	return failure
}

// lastWords is a browser's fatal message, or else its last, or else how it ended.
func lastWords(log string) (words string) {
	for _, line := range loggedLine().FindAllStringSubmatch(log, -1) {
		if words = text.Clip(text.Line(line[2]), 300); line[1] == "FATAL" {
			break
		}
	}
	switch end := exitLine().FindStringSubmatch(log); {
	case words != "" || end == nil:
		return words
	case end[1] == "null":
		return "it was ended by " + end[2]
	default:
		return "it exited with code " + end[1]
	}
}

// libraryRemedy names a command that installs all of a browser's libraries, since the loader
// tells only of the first that it misses.
func (d driver) libraryRemedy(library string) string {
	switch {
	case programs("apt-get") != nil:
		return fmt.Sprintf("Run 'sudo %s %s install-deps chromium', which has apt-get install every library that Chromium needs.", shellWord(d.node), shellWord(d.cli()))
	case programs("dnf") != nil:
		return fmt.Sprintf(`Run 'sudo dnf install "%s()(64bit)"'.`, library)
	}
	return "Install the package that has " + library + "."
}

func shellWord(path string) string {
	if path = filepath.Clean(path); strings.ContainsAny(path, " \t&;()") {
		return `"` + path + `"`
	}
	return path
}

// noneStarts joins the failures of all the browsers that were tried.
func (t *Tools) noneStarts(failures []startFailure) error {
	var reasons []string
	var remedy string
	for _, failure := range failures {
		reasons, remedy = append(reasons, failure.Error()), cmp.Or(remedy, failure.remedy)
	}
	err := output.NoBrowser.Errorf("%w: %s", ErrNoneStarts, strings.Join(reasons, "; "))
	switch {
	case !t.mayDownload():
		return err.WithHint("%s", cmp.Or(remedy, "Point "+executableVariable+" at a Chrome, Chromium or Edge that runs."))
	case remedy == "":
		return err.WithHint("Run '%s', which fetches a Chromium.", installCommand())
	}
	return err.WithHint("%s Or run '%s', which fetches a Chromium.", remedy, installCommand())
}

func installCommand() string { return output.Command("doctor %s", output.Setting("install")) }

// browserRemedy says how this system gets a browser.
func browserRemedy(release string) string {
	switch {
	case strings.Contains(release, "ID=debian") && !strings.Contains(release, "ubuntu"):
		return "Run 'sudo apt-get install chromium'"
	case strings.Contains(release, "ubuntu"):
		return "Run 'sudo snap install chromium'"
	case strings.Contains(release, "fedora"):
		return "Run 'sudo dnf install chromium'"
	}
	return "Install Chrome, Chromium or Edge"
}
