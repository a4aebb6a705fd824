package view

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/output"
)

const (
	// selectorWait is how long a selector may match nothing before that is an error.
	selectorWait = time.Second
	// mostCandidates is how many elements an error offers in place of the one that was meant.
	mostCandidates = 5
	// ReadAgain is the hint for an ID that no longer holds.
	ReadAgain = "Read the page again for its current IDs."
)

// Element is the target of an action. Its handle must be disposed of.
type Element struct {
	playwright.ElementHandle
	Frame playwright.Frame
	// Key is that of its [Node], if it was found as one.
	Key string
	// Label names it to the caller, as in `button "Save" [B3]`.
	Label string
	// Rebound is set if the ref's own element was gone, and this is its redrawn twin.
	Rebound bool
	// At is set if it was named by a point, which is then where the pointer goes.
	At *Point
}

// Find returns the element that a ref or a selector names.
func (v *View) Find(ctx context.Context, ref, selector string) (*Element, error) {
	if at := pointOf(selector); at != nil {
		return v.findAt(ctx, at)
	}
	if ref == "" {
		return v.findBySelector(ctx, selector)
	}
	letter, number := live.ParseID(ref)
	id := letter + strconv.Itoa(number)
	known := v.byID[id]
	switch {
	case number == 0:
		return nil, output.Usage.Errorf("%s is not an ID", Quoted(text.Clip(text.Line(ref), longestLabel))).
			WithHint("IDs look like B1, L3 or e7. Pass CSS as the selector.")
	case number > v.counts[letter]:
		return nil, output.NotFound.Errorf("this tab has given out no ID %s", id).WithHint("Read the page, or take a snapshot, for its IDs.")
	case known == nil:
		return nil, output.StaleRef.Errorf("%s was on an earlier page", id).WithHint(ReadAgain)
	}
	found, err := v.handleOf(ctx, known.Node)
	if found == nil && err == nil {
		return v.rebind(ctx, id, known.Node)
	}
	if err == nil {
		found.Label = known.String() + " [" + id + "]"
	}
	return found, err
}

// handleOf returns the element that was seen, or nil if it is gone or now stands for another record.
func (v *View) handleOf(ctx context.Context, s *Node) (*Element, error) {
	if s.frame.IsDetached() {
		return nil, nil
	}
	key, _ := json.Marshal(s.Key) // A string always encodes.
	handle, err := pw.Await(ctx, func() (playwright.JSHandle, error) {
		return s.frame.EvaluateHandle(fmt.Sprintf(`window[Symbol.for("awr")]?.element(%s)`, key))
	})
	switch {
	case ctx.Err() != nil || pw.IsGone(err) && s.frame == v.MainFrame():
		return nil, cmp.Or(ctx.Err(), err)
	case err != nil: // Its document went away meanwhile.
		return nil, nil
	case handle.AsElement() == nil:
		pw.Dispose(handle)
		return nil, nil
	}
	return &Element{ElementHandle: handle.AsElement(), Frame: s.frame, Key: s.Key}, nil
}

// rebind finds the redrawn twin of an element that is gone, if there is no doubt which that is.
func (v *View) rebind(ctx context.Context, id string, was *Node) (*Element, error) {
	now, err := v.Observe(ctx)
	if err != nil {
		return nil, err
	}
	twins := now.lookUp(was.Description)
	if len(twins) == 1 && !was.twinned && was.Record+was.Name != "" && twins[0].document() == was.document() {
		if found, err := v.ElementOf(ctx, twins[0]); found != nil || err != nil {
			if found != nil {
				found.Rebound = true
			}
			return found, err
		}
	}
	fate := "is no longer on the page"
	if !slices.ContainsFunc(now.Nodes, func(s *Node) bool { return s.document() == was.document() }) {
		fate = "was on an earlier page"
	}
	stale := fmt.Sprintf("%s, %s%s, %s", id, was.Description, was.place(), fate)
	if candidates := now.resembling(was.Description); len(candidates) > 0 {
		return nil, output.StaleRef.Errorf("%s. The page now has: %s", stale, v.listCandidates(candidates)).
			WithHint("Use one of these IDs if it is the one you mean, or read the page again.")
	}
	return nil, output.StaleRef.Errorf("%s", stale).WithHint(ReadAgain)
}

// ElementOf returns the element that was seen, with its label, or nil if it is gone.
func (v *View) ElementOf(ctx context.Context, s *Node) (*Element, error) {
	found, err := v.handleOf(ctx, s)
	if found != nil {
		found.Label = v.label(s)
	}
	return found, err
}

