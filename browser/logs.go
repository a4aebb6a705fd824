package browser

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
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
}

// Request is a request that a page made. Headers and bodies are not kept.
type Request struct {
	Method       string    `json:"method"`
	URL          string    `json:"url"`
	ResourceType string    `json:"resourceType"`
	Status       int       `json:"status,omitempty"`
	Failure      string    `json:"failureText,omitempty"`
	Time         time.Time `json:"timestamp"`

	handle     playwright.Request
	wasAborted bool
}

func (r Request) hasFailed() bool {
	return r.Status >= http.StatusBadRequest || r.Failure != "" && !r.wasAborted
}

// Logs are the latest things that a tab has logged and requested, oldest first.
type Logs struct {
	Console, Errors []Message
	Requests        []Request
}

type logs struct {
	mu sync.Mutex
	Logs
}

func (l *logs) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func appendLatest[T any](list []T, entry T) []T {
	return append(list[max(len(list)+1-logLength, 0):], entry)
}

func (t *Tab) watchLogs() {
	l := &t.logs
	// Masking comes first, since a cut could leave half of a password.
	tidy := func(entry string) string {
		return text.Clip(text.Printable(t.page.Mask.Apply(entry)), page.LongestEntry)
	}
	t.page.OnConsole(func(message playwright.ConsoleMessage) {
		l.update(func() { l.Console = appendLatest(l.Console, Message{message.Type(), tidy(message.Text()), time.Now()}) })
	})
	t.page.OnPageError(func(err error) {
		l.update(func() { l.Errors = appendLatest(l.Errors, Message{"error", tidy(err.Error()), time.Now()}) })
	})
	t.page.OnRequest(func(r playwright.Request) {
		entry := Request{Method: r.Method(), URL: tidy(r.URL()), ResourceType: r.ResourceType(), Time: time.Now(), handle: r}
		l.update(func() { l.Requests = appendLatest(l.Requests, entry) })
	})
	end := func(r playwright.Request, change func(*Request)) {
		l.update(func() {
			if at := slices.IndexFunc(l.Requests, func(entry Request) bool { return entry.handle == r }); at >= 0 {
				change(&l.Requests[at])
			}
		})
	}
	t.page.OnResponse(func(r playwright.Response) { end(r.Request(), func(entry *Request) { entry.Status = r.Status() }) })
	t.page.OnRequestFailed(func(r playwright.Request) {
		if failure := r.Failure(); failure != nil {
			end(r, func(entry *Request) {
				entry.Failure, entry.wasAborted = tidy(t.page.Failure(r.URL(), failure).Error()), pw.NetCode(failure) == "ERR_ABORTED"
			})
		}
	})
}

// Logs returns the tab's console, errors and requests.
func (t *Tab) Logs() (copied Logs) {
	l := &t.logs
	l.update(func() {
		copied = Logs{append([]Message{}, l.Console...), append([]Message{}, l.Errors...), append([]Request{}, l.Requests...)}
	})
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
				l.Errors = nil
			case "requests":
				l.Requests = nil
			}
		}
	})
}
