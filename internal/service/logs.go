package service

import (
	"slices"
	"strings"

	"awr/browser"
	"awr/output"
)

// LogQuery chooses from one of a tab's logs.
type LogQuery struct {
	// Log is "console", "errors" or "requests".
	Log string
	// Level is the least severe message of the console to keep.
	Level string
	// Filter is a part of the text or the address of the entries to keep.
	Filter string
	// Failed keeps only the requests that failed.
	Failed bool
	// Brief keeps the latest entries, and of the console and the errors only those of the current page.
	Brief bool
	// Clear empties the log once it is read.
	Clear bool
}

// briefLength is how many entries a brief listing has at most.
const briefLength = 100

// Log is what a [LogQuery] found, oldest first.
type Log struct {
	LogQuery
	// Messages are those of the console, or the uncaught errors.
	Messages []browser.Message
	// Requests are, beside errors, the scripts and style sheets that did not load.
	Requests []browser.Request
	// Omitted counts the entries that only Brief left out.
	Omitted int
}

// severities rank the console's types. The others count as "log".
var severities = map[string]int{"debug": -1, "warn": 1, "warning": 1, "error": 2, "assert": 2}

// Validate reports a field that has no meaning for the query's log.
func (q LogQuery) Validate() error {
	switch {
	case q.Level != "" && q.Log != "console":
		return output.Usage.Errorf("only the console has levels").WithHint("Leave %s out.", output.Setting("level"))
	case q.Failed && q.Log != "requests":
		return output.Usage.Errorf("only requests can have failed").WithHint("Leave %s out.", output.Setting("failed"))
	}
	return nil
}

// Log reads one of the tab's logs.
func (t Tab) Log(q LogQuery) (Log, error) {
	if err := q.Validate(); err != nil {
		return Log{}, err
	}
	if err := t.CheckReadable(); err != nil {
		return Log{}, err
	}
	all, found := t.Logs(), Log{LogQuery: q}
	if q.Clear {
		t.ClearLogs(q.Log)
	}
	switch q.Log {
	case "console":
		found.Messages = all.Console
	case "errors":
		found.Messages, found.Requests = all.Errors, all.FailedLoads
	default:
		found.Requests = all.Requests
	}
	lacks := func(entry string) bool { return !strings.Contains(strings.ToLower(entry), strings.ToLower(q.Filter)) }
	found.Messages = slices.DeleteFunc(found.Messages, func(m browser.Message) bool {
		return lacks(m.Name+": "+m.Text+" "+m.Source) || q.Level != "" && severities[m.Type] < severities[q.Level]
	})
	found.Requests = slices.DeleteFunc(found.Requests, func(r browser.Request) bool { return lacks(r.URL) || q.Failed && !r.Failed() })
	if q.Brief {
		found.Omitted = len(found.Messages) + len(found.Requests)
		found.Messages = latest(found.Messages, func(m browser.Message) bool { return m.Earlier })
		// The request that led to a page is often the one of interest.
		found.Requests = latest(found.Requests, func(r browser.Request) bool { return r.Earlier && q.Log == "errors" })
		found.Omitted -= len(found.Messages) + len(found.Requests)
	}
	return found, nil
}

func latest[T any](entries []T, isOld func(T) bool) []T {
	entries = slices.DeleteFunc(entries, isOld)
	return entries[max(len(entries)-briefLength, 0):]
}
