package browser

import (
	"net/http"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

func (r Request) isFetch() bool { return r.ResourceType == "fetch" || r.ResourceType == "xhr" }

func (r Request) isOpen() bool { return r.Status == 0 && r.Failure == "" }

func (r Request) isWrite() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}

// reportLogs tells of the page's own requests that failed, wrote or are still open, and of the errors
// that it threw.
func (r *run) reportLogs() {
	logs, start, result := r.tab.Logs(), r.step.Start, &r.result
	awaited := r.tab.told.unanswered
	r.tab.told.unanswered = nil
	for _, request := range logs.Requests {
		isNew := !request.Time.Before(start.Time)
		wasAwaited := slices.ContainsFunc(awaited, func(other Request) bool { return other.handle == request.handle })
		isCode := request.ResourceType == "script" || request.ResourceType == "stylesheet"
		switch {
		case request.isOpen() && request.isWrite() && (wasAwaited || isNew && (request.isFetch() || request.ResourceType == "document")):
			// A page that was left takes its requests along, and their ends are never seen.
			if result.Navigation == nil || result.Navigation.Pending || result.Navigation.SameDocument {
				r.tab.told.unanswered = append(r.tab.told.unanswered, request)
				result.Unanswered = append(result.Unanswered, request)
			}
		case wasAwaited:
			result.Answered = append(result.Answered, request)
		case !isNew:
		case request.hasFailed() && (isCode || request.isFetch()), request.isFetch() && request.isWrite() && request.Status != 0:
			result.Requests = append(result.Requests, request)
		case request.isFetch() && request.isOpen() && r.tab.page.Traffic.WasGivenUp(request.handle):
			result.Unanswered = append(result.Unanswered, request)
		}
	}
	for _, thrown := range logs.Errors {
		switch {
		case !thrown.Time.After(start.Time):
		case result.Thrown == "":
			result.Thrown = text.Clip(text.Line(strings.TrimPrefix(thrown.Text, "playwright: ")), 200)
		default:
			result.MoreThrown++
		}
	}
}

// hasWritten reports whether the page's own site has been sent something that it may have kept.
func (r *Result) hasWritten() bool {
	return slices.ContainsFunc(r.Unanswered, Request.isWrite) || slices.ContainsFunc(r.Requests, func(request Request) bool {
		return request.isWrite() && !request.hasFailed() && weburl.Host(request.URL) == weburl.Host(r.URL)
	})
}
