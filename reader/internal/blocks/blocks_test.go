package blocks

import (
	"slices"
	"testing"

	"awr/reader/internal/stagetest"
)

func TestListsAndQuotesAreNeverSplit(t *testing.T) {
	doc := stagetest.Clean(`<div><h1>A</h1>B<ul><li><p>C<p>D</ul></div><blockquote><p>E<p>F</blockquote><pre>G</pre><p><button>H</button><p>`)
	var got []Kind
	for _, block := range Split(nil, doc.Root).Blocks {
		got = append(got, block.Kind)
	}
	if want := []Kind{Heading, Paragraph, List, Quote, Code, Controls}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
