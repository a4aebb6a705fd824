package browser

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"awr/browser/internal/events"
	"awr/browser/internal/view"
	"awr/internal/base/text"
)

// A reply names this many files and requests.
const mostFileLines, mostRequestLines = 10, 3

// lines are the sentences of a reply.
type lines []string

func (l *lines) add(when bool, format string, args ...any) {
	if when {
		*l = append(*l, fmt.Sprintf(format, args...))
	}
}

// sentences words a result.
func (r *Result) sentences() []string {
	l := r.messages()
	l = append(l, r.Remarks...)
	l.add(r.Closed == closedByCaller, "The tab was closed.")
	l.add(r.Closed == closedByPage, "The page closed its tab.")
	if r.Navigation != nil {
		l.add(true, "%s.", r.Navigation.sentence(r.Status))
	}
	if r.Copied != nil {
		l.add(true, "Copied: %s", strconv.Quote(*r.Copied))
	}
	l = append(l, r.unansweredSentences()...)
	l = append(l, r.Difference.sentences()...)
	l.add(r.Standing != "", "The page still says: %s", view.Quoted(text.Clip(r.Standing, 300)))
	l.add(r.Busy, "The page is busy with a script, which was left to run. Wait for it, or end it with reload.")
	l.add(r.Hung, "A script hung the page, and was ended.")
	l.add(r.Unsettled && !r.Hung, "The page is still loading or changing.")
	l.add(r.Awaiting, "The page asked for a new tab or a download, which has not arrived yet.")
	l.add(r.Meanwhile.MovedTo != "", "Before this action: The page moved on to %s.", text.Clip(r.Meanwhile.MovedTo, 300))
	for _, line := range slices.Concat(r.Meanwhile.messages(), r.Meanwhile.sentences(), r.Earlier.sentences()) {
		l.add(true, "Before this action: %s", line)
	}
	l = append(l, r.Events.sentences()...)
	l.add(r.MoreFiles, "The page is still sending files. They are saved, and the next action tells of them.")
	l = append(l, r.requestSentences()...)
	l.add(r.Thrown != "", `The page's script threw "%s".`, r.Thrown)
	l.add(r.MoreThrown > 0, "The error log has %d more.", r.MoreThrown)
	return l
}

func (d Difference) messages() (l lines) {
	for _, message := range d.Messages {
		l.add(true, "The page says: %s", view.Quoted(message))
	}
	return l
}

func (d Difference) sentences() (l lines) {
	// The words of a message are not told of twice.
	appeared := Content{More: d.Appeared.More}
	for _, item := range d.Appeared.Items {
		isPart := func(message string) bool { return strings.Contains(message, strings.TrimSuffix(item.Name, "…")) }
		if item.ID != "" || !slices.ContainsFunc(d.Messages, isPart) {
			appeared.Items = append(appeared.Items, item)
		}
	}
	l.add(d.Updated.Items != nil, "Changed: %s", d.Updated.list())
	l.add(appeared.Items != nil, "Appeared: %s", appeared.list())
	l.add(d.Gone.Items != nil, "Gone: %s", d.Gone.list())
	l.add(d.Reordered, "The same content is now in another order.")
	l.add(d.Restyled.Items != nil, "Only the look changed: %s", d.Restyled.list())
	return l
}

func (r *Result) unansweredSentences() (l lines) {
	for _, request := range r.Unanswered[:min(len(r.Unanswered), mostRequestLines)] {
		name := request.Method + " " + text.Clip(request.URL, 150)
		l.add(request.isWrite(), "%s is still unanswered. It may yet take effect, so do not repeat it: wait, and read the page.", name)
		l.add(!request.isWrite(), "%s is still open.", name)
	}
	for _, request := range r.Answered {
		l.add(true, "The earlier %s %s has ended%s.", request.Method, text.Clip(request.URL, 150), request.outcome())
	}
	return l
}

func (r Request) outcome() string {
	if r.Failure != "" && r.Status < http.StatusBadRequest && (r.hasFailed() || r.Status == 0) {
		return " (" + r.Failure + ")"
	}
	return statusInBrackets(r.Status)
}

func (n *Navigation) sentence(status int) string {
	switch address := text.Clip(n.URL, 300); {
	case n.Pending:
		return "Still loading " + address + ": the server has not answered yet"
	case n.SameDocument:
		return "The address is now " + address + ", in the same document"
	case n.Error != "":
		return "Could not load " + address + ": " + n.Error
	case n.Title != "":
		return "Navigated to " + address + ` "` + n.Title + `"` + statusInBrackets(status)
	default:
		return "Navigated to " + address + statusInBrackets(status)
	}
}

