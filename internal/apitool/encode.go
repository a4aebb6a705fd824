package apitool

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"awr/internal/base/schema"
	"awr/output"
)

// request turns valid arguments into a request to the server at base.
func (t *Tool) request(ctx context.Context, base string, args map[string]any, options CallOptions) (*http.Request, error) {
	base, baseQuery, _ := strings.Cut(base, "?")
	template, _, _ := strings.Cut(t.HTTP.Path, "#") // Descriptions add one to tell operations apart.
	template, fixedQuery, _ := strings.Cut(template, "?")
	query, header, rest := []string{baseQuery, fixedQuery}, http.Header{}, maps.Clone(args)
	var swaps, cookies, mayBeEmpty []string
	for _, p := range t.HTTP.Parameters {
		value, given := args[p.Argument]
		if delete(rest, p.Argument); !given {
			continue
		}
		switch p.In {
		case "path":
			swaps = append(swaps, "{"+p.Name+"}", p.inPath(value))
			if p.MayBeEmpty {
				mayBeEmpty = append(mayBeEmpty, "{"+p.Name+"}")
			}
		case "header":
			line := p.joined(value, ",", func(s string) string { return s })
			if !httpguts.ValidHeaderFieldValue(line) {
				return nil, output.Usage.Errorf("%s goes in a header, so it cannot have a line break or a control character", p.Argument).WithHint("Leave that out.")
			}
			header.Set(p.Name, line)
		case "cookie":
			cookies = append(cookies, p.pairs(p.Name, value, escapeCookie)...)
		default:
			query = append(query, p.pairs(p.Name, value, p.escaper())...)
		}
	}
	address, err := fillPath(template, strings.NewReplacer(swaps...), mayBeEmpty)
	if err != nil {
		return nil, err
	}
	if address == "" {
		address = base
	} else {
		address = strings.TrimRight(base, "/") + "/" + strings.TrimPrefix(address, "/")
	}
	if query = slices.DeleteFunc(query, func(pair string) bool { return pair == "" }); len(query) > 0 {
		address += "?" + strings.Join(query, "&")
	}
	operation, err := t.operationFor(rest, options.MaxPages > 0)
	if err != nil {
		return nil, err
	}
	body, contentType, err := t.body(operation, rest, options)
	if err != nil {
		return nil, err
	}
	if operation != nil && t.HTTP.Method == http.MethodGet {
		fields := url.Values{"query": {operation.Document}, "variables": {schema.JSON(rest)}}
		if operation.OperationName != "" {
			fields.Set("operationName", operation.OperationName)
		}
		address, body, contentType = address+map[bool]string{false: "?", true: "&"}[len(query) > 0]+fields.Encode(), nil, ""
	}
	request, err := http.NewRequestWithContext(ctx, t.HTTP.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, output.Failed.Errorf("%s makes no valid request: %w", t.Name, err)
	}
	request.Header, request.Host = header, cmp.Or(header.Get("Host"), request.Host)
	header.Set("Accept", cmp.Or(header.Get("Accept"), t.HTTP.Accept, "application/json, */*;q=0.8"))
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), "awr"))
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	if len(cookies) > 0 {
		header.Set("Cookie", strings.Join(cookies, "; "))
	}
	return request, nil
}

// fillPath puts values into a path. One that leaves a segment empty or as dots is refused, since
// servers take that for another path however it is escaped.
func fillPath(template string, values *strings.Replacer, mayBeEmpty []string) (string, error) {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		filled := values.Replace(segment)
		plain, _ := url.PathUnescape(filled)
		climbs := slices.Contains(strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' }), "..")
		parts := strings.Split(strings.TrimSuffix(filled, "/"), "/")
		isEmpty := slices.Contains(parts, "") && (filled != "" || !slices.Contains(mayBeEmpty, segment))
		if filled != segment && (isEmpty || slices.Contains(parts, ".") || climbs) {
			return "", output.Usage.Errorf("%s cannot be %s, which would name another path", segment, brief(plain)).WithHint("Give the value of one segment.")
		}
		if strings.Contains(filled, "{") {
			return "", output.Failed.Errorf("no argument fills %s in the path", segment).WithHint("Add that parameter to the description, and import it again.")
		}
		// One raw space or letter outside ASCII would make net/url drop the escapes of the whole path.
		segments[i] = escapeExcept(filled, "%!$&'()*+,;=:@/")
	}
	return strings.Join(segments, "/"), nil
}

