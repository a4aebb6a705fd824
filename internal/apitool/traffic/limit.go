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
func (l *Limit) Add(exchange Exchange) error {
	l.requests++
	l.bytes += len(exchange.URL) + len(exchange.Body) + len(exchange.Reply)
	l.values += strings.Count(exchange.URL, "/") + strings.Count(exchange.URL, "&") + valuesIn(exchange.Reply) + valuesIn(exchange.Body)
	l.values += strings.Count(exchange.Body, "&") + strings.Count(exchange.Body, "\n--") // The fields of a form.
	for name, lines := range exchange.Header {
		for _, line := range lines {
			l.values, l.bytes = l.values+1, l.bytes+len(name)+len(line)
		}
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
