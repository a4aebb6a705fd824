package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/output"
)

const (
	// popupPatience is how long options may take to show, and searchPatience to come from a server.
	popupPatience, searchPatience = time.Second, 4 * time.Second
	// mostListScrolls bounds the search of a list that draws only the options in view.
	mostListScrolls = 60
)

// chooser works a combo box or a list box that a page has built: it opens it, and clicks options.
type chooser struct {
	*Step
	box *entry
	// closed is the page without the box's popup. offered has the names of all options seen since.
	closed  *view.Observation
	offered []string
	// query is the field that was searched in, and isTyping set while that has found nothing.
	query    *view.Element
	isTyping bool
}

func chooseOptions(ctx context.Context, s *Step, e *entry) (err error) {
	c := &chooser{Step: s, box: e}
	if c.closed, err = s.Observe(ctx); err != nil {
		return err
	}
	e.chosen = nil
	for _, value := range e.values {
		// Scrolling to an option may redraw it.
		if err = c.choose(ctx, value); errors.Is(err, output.StaleRef) {
			err = c.choose(ctx, value)
		}
		if err != nil {
			break
		}
	}
	c.close(ctx, err != nil)
	if err != nil && len(e.chosen) > 0 {
		return noteProgress(err, "It was given "+s.Quote(strings.Join(e.chosen, ", "))+".")
	}
	return err
}

func (c *chooser) choose(ctx context.Context, value string) error {
	err := c.open(ctx)
	if err != nil {
		return err
	}
	matches, err := c.search(ctx, value)
	switch {
	case err != nil:
		return err
	case len(matches) == 0:
		return output.Usage.Errorf("%s has no option %s; it has %s", c.box.Label, c.Quote(value), listNames(c.Step, c.offered)).WithHint("Give the label of one.")
	case len(matches) > 1:
		var names []string
		for _, match := range matches {
			names = append(names, match.Name)
		}
		return output.Conflict.Errorf("%s fits several options of %s: %s", c.Quote(value), c.box.Label, listNames(c.Step, names)).WithHint("Give the whole label, or open it and click one.")
	case slices.Contains(matches[0].States, "disabled"):
		return output.NotActionable.Errorf("the option %s of %s is disabled", c.Quote(value), c.box.Label).WithHint("Choose another.")
	}
	if err := c.click(ctx, matches[0]); err != nil {
		return err
	}
	c.box.chosen, c.isTyping = append(c.box.chosen, matches[0].Name), false
	_, err = c.Settle(ctx, popupPatience)
	return err
}

// click leaves an option that is chosen already, as a second click would take it back.
func (c *chooser) click(ctx context.Context, option *view.Node) error {
	shown := c.box.before.Shown
	for _, other := range c.offered {
		if other != option.Name && strings.Contains(other, option.Name) {
			shown = strings.ReplaceAll(shown, other, "")
		}
	}
	// Some boxes mark the option under the pointer as selected.
	isMarked := slices.Contains(option.States, "selected") && strings.Contains(shown, option.Name)
	if isMarked || slices.Contains(option.States, "checked") {
		return nil
	}
	e, err := c.ElementOf(ctx, option)
	if e == nil {
		return output.StaleRef.Errorf("the option %s left the page before it could be chosen", c.Quote(option.Name)).WithHint("Try again.")
	}
	if c.held = append(c.held, e.ElementHandle); err == nil {
		err = pointAt(ctx, c.Step, e)
	}
	if err != nil {
		return err
	}
	return Click{}.press(ctx, c.Step)
}

// options returns those that the box shows now. Without roles, they are the controls that opening it brought.
func (c *chooser) options(ctx context.Context) ([]*view.Node, error) {
	now, err := c.Observe(ctx)
	if err != nil {
		return nil, err
	}
	options := now.Arrivals(c.closed)
	if c.box.before.IsOpen {
		options = c.withinBox(now)
	}
	options = slices.DeleteFunc(options, func(s *view.Node) bool {
		return s.Kind != "button" && s.Kind != "link" && s.Role != "menuitemcheckbox" && s.Role != "menuitemradio"
	})
	if declared := slices.DeleteFunc(slices.Clone(options), func(s *view.Node) bool { return !isOption(s) }); len(declared) > 0 {
		options = declared
	}
	for _, option := range options {
		if option.Name != "" && !slices.Contains(c.offered, option.Name) {
			c.offered = append(c.offered, option.Name)
		}
	}
	return options, nil
}

func isOption(s *view.Node) bool {
	return s.Role == "option" || s.Role == "treeitem" || strings.HasPrefix(s.Role, "menuitem")
}

// withinBox returns the options of a list box, or all that are shown for a box that was open from the start.
func (c *chooser) withinBox(now *view.Observation) []*view.Node {
	if own := now.Within(c.box.Key); slices.ContainsFunc(own, isOption) {
		return own
	}
	return slices.DeleteFunc(slices.Clone(now.Nodes), func(s *view.Node) bool { return !isOption(s) && s.Choice == "" && !s.Floats })
}

func (c *chooser) open(ctx context.Context) error {
	state, err := inspect(ctx, c.box)
	if err != nil || state.IsOpen {
		return err
	}
	if shown, err := c.options(ctx); err != nil || slices.ContainsFunc(shown, isOption) {
		return err
	}
	if err = pointAt(ctx, c.Step, c.box.Element); err == nil {
		err = Click{}.press(ctx, c.Step)
	}
	if err == nil {
		_, err = c.Settle(ctx, popupPatience)
	}
	return err
}

