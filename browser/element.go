package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/output"
)

const (
	// selectorWait is how long a selector may match nothing before that is an error.
	selectorWait = time.Second
	// mostCandidates is how many elements an error offers in place of the one that was meant.
	mostCandidates = 5
	readAgainHint  = "Read the page again for its current IDs."
)

// element is the target of an action. It must be released.
type element struct {
	playwright.ElementHandle
	description
	frame playwright.Frame
	// label names it to the caller, as in `button "Save" [B3]`.
	label string
	// rebound is set if the ref's own element was gone, and this is its redrawn twin.
	rebound bool
}

func (e *element) release() { dispose(e.ElementHandle) }

// dispose frees a handle without waiting for its page, which may be hung.
func dispose(handle playwright.JSHandle) { go func() { _ = handle.Dispose() }() }

// refPattern matches an ID however page.md, a snapshot or a client writes it.
var refPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\[?(?:@|ref=|(?:button|input|select|link)?#)?([LBISE])([1-9]\d{0,8})(?::.*|\])?$`)
})

// find returns the element that a ref or a selector names. The caller has the tab's turn.
func (t *Tab) find(ctx context.Context, ref, selector string) (*element, error) {
	if ref == "" {
		return t.findBySelector(ctx, selector)
	}
	match := refPattern().FindStringSubmatch(strings.TrimSpace(ref))
	if match == nil {
		return nil, output.Usage.Errorf("%s is not an ID", quoted(text.Clip(text.Line(ref), longestLabel))).
			WithHint("IDs look like B1, L3 or e7. Pass CSS as the selector.")
	}
	letter := strings.Replace(strings.ToUpper(match[1]), "E", refLetter, 1)
	id := letter + match[2]
	known := t.view.byID[id]
	if number, _ := strconv.Atoi(match[2]); number > t.view.counts[letter] {
		return nil, output.NotFound.Errorf("this tab has given out no ID %s", id).WithHint("Read the page, or take a snapshot, for its IDs.")
	} else if known == nil {
		return nil, output.StaleRef.Errorf("%s was on an earlier page", id).WithHint(readAgainHint)
	}
	found, err := t.grasp(ctx, known.sighting)
	if found == nil && err == nil {
		return t.rebind(ctx, id, known.sighting)
	}
	if err == nil {
		found.label = found.description.String() + " [" + id + "]"
	}
	return found, err
}

// grasp returns the element that was sighted, or nil if it is gone or now stands for another record.
func (t *Tab) grasp(ctx context.Context, s *sighting) (*element, error) {
	if s.frame.IsDetached() {
		return nil, nil
	}
	key, _ := json.Marshal(s.Key) // A string always encodes.
	handle, err := await(ctx, func() (playwright.JSHandle, error) {
		return s.frame.EvaluateHandle(fmt.Sprintf(`window[Symbol.for("awr")]?.element(%s)`, key))
	})
	switch {
	case ctx.Err() != nil || isGone(err) && s.frame == t.page.MainFrame():
		return nil, cmp.Or(ctx.Err(), err)
	case err != nil: // Its document went away meanwhile.
		return nil, nil
	case handle.AsElement() == nil:
		dispose(handle)
		return nil, nil
	}
	return &element{ElementHandle: handle.AsElement(), description: s.description, frame: s.frame}, nil
}

// rebind finds the redrawn twin of an element that is gone, if there is no doubt which that is.
func (t *Tab) rebind(ctx context.Context, id string, was *sighting) (*element, error) {
	now, err := t.observe(ctx)
	if err != nil {
		return nil, err
	}
	twins := now.lookUp(was.description)
	if len(twins) == 1 && !was.twinned && was.Record+was.Name != "" && twins[0].document() == was.document() {
		if found, err := t.graspLabelled(ctx, twins[0]); found != nil || err != nil {
			if found != nil {
				found.rebound = true
			}
			return found, err
		}
	}
	fate := "is no longer on the page"
	if !slices.ContainsFunc(now.nodes, func(s *sighting) bool { return s.document() == was.document() }) {
		fate = "was on an earlier page"
	}
	stale := fmt.Sprintf("%s, %s%s, %s", id, was.description, was.place(), fate)
	if candidates := now.resembling(was.description); len(candidates) > 0 {
		return nil, output.StaleRef.Errorf("%s. The page now has: %s", stale, t.listCandidates(candidates)).
			WithHint("Use one of these IDs if it is the one you mean, or read the page again.")
	}
	return nil, output.StaleRef.Errorf("%s", stale).WithHint(readAgainHint)
}

