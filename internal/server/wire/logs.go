package wire

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
)

const (
	// DefaultBodyChars is where the bodies of a request are cut, unless a caller says otherwise.
	DefaultBodyChars = 20_000
	mostFrames       = 5
	longestAddress   = 300
)

var emptyLogs = map[string]string{
	"console": "No console messages", "errors": "No uncaught errors, and no script or style sheet that failed to load", "requests": "No requests",
}

// LogText writes a log for a person or a model. Only the first line of an entry starts at the
// margin, so a page's words cannot pass for another entry or for a note.
func LogText(log service.Log, dialect output.Dialect) string {
	var lines []string
	for _, request := range log.Requests {
		if log.Log == "errors" {
			kind := strings.Replace(request.ResourceType, "stylesheet", "style sheet", 1)
			lines = append(lines, fmt.Sprintf("Failed to load the %s %s: %s (request %d)", kind, text.Clip(request.URL, longestAddress), outcomeOf(request), request.Number))
		} else {
			request.URL = text.Clip(request.URL, longestAddress)
			lines = append(lines, requestLine(request))
		}
	}
	for _, message := range log.Messages {
		switch {
		case log.Log == "errors":
			lines = append(lines, errorLines(message))
		case message.Source != "":
			lines = append(lines, fmt.Sprintf("[%s] %s (%s)", message.Type, message.Text, text.Clip(message.Source, longestAddress)))
		default:
			lines = append(lines, fmt.Sprintf("[%s] %s", message.Type, message.Text))
		}
	}
	for i, line := range lines {
		lines[i] = indent(line)
	}
	if len(lines) == 0 && (log.Filter+log.Level != "" || log.Failed) {
		lines = append(lines, "Nothing in the log matches.")
	} else if len(lines) == 0 {
		lines = append(lines, emptyLogs[log.Log]+".")
	}
	if log.Omitted > 0 && log.Clear {
		lines = append(lines, fmt.Sprintf("Note: %d older or of earlier pages were cleared unread.", log.Omitted))
	} else if log.Omitted > 0 {
		lines = append(lines, dialect.Say(output.Hintf("Note: Left out as older or of earlier pages: %d.« %s lists them.»", log.Omitted, output.Setting("all"))))
	}
	return strings.Join(lines, "\n")
}

func indent(entry string) string {
	return strings.ReplaceAll(strings.TrimRight(entry, "\n"), "\n", "\n    ")
}

// errorLines gives an error with the top of its stack, or else with its one place.
func errorLines(thrown browser.Message) string {
	lines := []string{"Uncaught " + strings.TrimPrefix(thrown.Name+": ", ": ") + thrown.Text}
	for line := range strings.Lines(thrown.Stack) {
		if strings.HasPrefix(line, "    at ") && len(lines) <= mostFrames {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	if len(lines) == 1 && thrown.Source != "" {
		lines = append(lines, "at "+thrown.Source)
	}
	return strings.Join(lines, "\n")
}

func requestLine(r browser.Request) string {
	return fmt.Sprintf("%d %s %s (%s): %s", r.Number, r.Method, r.URL, r.ResourceType, outcomeOf(r))
}

func outcomeOf(r browser.Request) string {
	status := strings.TrimSpace(fmt.Sprint(r.Status, " ", http.StatusText(r.Status)))
	switch {
	case r.Status == 0 && r.Failure != "" && !r.Failed():
		return "cancelled"
	case r.Status == 0:
		return cmp.Or(r.Failure, "no answer yet")
	case r.Status < http.StatusBadRequest && r.Failed():
		return status + ", but " + r.Failure
	}
	return status
}

// ExchangeText writes one request with its headers and bodies, which are indented.
func ExchangeText(e *browser.Exchange, dialect output.Dialect) string {
	written := requestLine(e.Request) + payloadText("Request", e.Sent, dialect)
	if e.Received != nil {
		written += payloadText("Response", *e.Received, dialect)
	}
	return written
}

func payloadText(side string, p browser.Payload, dialect output.Dialect) string {
	headers := side + " headers:"
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		for value := range strings.SplitSeq(p.Headers[name], "\n") {
			headers += "\n" + name + ": " + value
		}
	}
	written := "\n\n" + indent(headers)
	if p.Body != "" {
		written += "\n" + indent(side+" body:\n"+p.Body)
	}
	if p.Note != "" {
		written += "\nNote: " + p.Note
	}
	if p.Truncated {
		written += " " + dialect.Say(output.Hintf("%s gives all.", output.Setting("max-chars 0")))
	}
	return written
}
