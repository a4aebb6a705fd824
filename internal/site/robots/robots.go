// Package robots reads robots.txt as RFC 9309 says.
package robots

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"awr/internal/base/text"
)

// Agent is the name by which a robots.txt addresses awr.
const Agent = "awr"

// Rules are what a site asks of awr. The zero value allows everything.
type Rules struct {
	// Delay is the least time between two requests.
	Delay    time.Duration
	Sitemaps []string

	rules []rule
}

type rule struct {
	pattern string
	allows  bool
}

// Parse takes the groups that name awr or, if there are none, those for all crawlers.
func Parse(content []byte) Rules {
	const longest = 1 << 20
	var (
		own, common            Rules
		sitemaps               []string
		isNamed, inHead        bool
		appliesOwn, appliesAll bool
	)
	decoded, _ := text.Decode(content[:min(len(content), longest)]) // What does not decode has no rules.
	for line := range strings.Lines(text.UnixLines(string(decoded))) {
		line, _, _ = strings.Cut(line, "#")
		field, value, _ := strings.Cut(line, ":")
		switch field, value = strings.ToLower(strings.TrimSpace(field)), strings.TrimSpace(value); field {
		case "user-agent":
			name, _, _ := strings.Cut(value, "/")
			isOwn := strings.EqualFold(name, Agent)
			appliesOwn, appliesAll = inHead && appliesOwn || isOwn, inHead && appliesAll || value == "*"
			inHead, isNamed = true, isNamed || isOwn
		case "allow", "disallow", "crawl-delay":
			if inHead = false; appliesOwn {
				own.add(field, value)
			}
			if appliesAll {
				common.add(field, value)
			}
		case "sitemap":
			sitemaps = append(sitemaps, value)
		}
	}
	if !isNamed {
		own = common
	}
	own.Sitemaps = sitemaps
	return own
}

func (r *Rules) add(field, value string) {
	const day = 24 * 60 * 60
	if seconds, err := strconv.ParseFloat(value, 64); field == "crawl-delay" && err == nil && seconds > 0 {
		r.Delay = time.Duration(min(seconds, day) * float64(time.Second))
	} else if field != "crawl-delay" && value != "" {
		r.rules = append(r.rules, rule{normal(value), field == "allow"})
	}
}

// Allows reports whether an address may be requested. The longest rule that matches decides, and in
// a tie the one that allows.
func (r Rules) Allows(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Path == "/robots.txt" {
		return true
	}
	path, best := strings.NewReplacer("*", "%2A", "$", "%24").Replace(normal(parsed.RequestURI())), rule{allows: true}
	for _, rule := range r.rules {
		if longer := len(rule.pattern) - len(best.pattern); (longer > 0 || longer == 0 && rule.allows) && matches(rule.pattern, path) {
			best = rule
		}
	}
	return best.allows
}

// normal gives each byte of a path one spelling: letters bare, and all beyond ASCII escaped.
func normal(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		b, isEscaped := path[i], false
		if number, err := strconv.ParseUint(path[min(i+1, len(path)):min(i+3, len(path))], 16, 8); b == '%' && err == nil && i+2 < len(path) {
			b, isEscaped, i = byte(number), true, i+2
		}
		isPlain := b < 0x80 && (text.IsWordRune(rune(b)) || strings.IndexByte("-._~", b) >= 0)
		if b <= ' ' || b >= 0x7f || isEscaped && !isPlain {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// matches takes * for any text, and $ at the end for the end of the path.
func matches(pattern, path string) bool {
	pattern, isWhole := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	rest, ok := strings.CutPrefix(path, pieces[0])
	for i, piece := range pieces[1:] {
		if !ok {
			break
		} else if isWhole && i == len(pieces)-2 {
			return strings.HasSuffix(rest, piece)
		}
		_, rest, ok = strings.Cut(rest, piece)
	}
	return ok && (!isWhole || rest == "")
}
