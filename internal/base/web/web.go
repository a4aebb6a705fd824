// Package web holds the HTTP policy that plain requests and the browser share.
package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// MaxRetries is how many times a busy server is asked again.
const MaxRetries = 2

// maxRetryDelay is the longest Retry-After that is waited out.
const maxRetryDelay = 10 * time.Second

// IsBusy reports whether a status asks the client to come back later.
func IsBusy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// ShouldRetry reports whether a server said it is busy, for a time short enough to wait.
func ShouldRetry(ctx context.Context, status int, header http.Header) bool {
	delay := RetryDelay(header, 0)
	deadline, limited := ctx.Deadline()
	return IsBusy(status) && delay <= maxRetryDelay && (!limited || delay < time.Until(deadline))
}

// RetryDelay is the wait before a retry, counting attempts from 0.
func RetryDelay(header http.Header, attempt int) time.Duration {
	if delay, ok := RetryAfter(header); ok {
		return delay
	}
	return 500 * time.Millisecond << attempt
}

// RetryAfter reads the Retry-After header, which holds seconds or a date.
func RetryAfter(header http.Header) (time.Duration, bool) {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	return max(0, time.Until(date)), err == nil
}

// Proxy returns the proxy for target: the chosen one, or else the environment's, if any.
func Proxy(chosen, target *url.URL) (*url.URL, error) {
	if chosen != nil {
		return chosen, nil
	}
	return ProxyEnvironment().ProxyFunc()(target)
}

// ProxyEnvironment reads HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case.
func ProxyEnvironment() *httpproxy.Config {
	config := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	config.HTTPProxy, config.HTTPSProxy = cmp.Or(config.HTTPProxy, all), cmp.Or(config.HTTPSProxy, all)
	return config
}

// AddHeaders puts the user's headers among those of a request.
func AddHeaders(request, extra http.Header) {
	for name, values := range extra {
		switch name {
		case "Accept-Encoding": // Only the client knows what it can decompress.
		case "Cookie":
			request.Set(name, strings.Join(append(request[name], values...), "; "))
		default:
			request[name] = values
		}
	}
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
