package page

import (
	"context"
	"maps"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/net/publicsuffix"

	"awr/browser/internal/script"
	"awr/internal/base/weburl"
)

// thirdPartyPatience is how long another site has to begin its answer, unless the page shows that it needs it.
const thirdPartyPatience = time.Second

// siteOf is the registered domain of an address, or else its host and port.
func siteOf(address string) string {
	host := weburl.Host(address)
	name := (&url.URL{Host: host}).Hostname()
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && net.ParseIP(name) == nil {
		return site
	}
	return host
}

// overdue returns the requests that other sites have left unanswered for too long.
func (t *Traffic) overdue(site string) (requests []playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request, began := range t.unanswered {
		if _, isPending := t.pending[request]; isPending && request != t.awaited && time.Since(began) > thirdPartyPatience && siteOf(request.URL()) != site {
			requests = append(requests, request)
		}
	}
	return requests
}

// leaveThirdParties stops waiting for trackers and adverts that hang. An answer that the page will
// read is still waited for, and so is all that an input has asked for, but for pictures and beacons.
func (p *Page) leaveThirdParties(ctx context.Context) {
	site := siteOf(p.URL())
	overdue := p.Traffic.overdue(site)
	if len(overdue) == 0 || p.WaitsForAll {
		return
	}
	needs, _ := script.Call[struct { // A page that does not answer is waited for.
		IsWhole, WasTouched bool
		Unheard             []string
	}](ctx, p.MainFrame(), "needs", nil)
	left := map[playwright.Request]struct{}{}
	for _, request := range overdue {
		frame, isNeedless := request.Frame(), false
		switch kind := request.ResourceType(); {
		case kind == "image" || kind == "font":
			isNeedless = needs.IsWhole
		case kind == "script" || frame != nil && frame != p.MainFrame() && (kind == "document" || siteOf(ReachOf(frame)) != site):
			isNeedless = needs.IsWhole && !needs.WasTouched
		case isFetch(request):
			isNeedless = slices.Contains(needs.Unheard, request.URL())
		}
		if isNeedless {
			left[request] = struct{}{}
		}
	}
	if len(left) > 0 {
		p.Traffic.leaveOpen(left)
	}
}

// SilentHosts are those of the scripts and frames that are no longer waited for, and may yet add to the page.
func (t *Traffic) SilentHosts() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	hosts := map[string]bool{}
	for request, wasGivenUp := range t.polls {
		if kind := request.ResourceType(); wasGivenUp && (kind == "script" || kind == "document") {
			hosts[weburl.Host(request.URL())] = true
		}
	}
	return slices.Sorted(maps.Keys(hosts))
}
