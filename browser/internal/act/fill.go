package act

import (
	"context"
	"errors"
	"fmt"

	"awr/browser/internal/script"
	"awr/output"
)

// Fill gives values to several fields, and leaves each.
type Fill struct{ Fields []Field }

// Run implements [Action].
func (f Fill) Run(ctx context.Context, s *Step) error {
	var entries []*entry
	for _, field := range f.Fields {
		e, err := prepare(ctx, s, field, field.Value)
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
			if e, err = prepare(ctx, s, e.field, e.field.Value); err == nil && !e.before.toggles() {
				e.before.Value = before.Value
			}
		}
		if err == nil {
			err = enter(ctx, s, e)
		}
		if err != nil {
			return noteProgress(err, fmt.Sprintf("%d of the %d fields were filled in.", i, len(entries)))
		}
		_, _ = script.Ask[any](ctx, e, "leave", nil) // Pages check and format a field when it is left.
		s.checks = append(s.checks, func(ctx context.Context) { readBack(ctx, s, e) })
	}
	return nil
}

// noteProgress says, in the hint of an error that has a kind, how far a fill had come.
func noteProgress(err error, progress string) error {
	if known, ok := errors.AsType[*output.Error](err); ok {
		hint, _ := output.OwnHint(known)
		return known.Hinting(append(output.Hintf("%s ", progress), hint...))
	}
	return err
}

// Type replaces the value of a field, which keeps the focus.
type Type struct {
	Field
	// Submit presses Enter afterwards.
	Submit bool
}

// Run implements [Action].
func (t Type) Run(ctx context.Context, s *Step) error {
	t.submits = t.Submit
	e, err := set(ctx, s, t.Field, t.Value)
	if err != nil || !t.Submit {
		return err
	}
	if t.Append && e.before.Kind == "code" { // What counts in a terminal is the answer.
		s.checks = append(s.checks, func(ctx context.Context) { readBack(ctx, s, e) })
	} else {
		readBack(ctx, s, e)
	}
	watchValidation(ctx, s, e.Element)
	return sendInput(ctx, s, func() error { return s.Keyboard().Press("Enter") })
}

// Select chooses options by their labels or values.
type Select struct {
	Target
	Values []string
}

// Run implements [Action].
func (o Select) Run(ctx context.Context, s *Step) error {
	_, err := set(ctx, s, Field{Target: o.Target, mustBeSelect: true}, o.Values...)
	return err
}

// set gives values to one field. It reads them back after settling, unless the field submits.
func set(ctx context.Context, s *Step, field Field, values ...string) (*entry, error) {
	e, err := prepare(ctx, s, field, values...)
	if err == nil {
		err = s.begin(ctx, true)
	}
	if err != nil {
		return nil, err
	}
	if !field.submits {
		s.checks = append(s.checks, func(ctx context.Context) { readBack(ctx, s, e) })
	}
	return e, enter(ctx, s, e)
}
