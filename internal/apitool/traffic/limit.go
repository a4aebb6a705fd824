package traffic

import (
	"strings"

	"awr/internal/apitool"
)

// mostBytes bounds the text of all requests, of which one may be analysed once for each of its replies.
const mostBytes = 100 << 20

// Limit counts requests before they are analysed, since their bodies are decoded only then.
type Limit struct{ requests, values, bytes int }

// Add counts a request, and reports a limit that it passes.
func (l *Limit) Add(example Example) error {
	l.requests++
	l.bytes += len(example.URL) + len(example.Summary) + len(example.Description) + len(example.Body) + len(example.Reply)
	l.values += strings.Count(example.URL, "/") + strings.Count(example.URL, "&") + valuesIn(example.Reply) + valuesIn(example.Body)
	l.values += strings.Count(example.Body, "&") + strings.Count(example.Body, "\n--") // The fields of a form.
	for name, lines := range example.Header {
		for _, line := range lines {
			l.values, l.bytes = l.values+1, l.bytes+len(name)+len(line)
		}
	}
	for _, tag := range example.Tags {
		l.bytes += len(tag)
	}
	if l.values > apitool.MostValues || l.bytes > mostBytes {
		return apitool.TooLarge("the requests and replies hold more than %d million values or %d MB", apitool.MostValues/1_000_000, mostBytes>>20)
	}
	return apitool.CheckOperations(l.requests)
}

func valuesIn(body string) int {
	if data := []byte(strings.TrimPrefix(strings.TrimPrefix(body, ")]}'"), "\ufeff")); apitool.StartsAsJSON(data) {
		return apitool.CountJSONValues(data)
	}
	return 0
}
