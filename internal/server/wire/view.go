package wire

import (
	"cmp"
	"reflect"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

const defaultMaxTokens = 8000

// ViewFields choose what is shown of a page.
type ViewFields struct {
	Only      []string `json:"only" doc:"Regions to keep, of main, navigation, aside, footer and dialog."`
	Outline   bool     `json:"outline" doc:"List the sections, with their numbers and sizes."`
	Section   []string `json:"section" doc:"Sections to keep, by their numbers in the outline, as 3,5 or 2-4."`
	Find      string   `json:"find" doc:"Keep the passages and table rows that best match these words."`
	Offset    int      `json:"offset" doc:"Continue a cut page from the number in its Note."`
	MaxTokens *int     `json:"maxTokens" doc:"Cut the page to this many tokens. The default is 8000, and 0 gives all."`
}

// View checks the fields, and returns the view that they name. Its notes name them too.
func (f ViewFields) View() (reader.View, error) {
	view := reader.View{
		Only: splitCommas(f.Only), Outline: f.Outline, Find: f.Find, Offset: f.Offset, MaxTokens: *cmp.Or(f.MaxTokens, new(defaultMaxTokens)),
		Dialect: Dialect(reflect.TypeFor[ViewFields]()),
	}
	if list := strings.Join(splitCommas(f.Section), ","); list != "" {
		var ok bool
		if view.Sections, ok = text.Numbers(list); !ok {
			return view, output.Usage.Errorf("%q names no sections", text.Clip(list, 60)).WithHint("Use numbers from the outline, such as 3,5 or 2-4.")
		}
	}
	return view, view.Validate()
}

// IsGiven reports whether any of the fields is set. Beside an action, that asks for the page.
func (f ViewFields) IsGiven() bool { return !reflect.ValueOf(f).IsZero() }

func splitCommas(lists []string) []string {
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
