package view

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/text"
	"awr/output"
)

// Point is a place in the window, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

var (
	pointPattern = text.Pattern(`^\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*$`)
	textPattern  = text.Pattern(`(?is)^\s*text\s*=\s*(.*?)\s*$`)
	rolePattern  = text.Pattern(`(?is)^\s*role\s*=\s*([a-z]+)\s*(?:\[\s*name\s*=\s*(.*?)\s*\])?\s*$`)
)

// pointOf reads a selector that is written X,Y.
func pointOf(selector string) *Point {
	match := pointPattern().FindStringSubmatch(selector)
	if match == nil {
		return nil
	}
	x, _ := strconv.ParseFloat(match[1], 64)
	y, _ := strconv.ParseFloat(match[2], 64)
	return &Point{x, y}
}

// IsCSS reports whether a selector is none of a point, a text and a role.
func IsCSS(selector string) bool {
	return pointOf(selector) == nil && !textPattern().MatchString(selector) && !rolePattern().MatchString(selector)
}

// findAt returns the control at a point, or else the element there.
func (v *View) findAt(ctx context.Context, at *Point) (*Element, error) {
	reply, err := script.Call[frameReply](ctx, v.MainFrame(), "at", at)
	if err != nil {
		return nil, err
	}
	for _, s := range v.tidied(reply, v.MainFrame()).Nodes {
		s.twinned = true
		if found, err := v.handleOf(ctx, s); found != nil || err != nil {
			if found != nil {
				found.At, found.Label = at, v.LabelOf(ctx, found.Frame, found.ElementHandle)
			}
			return found, err
		}
	}
	return nil, output.NotFound.Errorf("the point %g,%g is outside the window", at.X, at.Y).WithHint("Take it from a screenshot of the window, scrolling first if need be.")
}

// Shows reports whether the page has a match for a selector that is not CSS.
func (v *View) Shows(ctx context.Context, selector string) (bool, error) {
	if pointOf(selector) != nil {
		return false, output.Usage.Errorf("a point cannot be waited for").WithHint("Wait for a text or a selector.")
	}
	matches, err := v.matchWords(ctx, selector)
	if pw.LeftPage(err) {
		return false, nil
	}
	return len(matches) > 0, err
}

// matchWords returns what text=… or role=…[name=…] matches. It compares masked names, and so
// cannot spell out a secret.
func (v *View) matchWords(ctx context.Context, selector string) ([]*Node, error) {
	found, err := v.askFrames(ctx, "texts", func(*frameView) any { return nil })
	if err != nil {
		return nil, err
	}
	var role, name string
	if match := rolePattern().FindStringSubmatch(selector); match != nil {
		role, name = strings.ToLower(match[1]), match[2]
	} else if name = textPattern().FindStringSubmatch(selector)[1]; name == "" {
		return nil, output.Usage.Errorf("text= needs the words to look for")
	}
	if len(name) > 1 && strings.ContainsAny(name[:1], `"'`) && name[0] == name[len(name)-1] {
		name = strings.ReplaceAll(name[1:len(name)-1], `\`+name[:1], name[:1])
	}
	candidates := slices.DeleteFunc(found.nodes, func(s *Node) bool { return s.Key == "" || role != "" && s.Role != role })
	for _, s := range candidates {
		s.twinned = true
	}
	if name == "" {
		return candidates, nil
	}
	matches := Named(candidates, name)
	// A heading or a label often repeats the name of the control that is meant.
	if controls := slices.DeleteFunc(slices.Clone(matches), func(s *Node) bool { return s.Kind == "" }); len(controls) > 0 {
		return controls, nil
	}
	return slices.CompactFunc(matches, func(a, b *Node) bool { return a.Key == b.Key }), nil
}

// Named returns the nodes that a name fits best: exactly, in another letter case, or as some of their words.
func Named(nodes []*Node, name string) []*Node {
	name = text.Line(name)
	words := " " + strings.ToLower(name) + " "
	for _, fits := range []func(*Node) bool{
		func(s *Node) bool { return s.Name == name },
		func(s *Node) bool {
			return strings.EqualFold(strings.TrimRight(s.Name, " :*.…"), strings.TrimRight(name, " :*.…"))
		},
		func(s *Node) bool {
			return strings.Contains(" "+strings.ToLower(withoutStops.Replace(s.Name))+" ", words)
		},
		func(s *Node) bool { return strings.Contains(" "+strings.ToLower(s.Name)+" ", words) },
	} {
		if found := slices.DeleteFunc(slices.Clone(nodes), func(s *Node) bool { return !fits(s) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

var withoutStops = strings.NewReplacer(",", " ", ":", " ", "(", " ", ")", " ", "…", " ", "...", " ", "!", " ", "?", " ")
