package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

const mostListedOptions = 30

// control is the state of an element as a form field. See fields.js.
type control struct {
	// Kind is line, lines, editor, picker, select, checkbox, radio or file, or "" for no field.
	Kind, Type, Value string
	// Problem is the browser's validation message.
	Problem string
	// Disabled is of the element, and FieldDisabled of the field that it is or wraps.
	Secret, Gone, Disabled, FieldDisabled, ReadOnly, Multiple bool
	MaxLength                                                 int
	Options                                                   []selectOption
}

type selectOption struct {
	Label, Value string
	Disabled     bool
}

func (c control) takesText() bool { return c.Kind == "line" || c.Kind == "lines" || c.Kind == "editor" }
func (c control) toggles() bool   { return c.Kind == "checkbox" || c.Kind == "radio" }

// entry is a value that has been found fit for its field.
type entry struct {
	*element
	field  Field
	before control
	// want is what the field's [control.Value] should become.
	want    string
	options []int
}

func disabledError(e *element) error {
	return output.NotActionable.Errorf("%s is disabled", e.label).WithHint("The page may enable it once other fields are filled in.")
}

// prepare checks that a field can take values, without touching it.
func (s *step) prepare(ctx context.Context, field Field, values ...string) (_ *entry, err error) {
	e := &entry{field: field, want: values[0]}
	if e.element, err = s.find(ctx, field.Ref, field.Selector); err != nil {
		return nil, err
	}
	if e.before, err = ask[control](ctx, e, "inspect", nil); err != nil {
		return nil, err
	}
	ref, isSecret := field.secretRef()
	switch state := e.before; {
	case s.Kind == "select" && state.Kind != "select":
		err = output.NotActionable.Errorf("%s is not a select", e.label).WithHint("Click it, and then click the option that appears.")
	case state.Kind == "":
		err = output.NotActionable.Errorf("%s takes no text", e.label).WithHint("Name an input, a text area or an editor, or use click.")
	case state.Kind == "file":
		err = output.NotActionable.Errorf("%s takes files", e.label).WithHint("Use upload.")
	case state.FieldDisabled:
		err = disabledError(e.element)
	case state.ReadOnly:
		err = output.NotActionable.Errorf("%s is read-only", e.label).WithHint("If it opens a picker, click it.")
	case isSecret:
		err = s.admitSecret(ctx, e, ref)
	case state.Kind == "select":
		err = s.matchOptions(e, values)
	case state.toggles():
		err = e.parseToggle()
	case state.Kind == "picker" || state.Type == "number":
		err = s.checkFormat(ctx, e)
	}
	if err == nil {
		_, err = s.reach(ctx, e.element, !e.before.toggles())
	}
	return e, err
}

func (e *entry) parseToggle() error {
	word := strings.ToLower(strings.TrimSpace(e.want))
	checked := slices.Contains([]string{"true", "1", "yes", "on", "checked"}, word)
	if !checked && !slices.Contains([]string{"false", "0", "no", "off", "unchecked", ""}, word) {
		return output.Usage.Errorf("the value of %s must be true or false", e.label)
	}
	if e.want = strconv.FormatBool(checked); e.before.Kind == "radio" && !checked && e.before.Value == "true" {
		return output.Usage.Errorf("%s is a radio button, which cannot be unchecked", e.label).WithHint("Check another of its group.")
	}
	return nil
}

func (s *step) checkFormat(ctx context.Context, e *entry) error {
	e.want = strings.TrimSpace(e.want)
	if fits, err := ask[bool](ctx, e, "accepts", e.want); err != nil || fits {
		return err
	}
	format := map[string]string{
		"date": "a date as YYYY-MM-DD", "time": "a time as HH:MM, in 24 hours", "datetime-local": "a date and time as YYYY-MM-DDTHH:MM",
		"month": "a month as YYYY-MM", "week": "a week as YYYY-Www", "color": "a colour as #rrggbb",
		"range": "a number on one of its steps", "number": "a number such as 1234.5",
	}[e.before.Type]
	return output.Usage.Errorf("%s takes %s", e.label, format).WithHint("Give a valid value in that form.")
}

