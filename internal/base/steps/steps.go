// Package steps does several things in one call: all are checked first, and the first that fails
// ends the list.
package steps

import (
	"fmt"

	"awr/output"
)

// Most is how many steps one call takes.
const Most = 100

// Step is one entry of a list.
type Step interface {
	// Validate finds what is wrong with it, and touches nothing.
	Validate() error
	// Label names it without any value that it carries.
	Label() string
}

// Error says which step ended a list.
type Error struct {
	// Index counts from 0. Label is empty if the step was refused before any had run.
	Index int
	Label string
	Err   error
}

func (e *Error) Error() string {
	if e.Label == "" {
		return fmt.Sprintf("actions[%d]: %v", e.Index, e.Err)
	}
	return fmt.Sprintf("actions[%d], %s: %v", e.Index, e.Label, e.Err)
}

// Unwrap returns the step's own error.
func (e *Error) Unwrap() error { return e.Err }

// Check finds a mistake in a list before anything is started for it.
func Check[S Step](list []S) error {
	if len(list) > Most {
		return output.TooLarge.Errorf("%d actions are more than the %d of one call", len(list), Most).WithHint("Send them in parts, to a browser that stays open.")
	}
	for i, step := range list {
		if err := step.Validate(); err != nil {
			return &Error{Index: i, Err: err}
		}
	}
	return nil
}

// Run checks a list and does its steps in order. With an error, it returns what those before it did.
func Run[S Step, Result any](list []S, do func(S) (Result, error)) (done []Result, _ error) {
	if err := Check(list); err != nil {
		return nil, err
	}
	for i, step := range list {
		result, err := do(step)
		if err != nil {
			return done, &Error{i, step.Label(), err}
		}
		done = append(done, result)
	}
	return done, nil
}
