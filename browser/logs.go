package browser

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/secret"
	"awr/internal/base/text"
)

// logLength is how many entries of each log a tab keeps.
const logLength = 500

// Message is a line of a page's console, or an error that its scripts did not catch.
type Message struct {
	// Type is "log", "debug", "info", "warning" or "error", among others.
	Type string    `json:"type"`
	Text string    `json:"text"`
	Time time.Time `json:"timestamp"`
	// Name, such as "TypeError", and Stack are an error's.
	Name  string `json:"name,omitempty"`
	Stack string `json:"stack,omitempty"`
	// Source is the place in a script, as URL:LINE:COLUMN, or only a URL.
	Source string `json:"source,omitempty"`
	// Earlier is set if the tab has loaded another page since.
	Earlier bool `json:"earlier,omitempty"`

	document int
}

// Request is a request that a page made. [Tab.Exchange] has its headers and bodies.
type Request struct {
	// Number counts the tab's requests from 1.
	Number       int       `json:"number"`
	Method       string    `json:"method"`
	URL          string    `json:"url"`
	ResourceType string    `json:"resourceType"`
	Status       int       `json:"status,omitempty"`
	Failure      string    `json:"failureText,omitempty"`
	Time         time.Time `json:"timestamp"`
	// Earlier is set if the tab has loaded another page since.
	Earlier bool `json:"earlier,omitempty"`

	handle     playwright.Request
	response   playwright.Response
	document   int
	wasAborted bool
	// hasEnded is set once the whole response has come, or none will.
	hasEnded bool
}

func (r Request) hasFailed() bool {
	return r.Status >= http.StatusBadRequest || r.Failure != "" && !r.wasAborted
}

// Failed reports whether the request got an error status, or no answer. One that the page gave up has not failed.
func (r Request) Failed() bool { return r.hasFailed() }

// Logs are the latest things that a tab has logged and requested, oldest first.
type Logs struct {
	Console, Errors []Message
	Requests        []Request
	// FailedLoads are the scripts and style sheets that did not load.
	FailedLoads []Request
}

type logs struct {
	mu sync.Mutex
	Logs
	// requested is the number of the latest request.
	requested int
}

func (l *logs) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func appendLatest[T any](list []T, entry T) []T {
	return append(list[max(len(list)+1-logLength, 0):], entry)
}

// tidy masks first, since a cut could leave half of a password.
func (t *Tab) tidy(entry string) string {
	return text.Clip(text.Printable(t.page.Mask.Apply(entry)), page.LongestEntry)
}

func (t *Tab) tidyAddress(address string) string {
	return new(secret.Fields).Address(t.tidy(address))
}

// source spells a place in a script. The browser counts from 0, and editors from 1.
func (t *Tab) source(address string, line, column int) string {
	if address == "" || line+column == 0 {
		return t.tidyAddress(address)
	}
	return fmt.Sprintf("%s:%d:%d", t.tidyAddress(address), line+1, column+1)
}

func (t *Tab) watchLogs() {
	l := &t.logs
	t.page.OnConsole(func(message playwright.ConsoleMessage) {
		at := message.Location()
		entry := Message{Type: message.Type(), Text: t.tidy(message.Text()), Time: time.Now(), Source: t.source(at.URL, at.Line, at.Column), document: t.document()}
		l.update(func() { l.Console = appendLatest(l.Console, entry) })
	})
	t.page.OnRequest(func(r playwright.Request) {
		entry := Request{Method: r.Method(), URL: t.tidyAddress(r.URL()), ResourceType: r.ResourceType(), Time: time.Now(), handle: r, document: t.document()}
		l.update(func() {
			l.requested++
			entry.Number = l.requested
			l.Requests = appendLatest(l.Requests, entry)
		})
	})
	t.page.OnResponse(func(r playwright.Response) {
		l.amend(r.Request(), func(entry *Request) {
			if entry.Status, entry.response = r.Status(), r; r.Request().IsNavigationRequest() {
				entry.document = t.document() // It belongs to the page that it brought.
			}
		})
	})
	t.page.OnRequestFinished(func(r playwright.Request) { l.amend(r, func(entry *Request) { entry.hasEnded = true }) })
	t.page.OnRequestFailed(func(r playwright.Request) {
		if failure := r.Failure(); failure != nil {
			l.amend(r, func(entry *Request) {
				entry.Failure, entry.wasAborted = t.tidy(t.page.Failure(r.URL(), failure).Error()), pw.NetCode(failure) == "ERR_ABORTED"
				if entry.hasEnded = true; t.hasRefusedStyle(*entry) {
					entry.Failure, entry.wasAborted = "the browser dropped it, as it does an answer that is not text/css", false
				}
			})
		}
	})
}

