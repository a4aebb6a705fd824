package httpapi

import (
	"strings"
	"testing"

	"awr/output"
	"awr/reader"
)

func TestShowNamesFieldsAndKeepsThePagesWords(t *testing.T) {
	html := "<p>Run it with --offset 3." + strings.Repeat("<p>Boats leave the north pier hourly.", 200)
	page, err := reader.ConvertHTML(t.Context(), html, "", reader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	shown, err := Show(page, reader.View{MaxTokens: 300})
	if err != nil || !strings.Contains(shown, "ask again with offset=") || !strings.Contains(shown, "Run it with --offset 3.") {
		t.Errorf("got %v and\n%s", err, shown)
	}
	_, err = Show(page, reader.View{Sections: []int{9}})
	if output.KindOf(err) != output.NotFound || output.HintOf(err) != "outline=true lists them." {
		t.Errorf("got %v with the hint %q", err, output.HintOf(err))
	}
}
