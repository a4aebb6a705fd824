package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/output"
)

// Field is a control, and the value or the secret to give it.
type Field struct {
	Target
	Value  string
	Secret secret.Ref
	// Slowly presses a key for each character.
	Slowly bool
	// Append types at the caret, and replaces nothing.
	Append bool

	submits, mustBeSelect bool
}

func (f Field) isSecret() bool { return f.Secret != secret.Ref{} }

const mostListedOptions = 30

// control is the state of an element as a form field. See fields.js.
type control struct {
	// Kind is line, lines, editor, code, picker, stepper, select, chooser, checkbox, radio or file,
	// or "" for no field.
	Kind, Type, Value string
	// Problem is the browser's validation message.
	Problem string
	// Disabled is of the element, and FieldDisabled of the field that it is or wraps.
	Secret, Gone, Disabled, FieldDisabled, ReadOnly, Multiple bool
	MaxLength                                                 int
	Options                                                   []selectOption
	// Option is the element's index in a select's popup, or -1.
	Option int

	// Chooses is set for a combo box or a list box of the page's own making, and Shown is its choice.
	Chooses, HasPopup, IsOpen bool
	Shown                     string
	// Least and Most are the ends of a stepper's range, if it states them.
	Least, Most *float64
	// Boxes counts a row of one-character fields from this one on, which together hold Code.
	Boxes int
	Code  string
	// IsCell is set for a grid's cell, which may open a field.
	IsCell bool
}

type selectOption struct {
	Label, Value string
	Disabled     bool
}

func inspect(ctx context.Context, element script.Scope) (control, error) {
	return script.Ask[control](ctx, element, "inspect", nil)
}

func (c control) takesText() bool {
	return slices.Contains([]string{"line", "lines", "editor", "code"}, c.Kind)
}

func (c control) toggles() bool { return c.Kind == "checkbox" || c.Kind == "radio" }

// entry is a value that has been found fit for its field.
type entry struct {
	*view.Element
	field  Field
	before control
	// want is what the field's [control.Value] should become.
	want    string
	options []int
	// values are the options to find in a box of the page's own making, and chosen their whole labels.
	values, chosen []string
}

// picks reports whether the value is to be found among options, and not typed.
func (e *entry) picks() bool {
	return e.before.Chooses && (e.field.mustBeSelect || e.before.Kind == "chooser" || e.before.ReadOnly && e.before.HasPopup)
}

func (e *entry) fillsBoxes() bool {
	return e.before.Boxes > 1 && len([]rune(e.want)) > 1 && !e.field.isSecret() && !e.field.Append
}

func disabledError(e *view.Element) error {
	return output.NotActionable.Errorf("%s is disabled", e.Label).WithHint("The page may enable it once other fields are filled in.")
}

// prepare checks that a field can take values, without touching it.
func prepare(ctx context.Context, s *Step, field Field, values ...string) (_ *entry, err error) {
	e := &entry{field: field, want: values[0], values: values}
	if e.Element, err = s.find(ctx, field.Target); err != nil {
		return nil, err
	}
	if e.before, err = inspect(ctx, e); err != nil {
		return nil, err
	}
	switch state := e.before; {
	case field.mustBeSelect && state.Kind != "select" && !state.Chooses:
		err = output.NotActionable.Errorf("%s is not a select", e.Label).WithHint("Click it, and then click the option that appears.")
	case field.Append && !state.takesText():
		err = output.NotActionable.Errorf("%s has no caret to type at", e.Label).WithHint("Give it its whole value.")
	case field.Append && state.Value != "" && (state.Secret || s.Mask.ShowsSecret(state.Value)):
		err = output.Forbidden.Errorf("%s holds a secret, and takes nothing more", e.Label).WithHint("Give it its whole value.")
	case state.Kind == "" && !state.IsCell:
		err = output.NotActionable.Errorf("%s takes no text", e.Label).WithHint("Name an input, a text area or an editor, or use click.")
	case state.Kind == "file":
		err = output.NotActionable.Errorf("%s takes files", e.Label).WithHint("Use upload.")
	case state.FieldDisabled:
		err = disabledError(e.Element)
	case e.picks() && !field.isSecret():
	case state.ReadOnly:
		err = output.NotActionable.Errorf("%s is read-only", e.Label).WithHint("If it opens a picker, click it.")
	case field.isSecret():
		err = admitSecret(ctx, s, e)
	case state.Kind == "select":
		err = matchOptions(s, e, values)
	case state.toggles():
		err = e.parseToggle()
	case state.Kind == "picker" || state.Type == "number":
		err = checkFormat(ctx, e)
	case state.Kind == "stepper":
		err = checkNumber(e)
	case e.fillsBoxes():
		err = checkCode(e)
	}
	if err == nil {
		_, err = reach(ctx, s, e.Element, !e.before.toggles())
	}
	return e, err
}

