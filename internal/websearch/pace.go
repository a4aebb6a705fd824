package websearch

import (
	"net/http"
	"sync"
	"time"

	"awr/internal/base/web"
)

// slowestRate is that of Brave's free plan, with room for the network's jitter.
const slowestRate = 1100 * time.Millisecond

// pacer spaces requests once a service has said that they come too fast. Retries alone would
// have parallel searches collide again, until the service is given up on.
type pacer struct {
	http.RoundTripper

	mu   sync.Mutex
	gap  time.Duration
	last time.Time
}

func (p *pacer) RoundTrip(request *http.Request) (*http.Response, error) {
	p.mu.Lock()
	wait := max(time.Until(p.last.Add(p.gap)), 0)
	p.last = time.Now().Add(wait)
	p.mu.Unlock()
	if err := web.Sleep(request.Context(), wait); err != nil {
		return nil, err
	}
	response, err := p.RoundTripper.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusTooManyRequests {
		if pause, isStated := web.RetryAfter(response.Header); !isStated || pause > 0 {
			p.mu.Lock()
			p.gap = slowestRate
			p.mu.Unlock()
		}
	}
	return response, err
}
