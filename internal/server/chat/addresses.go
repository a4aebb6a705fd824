package chat

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// unspaced are the scripts that write a word straight after an address.
const unspaced = `\p{Hangul}\p{Hiragana}\p{Han}`

var (
	// candidate matches from a scheme or a host to where no address goes on.
	candidate = text.Pattern(`(?i)(?:https?://|(?:^|[^\w\p{Latin}@./\\-])((?:localhost|[\p{Latin}\d][\p{Latin}\d-]*(?:\.[a-z\d-]+)+)(?::\d+)?))[^\s\p{Z}<>"` + "`" + `|，。、！？；：（）「」『』【】《》〈〉«»“”‘’—…]*`)
	// nextAddress matches up to one that follows without a space, and is in no query.
	nextAddress = text.Pattern(`(?i)^([^?]*?[,;` + unspaced + `])https?://`)
	// wordAfter matches the words that may follow an address's last Latin letter.
	wordAfter = text.Pattern(`[A-Za-z\d)*']([` + unspaced + `][^/?=&_]*)$`)
	// inName matches the start of an address that goes on with a title or a query, which may be in any script.
	inName = text.Pattern(`(?:/wiki/|[?&](?:q|query|keyword|search)=|[` + unspaced + `])[^/&]*[A-Za-z\d]$`)
	// particle matches words that begin with one, and lastParticle one that no name is likely to end with.
	particle     = text.Pattern(`^(?:에|으로|[을를은는이가의와과로도랑]$|[をでにのはへとがも]|から|的)`)
	lastParticle = text.Pattern(`([\p{Hangul}/])(?:(?:에서|에는|으로)[는도의]?|를)$|(/)(?:[을에로]|[をにでへ]\p{Han}[^/?=&_]*|を.*)$`)
)

// addressesIn returns the web addresses in a message. isBare is set if none has a scheme or a path,
// and so each may only be a name.
func addressesIn(message string) (addresses []string, isBare bool) {
	isBare = true
	for message != "" {
		at := candidate().FindStringSubmatchIndex(message)
		if at == nil {
			break
		}
		start, host := at[0], ""
		if at[2] >= 0 {
			start, host = at[2], message[at[2]:at[3]]
		}
		written := trimmed(message[start:at[1]])
		if strings.HasSuffix(message[:start], "_") { // It is in italics.
			written = strings.TrimRight(written, "_")
		}
		rest := message[start+len(host):]
		if host != "" && !isHost(host, strings.HasPrefix(rest, "/")) || host != "" && strings.HasPrefix(rest, "@") {
			message = rest
			continue
		}
		message = message[start+max(len(written), 1):]
		if address, ok := weburl.FromTyped(written); ok && weburl.IsWeb(address) && !slices.Contains(addresses, address) {
			addresses, isBare = append(addresses, address), isBare && written == host && !strings.Contains(host, ":")
		}
	}
	return addresses, isBare
}

// trimmed ends an address at a bracket that it did not open, and drops the sentence's own ending.
func trimmed(written string) string {
	if first := nextAddress().FindStringSubmatch(written); first != nil {
		written = first[1]
	}
	if end := strings.IndexFunc(written, isForeignMark); end >= 0 {
		written = written[:end]
	}
	depth := 0
	for i, r := range written {
		if r == '(' || r == '[' {
			depth++
		} else if r == ')' || r == ']' {
			if depth--; depth < 0 {
				written = written[:i]
				break
			}
		}
	}
	const marks = `.,;:!?*'~`
	written = strings.TrimRight(written, marks)
	if at := wordAfter().FindStringSubmatchIndex(written); at != nil && (!inName().MatchString(written[:at[2]]) || particle().MatchString(written[at[2]:])) {
		written = written[:at[2]]
	}
	return strings.TrimRight(lastParticle().ReplaceAllString(written, "$1$2"), marks)
}

// isForeignMark recognises the stops and symbols of other scripts. Titles have dashes and middle dots.
func isForeignMark(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Po, unicode.S) && r != '·' && r != '・'
}

// isHost tells a site from a file's name or a version, where no scheme does.
func isHost(written string, hasPath bool) bool {
	name, _, hasPort := strings.Cut(strings.ToLower(written), ":")
	if _, err := netip.ParseAddr(name); err == nil || name == "localhost" {
		return hasPort || hasPath
	}
	ending := name[strings.LastIndexByte(name, '.')+1:]
	_, isPublic := publicsuffix.PublicSuffix("name." + ending)
	isFile := slices.Contains(strings.Fields("py md sh rs pl so cc ml ps zip mov name data app id is to in no do it me at"), ending) && !hasPath && !hasPort && !strings.HasPrefix(name, "www.")
	return (isPublic || ending == "example" || ending == "test") && !isFile
}
