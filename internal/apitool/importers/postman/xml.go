package postman

import (
	"html"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
)

var (
	xmlToken  = text.Pattern(`(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(?:[^<>"']|"[^"]*"|'[^']*')*>|[^<]+|<`)
	tagName   = text.Pattern(`^<(?:[\w.-]+:)?([\pL\w.-]+)`)
	attribute = text.Pattern(`([\w.:-]+)\s*=\s*("[^"]*"|'[^']*')`)
)

// xml keeps a body's markup, such as SOAP's envelope, with an argument for each value that is no constant.
func (d *draft) xml(raw, contentType string) *apitool.Tool {
	whole := apitool.Schema{"type": "string", "description": "All of the XML, in place of the other arguments."}
	tool := d.tool(contentType, whole, nil)
	properties, _ := tool.Input["properties"].(map[string]any)
	required, _ := tool.Input["required"].([]any)
	required, taken := required[:len(required)-1], apitool.NameSet{}
	for name := range properties {
		taken.Claim(name)
	}
	slot := func(name, written string) string {
		value, of := d.judge(name, html.UnescapeString(strings.TrimSpace(written)), true)
		if of == constant || text.IsBlank(written) {
			return html.EscapeString(value)
		}
		argument, described := taken.Claim(name), scalar()
		d.describe(described, name, nil, of, "")
		properties[argument], required = described, append(required, argument)
		return "{{" + argument + "}}"
	}
	var template strings.Builder
	element := "value"
	for _, token := range xmlToken().FindAllString(raw, apitool.MostValues) {
		switch d.values++; {
		case strings.HasPrefix(token, "<!--"):
		case strings.HasPrefix(token, "<![CDATA["):
			template.WriteString(slot(element, token[len("<![CDATA["):len(token)-len("]]>")]))
		case tagName().MatchString(token):
			element = tagName().FindStringSubmatch(token)[1]
			template.WriteString(attribute().ReplaceAllStringFunc(token, func(written string) string {
				parts := attribute().FindStringSubmatch(written)
				prefix, name, hasPrefix := strings.Cut(parts[1], ":")
				if (prefix == "xmlns" || hasPrefix && lexicon.Among(" type nil schemaLocation encodingStyle mustUnderstand ", name)) && !strings.Contains(written, "{{") {
					return written
				}
				return parts[1] + `="` + slot(parts[1][strings.Index(parts[1], ":")+1:], parts[2][1:len(parts[2])-1]) + `"`
			}))
		case token[0] == '<' || text.IsBlank(token):
			template.WriteString(token)
		default:
			template.WriteString(slot(element, token))
		}
	}
	if tool.HTTP.Body.Template, tool.Input["required"] = template.String(), required; len(required) == 0 {
		delete(tool.Input, "required")
	}
	return tool
}
