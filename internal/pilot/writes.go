package pilot

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/pilot/risk"
)

// writeTimeout is how long a replay waits for the answer to a write that outlasts its step.
const writeTimeout = 30 * time.Second

// writeOf names a request as [Effect.Writes] does, or is "" for one that keeps nothing.
func writeOf(request browser.Request) string {
	if !risk.Writes(live.Held{Method: request.Method, URL: request.URL}) {
		return ""
	}
	return request.Method + " " + routeOf(request.URL)
}

func hasFailed(request browser.Request) bool {
	return request.Status >= http.StatusBadRequest || request.Status == 0 && request.Failure != ""
}

// writesIn lists those of a step, if no try of theirs has failed so far.
func writesIn(result browser.Result) (writes []string) {
	for _, request := range slices.Concat(result.Requests, result.Unanswered) {
		if write := writeOf(request); write != "" && !slices.Contains(writes, write) {
			writes = append(writes, write)
		}
	}
	return withoutFailed(writes, result.Requests)
}

func withoutFailed(writes []string, requests []browser.Request) []string {
	return slices.DeleteFunc(writes, func(write string) bool {
		return slices.ContainsFunc(requests, func(r browser.Request) bool { return hasFailed(r) && isAmong(r, write) })
	})
}

func isAmong(request browser.Request, writes ...string) bool {
	return slices.ContainsFunc(writes, func(write string) bool { return maskSerials(write, nil) == maskSerials(writeOf(request), nil) })
}

// checkWrites fails if the last move sent one of these and the site did not take it, since a page
// may show a success regardless.
func (j *job) checkWrites(ctx context.Context, writes []string) error {
	isWanted := func(request browser.Request) bool { return isAmong(request, writes...) }
	ended, open := j.last.Requests, j.last.Unanswered
	for deadline := time.Now().Add(writeTimeout); ; {
		for _, request := range ended {
			if how := request.Failure; isWanted(request) && hasFailed(request) {
				if request.Status != 0 {
					how = fmt.Sprint("HTTP ", request.Status)
				}
				return fmt.Errorf("%s succeeded when it was recorded, and now failed: %s", writeOf(request), how)
			}
		}
		at := slices.IndexFunc(open, isWanted)
		if at < 0 {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("%s succeeded when it was recorded, and now has no answer", writeOf(open[at]))
		}
		later, err := j.do(ctx, Move{Action: "wait", Params: map[string]any{"timeMs": 500}})
		if err != nil {
			return err
		}
		ended, open = later.Answered, later.Unanswered
	}
}
