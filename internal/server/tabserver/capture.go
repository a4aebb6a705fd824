package tabserver

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/apitool/traffic"
	"awr/internal/base/live"
	"awr/internal/base/weburl"
	"awr/internal/service"
	"awr/output"
)

// mostCaptures bounds the memory that recordings take.
const mostCaptures = 8

// Capture is the reply of the routes under /capture. Only structure leaves the server.
type Capture struct {
	TargetID string          `json:"targetId"`
	Source   *apitool.Source `json:"source,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

// captures are the recordings under way. Each outlasts its tab, until it is discarded.
type captures struct {
	service *service.Service
	mu      sync.Mutex
	list    []*recorded
}

type recorded struct {
	live.Recording
	profile string
	tab     *browser.Tab
}

func profileOf(r *http.Request) string { return r.URL.Query().Get("profile") }

func (c *captures) start(r *http.Request) (any, error) {
	b, err := c.service.Profile(profileOf(r))
	if err != nil {
		return nil, err
	}
	tab, err := b.Browser.Tab(r.Context(), r.URL.Query().Get("targetId"))
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.list) == mostCaptures || slices.ContainsFunc(c.list, func(other *recorded) bool { return other.tab == tab }) {
		why := map[bool]string{false: "this tab is being recorded already", true: "as many tabs are being recorded as may be"}[len(c.list) == mostCaptures]
		return nil, output.Conflict.Errorf("%s", why).WithHint("Run 'awr api capture stop' with %s NAME, or with %s.", output.Setting("collection"), output.Setting("discard"))
	}
	c.list = append(c.list, &recorded{tab.Internals().Record(), profileOf(r), tab})
	return Capture{TargetID: tab.ID()}, nil
}

// find returns the recording of the named tab, or the only one of the profile.
func (c *captures) find(r *http.Request) (found *recorded, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var ids []string
	for _, one := range c.list {
		if one.profile == profileOf(r) && strings.HasPrefix(strings.ToLower(one.tab.ID()), strings.ToLower(r.URL.Query().Get("targetId"))) {
			found, ids = one, append(ids, one.tab.ID())
		}
	}
	if found == nil {
		return nil, output.NotFound.Errorf("nothing is being recorded there").WithHint("Run 'awr api capture start' first, with the same %s or %s.", output.Setting("profile"), output.Setting("session"))
	} else if len(ids) > 1 {
		return nil, output.Conflict.Errorf("%d tabs are being recorded", len(ids)).WithHint("Give %s with one of %s.", output.Setting("tab"), strings.Join(ids, ", "))
	}
	return found, nil
}

// analyse leaves the recording running, so that a client which fails to save loses nothing.
func (c *captures) analyse(r *http.Request) (any, error) {
	found, err := c.find(r)
	if err != nil {
		return nil, err
	}
	seen, missed := found.Exchanges(r.Context())
	if len(seen) == 0 {
		return nil, output.Failed.Errorf("the tab has made no fetch or XHR request, and is still being recorded").WithHint("Use the page and stop again, or stop with %s.", output.Setting("discard"))
	}
	exchanges := make([]traffic.Exchange, len(seen))
	for i, exchange := range seen {
		exchanges[i] = traffic.Exchange(exchange)
	}
	source := traffic.Analyse(exchanges)
	source.Kind, source.ID = "capture", "capture:"+cmp.Or(weburl.Origin(found.tab.URL()), weburl.Origin(seen[0].URL))
	if missed > 0 {
		source.Warnings = append(source.Warnings, fmt.Sprintf("Requests or bodies past the recording's limits, and so left out: %d.", missed))
	}
	return Capture{found.tab.ID(), source, source.Warnings}, nil
}

func (c *captures) discard(r *http.Request) (any, error) {
	found, err := c.find(r)
	if err != nil {
		return nil, err
	}
	found.Stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = slices.DeleteFunc(c.list, func(other *recorded) bool { return other == found })
	return Capture{TargetID: found.tab.ID()}, nil
}
