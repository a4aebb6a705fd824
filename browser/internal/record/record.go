// Package record keeps the fetch and XHR traffic of a page.
package record

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
)

// A recording's bounds: its requests, the bytes of one body, and the bytes of everything.
const (
	mostRecorded     = 2000
	longestRecorded  = 2 << 20
	largestRecording = 64 << 20
)

// recordingPatience is how long replies that are under way are waited for.
const recordingPatience = 2 * time.Second

// recording implements [live.Recording].
type recording struct {
	mu        sync.Mutex
	stopped   bool
	exchanges []*live.Exchange
	pending   map[playwright.Request]*live.Exchange
	size      int
	missed    int
}

// Record starts a recording, which lasts across navigations until it is stopped.
func Record(t *page.Page) live.Recording {
	r := &recording{pending: map[playwright.Request]*live.Exchange{}}
	t.OnRequest(r.begin)
	t.OnResponse(r.receive)
	t.OnRequestFailed(func(request playwright.Request) {
		r.update(func() {
			if exchange := r.pending[request]; exchange != nil && exchange.Status == 0 { // Else complete ends it.
				delete(r.pending, request)
			}
		})
	})
	return r
}

func (r *recording) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped {
		change()
	}
}

// fit returns a text if there is room for it.
func (r *recording) fit(content string) string {
	if len(content) > longestRecorded || r.size+len(content) > largestRecording {
		r.missed++
		return ""
	}
	r.size += len(content)
	return content
}

func (r *recording) begin(request playwright.Request) {
	if kind := request.ResourceType(); kind != "fetch" && kind != "xhr" {
		return
	}
	r.update(func() {
		if len(r.exchanges) == mostRecorded {
			r.missed++
		} else if address := r.fit(request.URL()); address != "" {
			body, _ := request.PostData() // Chromium withholds some, such as streams.
			exchange := &live.Exchange{Time: time.Now(), Method: request.Method(), URL: address, Header: r.header(request.Headers()), Body: r.fit(body)}
			r.exchanges, r.pending[request] = append(r.exchanges, exchange), exchange
		}
	})
}

func (r *recording) header(lines map[string]string) http.Header {
	header := http.Header{}
	for name, value := range lines {
		header.Set(name, r.fit(value))
	}
	return header
}

func (r *recording) receive(response playwright.Response) {
	r.update(func() {
		if exchange := r.pending[response.Request()]; exchange != nil {
			exchange.Status, exchange.ReplyType = response.Status(), response.Headers()["content-type"]
			go r.complete(exchange, response) // A listener must not wait for the browser.
		}
	})
}

// complete fetches what events leave out. It ends with the reply or with the page.
func (r *recording) complete(exchange *live.Exchange, response playwright.Response) {
	defer r.update(func() { delete(r.pending, response.Request()) })
	if lines, err := response.Request().AllHeaders(); err == nil { // Only these have the cookies.
		r.update(func() { exchange.Header = r.header(lines) })
	}
	if length, _ := strconv.Atoi(response.Headers()["content-length"]); length > longestRecorded {
		r.update(func() { r.missed++ })
	} else if reply, err := response.Body(); err == nil { // A navigation may have taken it away.
		r.update(func() { exchange.Reply = r.fit(string(reply)) })
	}
}

func (r *recording) Exchanges(ctx context.Context) (exchanges []live.Exchange, missed int) {
	pw.Poll(ctx, recordingPatience, func() bool { return !r.isWaiting() })
	r.update(func() {
		for _, exchange := range r.exchanges {
			exchanges = append(exchanges, *exchange)
		}
		missed = r.missed
	})
	return exchanges, missed
}

func (r *recording) isWaiting() (waiting bool) {
	r.update(func() { waiting = len(r.pending) > 0 })
	return waiting
}

func (r *recording) Stop() {
	r.update(func() { r.stopped, r.exchanges, r.pending = true, nil, nil })
}
