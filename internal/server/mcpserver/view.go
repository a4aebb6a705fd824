package mcpserver

import (
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/internal/server/wire"
	"awr/output"
	"awr/reader"
)

// viewArguments are [wire.ViewFields] with the names and the few words that tools use.
type viewArguments struct {
	Only      []string `json:"only" doc:"Of main, navigation, aside, footer, dialog"`
	Outline   bool     `json:"outline"`
	Section   []string `json:"section" doc:"Numbers from the outline"`
	Find      string   `json:"find" doc:"Keep what matches these words"`
	Offset    int      `json:"offset"`
	MaxTokens *int     `json:"max_tokens" doc:"Default 8000; 0 for all"`
}

func (a viewArguments) view() (reader.View, error) { return wire.ViewFields(a).View() }

func narrows(view reader.View) bool {
	return len(view.Only)+len(view.Sections)+len(view.Pages) > 0 || view.Outline || view.Find != ""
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