// escapeExcept percent-encodes all but unreserved characters and those of kept.
func escapeExcept(value, kept string) string {
	const hex = "0123456789ABCDEF"
	var escaped strings.Builder
	for _, b := range []byte(value) {
		if 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte("-._~", b) >= 0 || strings.IndexByte(kept, b) >= 0 {
			escaped.WriteByte(b)
		} else {
			escaped.Write([]byte{'%', hex[b>>4], hex[b&15]})
		}
	}
	return escaped.String()
}

func escapeAll(value string) string    { return escapeExcept(value, "") }
func escapeCookie(value string) string { return escapeExcept(value, "!#$%&'()*+/:<=>?@[]^`{|}") }

// escaper keeps reserved characters where that is allowed, but none that would end or change the value.
func (e Encoding) escaper() func(string) string {
	if e.AllowReserved {
		return func(value string) string { return escapeExcept(value, ":/?@!$'()*,;=") }
	}
	return escapeAll
}

func (e Encoding) explodes(byDefault bool) bool {
	if e.Explode == nil {
		return byDefault
	}
	return *e.Explode
}

// asText is a string as it is, and anything else as JSON.
func asText(value any) string {
	if plain, isString := value.(string); isString || value == nil {
		return plain
	}
	return schema.JSON(value)
}

// joined writes a value, a list's items or an object's fields with a separator.
func (e Encoding) joined(value any, separator string, escape func(string) string) string {
	if e.Style == "json" {
		return escape(schema.JSON(value))
	}
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, escape(asText(item)))
		}
	case map[string]any:
		link := map[bool]string{true: "=", false: separator}[e.explodes(false)]
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, escape(key)+link+escape(asText(value[key])))
		}
	default:
		return escape(asText(value))
	}
	return strings.Join(parts, separator)
}

func (p Parameter) inPath(value any) string {
	switch p.Style {
	case "label":
		return "." + p.joined(value, map[bool]string{true: ".", false: ","}[p.explodes(false)], escapeAll)
	case "matrix":
		return ";" + strings.Join(p.pairs(p.Name, value, escapeAll), ";")
	}
	if p.HasSlashes {
		return escapeExcept(strings.TrimPrefix(p.joined(value, "/", func(s string) string { return s }), "/"), "/")
	}
	return p.joined(value, escapeExcept(p.separator(), ","), escapeAll)
}

func (e Encoding) separator() string {
	return cmp.Or(map[string]string{"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}[e.Style], ",")
}

// pairs writes a value as the name=value pairs of a query, a form or a cookie.
func (e Encoding) pairs(name string, value any, escape func(string) string) (pairs []string) {
	exploded := e.Style != "json" && e.explodes(e.Style == "" || e.Style == "form")
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	switch deep := e.Style == "deepObject"; {
	case isObject && (deep || exploded):
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if deep {
				pairs = append(pairs, e.pairs(name+"["+key+"]", object[key], escape)...)
			} else {
				pairs = append(pairs, escapeAll(key)+"="+escape(asText(object[key])))
			}
		}
	case isList && deep:
		for i, item := range list {
			pairs = append(pairs, e.pairs(name+"["+asText(i)+"]", item, escape)...)
		}
	case isList && exploded:
		for _, item := range list {
			pairs = append(pairs, escapeAll(name)+"="+escape(asText(item)))
		}
	default:
		pairs = []string{escapeAll(name) + "=" + e.joined(value, escapeExcept(e.separator(), ","), escape)}
	}
	return pairs
}
