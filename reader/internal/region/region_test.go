package region

import (
	"slices"
	"strings"
	"testing"

	"awr/reader/internal/blocks"
	"awr/reader/internal/meta"
	"awr/reader/internal/stagetest"
)

func TestLandmarksGiveTheirRegions(t *testing.T) {
	doc := stagetest.Clean(`<nav><ul><li><a href=/a>Times</a><li><a href=/b>Fares</a></ul></nav><main><h1>Winter</h1><p>` +
		strings.Repeat("Boats leave hourly from the north pier. ", 20) + `</main><footer>© Harbour ferries</footer>`)
	if got, want := Sort(nil, blocks.Split(nil, doc.Root), meta.Other), []Region{Navigation, Main, Main, Footer}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
