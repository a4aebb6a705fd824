package research

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

const removedAddress = "(address removed)"

// The patterns of what a model must not be free to write into an answer.
var patterns = sync.OnceValue(func() (p struct{ address, target, tag, entity, mark *regexp.Regexp }) {
	const rest = `[^\s<>"'` + "`" + `\]\[）。、，」]*`
	const host = `(?:[\p{Ll}\p{Lu}\d-]+\.)+`
	p.address = regexp.MustCompile(`(?i)[a-z][a-z\d+.-]*:(?://|\\\\)` + rest + `|\b(?:https?|mailto|file|data|javascript):[^\s]` + rest +
		`|\bwww\.` + rest + `|` + host + `(?:[a-z]{2,}|\d+)(?::\d+)?/` + rest)
	p.target = regexp.MustCompile(`\]([(:])`)
	p.tag = regexp.MustCompile(`<([a-zA-Z/!?])`)
	p.entity = regexp.MustCompile(`&(#?\w+;)`)
	const cited = `(?:\^?[1-9]\d{0,2}|[PRLE]\d+(?:\.L\d+)?)`
	p.mark = regexp.MustCompile(` ?\\?[\[［【] ?` + cited + `(?:[,;–-] ?` + cited + `)*(?:(?::\d+)?†[^\]】]*)? ?\\?[\]］】]`)
	return p
})

// scrubber makes what a model wrote safe to show as an answer.
type scrubber struct {
	// addresses are those of results, pages and links, and those that their text spells out.
	addresses map[string]bool
}

func (l *library) scrubber() *scrubber {
	s := &scrubber{addresses: map[string]bool{}}
	prose := []string{l.question}
	for _, result := range l.listed() {
		s.addresses[addressKey(result.URL)] = true
		prose = append(prose, result.Title, result.Snippet)
	}
	for _, page := range l.read() {
		s.addresses[addressKey(page.address)] = true
		for _, link := range page.Links {
			s.addresses[addressKey(link.URL)] = true
		}
		prose = append(prose, page.Markdown())
	}
	for _, address := range patterns().address.FindAllString(strings.Join(prose, "\n"), -1) {
		s.addresses[addressKey(trimPunctuation(address))] = true
	}
	return s
}

// addressKey is the same for the ways in which people write one address.
func addressKey(address string) string {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	if canonical, ok := weburl.Normalize(address); ok && weburl.IsWeb(canonical) {
		_, address, _ = strings.Cut(canonical, "://")
	}
	return strings.TrimSuffix(address, "/")
}

// trimPunctuation drops the end of the sentence that an address stands in.
func trimPunctuation(address string) string {
	for {
		address = strings.TrimRight(address, ".,;:!?*_~")
		if !strings.HasSuffix(address, ")") || strings.Count(address, ")") <= strings.Count(address, "(") {
			return address
		}
		address = address[:len(address)-1]
	}
}

// scrub removes addresses that the run never saw and citation marks, which only code may
// write. What is left cannot make a markdown viewer load or link to anything else.
func (s *scrubber) scrub(written string) string {
	p := patterns()
	unmarked := outsideCode(written, func(prose string) string {
		for p.mark.MatchString(prose) { // Removing one mark can make another, as in "[[1]2]".
			prose = p.mark.ReplaceAllString(prose, "")
		}
		return prose
	})
	return inert(s.withoutUnseenAddresses(unmarked, false))
}

// placeholder matches an address at a host that is set aside for examples.
var placeholder = text.Pattern(`^(?:[a-z+]+://)?(?:[\w:]+@)?(?:localhost|127\.0\.0\.1|(?:[\w-]+\.)*example\.(?:com|org|net))(?::\d+)?(?:/|$)`)

// scrubListing leaves code the addresses that stand for the reader's own.
func (s *scrubber) scrubListing(code string) string { return s.withoutUnseenAddresses(code, true) }

func (s *scrubber) withoutUnseenAddresses(written string, keepsPlaceholders bool) string {
	return patterns().address.ReplaceAllStringFunc(written, func(match string) string {
		address := trimPunctuation(match)
		if s.addresses[addressKey(address)] || isNotAnAddress(address) || keepsPlaceholders && placeholder().MatchString(address) {
			return match
		}
		return removedAddress + match[len(address):]
	})
}

// outsideCode rewrites all but code spans. Where it is not plain which backticks pair up,
// nothing counts as code.
func outsideCode(markdown string, rewrite func(string) string) string {
	if strings.Contains(markdown, "``") || strings.Contains(markdown, "\\`") {
		return rewrite(markdown)
	}
	parts := strings.Split(markdown, "`")
	for i := range parts {
		if isCode := i%2 == 1 && i < len(parts)-1; !isCode {
			parts[i] = rewrite(parts[i])
		}
	}
	return strings.Join(parts, "`")
}

// isNotAnAddress excuses the likes of "4.5/5" and "Node.js/Deno".
func isNotAnAddress(match string) bool {
	host, _, hasPath := strings.Cut(match, "/")
	labels := strings.Split(host, ".")
	if !hasPath || strings.Contains(host, ":") || strings.EqualFold(labels[0], "www") {
		return false
	}
	last := labels[len(labels)-1]
	if strings.Trim(last, "0123456789") == "" {
		return len(labels) != 4
	}
	_, isDomain := publicsuffix.PublicSuffix("name." + strings.ToLower(last))
	return !isDomain && !slices.Contains([]string{"example", "test", "invalid", "local", "internal"}, strings.ToLower(last))
}

// inert breaks markdown links, images, HTML tags and the entities that could spell them.
func inert(markdown string) string {
	p := patterns()
	return outsideCode(markdown, func(prose string) string {
		return p.entity.ReplaceAllString(p.tag.ReplaceAllString(p.target.ReplaceAllString(prose, "] $1"), "< $1"), "&amp;$1")
	})
}
