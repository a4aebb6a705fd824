package browsertest

import (
	"errors"
	"fmt"
	"testing"

	"awr/browser"
	"awr/output"
)

// Open shows the page "/" of a new site in a tab of the shared browser.
func Open(t *testing.T, pages Routes) (*browser.Tab, *Site) {
	t.Helper()
	s := Serve(t, pages)
	tab, _, err := Shared().OpenTab(t.Context(), s.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	return tab, s
}

// Read returns a tab's Markdown.
func Read(t *testing.T, tab *browser.Tab) string {
	t.Helper()
	page, err := tab.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return page.Markdown()
}

// Act carries out an action that must succeed.
func Act(t *testing.T, tab *browser.Tab, action browser.Action) *browser.Result {
	t.Helper()
	result, err := tab.Do(t.Context(), action)
	if err != nil {
		t.Fatalf("%+v: %v", action, err)
	}
	return result
}

// Must returns a function that fails the test on an error, as in Must[T](t)(call()).
func Must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Own returns a headless browser that ends with the test.
func Own(t *testing.T, options browser.Options) *browser.Browser {
	t.Helper()
	options.Headless = true
	b := browser.New(options)
	t.Cleanup(func() { b.Stop() })
	return b
}

// OpenIn opens a tab that must load.
func OpenIn(t *testing.T, b *browser.Browser, address string) *browser.Tab {
	t.Helper()
	tab, _, err := b.OpenTab(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

// Step is an action, the kind of error that it ends in if any, and what [Expect] should find
// in the error and its hint, or else in "changed=… status=… result=… CHANGES".
type Step struct {
	action browser.Action
	fails  output.Kind
	want   []string
}

// OK is a step that succeeds.
func OK(action browser.Action, want ...string) Step { return Step{action, "", want} }

// Fails is a step that ends in an error of a kind.
func Fails(action browser.Action, kind output.Kind, want ...string) Step {
	return Step{action, kind, want}
}

// Holds checks the value of an expression.
func Holds(fn, json string) Step {
	return OK(browser.Action{Kind: "evaluate", Fn: fn}, "result="+json+" ")
}

// Click is the action that clicks an element.
func Click(selector string) browser.Action { return browser.Action{Kind: "click", Selector: selector} }

// Type is the action that types into a field.
func Type(selector, text string) browser.Action {
	return browser.Action{Kind: "type", Selector: selector, Text: text}
}

// Run carries out steps and checks each.
func Run(t *testing.T, tab *browser.Tab, steps ...Step) {
	t.Helper()
	for _, s := range steps {
		result, err := tab.Do(t.Context(), s.action)
		told := fmt.Sprint(err, " ", output.HintOf(err))
		if err == nil {
			told = fmt.Sprintf("changed=%t status=%d result=%s %s", result.Changed, result.Status, result.Value, result.Changes)
		}
		t.Logf("%s %s: %.600s", s.action.Kind, s.action.Selector, told)
		if (err == nil) != (s.fails == "") || err != nil && !errors.Is(err, s.fails) {
			t.Fatalf("want the error %q", s.fails)
		}
		Expect(t, told, s.want...)
	}
}

// RunOn runs steps on a page, beside other tests.
func RunOn(t *testing.T, html string, steps ...Step) {
	t.Helper()
	t.Parallel()
	tab, _ := Open(t, Routes{"/": html})
	Run(t, tab, steps...)
}

// SecretInto is the action that types the secret PW into a field.
func SecretInto(selector string) browser.Action {
	return browser.Action{Kind: "type", Selector: selector, Secret: "PW"}
}
