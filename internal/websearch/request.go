package websearch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/output"
)

const (
	defaultTimeout   = 30 * time.Second
	defaultUserAgent = "Mozilla/5.0 (compatible; awr)"
	// maxReplyBytes is the size limit of a reply, after decompression.
	maxReplyBytes = 5 << 20
	maxRedirects  = 5
	// maxComplaint is the most characters of a service's own error message that are shown.
	maxComplaint = 200
)

// request asks a service for something. With a body, it is a POST.
type request struct {
	url    string
	header http.Header
	body   []byte
}

func get(address string, parameters url.Values) request {
	return request{url: address + "?" + parameters.Encode(), header: http.Header{}}
}

func postJSON(address string, fields map[string]any) request {
	body, _ := json.Marshal(fields) // Strings and numbers always encode.
	return request{address, http.Header{"Content-Type": {"application/json"}}, body}
}

func (r request) with(header, value string) request {
	r.header.Set(header, value)
	return r
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (b *backend) newClient() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.ErrorHandler = nil, web.MaxRetries, retryablehttp.PassthroughErrorHandler
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err != nil {
			return false, nil //nolint:nilerr // The client reports err itself.
		}
		status := response.StatusCode
		if status == http.StatusInternalServerError || status == http.StatusBadGateway || status == http.StatusGatewayTimeout {
			status = http.StatusServiceUnavailable // A search changes nothing, so it is safe to repeat.
		}
		return web.ShouldRetry(ctx, status, response.Header), nil
	}
	client.Backoff = func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
		return web.RetryDelay(response.Header, attempt)
	}
	client.HTTPClient.CheckRedirect = b.checkRedirect
	proxy := chosenProxy(b.options.Proxy)
	client.HTTPClient.Transport.(*http.Transport).Proxy = func(r *http.Request) (*url.URL, error) { return web.Proxy(proxy, r.URL) }
	client.HTTPClient.Transport = &pacer{RoundTripper: client.HTTPClient.Transport}
	return client
}

// chosenProxy parses a proxy that the reader has validated. It returns nil for none.
func chosenProxy(address string) *url.URL {
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	proxy, _ := url.Parse(address)
	return proxy
}

// staysAtRedirect is the key of a context whose request wants a redirect itself.
type staysAtRedirect struct{}

// checkRedirect keeps keys and queries at the origin that the user was told of.
func (b *backend) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.Context().Value(staysAtRedirect{}) != nil {
		return http.ErrUseLastResponse
	}
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		return output.Failed.Errorf("refused a redirect to another origin, %s://%s", next.URL.Scheme, b.quote(next.URL.Host)).
			WithHint("If the service has moved there, set %s to it.", b.addressVariable())
	}
	if len(earlier) > maxRedirects {
		return output.Network.Errorf("redirect loop: gave up after %d redirects", maxRedirects)
	}
	return nil
}

