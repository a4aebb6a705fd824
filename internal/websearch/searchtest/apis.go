package searchtest

import (
	"cmp"
	"html"
	"net/http"
	"strings"
	"unicode/utf8"

	"awr/internal/websearch"
)

func fits(query string, limit int) bool { return query != "" && utf8.RuneCountInString(query) <= limit }

func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func brave(x exchange) {
	fail := func(status int, code, detail string) {
		x.json(status, object{"type": "ErrorResponse", "error": object{"status": status, "code": code, "detail": detail, "meta": object{}}})
	}
	query, count, offset := x.r.FormValue("q"), x.number("count", 20), x.number("offset", 0)
	switch {
	case x.r.Header.Get("X-Subscription-Token") != x.Key:
		fail(http.StatusUnprocessableEntity, "SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid.")
		return
	case !fits(query, 400) || len(strings.Fields(query)) > 50 || count > 20 || offset > 9:
		fail(http.StatusUnprocessableEntity, "VALIDATION", "Unable to validate request parameter(s).")
		return
	}
	found, ok := x.lookUp(query, offset*count, count, func(Fault) {
		fail(http.StatusTooManyRequests, "RATE_LIMITED", "Request rate limit exceeded for plan.")
	})
	if !ok {
		return
	}
	answer := object{"type": "search", "query": object{"original": query, "more_results_available": found.more}}
	if len(found.items) > 0 {
		answer["web"] = object{"results": found.each(func(r websearch.Result) object {
			return object{"title": r.Title, "url": r.URL, "description": html.EscapeString(r.Snippet), "page_age": orNull(r.Date)}
		})}
	}
	x.json(http.StatusOK, answer)
}

func tavily(x exchange) {
	fail := func(status int, message string) { x.json(status, object{"detail": object{"error": message}}) }
	var asked struct {
		Query      string
		MaxResults int `json:"max_results"`
	}
	token := x.r.Header.Get("Authorization")
	keyless := token == "" && x.r.Header.Get("X-Tavily-Access-Mode") == "keyless"
	switch {
	case !keyless && token != "Bearer "+x.Key:
		fail(http.StatusUnauthorized, "Unauthorized: missing or invalid API key.")
		return
	case !x.decode(&asked) || !fits(asked.Query, 400) || asked.MaxResults > 20:
		fail(http.StatusBadRequest, "Invalid request.")
		return
	}
	found, ok := x.lookUp(asked.Query, 0, cmp.Or(asked.MaxResults, 5), func(fault Fault) {
		x.w.Header().Set("Retry-After", "1800")
		switch {
		case keyless:
			x.json(http.StatusTooManyRequests, object{"error": object{
				"code": "hourly_cap_reached", "message": "The keyless cap is reached.", "window": "hour", "retry_after_seconds": 1800,
			}})
		case fault == NoCredit:
			fail(432, "This request exceeds your plan's set usage limit.")
		default:
			fail(http.StatusTooManyRequests, "Too many requests.")
		}
	})
	if ok {
		x.json(http.StatusOK, object{"query": asked.Query, "results": found.each(func(r websearch.Result) object {
			return object{"title": r.Title, "url": r.URL, "content": r.Snippet, "score": 0.5, "raw_content": nil}
		})})
	}
}

func serper(x exchange) {
	fail := func(status int, message string) { x.json(status, object{"message": message, "statusCode": status}) }
	var asked struct {
		Q    string
		Page int
	}
	switch {
	case x.r.Header.Get("X-API-KEY") != x.Key:
		fail(http.StatusForbidden, "Unauthorized.")
		return
	case !x.decode(&asked) || asked.Q == "":
		fail(http.StatusBadRequest, "Missing query parameter")
		return
	}
	position := (max(asked.Page, 1) - 1) * 10
	found, ok := x.lookUp(asked.Q, position, 10, func(fault Fault) {
		if fault == NoCredit {
			fail(http.StatusBadRequest, "Not enough credits")
		} else {
			fail(http.StatusTooManyRequests, "Too many requests")
		}
	})
	if ok {
		x.json(http.StatusOK, object{"organic": found.each(func(r websearch.Result) object {
			position++
			return object{"title": r.Title, "link": r.URL, "snippet": r.Snippet, "date": orNull(r.Date), "position": position}
		})})
	}
}

func exa(x exchange) {
	fail := func(status int, tag, message string) {
		x.json(status, object{"requestId": "r1", "error": message, "tag": tag})
	}
	var asked struct {
		Query      string
		NumResults int
		Contents   struct{ Highlights object }
	}
	switch {
	case x.r.Header.Get("X-Api-Key") != x.Key:
		fail(http.StatusUnauthorized, "INVALID_API_KEY", "Invalid API key")
		return
	case !x.decode(&asked) || asked.Query == "" || asked.NumResults > 100:
		fail(http.StatusBadRequest, "INVALID_REQUEST_BODY", "Invalid request body")
		return
	}
	found, ok := x.lookUp(asked.Query, 0, cmp.Or(asked.NumResults, 10), func(fault Fault) {
		if fault == NoCredit {
			fail(http.StatusPaymentRequired, "NO_MORE_CREDITS", "You have exceeded your credits limit")
		} else {
			fail(http.StatusTooManyRequests, "RATE_LIMIT_EXCEEDED", "You have exceeded your rate limit")
		}
	})
	if ok {
		x.json(http.StatusOK, object{"requestId": "r1", "results": found.each(func(r websearch.Result) object {
			result := object{"title": r.Title, "url": r.URL, "publishedDate": orNull(r.Date)}
			if asked.Contents.Highlights != nil {
				result["highlights"] = []string{r.Snippet}
			}
			return result
		})})
	}
}

func searxng(x exchange) {
	query := x.r.FormValue("q")
	switch {
	case x.r.FormValue("format") != "json":
		x.html(http.StatusOK, "<h1>SearXNG</h1>")
		return
	case query == "":
		x.json(http.StatusBadRequest, object{"error": "No query"})
		return
	}
	found, ok := x.lookUp(query, (x.number("pageno", 1)-1)*10, 10, func(Fault) {
		x.html(http.StatusTooManyRequests, "Too Many Requests")
	})
	if ok {
		x.json(http.StatusOK, object{"query": query, "unresponsive_engines": []any{}, "results": found.each(func(r websearch.Result) object {
			return object{"title": r.Title, "url": r.URL, "content": r.Snippet, "publishedDate": orNull(r.Date)}
		})})
	}
}

func wikipedia(x exchange) {
	query, offset, limit := x.r.FormValue("srsearch"), x.number("sroffset", 0), x.number("srlimit", 10)
	if !fits(query, 300) || x.r.FormValue("action") != "query" || x.r.FormValue("list") != "search" || x.r.FormValue("format") != "json" {
		x.json(http.StatusOK, object{"error": object{"code": "badvalue", "info": "A parameter has a bad value."}})
		return
	}
	found, ok := x.lookUp(query, offset, limit, func(Fault) {
		x.w.Header().Set("Retry-After", "60")
		x.html(http.StatusTooManyRequests, "You are making too many requests.")
	})
	if !ok {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	answer := object{"query": object{"search": found.each(func(r websearch.Result) object {
		x.articles[strings.ReplaceAll(r.Title, "_", " ")] = r.URL
		return object{"title": r.Title, "timestamp": r.Date, "snippet": `<span class="searchmatch">` + html.EscapeString(r.Snippet) + "</span>"}
	})}}
	if found.more {
		answer["continue"] = object{"sroffset": offset + limit, "continue": "-||"}
	}
	x.json(http.StatusOK, answer)
}
