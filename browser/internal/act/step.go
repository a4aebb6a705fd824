// Package act carries out actions in a live page, as a person would. Each kind is a type with a Run.
package act

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/events"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
)

// Action is one kind of action, with its arguments.
type Action interface {
	Run(context.Context, *Step) error
}

// Target names an element by its ID or by a CSS selector, or none.
type Target struct{ Ref, Selector string }

func (t Target) isSet() bool { return t.Ref+t.Selector != "" }

// Step is one action under way in a page, with what is known so far of its effects. It must be released.
type Step struct {
	*view.View
	Journal *events.Journal
	// Folder is the one that files come from and go to.
	Folder guard.Folder
	// IsConfined is set if the browser cannot open that folder itself.
	IsConfined bool
	Timeout    time.Duration
	// Secrets are those that the action names.
	Secrets map[secret.Ref]secret.Secret
	// Clipboard is what the browser's pages have copied, for an action that pastes.
	Clipboard string
	// OnBegin is called just before the action touches the page.
	OnBegin func()

	// Start is nil until then.
	Start *Baseline
	// Remarks are what the action itself has found, in sentences. Changed is set if any is of a change.
	Remarks []string
	// Altered is set if a field does not hold the value that it was given.
	Altered bool
	Changed bool
	// Value is what a script or a command returned.
	Value json.RawMessage

	// readBack has the labels of the fields whose values the remarks give.
	readBack []string
	// checks run once the page has settled, if it is still the same document.
	checks []func(context.Context)
	// hasMoved is set for them if its address has changed.
	hasMoved bool
	held     []playwright.ElementHandle
}

// Baseline is a page just before an action touches it.
type Baseline struct {
	Time  time.Time
	Place page.Place
	// Document is the number of the one that it showed.
	Document int
	// Content is nil for an action that means to leave the page.
	Content *view.Observation
}

// begin notes how the page is, so that the action's effects can be told from what was there.
func (s *Step) begin(ctx context.Context, withContent bool) (err error) {
	start := &Baseline{Document: s.Traffic.Document().Number}
	if start.Place, err = s.Place(ctx); err == nil && withContent {
		start.Content, err = s.ObserveBefore(ctx)
	}
	s.OnBegin()
	start.Time, s.Start = time.Now(), start
	return err
}

// Check looks for the effects that the action left until the page had settled in the same document.
func (s *Step) Check(ctx context.Context, hasMoved bool) {
	s.hasMoved = hasMoved
	for _, check := range s.checks {
		check(ctx)
	}
}

// HasReadBack reports whether the remarks give the value of the field with an ID.
func (s *Step) HasReadBack(id string) bool {
	return slices.ContainsFunc(s.readBack, func(label string) bool { return strings.HasSuffix(label, "["+id+"]") })
}

// Release frees the step's elements, and with them its checks.
func (s *Step) Release() {
	for _, handle := range s.held {
		pw.Dispose(handle)
	}
	s.held, s.checks = nil, nil
}

func (s *Step) remark(format string, args ...any) {
	s.Remarks = append(s.Remarks, fmt.Sprintf(format, args...))
}

// missed remarks on a value that its field does not hold.
func (s *Step) missed(format string, args ...any) {
	s.Altered = true
	s.remark(format, args...)
}

func (s *Step) remarkChange(format string, args ...any) {
	s.Changed = true
	s.remark(format, args...)
}

// find returns an element that is released with the step.
func (s *Step) find(ctx context.Context, target Target) (*view.Element, error) {
	found, err := s.Find(ctx, target.Ref, target.Selector)
	if err != nil {
		return nil, err
	}
	if s.held = append(s.held, found.ElementHandle); found.Rebound {
		s.remark("The page had redrawn %s, which was found again.", found.Label)
	}
	return found, nil
}

// beginAt finds the action's element, and notes how the page is before it is touched.
func (s *Step) beginAt(ctx context.Context, target Target) (*view.Element, error) {
	found, err := s.find(ctx, target)
	if err != nil {
		return nil, err
	}
	return found, s.begin(ctx, true)
}

// beginAtOrInPage is [Step.beginAt] for an action that may name no element.
func (s *Step) beginAtOrInPage(ctx context.Context, target Target) (script.Scope, error) {
	if target.isSet() {
		return s.beginAt(ctx, target)
	}
	return s.MainFrame(), s.begin(ctx, true)
}

// related calls a function of the scripts that returns elements, which are released with the step.
// They only add to a reply, so a page that has moved on simply has none.
func (s *Step) related(ctx context.Context, in script.Scope, function string, argument any) (found []playwright.ElementHandle) {
	list, err := script.Handle(ctx, in, function, argument)
	if err != nil {
		return nil
	}
	defer pw.Dispose(list)
	if list.String() == "Array(0)" { // Most are empty, which a handle shows without another call.
		return nil
	}
	items, _ := pw.Await(ctx, list.GetProperties)
	for i := 0; items[strconv.Itoa(i)] != nil; i++ {
		if item := items[strconv.Itoa(i)].AsElement(); item != nil {
			found = append(found, item)
		}
	}
	s.held = append(s.held, found...)
	return found
}