// send returns the reply to a request, whatever its status. The timeout covers the retries.
func (b *backend) send(ctx context.Context, r request) (reply, error) {
	timeout := cmp.Or(b.options.Timeout, defaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	got, err := b.exchange(limited, r)
	if known, ok := errors.AsType[*output.Error](err); ok {
		return reply{}, known
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // The rest repeats the address.
	}
	switch {
	case err == nil:
		return got, nil
	case ctx.Err() != nil:
		return reply{}, ctx.Err()
	case limited.Err() != nil:
		return reply{}, output.Timeout.Errorf("no reply within %s", timeout)
	default:
		return reply{}, output.Network.Errorf("%s", b.quote(err.Error()))
	}
}

func (b *backend) exchange(ctx context.Context, r request) (reply, error) {
	method, body := http.MethodGet, any(nil)
	if r.body != nil {
		method, body = http.MethodPost, r.body
	}
	outgoing, err := retryablehttp.NewRequestWithContext(ctx, method, r.url, body)
	if err != nil {
		return reply{}, err
	}
	outgoing.Header = r.header
	if outgoing.UserAgent() == "" {
		outgoing.Header.Set("User-Agent", cmp.Or(b.options.UserAgent, defaultUserAgent))
	}
	response, err := b.client.Do(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(content) > maxReplyBytes {
		return reply{}, output.TooLarge.Errorf("the reply is larger than the limit of %d MB", maxReplyBytes>>20).WithHint("Check %s.", b.addressVariable())
	}
	return reply{response.StatusCode, response.Header, bytes.TrimPrefix(content, []byte("\ufeff"))}, err
}

// call sends a request to a JSON API and decodes its reply, which must have the given field.
func (b *backend) call(ctx context.Context, r request, field string, into any) error {
	got, err := b.send(ctx, r.with("Accept", "application/json"))
	if err != nil {
		return err
	}
	if got.status != http.StatusOK {
		return b.refusal(got)
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(got.body, &fields) == nil && fields[field] != nil && fields["error"] == nil && json.Unmarshal(got.body, into) == nil {
		return nil
	}
	if fields["error"] != nil {
		return b.refusal(got)
	}
	return output.Failed.Errorf("the reply is not a list of results").
		WithHint("Check %s and any proxy, or choose another engine.", b.addressVariable())
}

// refusal explains a reply that holds no results. Limits on rate and credit are blocks.
func (b *backend) refusal(got reply) error {
	complaint := complaintIn(got.body)
	said := fmt.Sprintf("HTTP %d", got.status)
	if complaint != "" {
		said += ": " + b.quote(complaint)
	}
	says := func(words string) bool { return strings.Contains(strings.ToLower(complaint), words) }
	const planLimit, spendingLimit = 432, 433 // Tavily's own statuses.
	switch status := got.status; {
	case status == http.StatusTooManyRequests || says("ratelimited"):
		if delay, ok := web.RetryAfter(got.header); ok {
			said += fmt.Sprintf(", for %s", delay.Round(time.Second))
		}
		return output.Blocked.Errorf("too many searches (%s)", said).Hinting(b.hintAfterBlock())
	case status == http.StatusPaymentRequired || status == planLimit || status == spendingLimit || says("not enough credits"):
		return output.Blocked.Errorf("out of credit (%s)", said).WithHint("Add credit to the account«, or choose another %s».", output.Setting("engine"))
	case b.key != "" && (status == http.StatusUnauthorized || status == http.StatusForbidden || says("subscription_token_invalid")):
		return output.Failed.Errorf("the key was refused (%s)", said).WithHint("Check %s.", b.keyVariable)
	case status == http.StatusForbidden && b.access == needsAddress:
		return output.Failed.Errorf("the instance gives no JSON (%s)", said).WithHint("Add json to search.formats in its settings.yml.")
	case status == http.StatusForbidden:
		return output.Blocked.Errorf("turned away (%s)", said).Hinting(b.hintAfterBlock())
	default:
		return output.HTTPStatus.Errorf("%s", said).WithHint("Try again later«, or choose another %s».", output.Setting("engine"))
	}
}

func (b *backend) hintAfterBlock() output.Hint {
	if b.keyVariable != "" && b.key == "" {
		return output.Hintf("Set %s, try again later«, or choose another %s».", b.keyVariable, output.Setting("engine"))
	}
	return output.Hintf("Try again later«, or choose another %s».", output.Setting("engine"))
}

// complaintIn finds the code and the message in any of the services' JSON errors.
func complaintIn(body []byte) string {
	var value any
	_ = json.Unmarshal(body, &value) // Anything else has no message worth showing.
	return strings.Join(messages(value), ": ")
}

func messages(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		for _, name := range [...]string{"code", "error", "detail", "message", "info"} {
			found = append(found, messages(value[name])...)
		}
	}
	return found
}

// quote makes a service's words fit for an error. They may repeat the key.
func (b *backend) quote(said string) string {
	if said = text.Line(said); b.key != "" {
		said = strings.ReplaceAll(said, b.key, "[key]")
	}
	return text.Clip(said, maxComplaint)
}
