package page

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/script"
	"awr/internal/base/weburl"
)

// How long another site has to begin its answer, unless the page shows that it needs it. Only a
// script or a frame could still add to the page.
const beaconPatience, contentPatience = time.Second, 2 * time.Second

func mayAddContent(request playwright.Request) bool {
	return request.ResourceType() == "script" || request.ResourceType() == "document"
}

// overdue returns the requests that other sites have left unanswered for too long. It has the
// fetches that were left for that reason too, since the page may come to want them.
func (t *Traffic) overdue(site string) (requests []playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request, began := range t.unanswered {
		_, isPending := t.pending[request]
		isLate := time.Since(began) > contentPatience || time.Since(began) > beaconPatience && !mayAddContent(request)
		if t.unheard[request] || isPending && isLate && request != t.awaited && weburl.Site(request.URL()) != site {
			requests = append(requests, request)
		}
	}
	return requests
}

// needs is what a frame tells of itself. One that does not answer is taken to need everything.
type needs struct {
	IsWhole, WasTouched bool
	// Unheard are the addresses of its requests and scripts whose ends it does not wait for.
	Unheard []string
}

// leaveThirdParties stops waiting for trackers and adverts that hang. An answer that the page waits
// for is still waited for, and so is all that an input has asked for, but for pictures and beacons.
func (p *Page) leaveThirdParties(ctx context.Context) {
	overdue := p.Traffic.overdue(weburl.Site(p.URL()))
	if len(overdue) == 0 || p.WaitsForAll {
		return
	}
	frames := p.LoadedFrames()
	told, wasTouched := make([]needs, len(frames)), false
	p.EachFrame(ctx, frames, func(ctx context.Context, i int, frame playwright.Frame) {
		told[i], _ = script.Call[needs](ctx, p.In(frame), "needs", nil)
	})
	of := map[playwright.Frame]needs{}
	for i, frame := range frames {
		of[frame], wasTouched = told[i], wasTouched || told[i].WasTouched
	}
	for _, request := range overdue {
		isWhole, isUnheard := of[p.MainFrame()].IsWhole, slices.Contains(of[request.Frame()].Unheard, request.URL())
		switch kind := request.ResourceType(); {
		case isFetch(request):
			p.Traffic.setUnheard(request, isUnheard)
		case isWhole && (kind == "image" || kind == "font" || !wasTouched && (kind == "document" || kind == "script" && isUnheard)):
			p.Traffic.leaveOpen(map[playwright.Request]struct{}{request: {}})
		}
	}
}

// setUnheard stops waiting for a fetch, or begins again.
func (t *Traffic) setUnheard(request playwright.Request, isUnheard bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, isOpen := t.unanswered[request]; !isOpen || t.unheard[request] == isUnheard {
		return
	}
	if t.events++; isUnheard {
		delete(t.pending, request)
		t.unheard[request] = true
	} else {
		delete(t.unheard, request)
		t.pending[request] = struct{}{}
	}
}

// SilentHosts are those of the scripts and frames that are no longer waited for, and may yet add to the page.
func (t *Traffic) SilentHosts() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	hosts := map[string]bool{}
	for request, wasGivenUp := range t.polls {
		if wasGivenUp && mayAddContent(request) {
			hosts[weburl.Host(request.URL())] = true
		}
	}
	return slices.Sorted(maps.Keys(hosts))
}
