package wire

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/output"
	"awr/reader"
)

func TestViewsNameFieldsAndKeepsThePagesWords(t *testing.T) {
	html := "<p>Run it with --offset 3." + strings.Repeat("<p>Boats leave the north pier hourly.", 200)
	page, err := reader.ConvertHTML(t.Context(), html, "", reader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	view, _ := ViewFields{MaxTokens: new(300)}.View()
	shown, err := page.View(view)
	if err != nil || !strings.Contains(shown, "ask again with offset=") || !strings.Contains(shown, "Run it with --offset 3.") {
		t.Errorf("got %v and\n%s", err, shown)
	}
	_, err = page.View(reader.View{Sections: []int{9}})
	if output.KindOf(err) != output.NotFound || view.Dialect.HintOf(err) != "outline=true lists them." {
		t.Errorf("got %v with the hint %q", err, output.HintOf(err))
	}
}

func TestReadViews(t *testing.T) {
	view, err := ViewFields{Only: []string{"main,aside"}, Section: []string{"2-4,7", "9"}}.View()
	if err != nil || view.MaxTokens != 8000 || len(view.Only) != 2 || !slices.Equal(view.Sections, []int{2, 3, 4, 7, 9}) {
		t.Errorf("got %+v, %v", view, err)
	}
	for _, section := range []string{"x", "4-2", "1-999999999", "1-90000,1-90000"} {
		if _, err := (ViewFields{Section: []string{section}}).View(); !errors.Is(err, output.Usage) {
			t.Errorf("section %s gave %v", section, err)
		}
	}
}

func TestHintsNameOnlyTheRequestsFields(t *testing.T) {
	type request struct {
		WaitFor string           `json:"wait_for"`
		Actions []browser.Action `json:"actions"`
	}
	hint := output.Hintf("Use %s«, %s»«, %s» or %s.", output.Setting("wait-for"), output.Setting("stealth"), output.Setting("timeout"), output.Setting("model"))
	if got := Dialect(reflect.TypeFor[request]()).Say(hint); got != "Use wait_for, timeoutMs or --model." {
		t.Errorf("got %q", got)
	}
}
