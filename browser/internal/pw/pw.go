// Package pw gives contexts to Playwright's calls, and kinds to its errors.
package pw

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
)

const (
	// CloseTimeout bounds the wait for what does not want to close.
	CloseTimeout = 3 * time.Second
	// PollPeriod is the pause between two looks at something that is waited for.
	PollPeriod = 25 * time.Millisecond
)

// Await gives a context to a Playwright call, which takes none. An abandoned call ends
// when its page or browser is closed.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		var zero T
		return zero, ctx.Err()
	}
}

// Do is [Await] for work with no result.
func Do(ctx context.Context, work func() error) error {
	_, err := Await(ctx, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

// Send makes a DevTools call and returns its reply as a T.
func Send[T any](ctx context.Context, session playwright.CDPSession, method string, parameters map[string]any) (T, error) {
	return Await(ctx, func() (result T, err error) {
		reply, err := session.Send(method, parameters)
		if err != nil {
			return result, err
		}
		return Recode[T](reply)
	})
}

// Tell is [Send] for a call whose reply is of no interest.
func Tell(ctx context.Context, session playwright.CDPSession, method string, parameters map[string]any) error {
	_, err := Await(ctx, func() (any, error) { return session.Send(method, parameters) })
	return err
}

// Recode copies between two types that have the same JSON form.
func Recode[T any](from any) (to T, err error) {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, &to)
	}
	return to, err
}

// Dispose frees a handle without waiting for its page, which may be hung.
func Dispose(handle playwright.JSHandle) { go func() { _ = handle.Dispose() }() }

// Poll waits until done holds, and reports whether it did within limit.
func Poll(ctx context.Context, limit time.Duration, done func() bool) bool {
	for end := time.Now().Add(limit); !done(); {
		if time.Now().After(end) || web.Sleep(ctx, PollPeriod) != nil {
			return false
		}
	}
	return true
}

// WithShare returns a context that ends after a share of the time that ctx has left.
func WithShare(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(float64(time.Until(deadline))*share))
}

// Within is [Do] with a time limit of its own, for what must be tried although the caller has left.
func Within(limit time.Duration, work func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return Do(ctx, work)
}

// NewSession opens a DevTools session with a page, or with a frame that runs in a process of its own.
func NewSession(ctx context.Context, in playwright.BrowserContext, target any) (playwright.CDPSession, error) {
	return Await(ctx, func() (playwright.CDPSession, error) { return in.NewCDPSession(target) })
}

// Detach ends a session without waiting for its page.
func Detach(session playwright.CDPSession) { go func() { _ = session.Detach() }() }

// Paused is a request that waits in the browser until it is answered.
type Paused struct {
	RequestID, FrameID, ResourceType string
	Request                          struct {
		Method, URL, PostData string
		Headers               map[string]string
	}

	session playwright.CDPSession
}

// Intercept pauses the requests that match any of the patterns, and has judge answer each in a
// goroutine of its own.
func Intercept(ctx context.Context, session playwright.CDPSession, patterns []map[string]any, judge func(Paused)) error {
	session.On("Fetch.requestPaused", func(event map[string]any) {
		go func() {
			paused, err := Recode[Paused](event)
			if paused.session = session; err != nil {
				paused.Resolve(false)
			} else {
				judge(paused)
			}
		}()
	})
	return Tell(ctx, session, "Fetch.enable", map[string]any{"patterns": patterns})
}

// Answer ends the pause with a method of DevTools' Fetch domain.
func (p Paused) Answer(method string, parameters map[string]any) {
	parameters["requestId"] = p.RequestID
	_, _ = p.session.Send(method, parameters) // It fails only if the request or its tab is gone.
}

// Resolve lets the request go on, or aborts it so that the tab stays where it is.
func (p Paused) Resolve(isAllowed bool) {
	if isAllowed {
		p.Answer("Fetch.continueRequest", map[string]any{})
	} else {
		p.Answer("Fetch.failRequest", map[string]any{"errorReason": "Aborted"})
	}
}

// Cookies returns all of a browser's, as a type with the JSON form of Playwright's.
func Cookies[T any](ctx context.Context, from playwright.BrowserContext) ([]T, error) {
	cookies, err := Await(ctx, func() ([]playwright.Cookie, error) { return from.Cookies() })
	if err != nil {
		return nil, err
	}
	return Recode[[]T](cookies)
}

// Header converts headers as the browser lists them.
func Header(lines map[string]string) http.Header {
	header := http.Header{}
	for name, value := range lines {
		header.Set(name, value)
	}
	return header
}
