package llm

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"awr/output"
)

// ErrContextOverflow matches the error of a request that must shrink before it can succeed.
var ErrContextOverflow = errors.New("the request is too large for the model")

// BadReply is an answer that was paid for but cannot be used.
type BadReply struct {
	Reason string // Addressed to the model, so that it can repair its reply.
}

func (b *BadReply) Error() string { return "the model's reply is unusable: " + b.Reason }

func badReply(format string, args ...any) error { return &BadReply{fmt.Sprintf(format, args...)} }

type permanentError struct{ error }

func (p permanentError) Unwrap() error { return p.error }

// IsPermanent reports whether no later call can work: a bad key, no credit or an unknown model.
func IsPermanent(err error) bool {
	_, ok := errors.AsType[permanentError](err)
	return ok
}

// failure is what is known of a failed attempt. It may hold secrets until it is explained.
type failure struct {
	status  int // 0 when no response came.
	header  http.Header
	message string
	labels  string // The error's type, code and parameter.
	// pause is the one that the body asks for, if any.
	pause time.Duration

	timedOut, midStream, hopeless bool
}

func newFailure(err error, wire *exchange, timedOut bool) *failure {
	f := &failure{status: wire.status, header: wire.header, timedOut: timedOut}
	if inner, ok := errors.AsType[midStreamError](err); ok {
		f.midStream, err = true, inner.error
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err // The address may hold a key.
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, endless := errors.AsType[*http.MaxBytesError](err)
	f.hopeless = untrusted || endless

	body := wire.start.Bytes()
	if inStream, ok := errors.AsType[*openai.APIError](err); ok && f.status == http.StatusOK {
		body, _ = json.Marshal(inStream)
	}
	reported := parseError(body)
	f.message, f.labels = reported.Message, fmt.Sprint(reported.Type, " ", reported.Code, " ", reported.Param)
	if raw := reported.Metadata.Raw; raw != nil { // OpenRouter passes its provider's error on.
		inner := parseError(raw)
		f.message += ": " + cmp.Or(parseError([]byte(inner.Message)).Message, inner.Message, string(raw))
	}
	for _, detail := range reported.Details {
		if pause, err := time.ParseDuration(detail.RetryDelay); err == nil {
			f.pause = pause
		}
	}
	if code, ok := reported.Code.(float64); ok && f.status == http.StatusOK && code >= 400 && code < 600 {
		f.status = int(code)
	}
	switch {
	case f.message != "":
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")):
		f.message = "the response is a web page"
	case f.status >= http.StatusMultipleChoices:
		f.message = cmp.Or(string(body), http.StatusText(f.status))
	default:
		f.message = err.Error()
	}
	return f
}

type wireError struct {
	Message           string
	Type, Code, Param any
	Error             json.RawMessage
	Choices           []json.RawMessage
	Metadata          struct{ Raw json.RawMessage }
	Details           []struct{ RetryDelay string }
}

// parseError finds the error in a body, be it bare, under "error", in an array or in a choice.
func parseError(body []byte) wireError {
	var value json.RawMessage
	var list []json.RawMessage
	var reported wireError
	for range 4 {
		if json.Unmarshal(body, &reported.Message) == nil {
			break
		}
		if json.Unmarshal(body, &list) == nil && len(list) > 0 {
			body = list[0]
		}
		reported = wireError{}
		_ = json.Unmarshal(body, &reported) // A field of another type spoils only itself.
		if value = reported.Error; value == nil && len(reported.Choices) > 0 {
			value = reported.Choices[0]
		}
		if value == nil || reported.Message != "" {
			break
		}
		body = value
	}
	return reported
}

func (f *failure) mentions(phrases ...string) bool {
	said := strings.ToLower(f.message + " " + f.labels)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

func (f *failure) isOverflow() bool {
	return f.status == http.StatusRequestEntityTooLarge || f.mentions(
		"context_length_exceeded", "context length", "context window", "context size", "maximum model length",
		"prompt is too long", "input is too long", "exceeds the maximum number of tokens", "request too large")
}

func (f *failure) isQuota() bool {
	return f.status == http.StatusPaymentRequired || f.mentions(
		"insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded", "usage_limit_exceeded", "credit balance is too low")
}

func (f *failure) isBadKey() bool {
	// OpenRouter also answers 403 to one prompt that its moderation has flagged.
	return f.status == http.StatusUnauthorized || f.status == http.StatusForbidden && !f.mentions("moderation", "flagged") ||
		f.mentions("invalid_api_key", "api key not valid", "valid api key", "anthropic-workspace-id")
}

func (f *failure) isUnknownModel() bool {
	return f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed || f.status/100 == 3 ||
		f.mentions("model_not_found", "not a valid model", "model identifier is invalid", "invalid model")
}

func (f *failure) isTemporary() bool {
	if f.midStream || f.timedOut || f.hopeless || f.isQuota() || f.isOverflow() {
		return false
	}
	if advice := f.header.Get("X-Should-Retry"); advice == "true" || advice == "false" {
		return advice == "true"
	}
	if f.isBadKey() || f.isUnknownModel() {
		return false
	}
	return f.status < http.StatusMultipleChoices || f.status >= http.StatusInternalServerError ||
		f.status == http.StatusRequestTimeout || f.status == http.StatusConflict || f.status == http.StatusTooManyRequests
}

// explain turns a failure into an error that is fit to show.
func (c *Client) explain(f *failure) error {
	name, said := c.Name(), c.quote(f.message)
	switch {
	case f.timedOut:
		return output.Timeout.Errorf("%s did not finish its answer in %s", name, c.timeout).
			WithHint("Try again«, or choose a faster model with %s».", output.Setting("model"))
	case f.status == 0:
		return output.Network.Errorf("cannot reach %s at %s: %s", name, c.base.Host, said).
			WithHint("Check« %s,» that the server is running, and any proxy settings.", output.Setting("base-url"))
	case f.isQuota():
		return permanentError{output.Forbidden.Errorf("%s is out of quota or credit: %s", name, said).
			WithHint("Check the account's billing and limits«, or use another %s».", output.Setting("provider"))}
	case f.isOverflow():
		return output.TooLarge.Errorf("%s: %w: %s", name, ErrContextOverflow, said).
			WithHint("Choose a model with a larger context, or raise the server's context size or the account's token limit.")
	case f.isBadKey():
		return permanentError{output.Forbidden.Errorf("%s refused the API key: %s", name, said).
			WithHint("Check %s, and that it gives access to this model.", cmp.Or(c.provider.keyVariable, "the server's key"))}
	case f.isUnknownModel():
		return permanentError{output.NotFound.Errorf("%s was not found at %s (HTTP %d): %s", name, c.base.Host, f.status, said).
			WithHint("Check %s, and %s, which usually ends in /v1.", output.Setting("model"), output.Setting("base-url"))}
	case f.status < http.StatusMultipleChoices:
		return output.Network.Errorf("%s gave no complete answer: %s", name, said).
			WithHint("Try again«, and check that %s names an OpenAI-compatible API».", output.Setting("base-url"))
	}
	return output.HTTPStatus.Errorf("%s answered HTTP %d: %s", name, f.status, said).
		WithHint("Try again later«, or choose another model with %s or %s».", output.Setting("model"), output.Setting("provider"))
}
