package view

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/script"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/output"
)

// mostListedFields bounds the search for their selectors.
const mostListedFields = 2000

// listedField is a field as forms.js lists it.
type listedField struct {
	Node      Node `json:"sighting"`
	Selectors []string
	Field     live.FormField
}

// Forms lists the visible fields and submit buttons, in all frames.
func (v *View) Forms(ctx context.Context) ([]live.FormField, error) {
	frames := v.LoadedFrames()
	lists, err := askEach[[]listedField](ctx, v, frames, "listFields", mostListedFields+1)
	if err != nil {
		return nil, err
	}
	var selectors []string
	for i, list := range lists {
		for j := range list {
			list[j].Node.frame, selectors = frames[i], append(selectors, list[j].Selectors...)
		}
	}
	listed := slices.Concat(lists...)
	if len(listed) > mostListedFields {
		return nil, output.TooLarge.Errorf("the page has more than %d fields", mostListedFields).WithHint("Take a snapshot of a part of it.")
	}
	matches, err := v.countMatches(ctx, frames, selectors)
	if err != nil {
		return nil, err
	}
	fields := []live.FormField{}
	for _, found := range listed {
		s, field := &found.Node, v.tidyField(found.Field)
		s.tidy(v.Mask.Apply)
		s.twinned = true // Nothing says that it is not.
		field.Ref, field.Label = v.idOf(s), s.Name
		isUsable := func(selector string) bool {
			return matches[selector] == 1 && text.Line(v.Mask.Apply(selector)) == selector
		}
		if at := slices.IndexFunc(found.Selectors, isUsable); at >= 0 {
			field.CSSSelector = found.Selectors[at]
		} else { // CSS cannot tell apart the copies of a component or a frame.
			field.CSSSelector = `[awr-field="` + field.Ref + `"]`
			if _, err := script.Ask[any](ctx, s.frame, "stampField", map[string]string{"key": s.Key, "id": field.Ref}); err != nil {
				return nil, err
			}
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func (v *View) countMatches(ctx context.Context, frames []playwright.Frame, selectors []string) (map[string]int, error) {
	if len(selectors) == 0 {
		return nil, nil
	}
	selectors = slices.Compact(slices.Sorted(slices.Values(selectors)))
	counts, err := askEach[[]int](ctx, v, frames, "countMatches", selectors)
	matches := map[string]int{}
	for _, inFrame := range counts {
		for i, count := range inFrame[:min(len(inFrame), len(selectors))] {
			matches[selectors[i]] += count
		}
	}
	return matches, err
}

func (v *View) tidyField(field live.FormField) live.FormField {
	for _, shown := range []*string{&field.Name, &field.ID, &field.Type, &field.Autocomplete, &field.Value} {
		*shown = text.Clip(text.Line(v.Mask.Apply(*shown)), page.LongestEntry)
	}
	for i, option := range field.Options {
		field.Options[i] = text.Line(v.Mask.Apply(option))
	}
	return field
}

// askEach is [script.Ask] in each frame. Only the main frame has to answer.
func askEach[T any](ctx context.Context, v *View, frames []playwright.Frame, function string, argument any) (_ []T, failure error) {
	answers, main := make([]T, len(frames)), v.MainFrame()
	v.EachFrame(ctx, frames, func(ctx context.Context, i int, frame playwright.Frame) {
		var err error
		if answers[i], err = script.Ask[T](ctx, frame, function, argument); frame == main {
			failure = err
		}
	})
	return answers, failure
}