// hasRefusedStyle knows a style sheet of the wrong type, such as the text of a 404. The browser then
// hides the response and aborts the request, as it otherwise does only when a page is left.
func (t *Tab) hasRefusedStyle(r Request) bool {
	return r.ResourceType == "stylesheet" && r.wasAborted && r.Status == 0 &&
		r.handle.Frame() == t.page.MainFrame() && r.document == t.document() && t.page.AwaitedDocument() == ""
}

func (t *Tab) document() int { return t.page.Traffic.Document().Number }

// ownFrame matches a line of a stack that is in the scripts which awr adds to a page, such as its wrapper of timers.
var ownFrame = text.Pattern(`(?m)\n    at (?:[^\s()]+ \()?<anonymous>:\d+:\d+\)?$`)

// logError notes an uncaught error. Only the browser's event has its place, not the page's.
func (t *Tab) logError(event playwright.WebError) {
	entry := Message{Type: "error", Text: t.tidy(event.Error().Error()), Time: time.Now(), document: t.document()}
	if thrown, ok := errors.AsType[*playwright.Error](event.Error()); ok {
		entry.Name, entry.Text, entry.Stack = t.tidy(thrown.Name), t.tidy(thrown.Message), t.tidyAddress(ownFrame().ReplaceAllString(thrown.Stack, ""))
	}
	if at := event.Location(); at != nil {
		entry.Source = t.source(at.URL, at.Line, at.Column)
	}
	t.logs.update(func() { t.logs.Errors = appendLatest(t.logs.Errors, entry) })
}

// amend changes the entry of a request, and notes it, once a page, if it is code that did not load.
func (l *logs) amend(r playwright.Request, change func(*Request)) {
	l.update(func() {
		at := slices.IndexFunc(l.Requests, func(entry Request) bool { return entry.handle == r })
		if at < 0 {
			return
		}
		entry := &l.Requests[at]
		change(entry)
		if entry.ResourceType != "script" && entry.ResourceType != "stylesheet" {
			return
		}
		if !entry.hasFailed() && entry.isPageForCode() {
			entry.Failure, entry.wasAborted = "the server sent an HTML page", false
		}
		if entry.hasFailed() && !slices.ContainsFunc(l.FailedLoads, func(f Request) bool { return f.URL == entry.URL && f.document == entry.document }) {
			l.FailedLoads = appendLatest(l.FailedLoads, *entry)
		}
	})
}

// isPageForCode knows a missing file on a server that answers every path with its app's page.
// The browser runs some code that is only mislabelled, so the path must name a file too.
func (r Request) isPageForCode() bool {
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Status == http.StatusOK && strings.HasPrefix(r.response.Headers()["content-type"], "text/html") &&
		slices.ContainsFunc([]string{".js", ".mjs", ".jsx", ".ts", ".tsx", ".css"}, func(ending string) bool { return strings.HasSuffix(path, ending) })
}

// Logs returns the tab's console, errors and requests.
func (t *Tab) Logs() (copied Logs) {
	l, document := &t.logs, t.document()
	l.update(func() {
		copied = Logs{append([]Message{}, l.Console...), append([]Message{}, l.Errors...), append([]Request{}, l.Requests...), append([]Request{}, l.FailedLoads...)}
	})
	// What a field made of a secret may have become known after an entry was written.
	hide := func(...*string) {}
	if t.page.Mask.HasSecrets() {
		hide = t.page.Hide
	}
	for _, messages := range [][]Message{copied.Console, copied.Errors} {
		for i := range messages {
			m := &messages[i]
			m.Earlier = m.document < document
			hide(&m.Text, &m.Stack, &m.Source)
		}
	}
	for _, requests := range [][]Request{copied.Requests, copied.FailedLoads} {
		for i := range requests {
			requests[i].Earlier = requests[i].document < document
			hide(&requests[i].URL)
		}
	}
	return copied
}

// ClearLogs empties the logs that are named: "console", "errors" or "requests".
func (t *Tab) ClearLogs(names ...string) {
	l := &t.logs
	l.update(func() {
		for _, name := range names {
			switch name {
			case "console":
				l.Console = nil
			case "errors":
				l.Errors, l.FailedLoads = nil, nil
			case "requests":
				l.Requests = nil
			}
		}
	})
}