// search looks among the options that are shown, then among those that typing or scrolling brings.
func (c *chooser) search(ctx context.Context, value string) (matches []*view.Node, err error) {
	var shown []*view.Node
	isExact := false
	look := func() bool {
		shown, err = c.options(ctx)
		if matches = view.Named(shown, value); len(matches) == 0 {
			matches = slices.DeleteFunc(slices.Clone(shown), func(s *view.Node) bool { return s.Choice != value })
		}
		isExact = len(matches) > 0 && (strings.EqualFold(matches[0].Name, value) || matches[0].Choice == value)
		return err != nil || len(matches) > 0
	}
	if look(); err != nil || isExact {
		return matches, err
	}
	if typed, err := c.typeQuery(ctx, value); err != nil {
		return nil, err
	} else if typed {
		pw.Poll(ctx, popupPatience, look)
		return matches, err
	}
	if len(shown) == 0 {
		pw.Poll(ctx, popupPatience, look)
	}
	return c.scrollList(ctx, func() ([]*view.Node, []*view.Node, bool, error) { look(); return shown, matches, isExact, err })
}

// typeQuery types into the search field that opening the box has focused, if there is one.
func (c *chooser) typeQuery(ctx context.Context, value string) (bool, error) {
	isSearchable := func(field *view.Element) bool {
		if field == nil {
			return false
		}
		state, err := inspect(ctx, field)
		return err == nil && !state.Gone && state.Kind == "line" && !state.ReadOnly && !state.Secret
	}
	if !isSearchable(c.query) {
		c.query = nil
		for _, field := range c.related(ctx, c.box, "searchFields", nil) {
			c.query = &view.Element{ElementHandle: field, Frame: c.box.Frame}
		}
		if !isSearchable(c.query) {
			return false, nil
		}
	}
	if hasFocus, err := script.Ask[bool](ctx, c.query, "selectContent", nil); err != nil || !hasFocus {
		return false, err
	}
	c.isTyping = true
	if err := pw.Do(ctx, func() error { return c.Keyboard().Type(value) }); err != nil {
		return false, err
	}
	_, err := c.Settle(ctx, searchPatience)
	return true, err
}

// scrollList turns the wheel over the options, to the end and then to the start, until one fits exactly.
func (c *chooser) scrollList(ctx context.Context, look func() (shown, matches []*view.Node, isExact bool, _ error)) ([]*view.Node, error) {
	const step = 200
	shown, matches, isExact, err := look()
	distance, last := float64(step), ""
	for range mostListScrolls {
		if err != nil || isExact || len(shown) == 0 {
			break
		}
		edges := shown[0].Name + "\x00" + shown[len(shown)-1].Name
		if edges == last && (distance < 0 || len(matches) > 0) {
			break
		} else if edges == last {
			distance = -distance
		}
		last = edges
		e, _ := c.ElementOf(ctx, shown[len(shown)/2])
		if e == nil {
			break
		}
		c.held = append(c.held, e.ElementHandle)
		if err = turnWheel(ctx, c.Step, e, point{Y: distance}, 1); err == nil {
			shown, matches, isExact, err = look()
		}
	}
	return matches, err
}

// close shuts a popup that is still open, and takes back a search that found nothing.
func (c *chooser) close(ctx context.Context, failed bool) {
	if failed && c.isTyping && len(c.related(ctx, c.box, "searchFields", nil)) > 0 {
		_ = pw.Do(ctx, func() error { return c.Keyboard().Press("ControlOrMeta+a") })
		_ = pw.Do(ctx, func() error { return c.Keyboard().Press("Backspace") })
	}
	state, err := inspect(ctx, c.box)
	if err != nil || state.Type == "listbox" {
		return
	}
	// With no popup to take it, Escape would close the dialog around the box.
	if shown, _ := c.options(ctx); state.IsOpen || slices.ContainsFunc(shown, isOption) {
		_ = pw.Do(ctx, func() error { return c.Keyboard().Press("Escape") })
		_, _ = c.Settle(ctx, popupPatience)
	}
	if now, _ := inspect(ctx, c.box); now.IsOpen && !c.box.before.IsOpen && pointAt(ctx, c.Step, c.box.Element) == nil {
		_ = Click{}.press(ctx, c.Step)
	}
}

// readBackChoice says what was clicked, and what the box shows if that is something else.
func readBackChoice(s *Step, e *entry, now control) {
	chosen := s.Quote(strings.Join(e.chosen, ", "))
	s.Changed = s.Changed || now.Shown != e.before.Shown
	switch {
	case !slices.ContainsFunc(e.chosen, func(name string) bool { return !strings.Contains(now.Shown, name) }):
		s.remark("%s holds %s.", e.Label, s.Quote(now.Shown))
	case now.Shown == "" || strings.Contains(e.Label, s.Quote(now.Shown)): // It shows only its own name.
		s.remark("In %s, clicked %s.", e.Label, chosen)
	default:
		s.remark("In %s, clicked %s. It shows %s.", e.Label, chosen, s.Quote(now.Shown))
	}
}
