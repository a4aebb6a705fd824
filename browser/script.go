package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"
)

//go:embed js/*.js
var scriptFiles embed.FS

// pageScript is every in-page script as one expression, which is safe to run twice.
var pageScript = sync.OnceValue(func() string {
	var script strings.Builder
	script.WriteString("void (() => {\n")
	names, _ := fs.Glob(scriptFiles, "js/*.js")
	for _, name := range names {
		source, _ := scriptFiles.ReadFile(name) // Embedded files are always there.
		script.Write(source)
	}
	script.WriteString("install();\n})()")
	return script.String()
})

const callMethod = `async ([name, argument]) => window[Symbol.for("awr")]?.[name](argument)`

// call runs a method of install.js in a frame and returns its result as a T.
func call[T any](ctx context.Context, frame playwright.Frame, method string, argument any) (T, error) {
	return await(ctx, func() (result T, err error) {
		value, err := frame.Evaluate(callMethod, []any{method, argument})
		if err == nil && value == nil { // The document is older than the tab's set-up.
			if _, err = frame.Evaluate(pageScript()); err == nil {
				value, err = frame.Evaluate(callMethod, []any{method, argument})
			}
		}
		if err != nil {
			return result, err
		}
		encoded, err := json.Marshal(value)
		return result, errors.Join(err, json.Unmarshal(encoded, &result))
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
