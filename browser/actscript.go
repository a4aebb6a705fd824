package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"awr/browser/internal/script"

	"github.com/mxschmitt/playwright-go"
)

// scope is where a function of js/act runs: on an element, or on the root of a frame.
type scope interface {
	Evaluate(expression string, argument ...any) (any, error)
	EvaluateHandle(expression string, argument ...any) (playwright.JSHandle, error)
}

// actCall is a script that calls a function of js/act, and passes its result through wrap.
func actCall(wrap, function string, argument any) string {
	literal, _ := json.Marshal(argument) // Arguments are plain data.
	return fmt.Sprintf("async (subject) => {%s\nreturn %s(await %s(subject ?? document.documentElement, %s) ?? null)}", script.Act(), wrap, function, literal)
}

// ask calls a function of js/act and returns its result as a T.
func ask[T any](ctx context.Context, in scope, function string, argument any) (T, error) {
	return await(ctx, func() (result T, err error) {
		value, err := in.Evaluate(actCall("JSON.stringify", function, argument))
		if encoded, _ := value.(string); err == nil {
			err = json.Unmarshal([]byte(encoded), &result)
		}
		return result, err
	})
}

// related calls a function of js/act that returns elements. They are released with the step.
func (s *step) related(ctx context.Context, in scope, function string, argument any) []playwright.ElementHandle {
	// These only add to a reply, so a page that has moved on simply has none.
	found, _ := await(ctx, func() (found []playwright.ElementHandle, err error) {
		list, err := in.EvaluateHandle(actCall("", function, argument))
		if err != nil {
			return nil, err
		}
		defer func() { go func() { _ = list.Dispose() }() }()
		items, err := list.GetProperties()
		for i := 0; items[strconv.Itoa(i)] != nil; i++ {
			if item := items[strconv.Itoa(i)].AsElement(); item != nil {
				found = append(found, item)
			}
		}
		return found, err
	})
	s.held = append(s.held, found...)
	return found
}
