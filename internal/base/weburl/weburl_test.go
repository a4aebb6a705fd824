package weburl

import (
	"math/rand/v2"
	"testing"
)

func TestTheShortCutAgreesWithTheFullParser(t *testing.T) {
	pieces := []string{
		"/", "/", "/", "a", "Z", ".", "..", "?", "#", "%2e", "%41", "%", ":", "@", "=", "&", " ", `\`, "'", "é", "1", "0x7f", "-", ":443", "xn--",
	}
	starts := []string{"/", "#", "https://", "http://", "https://site.example/", "https://other.example"}
	var resolvers []*Resolver
	for _, base := range []string{"https://site.example/dir/page?q#top", "file:///dir/page", "file:///C:/page", "file://host/page"} {
		resolvers = append(resolvers, NewResolver(base, "utf-8"))
	}
	random := rand.New(rand.NewPCG(1, 2))
	taken := 0
	for range 50_000 {
		ref, resolver := starts[random.IntN(len(starts))], resolvers[random.IntN(len(resolvers))]
		for range random.IntN(7) {
			ref += pieces[random.IntN(len(pieces))]
		}
		short, ok := resolver.resolvePlain(ref)
		if !ok {
			continue
		}
		taken++
		if full, err := resolver.base.Parse(ref); err != nil || full.Href(false) != short {
			t.Fatalf("%q gives %q, but the parser gives %v (%v)", ref, short, full, err)
		}
	}
	if taken == 0 {
		t.Error("the short cut was never taken")
	}
}

func TestQueriesUseTheDocumentsCharset(t *testing.T) {
	got, _ := NewResolver("https://site.example/", "euc-kr").Resolve("/한?q=한")
	if want := "https://site.example/%ED%95%9C?q=%C7%D1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
