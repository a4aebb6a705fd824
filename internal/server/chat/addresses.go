package chat

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

var (
	// candidate matches from a scheme or a host to where no address goes on.
	candidate = text.Pattern(`(?i)(?:https?://|(?:^|[^\w@./\\-])((?:localhost|[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)+)(?::\d+)?))[^\s<>"` + "`" + `|，。、！？（）「」“”‘’]*`)
	// particle matches what Korean, Japanese and Chinese write straight after a word.
	particle = text.Pattern(`([A-Za-z\d)])[\p{Hangul}\p{Hiragana}\p{Han}][^/?=&]*$|(\p{Hangul}|/)(?:에서|에는|으로)[는도의]?$`)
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
	return strings.TrimRight(particle().ReplaceAllString(strings.TrimRight(written, marks), "$1$2"), marks)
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
