package reader

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/markdown"
)

// minTokens is the least budget that holds a header, its notes and some text.
const minTokens = 150

// View chooses what a reader with a limited context sees of a page. Only, Sections, Pages and Find
// narrow the page in that order, Outline lists what remains, and MaxTokens and Offset page
// through the result. The zero View is the whole page.
type View struct {
	// Only names the regions to keep: "dialog", "navigation", "main", "aside" or "footer".
	Only []string
	// Outline lists the sections, with their numbers and sizes, in place of their text.
	Outline bool
	// Sections keeps those with these numbers in the outline, and their subsections.
	Sections []int
	// Pages keeps what is on these pages of a PDF, or slides of a presentation.
	Pages []int `json:",omitempty"`
	// Find keeps the passages and table rows that best match these words.
	Find string
	// MaxTokens limits the whole output, by an estimate that errs high. Zero means no limit.
	MaxTokens int
	// Offset continues a view that was cut, from the number in its Note.
	Offset int
	// Links says how links are written.
	Links LinkStyle `json:",omitempty"`
	// Dialect spells the advice in notes. The default is the shell's.
	Dialect output.Dialect `json:"-"`
}

// regionNames maps what a caller may type to a region's name.
var regionNames = map[string]string{
	"dialog": "Dialog", "navigation": "Navigation", "nav": "Navigation",
	"main": "Main Content", "main content": "Main Content", "aside": "Aside", "footer": "Footer",
}

func regionNamed(name string) string {
	return regionNames[strings.ToLower(text.Line(strings.ReplaceAll(name, "-", " ")))]
}

// Validate reports the first value that is bad whatever the page.
func (v View) Validate() error {
	for _, name := range v.Only {
		if regionNamed(name) == "" {
			return output.Usage.Errorf("unknown region %q", name).WithHint("Use main, navigation, aside, footer or dialog.")
		}
	}
	switch {
	case len(v.Sections) > 0 && slices.Min(v.Sections) < 1:
		return output.Usage.Errorf("there is no section %d", slices.Min(v.Sections)).WithHint("Sections are numbered from 1, as the outline shows.")
	case len(v.Pages) > 0 && slices.Min(v.Pages) < 1:
		return output.Usage.Errorf("there is no page %d", slices.Min(v.Pages)).WithHint("Pages are counted from 1.")
	case v.Find != "" && !text.HasWord(v.Find):
		return output.Usage.Errorf("the query %q has no word to find", v.Find)
	case v.MaxTokens != 0 && v.MaxTokens < minTokens:
		return output.Usage.Errorf("a budget of %d tokens is too small", v.MaxTokens).WithHint("Allow at least %d, or 0 for no limit.", minTokens)
	case v.Offset < 0:
		return output.Usage.Errorf("the offset is negative")
	}
	return v.Links.Validate()
}

// Shown is a view of a page, with what its header says as fields.
type Shown struct {
	Text string
	// Notes are the page's, and then the view's.
	Notes []string
	// NextOffset continues a view that was cut, and is 0 if nothing is left.
	NextOffset int
}

// View returns page.md as v shapes it. IDs keep their numbers, and each cut is a Note.
func (p *Page) View(v View) (string, error) {
	shown, err := p.Show(v)
	return shown.Text, err
}

// Show is [Page.View] with its notes and its next offset.
func (p *Page) Show(v View) (Shown, error) { return p.show(v, false) }

// Text is [Page.View] as plain text, with no markup and no link IDs.
func (p *Page) Text(v View) (string, error) {
	shown, err := p.show(v, true)
	return shown.Text, err
}