// lookUp returns the elements that fit a description exactly.
func (o *Observation) lookUp(wanted Description) []*Node {
	return o.elements(func(s *Node) bool { return s.Description == wanted })
}

// resembling returns the elements that are most like a description.
func (o *Observation) resembling(wanted Description) []*Node {
	for _, fits := range []func(*Node) bool{
		func(s *Node) bool { return s.Description == wanted },
		func(s *Node) bool { return s.Role == wanted.Role && s.Name == wanted.Name },
		func(s *Node) bool { return s.Role == wanted.Role && s.Record == wanted.Record },
		func(s *Node) bool { return s.Role == wanted.Role },
	} {
		if found := o.elements(fits); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Within returns the nodes below the element with a key.
func (o *Observation) Within(key string) []*Node {
	at := slices.IndexFunc(o.Nodes, func(s *Node) bool { return s.Key == key })
	end := at + 1
	for at >= 0 && end < len(o.Nodes) && o.Nodes[end].Depth > o.Nodes[at].Depth {
		end++
	}
	return slices.Clone(o.Nodes[at+1 : end])
}

func (o *Observation) elements(fits func(*Node) bool) (found []*Node) {
	for _, s := range o.Nodes {
		if s.Key != "" && fits(s) {
			found = append(found, s)
		}
	}
	return found
}

func (v *View) listCandidates(candidates []*Node) string {
	var labels []string
	for _, s := range candidates[:min(len(candidates), mostCandidates)] {
		labels = append(labels, v.label(s)+s.place())
	}
	if len(candidates) > mostCandidates {
		labels = append(labels, "and more")
	}
	return strings.Join(labels, "; ")
}

func (v *View) findBySelector(ctx context.Context, selector string) (*Element, error) {
	for deadline := time.Now().Add(selectorWait); ; {
		matches, err := v.match(ctx, selector)
		if err != nil {
			return nil, err
		}
		if len(matches) > 1 {
			return nil, output.Conflict.Errorf("the selector %q matches several elements: %s", selector, v.listCandidates(matches)).
				WithHint("Use one of these IDs, or a narrower selector.")
		}
		if len(matches) == 1 {
			if found, err := v.ElementOf(ctx, matches[0]); found != nil || err != nil {
				return found, err
			}
		}
		if time.Now().After(deadline) {
			return nil, errNoMatch(selector)
		}
		if err := web.Sleep(ctx, 2*page.QuietPeriod); err != nil {
			return nil, err
		}
	}
}

// match returns what a selector matches in any frame: the elements that are shown, if any are.
func (v *View) match(ctx context.Context, selector string) ([]*Node, error) {
	if !IsCSS(selector) {
		return v.matchWords(ctx, selector)
	}
	if err := v.RefuseProbe(selector); err != nil {
		return nil, err
	}
	found, err := v.askFrames(ctx, "match", func(*frameView) any { return selector })
	if err != nil {
		return nil, err
	}
	if found.main.Invalid {
		return nil, errBadSelector(selector)
	}
	for _, s := range found.nodes {
		s.twinned = true // Nothing says that it is not.
	}
	if shown := slices.DeleteFunc(slices.Clone(found.nodes), func(s *Node) bool { return s.Hidden }); len(shown) > 0 {
		return shown, nil
	}
	return found.nodes, nil
}

func errNoMatch(selector string) error {
	return output.NotFound.Errorf("nothing on the page matches the selector %q", selector).WithHint("Read the page, and use one of its IDs.")
}

func errBadSelector(selector string) error {
	return output.Usage.Errorf("%q is not a CSS selector", selector).WithHint(`Write one such as #save, text=Save or role=button[name="Save"], or pass an ID as the ref.`)
}

// LabelOf names an element as [Element.Label] does, with an ID that is valid as a ref.
func (v *View) LabelOf(ctx context.Context, frame playwright.Frame, handle playwright.ElementHandle) string {
	reply, _ := pw.Await(ctx, func() (any, error) { return handle.Evaluate(`element => window[Symbol.for("awr")].describe(element)`) })
	encoded, _ := reply.(string)
	s := &Node{frame: frame, twinned: true}
	if json.Unmarshal([]byte(encoded), s) != nil || s.Key == "" {
		return "an element"
	}
	s.tidy(v.Mask.Apply)
	if s.Kind == "" && s.Name == "" {
		return Description{Role: strings.Replace(s.Role, "generic", "element", 1), Name: s.Value}.String() + " [" + v.RefOf(s) + "]"
	}
	return v.label(s)
}