func (e *entry) parseToggle() error {
	word := strings.ToLower(strings.TrimSpace(e.want))
	checked := slices.Contains([]string{"true", "1", "yes", "on", "checked"}, word)
	if !checked && !slices.Contains([]string{"false", "0", "no", "off", "unchecked", ""}, word) {
		return output.Usage.Errorf("the value of %s must be true or false", e.Label)
	}
	if e.want = strconv.FormatBool(checked); e.before.Kind == "radio" && !checked && e.before.Value == "true" {
		return output.Usage.Errorf("%s is a radio button, which cannot be unchecked", e.Label).WithHint("Check another of its group.")
	}
	return nil
}

func checkFormat(ctx context.Context, e *entry) error {
	e.want = strings.TrimSpace(e.want)
	if fits, err := script.Ask[bool](ctx, e, "accepts", e.want); err != nil || fits {
		return err
	}
	format := map[string]string{
		"date": "a date as YYYY-MM-DD", "time": "a time as HH:MM, in 24 hours", "datetime-local": "a date and time as YYYY-MM-DDTHH:MM",
		"month": "a month as YYYY-MM", "week": "a week as YYYY-Www", "color": "a colour as #rrggbb",
		"range": "a number on one of its steps", "number": "a number such as 1234.5",
	}[e.before.Type]
	return output.Usage.Errorf("%s takes %s", e.Label, format).WithHint("Give a valid value in that form.")
}

// matchOptions finds each value among a select's labels and values, in any case if need be.
func matchOptions(s *Step, e *entry, values []string) error {
	options := e.before.Options
	if len(values) > 1 && !e.before.Multiple {
		return output.Usage.Errorf("%s takes one of values, not %d", e.Label, len(values))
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
			return output.Usage.Errorf("%s has no option %s; it has %s", e.Label, s.Quote(value), listOptions(s, options)).WithHint("Give the label or the value of one.")
		}
		if options[at].Disabled {
			return output.NotActionable.Errorf("the option %s of %s is disabled", s.Quote(value), e.Label).WithHint("Choose another.")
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

func listOptions(s *Step, options []selectOption) string {
	var labels []string
	for _, option := range options {
		labels = append(labels, option.Label)
	}
	return listNames(s, labels)
}

func listNames(s *Step, options []string) string {
	var names []string
	for _, option := range options[:min(len(options), mostListedOptions)] {
		names = append(names, s.Quote(option))
	}
	if more := len(options) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// enter gives a field its value.
func enter(ctx context.Context, s *Step, e *entry) (err error) {
	switch {
	case e.field.isSecret():
		return enterSecret(ctx, s, e)
	case e.picks():
		err = chooseOptions(ctx, s, e)
	case e.fillsBoxes():
		err = typeCode(ctx, s, e)
	case e.before.takesText():
		err = typeInto(ctx, s, e)
	case e.before.IsCell:
		err = editCell(ctx, s, e)
	case e.before.Kind == "stepper":
		err = stepTo(ctx, s, e)
	case e.before.Kind == "picker":
		_, err = script.Ask[any](ctx, e, "setValue", e.want)
	case e.before.Kind == "select":
		_, err = script.Ask[any](ctx, e, "choose", e.options)
	case e.before.Value != e.want:
		if err = pointAt(ctx, s, e.Element); err == nil {
			err = Click{}.press(ctx, s)
		}
	}
	if pw.LeftPage(err) {
		return nil // The field's handler went to another page, which the report will say.
	}
	return err
}
