package llm

import (
	"slices"
	"strings"
	"unicode"
)

// thoughtTags enclose the thoughts with which some open models begin. On Bedrock there are several in a row.
var thoughtTags = []string{"<think>", "<reasoning>"}

// afterThoughts drops the opening thoughts that have ended. isOpen is set if the rest starts with one that has not.
func afterThoughts(reply string) (rest string, isOpen bool) {
	for {
		start := strings.TrimLeftFunc(reply, unicode.IsSpace)
		at := slices.IndexFunc(thoughtTags, func(tag string) bool { return strings.HasPrefix(start, tag) })
		if at < 0 {
			return reply, false
		}
		_, answer, ended := strings.Cut(start, "</"+thoughtTags[at][1:])
		if !ended {
			return start, true
		}
		reply = strings.TrimLeftFunc(answer, unicode.IsSpace)
	}
}

func withoutThinking(reply string) string {
	if rest, isOpen := afterThoughts(reply); !isOpen {
		return rest
	}
	return ""
}

// mayStartThought reports whether more text could make a thought's tag of this.
func mayStartThought(s string) bool {
	return slices.ContainsFunc(thoughtTags, func(tag string) bool { return strings.HasPrefix(tag, strings.TrimSpace(s)) })
}
