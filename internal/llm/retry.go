package llm

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"awr/internal/base/web"
)

const (
	maxRetries = 3
	firstWait  = 500 * time.Millisecond
	maxWait    = time.Minute
	// A model on a laptop, or Bedrock compiling a new schema, can take minutes.
	attemptTimeout = 5 * time.Minute
	maxResponse    = 32 << 20
	maxKept        = 64 << 10
)

// sender makes one attempt at a call.
type sender func(context.Context, *openai.Client, openai.ChatCompletionRequest) error

// retry sends a request until it succeeds or trying again is of no use.
func (c *Client) retry(ctx context.Context, request Request, send sender) error {
	for retries, adjustments := 0, 0; ctx.Err() == nil; {
		body := c.body(request)
		failed := c.attempt(ctx, body, send)
		if failed == nil {
			return nil
		}
		if ctx.Err() != nil {
			break
		}
		if adjustments < maxAdjustments && c.adjust(failed, body) {
			adjustments++
			continue
		}
		wait := failed.wait(c.firstWait << retries)
		deadline, limited := ctx.Deadline()
		if !failed.isTemporary() || retries == maxRetries || wait > maxWait || limited && wait >= time.Until(deadline) {
			return c.explain(failed)
		}
		retries++
		if web.Sleep(ctx, wait) != nil {
			break
		}
	}
	return fmt.Errorf("%s: %w", c.Name(), ctx.Err())
}

func (c *Client) attempt(ctx context.Context, body openai.ChatCompletionRequest, send sender) *failure {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	wire := &exchange{client: c}
	// Otherwise OpenRouter may pick a provider that ignores the schema.
	if body.ResponseFormat != nil && (c.provider.name == "openrouter" || c.base.Host == "openrouter.ai") {
		wire.extra = `"provider":{"require_parameters":true}`
	}
	config := openai.DefaultConfig(c.key)
	config.BaseURL = c.base.Scheme + "://" + c.base.Host + c.base.EscapedPath()
	config.HTTPClient = wire
	config.EmptyMessagesLimit = maxResponse // Keep-alive comments count as empty messages.
	err := send(ctx, openai.NewClientWithConfig(config), body)
	if err == nil {
		return nil
	}
	return newFailure(err, wire, ctx.Err() != nil)
}

// maxAdjustments is how many settings adjust can change.
const maxAdjustments = 4

// adjust gives up, for good, an optional setting that the server has named as its objection.
func (c *Client) adjust(f *failure, sent openai.ChatCompletionRequest) bool {
	if f.midStream || f.isOverflow() || f.isQuota() || f.isBadKey() || f.status == http.StatusTooManyRequests {
		return false
	}
	switch {
	case sent.ReasoningEffort != "" && f.mentions("reasoning_effort", "reasoning.effort", "does not support thinking", "reasoning value", "think value"):
		c.noEffort.Store(true)
	case sent.ResponseFormat != nil && f.mentions("response_format", "response format", "schema", "structured output", "grammar", "requested parameters"):
		c.noSchema.Store(true)
	case f.mentions("stream_options", "include_usage"):
		c.noStreamUsage.Store(true)
	case sent.MaxCompletionTokens == 0 && f.mentions("max_completion_tokens") && f.mentions("unsupported", "not supported"):
		c.otherCap.Store(true)
	default:
		return false
	}
	return true
}

// wait is how long the server asked to be left alone, or else about the given time.
func (f *failure) wait(backoff time.Duration) time.Duration {
	if ms, err := strconv.ParseFloat(f.header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms, 1e12) * float64(time.Millisecond))
	}
	if wait, ok := web.RetryAfter(f.header); ok {
		return wait
	}
	if f.pause > 0 {
		return f.pause
	}
	// Jitter keeps parallel callers from coming back together.
	return backoff - rand.N(backoff/4+1)
}

// exchange carries one request, and keeps what go-openai drops: the headers of a failed
// stream, and an error inside a 200.
type exchange struct {
	client *Client
	// extra is a member of the request's object that go-openai has no field for.
	extra  string
	status int
	header http.Header
	start  bytes.Buffer
}

func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	request.URL.User, request.URL.RawQuery = e.client.base.User, e.client.base.RawQuery
	maps.Copy(request.Header, e.client.header)
	if e.extra != "" {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		body = append([]byte("{"+e.extra+","), body[1:]...)
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	response, err := e.client.http.Do(request)
	if err != nil {
		return nil, err
	}
	e.status, e.header = response.StatusCode, response.Header
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(http.MaxBytesReader(nil, response.Body, maxResponse), e), response.Body}
	return response, nil
}

// Write keeps the start of the response.
func (e *exchange) Write(p []byte) (int, error) {
	e.start.Write(p[:min(len(p), maxKept-e.start.Len())])
	return len(p), nil
}
