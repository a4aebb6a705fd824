package robots_test

import (
	"strings"
	"testing"
	"time"

	"awr/internal/site/robots"
)

func TestAllows(t *testing.T) {
	for name, c := range map[string]struct{ file, allowed, refused string }{
		"longest rule": {"User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "/ /a/b /a/bx", "/a /ax /a/b/c"},
		"tie":          {"User-agent: *\nDisallow: /a\nAllow: /a", "/a", ""},
		"own groups":   {"User-agent: *\nDisallow: /\n\nUser-agent: x\nUser-agent: AWR/1\nDisallow: /a\n\nuser-agent: awr\ndisallow: /b", "/ /c", "/a /b"},
		"other name":   {"User-agent: aw\nDisallow: /\nUser-agent: awrbot\nDisallow: /", "/a", ""},
		"empty own":    {"User-agent: *\nDisallow: /\nUser-agent: awr\nDisallow:", "/a", ""},
		"wildcards":    {"User-agent: *\nDisallow: /*.pdf$\nDisallow: /*?*sort=\nDisallow: /x$", "/a.pdf?v /a?q /xy", "/a/b.pdf /a?q&sort=1 /x"},
		"escapes":      {"User-agent: *\nDisallow: /é\nDisallow: /%7ea\nDisallow: /a%2fb\nDisallow: /s%2A", "/a/b /sx", "/%C3%A9 /~a /a%2Fb /s*"},
		"as saved":     {"\ufeffDisallow: /z\r\nUSER-AGENT : * # all\rDisallow:/ # no\r\n", "/robots.txt", "/a"},
	} {
		rules := robots.Parse([]byte(c.file))
		for path := range strings.FieldsSeq(c.allowed + " " + c.refused) {
			if want := strings.Contains(" "+c.allowed+" ", " "+path+" "); rules.Allows("https://a.test"+path) != want {
				t.Errorf("%s: %s should be allowed: %t", name, path, want)
			}
		}
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	rules := robots.Parse([]byte("Sitemap: https://a.test/s.xml\nUser-agent: x\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 0.5"))
	if rules.Delay != time.Second/2 || len(rules.Sitemaps) != 1 || rules.Sitemaps[0] != "https://a.test/s.xml" {
		t.Errorf("got %+v", rules)
	}
}
