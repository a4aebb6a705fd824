package triage_test

import (
	"testing"

	"awr/internal/site/triage"
	"awr/reader"
)

func TestWhatAScriptNamesMustBeCleared(t *testing.T) {
	pageWith := func(name string) reader.Traits {
		traits := reader.Traits{Origin: "https://ferries.example", Load: func(string) []byte {
			return []byte(`$("p.prices").after(table); document.getElementById('tides'); if (location.pathname == "/fares") draw()`)
		}}
		traits.Files, traits.Names = []string{"https://ferries.example/all.js"}, map[string]bool{name: true}
		return traits
	}
	learnt := triage.New()
	learnt.Learn(pageWith(".plain"), false)
	for name, skips := range map[string]bool{".other": true, ".prices": false, "#tides": false, "/fares": false} {
		if got := learnt.Skip(pageWith(name)) != ""; got != skips {
			t.Errorf("a page with %s skips the browser: %v", name, got)
		}
	}
}
