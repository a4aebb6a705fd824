package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

// shortestEncoded keeps a scrap of base64 from matching ordinary words.
const shortestEncoded = 5

// spellings is a pattern for a value however a page may echo it.
func spellings(value string) string {
	patterns := []string{escapedOrNot(value)}
	for _, encoded := range inBase64(value) {
		if len(encoded) >= shortestEncoded {
			patterns = append(patterns, escapedOrNot(encoded))
		}
	}
	return strings.Join(patterns, "|")
}

// inBase64 encodes a value alone, and at each place that it can have in a longer text, such as
// the "user:password" of basic authentication.
func inBase64(value string) (forms []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, before), value...))
			// The characters at both ends also depend on the neighbours.
			first, last := (8*before+5)/6, 8*(before+len(value))/6
			forms = append(forms, encoded[first:], encoded[first:max(first, last)])
		}
	}
	return forms
}

// escapedOrNot lets each character be escaped on its own, since no two encoders agree on which are.
func escapedOrNot(value string) string {
	var pattern strings.Builder
	inSpace := false
	for _, r := range value {
		switch {
		case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			pattern.WriteRune(r)
		case !unicode.IsSpace(r):
			pattern.WriteString("(?:" + escapes(r) + ")")
		case !inSpace: // Pages fold and convert white space.
			pattern.WriteString(`(?:[\s\pZ+]|\\[nrt]|&nbsp;|&#(?:x20|32|10|13);|%(?:25)?(?:20|0A|0D|09|2B|C2%A0|E3%80%80))+`)
		}
		inSpace = unicode.IsSpace(r)
	}
	return pattern.String()
}

// escapes matches a character as itself, and as URLs, HTML, JSON and JavaScript write it.
func escapes(r rune) string {
	var inURL, inJSON string
	for _, b := range []byte(string(r)) {
		inURL += fmt.Sprintf("%%(?:25)?%02X", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		inJSON += fmt.Sprintf(`\\u%04X`, unit)
	}
	pattern := fmt.Sprintf(`\\*%s|%s|%s|\\x%02X|&(?:amp;)?#(?:0*%d|x0*%X);`, regexp.QuoteMeta(string(r)), inURL, inJSON, r, r, r)
	if strings.ContainsRune(`"*/:<>?\|~`, r) {
		pattern += "|[_-]" // As in the name of a download.
	}
	if name, ok := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}[r]; ok {
		pattern += "|&(?:amp;)?" + name + ";"
	} else if r > unicode.MaxASCII {
		pattern += "|&[a-z]+;"
	}
	return pattern
}