func (t *Tab) graspLabelled(ctx context.Context, s *sighting) (*element, error) {
	found, err := t.grasp(ctx, s)
	if found != nil {
		found.label = t.view.label(s)
	}
	return found, err
}

// lookUp returns the elements that fit a description exactly.
func (o *observation) lookUp(wanted description) []*sighting {
	return o.elements(func(s *sighting) bool { return s.description == wanted })
}

// resembling returns the elements that are most like a description.
func (o *observation) resembling(wanted description) []*sighting {
	for _, fits := range []func(*sighting) bool{
		func(s *sighting) bool { return s.description == wanted },
		func(s *sighting) bool { return s.Role == wanted.Role && s.Name == wanted.Name },
		func(s *sighting) bool { return s.Role == wanted.Role && s.Record == wanted.Record },
		func(s *sighting) bool { return s.Role == wanted.Role },
	} {
		if found := o.elements(fits); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (o *observation) elements(fits func(*sighting) bool) (found []*sighting) {
	for _, s := range o.nodes {
		if s.Key != "" && fits(s) {
			found = append(found, s)
		}
	}
	return found
}

func (t *Tab) listCandidates(candidates []*sighting) string {
	var labels []string
	for _, s := range candidates[:min(len(candidates), mostCandidates)] {
		labels = append(labels, t.view.label(s)+s.place())
	}
	if len(candidates) > mostCandidates {
		labels = append(labels, "and more")
	}
	return strings.Join(labels, "; ")
}

func (t *Tab) findBySelector(ctx context.Context, selector string) (*element, error) {
	for deadline := time.Now().Add(selectorWait); ; {
		matches, err := t.match(ctx, selector)
		if err != nil {
			return nil, err
		}
		if len(matches) > 1 {
			return nil, output.Conflict.Errorf("the selector %q matches several elements: %s", selector, t.listCandidates(matches)).
				WithHint("Use one of these IDs, or a narrower selector.")
		}
		if len(matches) == 1 {
			if found, err := t.graspLabelled(ctx, matches[0]); found != nil || err != nil {
				return found, err
			}
		}
		if time.Now().After(deadline) {
			return nil, errNoMatch(selector)
		}
		if err := web.Sleep(ctx, 2*quietPeriod); err != nil {
			return nil, err
		}
	}
}

// match returns what a selector matches in any frame: the elements that are shown, if any are.
func (t *Tab) match(ctx context.Context, selector string) ([]*sighting, error) {
	if err := t.refuseProbe(selector); err != nil {
		return nil, err
	}
	found, err := t.ask(ctx, "match", func(*frameView) any { return selector })
	if err != nil {
		return nil, err
	}
	if found.main.Invalid {
		return nil, errBadSelector(selector)
	}
	for _, s := range found.nodes {
		s.twinned = true // Nothing says that it is not.
	}
	if shown := slices.DeleteFunc(slices.Clone(found.nodes), func(s *sighting) bool { return s.Hidden }); len(shown) > 0 {
		return shown, nil
	}
	return found.nodes, nil
}

func errNoMatch(selector string) error {
	return output.NotFound.Errorf("nothing on the page matches the selector %q", selector).WithHint("Read the page, and use one of its IDs.")
}

func errBadSelector(selector string) error {
	return output.Usage.Errorf("%q is not a CSS selector", selector).WithHint("Write one such as #save, or pass an ID as the ref.")
}

// labelOf names an element as [element.label] does, with an ID that is valid as a ref.
func (t *Tab) labelOf(ctx context.Context, frame playwright.Frame, handle playwright.ElementHandle) string {
	reply, _ := await(ctx, func() (any, error) { return handle.Evaluate(`element => window[Symbol.for("awr")].describe(element)`) })
	encoded, _ := reply.(string)
	s := &sighting{frame: frame, twinned: true}
	if json.Unmarshal([]byte(encoded), s) != nil || s.Key == "" {
		return "an element"
	}
	s.tidy(t.masked)
	if s.Kind == "" && s.Name == "" {
		return description{Role: strings.Replace(s.Role, "generic", "element", 1), Name: s.Value}.String() + " [" + t.view.refOf(s) + "]"
	}
	return t.view.label(s)
}
