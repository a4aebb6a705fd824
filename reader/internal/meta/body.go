package meta

import (
	"cmp"
	"html"
	"strconv"
	"strings"
)

// maxReplyDepth is how deep the replies of a thread are followed.
const maxReplyDepth = 8

// Body returns, as HTML, the longest article, product or thread that the page's JSON-LD
// holds, or "".
func (info Info) Body() string {
	var longest string
	for _, entity := range info.entities {
		var body strings.Builder
		if writeEntity(&body, entity, 0); body.Len() > len(longest) {
			longest = body.String()
		}
	}
	return longest
}

func writeEntity(out *strings.Builder, entity map[string]any, depth int) {
	content := cmp.Or(stringOf(entity["articleBody"]), stringOf(entity["text"]), stringOf(entity["reviewBody"]))
	if strings.HasPrefix(stringOf(entity["@type"]), "Product") {
		content = cmp.Or(content, stringOf(entity["description"]))
	}
	replies := repliesOf(entity)
	if content == "" && len(replies) == 0 {
		return
	}
	out.WriteString("<div>")
	if title := cmp.Or(stringOf(entity["headline"]), stringOf(entity["name"])); title != "" && depth == 0 {
		out.WriteString("<h1>" + html.EscapeString(title) + "</h1>")
	}
	if author := (&linkedData{authors: listOf(entity["author"])}).author(); author != "" && depth > 0 {
		out.WriteString("<p><b>" + html.EscapeString(author) + "</b></p>")
	}
	if offers := listOf(entity["offers"]); len(offers) > 0 {
		if offer, ok := offers[0].(map[string]any); ok && priceOf(offer) != "" {
			out.WriteString("<p>" + html.EscapeString(priceOf(offer)) + "</p>")
		}
	}
	writeText(out, content)
	for _, reply := range replies {
		if depth < maxReplyDepth {
			writeEntity(out, reply, depth+1)
		}
	}
	out.WriteString("</div>")
}

func priceOf(offer map[string]any) string {
	amount := func(property string) string {
		if number, ok := offer[property].(float64); ok {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		return stringOf(offer[property])
	}
	price := cmp.Or(amount("price"), strings.Trim(amount("lowPrice")+"–"+amount("highPrice"), "–"))
	if price == "" {
		return ""
	}
	return price + " " + stringOf(offer["priceCurrency"])
}

// writeText writes a property that sites fill with either HTML or lines of plain text.
func writeText(out *strings.Builder, content string) {
	if strings.Contains(content, "</") || strings.Contains(content, "<br") || strings.Contains(content, "<p>") {
		out.WriteString("<div>" + content + "</div>")
		return
	}
	for line := range strings.Lines(content) {
		out.WriteString("<p>" + html.EscapeString(line) + "</p>")
	}
}

func repliesOf(entity map[string]any) (replies []map[string]any) {
	for _, property := range [...]string{"acceptedAnswer", "suggestedAnswer", "comment", "review"} {
		for _, member := range listOf(entity[property]) {
			if reply, ok := member.(map[string]any); ok {
				replies = append(replies, reply)
			}
		}
	}
	return replies
}
