package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
)

type proxyKey struct{}

// pooled returns the one transport of the process, so that connections are reused.
var pooled = sync.OnceValue(func() *http.Client {
	client := retryablehttp.NewClient().HTTPClient
	transport := client.Transport.(*http.Transport)
	client.Transport = locations{transport}
	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		chosen, _ := request.Context().Value(proxyKey{}).(*url.URL)
		return web.Proxy(chosen, request.URL)
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client
})

func retrying(enabled bool) http.RoundTripper {
	return &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient: pooled(), RetryMax: web.MaxRetries, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			return enabled && err == nil && web.ShouldRetry(ctx, response.StatusCode, response.Header), err
		},
		Backoff: func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
			return web.RetryDelay(response.Header, attempt)
		},
	}}
}

// hops asks leave and adds the user's headers hop by hop, so that no redirect leads to a host
// that wants a pause, or carries the headers off.
type hops struct {
	next http.RoundTripper
	Request
}

func (h hops) RoundTrip(request *http.Request) (*http.Response, error) {
	if h.Admit != nil {
		if err := h.Admit(request.URL.String()); err != nil {
			return nil, err
		}
	}
	address, _ := weburl.Normalize(request.URL.String())
	if len(h.Header) > 0 && weburl.Origin(address) == h.HeaderOrigin {
		request = request.Clone(request.Context())
		web.AddHeaders(request.Header, h.Header)
		request.Host = cmp.Or(h.Header.Get("Host"), request.Host)
	}
	return h.next.RoundTrip(request)
}

// locations rewrites each redirect's target as a browser reads it, before [url.Parse] can refuse it.
type locations struct{ next http.RoundTripper }

func (l locations) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.next.RoundTrip(request)
	if err == nil && response.Header.Get("Location") != "" {
		if target, ok := weburl.NewResolver(request.URL.String(), "utf-8").Resolve(response.Header.Get("Location")); ok {
			response.Header.Set("Location", parsable(target))
		}
	}
	return response, err
}

var percent = text.Pattern(`%([0-9A-Fa-f]{2})?`)

// parsable escapes each % that begins no escape. The query stays as it is, since Go sends that raw.
func parsable(address string) string {
	escape := func(part string) string {
		return percent().ReplaceAllStringFunc(part, func(match string) string { return cmp.Or(map[string]string{"%": "%25"}[match], match) })
	}
	resource := weburl.WithoutFragment(address)
	path, _, _ := strings.Cut(resource, "?")
	return escape(path) + resource[len(path):] + escape(address[len(resource):])
}
