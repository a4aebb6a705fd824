package view

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
)

const (
	// mostRemembered is how many elements a tab remembers before it forgets those that are gone.
	mostRemembered = 20_000
	// refLetter starts the IDs of a snapshot, and those of elements that are no link or control.
	refLetter = "e"
	// longestLabel is the most of a name or a record's text that a message quotes.
	longestLabel = 80
)

// Description finds an element again, in a page that has been redrawn or loaded anew.
type Description struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Record is the text of the row, item or card around the element, or else the nearest text.
	Record string `json:"record,omitempty"`
}

// Node is an element or a run of text as the page showed it at one moment.
type Node struct {
	Description
	// Stated is what the page calls it, if its name is a guess.
	Stated *string
	// Key is the same for as long as the element lives. Text has none.
	Key string
	// Kind is "link", "button", "input", "select" or "".
	Kind       string
	Value, URL string
	States     []string
	// Active is set if it has the focus, which is no change worth telling of.
	Active bool
	// Password is set for a field that hides its text.
	Password bool
	// InRecord is set if Record is that of a row, an item or a card.
	InRecord bool
	Depth    int
	// Frame is the marker of the frame whose content belongs below the element.
	Frame string
	// Ticking is set for text that changes by itself, and Chosen within what a selector matches.
	Hidden, Ticking, Chosen bool
	// Minor is set for an icon and in a tool bar, and Floats in a layer over the page.
	Minor, Floats bool
	// Choice is the value that an option stands for.
	Choice string

	frame playwright.Frame
	// twinned is set if another element that was shown had the same description.
	twinned bool
}

// tidy masks what the page wrote, and only then changes its form.
func (s *Node) tidy(mask func(string) string) {
	s.Role = text.Line(s.Role)
	for _, field := range []*string{&s.Name, &s.Record, &s.Value, &s.URL, &s.Choice, s.Stated} {
		if field != nil && *field != "" {
			*field = text.Line(mask(*field))
		}
	}
}

// identity is an element that has been given an ID, as it was last seen.
type identity struct {
	*Node
	// id is as in page.md, and ref as in a snapshot. Either may be unset.
	id, ref string
}

// registry gives out a tab's IDs, none of them twice. An element gets one when it is first shown
// to the caller, so the numbers are small and in reading order.
type registry struct {
	byKey, byID map[string]*identity
	counts      map[string]int
}

// refresh takes in a look at the whole page.
func (r *registry) refresh(seen []*Node) {
	counts := make(map[Description]int, len(seen))
	for _, s := range seen {
		if s.Key != "" && !s.Hidden {
			counts[s.Description]++
		}
	}
	present := map[*identity]bool{}
	for _, s := range seen {
		s.twinned = counts[s.Description] > 1 || s.Hidden && counts[s.Description] > 0
		if known := r.byKey[s.Key]; known != nil {
			known.Node, present[known] = s, true
		}
	}
	if len(r.byKey) > len(present)+mostRemembered {
		r.forgetOtherDocuments(seen)
	}
}

// forgetOtherDocuments drops the elements of documents that the tab no longer shows.
func (r *registry) forgetOtherDocuments(seen []*Node) {
	shown := map[string]bool{}
	for _, s := range seen {
		shown[s.document()] = true
	}
	isGone := func(_ string, known *identity) bool { return !shown[known.document()] }
	maps.DeleteFunc(r.byKey, isGone)
	maps.DeleteFunc(r.byID, isGone)
}

// document tells apart the documents that a tab has shown, in any of its frames.
func (s *Node) document() string {
	document, _, _ := strings.Cut(s.Key, ".")
	return document
}

func (r *registry) identify(s *Node) *identity {
	if r.byKey == nil {
		r.byKey, r.byID, r.counts = map[string]*identity{}, map[string]*identity{}, map[string]int{}
	}
	if r.byKey[s.Key] == nil {
		r.byKey[s.Key] = &identity{Node: s}
	}
	return r.byKey[s.Key]
}

func (r *registry) issue(letter string, to *identity) string {
	r.counts[letter]++
	id := letter + strconv.Itoa(r.counts[letter])
	r.byID[id] = to
	return id
}

var kindLetters = map[string]string{"link": "L", "button": "B", "input": "I", "select": "S"}

// idOf returns an element's ID in page.md. What is no control reads there as a link, if at all.
func (r *registry) idOf(s *Node) string {
	known := r.identify(s)
	if known.id == "" {
		known.id = r.issue(cmp.Or(kindLetters[s.Kind], "L"), known)
	}
	return known.id
}

// RefOf returns an element's ID in a snapshot.
func (r *registry) RefOf(s *Node) string {
	known := r.identify(s)
	if known.ref == "" {
		known.ref = r.issue(refLetter, known)
	}
	return known.ref
}

// label names an element with an ID, as in `button "Save" [B3]`.
func (r *registry) label(s *Node) string {
	if s.Kind == "" {
		return s.String() + " [" + r.RefOf(s) + "]"
	}
	return s.String() + " [" + r.idOf(s) + "]"
}

// String gives the role and the name, as in `button "Save"`.
func (d Description) String() string {
	if d.Name == "" {
		return d.Role
	}
	return d.Role + " " + Quoted(text.Clip(d.Name, longestLabel))
}

// place says which record an element is in, after a space.
func (d Description) place() string {
	if d.Record == "" || d.Record == d.Name {
		return ""
	}
	return " in " + Quoted(text.Clip(d.Record, longestLabel))
}

// Quoted puts a line of the page's text in quotes that it cannot close.
func Quoted(line string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(line, `\`, `\\`), `"`, `\"`) + `"`
}