// matchOptions finds each value among a select's labels and values, in any case if need be.
func (s *step) matchOptions(e *entry, values []string) error {
	options := e.before.Options
	if len(values) > 1 && !e.before.Multiple {
		return output.Usage.Errorf("%s takes one of values, not %d", e.label, len(values))
	}
	for _, value := range values {
		at := cmp.Or(
			1+slices.IndexFunc(options, func(o selectOption) bool { return o.Label == value }),
			1+slices.IndexFunc(options, func(o selectOption) bool { return o.Value == value }),
			1+slices.IndexFunc(options, func(o selectOption) bool {
				return strings.EqualFold(text.Line(o.Label), text.Line(value)) || strings.EqualFold(o.Value, value)
			}),
		) - 1
		if at < 0 {
			return output.Usage.Errorf("%s has no option %s; it has %s", e.label, s.quote(value), s.listOptions(options)).WithHint("Give the label or the value of one.")
		}
		if options[at].Disabled {
			return output.NotActionable.Errorf("the option %s of %s is disabled", s.quote(value), e.label).WithHint("Choose another.")
		}
		e.options = append(e.options, at)
	}
	slices.Sort(e.options)
	e.options = slices.Compact(e.options)
	var labels []string
	for _, at := range e.options {
		labels = append(labels, options[at].Label)
	}
	e.want = strings.Join(labels, ", ")
	return nil
}

func (s *step) listOptions(options []selectOption) string {
	var names []string
	for _, option := range options[:min(len(options), mostListedOptions)] {
		names = append(names, s.quote(option.Label))
	}
	if more := len(options) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// enter gives a field its value.
func (s *step) enter(ctx context.Context, e *entry) (err error) {
	if ref, isSecret := e.field.secretRef(); isSecret {
		return s.enterSecret(ctx, e, ref)
	}
	switch {
	case e.before.takesText():
		err = s.typeInto(ctx, e)
	case e.before.Kind == "picker":
		_, err = ask[any](ctx, e, "setValue", e.want)
	case e.before.Kind == "select":
		_, err = ask[any](ctx, e, "choose", e.options)
	case e.before.Value != e.want:
		if err = s.pointAt(ctx, e.element); err == nil {
			err = s.pressMouse(ctx)
		}
	}
	if leftPage(err) {
		return nil // The field's handler went to another page, which the report will say.
	}
	return err
}

func leftPage(err error) bool {
	return err != nil && strings.Contains(firstLine(err), "context was destroyed")
}

func (s *step) fill(ctx context.Context) error {
	var entries []*entry
	for _, field := range s.Fields {
		e, err := s.prepare(ctx, field, field.Value)
		if err != nil {
			return noteProgress(err, "Nothing was filled in.")
		}
		entries = append(entries, e)
	}
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	for i, e := range entries {
		var err error
		if i > 0 { // The fields before it may have redrawn, locked or set this one.
			before := e.before
			if e, err = s.prepare(ctx, e.field, e.field.Value); err == nil && !e.before.toggles() {
				e.before.Value = before.Value
			}
		}
		if err == nil {
			err = s.enter(ctx, e)
		}
		if err != nil {
			return noteProgress(err, fmt.Sprintf("%d of the %d fields were filled in.", i, len(entries)))
		}
		_, _ = ask[any](ctx, e, "leave", nil) // Pages check and format a field when it is left.
		s.checks = append(s.checks, func(ctx context.Context) { s.readBack(ctx, e) })
	}
	return nil
}

// noteProgress says, in the hint of an error that has a kind, how far a fill had come.
func noteProgress(err error, progress string) error {
	if known, ok := errors.AsType[*output.Error](err); ok {
		return output.KindOf(known).Errorf("%s", known.Error()).WithHint("%s %s", progress, output.HintOf(known))
	}
	return err
}

func (s *step) selectOptions(ctx context.Context) error {
	_, err := s.setTarget(ctx, s.Values...)
	return err
}

// setTarget gives values to the action's own target, and reads them back after settling.
func (s *step) setTarget(ctx context.Context, values ...string) (*entry, error) {
	e, err := s.prepare(ctx, s.ownField(), values...)
	if err == nil {
		err = s.begin(ctx, true)
	}
	if err != nil {
		return nil, err
	}
	if !s.Submit || s.Kind != "type" {
		s.checks = append(s.checks, func(ctx context.Context) { s.readBack(ctx, e) })
	}
	return e, s.enter(ctx, e)
}
