package mcpserver

import (
	"cmp"
	"fmt"
	"strings"

	"awr/internal/text"
	"awr/output"
	"awr/reader"
)

const defaultMaxTokens = 8000

// viewArguments choose what is shown of a page.
type viewArguments struct {
	Only      []string `json:"only" doc:"Of main, navigation, aside, footer, dialog"`
	Outline   bool     `json:"outline"`
	Section   []string `json:"section" doc:"Numbers from the outline"`
	Find      string   `json:"find" doc:"Keep what matches these words"`
	Offset    int      `json:"offset"`
	MaxTokens *int     `json:"max_tokens" doc:"Default 8000; 0 for all"`
}

func (a viewArguments) view() (reader.View, error) {
	view := reader.View{
		Only:    strings.FieldsFunc(strings.Join(a.Only, ","), func(r rune) bool { return r == ',' }),
		Outline: a.Outline, Find: a.Find, Offset: a.Offset, MaxTokens: *cmp.Or(a.MaxTokens, new(defaultMaxTokens)),
	}
	if list := strings.Join(a.Section, ","); list != "" {
		var ok bool
		if view.Sections, ok = text.Numbers(list); !ok {
			return view, output.Usage.Errorf("%q names no sections", text.Clip(list, 60)).WithHint("Use numbers from the outline, such as 3,5 or 2-4.")
		}
	}
	return view, view.Validate()
}

func narrows(view reader.View) bool {
	return len(view.Only)+len(view.Sections) > 0 || view.Outline || view.Find != ""
}

// show returns a view of a page, whose notes name arguments. The page's own words stay as they are.
func show(page *reader.Page, view reader.View) (string, error) {
	markdown, err := page.View(view)
	var shown strings.Builder
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "## ") {
			shown.WriteString(line)
			_, body, _ := strings.Cut(markdown, "\n"+line)
			return shown.String() + body, err
		}
		if strings.HasPrefix(line, "- Note: ") {
			line = inToolTerms(line)
		}
		shown.WriteString(line)
	}
	return shown.String(), err
}

// cut fits text that has no sections to a view's budget, and says so first if any is left.
func cut(header, whole string, view reader.View) (string, error) {
	if narrows(view) {
		return "", output.Usage.Errorf("only, outline, section and find need markdown").WithHint("Leave them out, and page with offset.")
	}
	if view.Offset > 0 && view.Offset >= len(whole) {
		return "", output.NotFound.Errorf("offset %d is past the end", view.Offset).WithHint("Take the offset from the last part's Note.")
	}
	rest := strings.ToValidUTF8(whole[view.Offset:], "")
	if view.MaxTokens == 0 || text.FitTokens(header+rest, view.MaxTokens) == len(header+rest) {
		return header + rest, nil
	}
	const note = "Note: Cut: %d bytes are left. For more, ask again with offset=%d.\n"
	taken := text.FitTokens(rest, view.MaxTokens-text.Tokens(header+fmt.Sprintf(note, len(whole), len(whole))))
	if line := strings.LastIndexByte(rest[:taken], '\n'); line > taken/2 {
		taken = line + 1
	}
	left := len(rest) - taken
	return header + fmt.Sprintf(note, left, len(whole)-left) + rest[:taken], nil
}
