package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
)

type proxyKey struct{}

// retrying returns the one transport of the process, so that connections are reused.
var retrying = sync.OnceValue(func() http.RoundTripper {
	client := retryablehttp.NewClient()
	transport := client.HTTPClient.Transport.(*http.Transport)
	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		chosen, _ := request.Context().Value(proxyKey{}).(*url.URL)
		return web.Proxy(chosen, request.URL)
	}
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client.Logger = nil
	client.RetryMax = web.MaxRetries
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err != nil {
			return false, err
		}
		return web.ShouldRetry(ctx, response.StatusCode, response.Header), nil
	}
	client.Backoff = func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
		return web.RetryDelay(response.Header, attempt)
	}
	return paced{&retryablehttp.RoundTripper{Client: client}}
})

// paced asks before every hop, so that no redirect leads to a host that wants a pause.
type paced struct{ next http.RoundTripper }

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := web.Admit(request.Context(), request.URL.String()); err != nil {
		return nil, err
	}
	return p.next.RoundTrip(request)
}

// scopedHeaders adds the user's headers hop by hop, so that no redirect carries them off.
type scopedHeaders struct {
	next   http.RoundTripper
	header http.Header
	origin string
}

func (s scopedHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	address, _ := weburl.Normalize(request.URL.String())
	if len(s.header) == 0 || weburl.Origin(address) != s.origin {
		return s.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	web.AddHeaders(request.Header, s.header)
	request.Host = cmp.Or(s.header.Get("Host"), request.Host)
	return s.next.RoundTrip(request)
}
