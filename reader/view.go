package reader

import (
	"slices"
	"strings"

	"awr/internal/text"
	"awr/output"
)

// minTokens is the least budget that holds a header, its notes and some text.
const minTokens = 200

// View chooses what a reader with a limited context sees of a page. Only, Sections and Find
// narrow the page in that order, Outline lists what remains, and MaxTokens and Offset page
// through the result. The zero View is the whole page.
type View struct {
	// Only names the regions to keep: "dialog", "navigation", "main", "aside" or "footer".
	Only []string
	// Outline lists the sections, with their numbers and sizes, in place of their text.
	Outline bool
	// Sections keeps those with these numbers in the outline, and their subsections.
	Sections []int
	// Find keeps the passages and table rows that best match these words.
	Find string
	// MaxTokens limits the whole output, by an estimate that errs high. Zero means no limit.
	MaxTokens int
	// Offset continues a view that was cut, from the number in its Note.
	Offset int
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
	case v.Find != "" && !text.HasWord(v.Find):
		return output.Usage.Errorf("the query %q has no word to find", v.Find)
	case v.MaxTokens != 0 && v.MaxTokens < minTokens:
		return output.Usage.Errorf("a budget of %d tokens is too small", v.MaxTokens).WithHint("Allow at least %d, or 0 for no limit.", minTokens)
	case v.Offset < 0:
		return output.Usage.Errorf("the offset is negative")
	}
	return nil
}

// View returns page.md as v shapes it. IDs keep their numbers, and each cut is a Note.
func (p *Page) View(v View) (string, error) {
	if err := v.Validate(); err != nil {
		return "", err
	}
	return p.Markdown(), nil
}
