package browser

import (
	"context"
	"strings"

	"awr/internal/base/text"
)

const longestPreviewed = 1500

// Preview is what an action would set off, as far as the page tells beforehand.
type Preview struct {
	// Role and Name are those of the control: for Enter in a field, its form's default button.
	Role, Name string
	// Text is what it shows, and Hints are its ID, classes, icon and inline script.
	Text, Hints string
	// IsField is set if it only takes a value, and Opens if it only shows another part of the page.
	IsField, Opens bool
	// Submits is set if it sends Fields.
	Submits bool
	// Method and Address are those of the request that it declares, if any.
	Method, Address string
	// Record is the text of its row, item or card.
	Record string
	// Around is the text of its dialog if InDialog, or else the nearest text.
	Around, Heading    string
	InDialog, InSearch bool
	// Fields are those of its form, or those beside it where there is no form.
	Fields []FormValue
}

// FormValue is a field with what it holds. A box that is not checked is none.
type FormValue struct {
	// Type is that of an input, or "select", "lines", "editor" or "frame".
	Type, Name, Label, Autocomplete string
	// Value is not the real one if Secret is set.
	Value  string
	Secret bool
	// IsTarget is set for the field that the action names.
	IsTarget bool
}

// Preview describes the control that a click, type, select or press would use. It touches nothing.
func (t *Tab) Preview(ctx context.Context, action Action) (*Preview, error) {
	action, err := action.canonical()
	if err != nil {
		return nil, err
	}
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*Preview, error) {
		s := &step{Action: action, tab: t}
		defer s.release()
		var target scope = t.page.MainFrame()
		if action.hasTarget() {
			if target, err = s.find(ctx, action.Ref, action.Selector); err != nil {
				return nil, err
			}
		} else if active := s.focused(ctx); active != nil {
			target = active
		}
		input := "click"
		if action.Submit || action.Kind == "press" && strings.HasSuffix(action.Key, "Enter") {
			input = "enter"
		} else if action.Kind == "type" || action.Kind == "select" {
			input = "change"
		}
		p, err := ask[Preview](ctx, target, "preview", input)
		p.tidy(t.masked)
		return &p, err
	})
}

func (p *Preview) tidy(masked func(string) string) {
	texts := []*string{&p.Name, &p.Text, &p.Hints, &p.Address, &p.Record, &p.Around, &p.Heading}
	for i := range p.Fields {
		texts = append(texts, &p.Fields[i].Name, &p.Fields[i].Label, &p.Fields[i].Value)
	}
	for _, shown := range texts {
		*shown = text.Clip(text.Line(masked(*shown)), longestPreviewed)
	}
	p.Method = strings.ToUpper(p.Method)
}

// KeyName spells a key or a chord as [Tab.Do] presses it, or is "" for one that it refuses.
func KeyName(typed string) string {
	action, _ := Action{Kind: "press", Key: typed}.canonical()
	return action.Key
}