func statusInBrackets(status int) string {
	switch {
	case status == 0:
		return ""
	case status < http.StatusBadRequest:
		return fmt.Sprintf(" (HTTP %d)", status)
	}
	return " (" + strings.TrimSpace(fmt.Sprint("HTTP ", status, " ", http.StatusText(status))) + ")"
}

func (c Content) list() string {
	var parts lines
	for _, item := range c.Items {
		parts = append(parts, view.Mention(item).String())
	}
	parts.add(c.More > 0, "and %d more", c.More)
	return strings.Join(parts, "; ")
}

func (e Events) sentences() (l lines) {
	for _, dialog := range e.Dialogs {
		l = append(l, dialog.sentence())
	}
	l = append(l, e.Notices...)
	for _, tab := range e.NewTabs {
		l.add(tab.Closed, "A new tab opened, and closed again.")
		l.add(!tab.Closed && tab.ID == "", "A new tab opened, and does not answer.")
		l.add(!tab.Closed && tab.ID != "", "A new tab opened: %s at %s%s", tab.ID, text.Clip(tab.URL, 300), statusInBrackets(tab.Status))
	}
	saved := slices.DeleteFunc(slices.Clone(e.Downloads), func(d Download) bool { return d.Path == "" })
	others := slices.DeleteFunc(slices.Clone(e.Downloads), func(d Download) bool { return d.Path != "" })
	for _, download := range saved[:min(len(saved), mostFileLines)] {
		l = append(l, download.sentence())
	}
	if more := len(saved) - mostFileLines; more > 0 {
		l.add(true, "Downloaded %d more, %d in all, to %s", more, len(saved), filepath.Dir(saved[more].Path))
	}
	for _, download := range others[:min(len(others), mostFileLines)] {
		l = append(l, download.sentence())
	}
	l.add(len(others) > mostFileLines, "%d more files are not saved either.", len(others)-mostFileLines)
	l.add(e.Unsaved > 0, "%d more files were not saved, since one action saves at most %d.", e.Unsaved, events.MostDownloads)
	l.add(e.Skipped > 0, "%d more dialogs, tabs or offers of files are not listed.", e.Skipped)
	return l
}

func (d Dialog) sentence() string {
	asked := fmt.Sprintf("A %s dialog asked %q and was ", d.Type, d.Message)
	switch {
	case d.Type == "beforeunload":
		return "The page warned of unsaved changes, and was left."
	case d.Type == "alert":
		return fmt.Sprintf("An alert said: %q", d.Message)
	case d.Accepted:
		return asked + "accepted."
	case d.Unasked:
		return asked + "dismissed. To agree, repeat the action with dialog set to accept."
	}
	return asked + "dismissed."
}

func (d Download) sentence() string {
	switch name := `"` + text.Clip(d.SuggestedFilename, 200) + `"`; {
	case d.Path != "":
		return "Downloaded " + d.Path
	case d.Offered && d.Error != "":
		return "The page began a download of " + name + " by itself, which was not saved."
	case d.Offered:
		return "The page began a download of " + name + " by itself, which is not saved. To save it, use download with no target."
	case d.Error != "":
		return "A download of " + name + " failed: " + d.Error + "."
	default:
		return "A download of " + name + " is under way. Use download, with no target, to wait for it."
	}
}

// requestSentences tell of failures and, where nothing else changed, of what the page sent.
func (r *Result) requestSentences() (l lines) {
	for _, request := range r.Requests {
		name := request.Method + " " + text.Clip(request.URL, 150)
		outcome, isCode := request.outcome(), !request.isFetch()
		l.add(request.hasFailed() && isCode, "A %s did not load: %s%s.", request.ResourceType, text.Clip(request.URL, 150), outcome)
		l.add(request.hasFailed() && !isCode, "A request failed: %s%s.", name, outcome)
		l.add(!request.hasFailed() && !r.Changed, "The page sent %s%s.", name, outcome)
	}
	if l = slices.Compact(l); len(l) > mostRequestLines {
		l = append(l[:mostRequestLines], fmt.Sprintf("The request log has %d more.", len(l)-mostRequestLines))
	}
	return l
}
