package browser

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/output"
)

// mostListedFields bounds the search for their selectors.
const mostListedFields = 2000

// FormField is a field of a page, or a button that may send it.
type FormField struct {
	// Ref is valid as [Action.Ref].
	Ref  string `json:"ref"`
	Name string `json:"name"`
	ID   string `json:"id"`
	// CSSSelector matches nothing else in the tab, and is valid as [Action.Selector].
	CSSSelector string `json:"css_selector"`
	Label       string `json:"label"`
	// Type is an input's type, or "textarea", "select", "editor" or "submit".
	Type     string `json:"type"`
	Required bool   `json:"required"`
	// Options are the labels of a select's options.
	Options      []string `json:"options,omitempty"`
	Autocomplete string   `json:"autocomplete,omitempty"`
	Disabled     bool     `json:"disabled,omitempty"`
	Checked      bool     `json:"checked,omitempty"`
	// Value is never that of a password or a secret.
	Value string `json:"value,omitempty"`
}

// Forms waits for the page to settle and lists its visible fields and submit buttons, in all frames.
func (t *Tab) Forms(ctx context.Context) ([]FormField, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (fields []FormField, err error) {
		_, err = t.onceSettled(ctx, func() (err error) {
			fields, err = t.listFields(ctx)
			return err
		})
		return fields, err
	})
}

// listedField is a field as forms.js lists it.
type listedField struct {
	Sighting  sighting
	Selectors []string
	Field     FormField
}

func (t *Tab) listFields(ctx context.Context) ([]FormField, error) {
	frames := t.loadedFrames()
	lists, err := askFrames[[]listedField](ctx, t, frames, "listFields", mostListedFields+1)
	if err != nil {
		return nil, err
	}
	var selectors []string
	for i, list := range lists {
		for j := range list {
			list[j].Sighting.frame, selectors = frames[i], append(selectors, list[j].Selectors...)
		}
	}
	listed := slices.Concat(lists...)
	if len(listed) > mostListedFields {
		return nil, output.TooLarge.Errorf("the page has more than %d fields", mostListedFields).WithHint("Take a snapshot of a part of it.")
	}
	matches, err := t.countMatches(ctx, frames, selectors)
	if err != nil {
		return nil, err
	}
	fields := []FormField{}
	for _, found := range listed {
		s, field := &found.Sighting, t.tidyField(found.Field)
		s.tidy(t.masked)
		s.twinned = true // Nothing says that it is not.
		field.Ref, field.Label = t.view.idOf(s), s.Name
		isUsable := func(selector string) bool {
			return matches[selector] == 1 && text.Line(t.masked(selector)) == selector
		}
		if at := slices.IndexFunc(found.Selectors, isUsable); at >= 0 {
			field.CSSSelector = found.Selectors[at]
		} else { // CSS cannot tell apart the copies of a component or a frame.
			field.CSSSelector = `[awr-field="` + field.Ref + `"]`
			if _, err := ask[any](ctx, s.frame, "stampField", map[string]string{"key": s.Key, "id": field.Ref}); err != nil {
				return nil, err
			}
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func (t *Tab) countMatches(ctx context.Context, frames []playwright.Frame, selectors []string) (map[string]int, error) {
	if len(selectors) == 0 {
		return nil, nil
	}
	selectors = slices.Compact(slices.Sorted(slices.Values(selectors)))
	counts, err := askFrames[[]int](ctx, t, frames, "countMatches", selectors)
	matches := map[string]int{}
	for _, inFrame := range counts {
		for i, count := range inFrame[:min(len(inFrame), len(selectors))] {
			matches[selectors[i]] += count
		}
	}
	return matches, err
}

func (t *Tab) tidyField(field FormField) FormField {
	for _, shown := range []*string{&field.Name, &field.ID, &field.Type, &field.Autocomplete, &field.Value} {
		*shown = text.Clip(text.Line(t.masked(*shown)), longestEntry)
	}
	for i, option := range field.Options {
		field.Options[i] = text.Line(t.masked(option))
	}
	return field
}

// askFrames is [ask] in each frame. Only the main frame has to answer.
func askFrames[T any](ctx context.Context, t *Tab, frames []playwright.Frame, function string, argument any) (_ []T, failure error) {
	answers, main := make([]T, len(frames)), t.page.MainFrame()
	eachFrame(ctx, frames, main, func(ctx context.Context, i int, frame playwright.Frame) {
		var err error
		if answers[i], err = ask[T](ctx, frame, function, argument); frame == main {
			failure = err
		}
	})
	return answers, failure
}
