package markdown

import (
	"testing"

	"awr/reader/internal/stagetest"
)

func TestWriterMarksAllButThePagesWords(t *testing.T) {
	doc := stagetest.Clean(`<ul><li><b>A</b><b>b</b> <a href=/c>*c</a> <button>[d]</button></ul>`)
	written, marks, err := NewWriter(doc).Block(doc.Root)
	stored, _ := marks.MarshalText()
	if err != nil || written != `- **Ab** \*c [L1] [button#B1: \[d\]]` || string(stored) != "S0-2 S2-4 S6-8 S9-10 L13-17 C18-30 S30-31 T31-33 S33-34 T34-35 C35-36" {
		t.Errorf("got %q with %s, %v", written, stored, err)
	}
	if got := marks.Slice(3, 17).Plain(written[3:17], LinkID); got != "Ab *c" {
		t.Errorf("a slice reads %q", got)
	}
}

func TestMarksOutOfOrderAreRefused(t *testing.T) {
	for _, stored := range []string{"S", "S4-2", "S-1-2", "S0-4 L3-6", "Sx-4"} {
		if new(Marks).UnmarshalText([]byte(stored)) == nil {
			t.Errorf("%q was taken", stored)
		}
	}
}
