package htmlfile

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func TestSkimmerAgreesWithTheTokenizer(t *testing.T) {
	pieces := strings.Split(`<|>|>|</|/|/>| |=|"|'|-|--|!|<!|<!--|-->|--!>|<?|x|<B|<a |</b|<svg| k=|<script>|</SCRIPT|</script>|<title>|</title|<style|</style>|<!doctype|<plaintext|ſ|`+"\n|\x00", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		source := ""
		for range random.IntN(20) {
			source += pieces[random.IntN(len(pieces))]
		}
		source += " end"
		tokens, skim := html.NewTokenizer(strings.NewReader(source)), skimmer{rest: []byte(source)}
		for kind := html.TextToken; kind != html.ErrorToken; {
			if kind = tokens.Next(); kind == html.DoctypeToken {
				kind = html.CommentToken
			}
			got, raw := skim.next(), string(tokens.Raw())
			name, _ := tokens.TagName()
			if got.kind != kind || kind != html.ErrorToken && (string(got.raw) != raw || got.name != atom.Lookup(name)) {
				t.Fatalf("in %q got %v %q, want %v %q", source, got.kind, got.raw, kind, raw)
			}
		}
	}
}