func (p *Page) show(v View, plain bool) (Shown, error) {
	if err := v.Validate(); err != nil {
		return Shown{}, err
	}
	p = p.restyled(v.Links)
	if len(v.Only)+len(v.Sections)+len(v.Pages)+v.MaxTokens+v.Offset == 0 && !v.Outline && v.Find == "" && !plain {
		return Shown{Text: p.markdown(v.Dialect), Notes: p.Notes.Say(v.Dialect)}, nil
	}
	s := selectAll(p)
	s.dialect, s.plain = v.Dialect, plain
	if len(v.Only) > 0 {
		s.keepRegions(v.Only)
	}
	if len(v.Sections) > 0 {
		if err := s.keepSections(v.Sections); err != nil {
			return Shown{}, err
		}
	}
	if len(v.Pages) > 0 {
		if err := s.keepPages(v.Pages); err != nil {
			return Shown{}, err
		}
	}
	if v.Find != "" {
		s.find(v.Find)
	}
	if v.Outline {
		s.outline()
	}
	written, err := s.part(v.Offset, v.MaxTokens)
	return Shown{written, append(p.Notes.Say(v.Dialect), s.notes...), s.next}, err
}

func (s *selection) keepRegions(names []string) {
	kept, dropped := partition(s.spans, func(sp span) bool {
		return slices.ContainsFunc(names, func(name string) bool { return regionNamed(name) == sp.region })
	})
	s.spans = kept
	if len(kept) == 0 {
		s.note("The page has nothing in the chosen regions.")
	}
	if len(dropped) > 0 {
		s.note("Regions left out: %s.", regionsOf(dropped))
	}
}

func (s *selection) keepSections(numbers []int) error {
	if last := slices.Max(numbers); last > len(s.sections) {
		return output.NotFound.Errorf("%s has no section %d: it has %d", s.page.ID, last, len(s.sections)).WithHint("%s lists them.", output.Setting("outline"))
	}
	chosen := make([]bool, len(s.sections)+1)
	for _, number := range numbers {
		chosen[number] = true
	}
	for _, section := range s.sections {
		if section.parent != nil && chosen[section.parent.number] {
			chosen[section.number] = true
		}
	}
	kept, dropped := partition(s.spans, func(sp span) bool { return chosen[sp.section.number] })
	if s.spans = kept; len(kept) == 0 {
		s.note("The chosen sections are not in the chosen regions.")
	} else if len(dropped) > 0 {
		s.note("Only %s of %d.", sectionsOf(kept), len(s.sections))
	}
	return nil
}

// outline replaces the selection with a line for each section that it touches.
func (s *selection) outline() {
	touched := make([]bool, len(s.sections)+1)
	for _, sp := range s.spans {
		touched[sp.section.number] = true
	}
	sizes := make([]int, len(s.sections)+1)
	for _, p := range s.pieces {
		size := text.Tokens(p.text) + gapTokens
		for section := p.section; section != nil; section = section.parent {
			sizes[section.number] += size
		}
	}
	s.spans = nil
	for _, section := range s.sections {
		if touched[section.number] {
			line := fmt.Sprintf("- %d: %s (%d tokens)", section.number, section.path(s.plain), sizes[section.number])
			s.spans = append(s.spans, whole(&piece{
				order: section.number, kind: outlineEntry, text: line, marks: markdown.Marks{{Part: markdown.Syntax, To: len("- ")}},
				region: section.region, section: &outlined{number: section.number},
			}))
		}
	}
	s.spans = mainFirst(s.spans)
	s.notes = append(s.notes, NoteView.Notef("Outline only.").WithAdvice("Ask for sections by number (%s).", output.Setting("section N")).Say(s.dialect))
}

// noteFragment says which section the fragment of the page's address leads to.
func (p *Page) noteFragment() {
	address, err := url.Parse(p.SourceURL)
	if err != nil || address.Fragment == "" {
		return
	}
	for _, piece := range selectAll(p).pieces {
		if piece.anchor == address.Fragment {
			p.note(NoteFragment.Notef("The address leads to section %d: %s.", piece.section.number, piece.section.path(true)).
				WithAdvice("For that alone, ask with %s.", output.Setting(fmt.Sprint("section ", piece.section.number))))
			return
		}
	}
}
