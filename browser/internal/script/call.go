package script

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

// thrown starts the reply of a script that failed. A page can make any script throw, and its words
// must not pass for Playwright's.
const thrown = "!"

// decode reads the reply of a script. Only strings cross over, because Playwright packs objects
// with globals that a page may have replaced.
func decode[T any](reply any, err error) (result T, _ error) {
	encoded, _ := reply.(string)
	if err != nil {
		return result, err
	}
	if strings.HasPrefix(encoded, thrown) {
		return result, output.Failed.Errorf("the page broke awr's script in it").WithHint("Reload the page, or load another.")
	}
	return result, json.Unmarshal([]byte(encoded), &result)
}

// Call runs a method of install.js in a frame and returns its result as a T.
func Call[T any](ctx context.Context, frame playwright.Frame, method string, argument any) (T, error) {
	literal, _ := json.Marshal(argument) // Arguments are plain data.
	expression := fmt.Sprintf(`window[Symbol.for("awr")]?.call(%q, %s).catch(() => %q)`, method, literal, thrown)
	return pw.Await(ctx, func() (T, error) {
		reply, err := frame.Evaluate(expression)
		if err == nil && reply == nil { // The document is older than the tab's set-up.
			reply, err = frame.Evaluate(Page() + "," + expression)
		}
		return decode[T](reply, err)
	})
}

// Scope is where a function of act/ runs: on an element, on a value, or on the root of a frame.
type Scope interface {
	Evaluate(expression string, argument ...any) (any, error)
	EvaluateHandle(expression string, argument ...any) (playwright.JSHandle, error)
}

// actCall is a script that calls a function of act/, and passes its result through wrap.
func actCall(wrap, function string, argument any) string {
	literal, _ := json.Marshal(argument) // Arguments are plain data.
	return fmt.Sprintf("async (subject) => {%s\ntry { return %s(await %s(subject ?? document.documentElement, %s) ?? null) } catch { return %q }}",
		actSource(), wrap, function, literal, thrown)
}

// Ask calls a function of act/ and returns its result as a T.
func Ask[T any](ctx context.Context, in Scope, function string, argument any) (T, error) {
	return pw.Await(ctx, func() (T, error) { return decode[T](in.Evaluate(actCall("JSON.stringify", function, argument))) })
}

// Handle calls a function of act/ and leaves its result in the page. It must be disposed of.
func Handle(ctx context.Context, in Scope, function string, argument any) (playwright.JSHandle, error) {
	return pw.Await(ctx, func() (playwright.JSHandle, error) { return in.EvaluateHandle(actCall("", function, argument)) })
}

// MarkFrame has a frame's parent write a marker in its place, for its content to be spliced in.
func MarkFrame(ctx context.Context, frame playwright.Frame, marker string) error {
	return pw.Do(ctx, func() error {
		element, err := frame.FrameElement()
		if err == nil {
			_, err = element.Evaluate(`(element, marker) => void window[Symbol.for("awr")].markFrame(element, marker)`, marker)
		}
		return err
	})
}
