package browser

import (
	"context"
	"encoding/json"
	"fmt"

	"awr/browser/internal/script"

	"github.com/mxschmitt/playwright-go"
)

// call runs a method of install.js in a frame and returns its result as a T. Only strings
// cross over, because Playwright packs objects with globals that a page may have replaced.
func call[T any](ctx context.Context, frame playwright.Frame, method string, argument any) (T, error) {
	return await(ctx, func() (result T, err error) {
		literal, err := json.Marshal(argument)
		if err != nil {
			return result, err
		}
		expression := fmt.Sprintf(`window[Symbol.for("awr")]?.call(%q, %s)`, method, literal)
		value, err := frame.Evaluate(expression)
		if err == nil && value == nil { // The document is older than the tab's set-up.
			value, err = frame.Evaluate(script.Page() + "," + expression)
		}
		if err != nil {
			return result, err
		}
		encoded, _ := value.(string)
		err = json.Unmarshal([]byte(encoded), &result)
		return result, err
	})
}

// send makes a DevTools call and returns its reply as a T.
func send[T any](ctx context.Context, session playwright.CDPSession, method string, parameters map[string]any) (T, error) {
	return await(ctx, func() (result T, err error) {
		reply, err := session.Send(method, parameters)
		if err != nil {
			return result, err
		}
		return recode[T](reply)
	})
}

// await gives a context to a Playwright call, which takes none. An abandoned call ends
// when its page or browser is closed.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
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

// do is [await] for work with no result.
func do(ctx context.Context, work func() error) error {
	_, err := await(ctx, func() (struct{}, error) { return struct{}{}, work() })
	return err
}
