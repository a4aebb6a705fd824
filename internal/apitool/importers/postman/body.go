package postman

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/apitool/traffic"
	"awr/internal/base/schema"
	"awr/internal/base/text"
)

const (
	deepestBody = 24
	// untyped starts the string that stands for a variable without quotes.
	untyped = "\x00"
)

// jsonToken matches a string, a comment or a variable, so that none is looked for in another.
var jsonToken = text.Pattern(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|\{\{[^{}"]*\}\}`)

// parseJSON reads it as Postman has it, with comments and variables.
func (d *draft) parseJSON(raw string) (any, bool) {
	plain := []byte(jsonToken().ReplaceAllStringFunc(raw, func(token string) string {
		return map[byte]string{'"': token, '{': schema.JSON(untyped + token)}[token[0]]
	}))
	if d.values += apitool.CountJSONValues(plain); d.checkLimits() != nil || !json.Valid(plain) {
		return nil, false
	}
	value, err := schema.Parse(plain)
	return value, err == nil
}

// withBody completes the tool.
func (d *draft) withBody(b *body, contentType string) (*apitool.Tool, error) {
	isPruned := slices.Contains([]string{http.MethodGet, http.MethodHead, "COPY", "PURGE", "UNLOCK"}, d.call.Method) && !d.keepsBody
	switch {
	case b == nil || b.Disabled || isPruned:
	case b.Mode == "graphql":
		variables, _ := b.GraphQL.Variables.(string)
		given, _ := d.parseJSON(variables)
		return d.graphQL(b.GraphQL.Query, "", given)
	case b.Mode == "urlencoded" && len(b.URLEncoded) > 0:
		return d.form(b.URLEncoded, apitool.MediaForm), nil
	case b.Mode == "formdata" && len(b.FormData) > 0:
		return d.form(b.FormData, apitool.MediaMultipart), nil
	case b.Mode == "file":
		return d.tool(cmp.Or(contentType, "application/octet-stream"), apitool.Schema{"type": "string", "format": "binary"}, nil), nil
	case b.Mode == "raw" && !text.IsBlank(b.Raw):
		return d.raw(b, contentType)
	}
	if contentType != "" && !strings.HasPrefix(contentType, "multipart/") { // Some servers want it even with no body.
		d.addInput("header", field{name: "Content-Type", schema: apitool.Schema{"type": "string", "default": contentType}, value: contentType})
	}
	return d.source.NewHTTPTool(d.call, d.inputs, nil), nil
}

// tool has a body, with its constants.
func (d *draft) tool(contentType string, described apitool.Schema, constants any) *apitool.Tool {
	d.call.Body = &apitool.Body{ContentType: contentType, Required: true}
	tool := d.source.NewHTTPTool(d.call, d.inputs, described)
	if fields, _ := constants.(map[string]any); tool.HTTP.Body.Argument == "" {
		for name, value := range fields {
			setDefault(tool, name, value)
		}
	} else if constants != nil {
		setDefault(tool, tool.HTTP.Body.Argument, constants)
	}
	return tool
}

// record is an object that may have more fields than an example shows.
func record(fields []field) (described apitool.Schema, constants map[string]any) {
	properties, required, constants := map[string]any{}, []any{}, map[string]any{}
	for _, f := range fields {
		if properties[f.name] = f.schema; f.isRequired {
			required = append(required, f.name)
		}
		if f.of == constant || f.value != nil && f.isRequired && f.schema["type"] == "object" {
			constants[f.name] = f.value
		}
	}
	described = apitool.Schema{"type": "object", "properties": properties, "additionalProperties": true}
	if len(required) > 0 {
		described["required"] = required
	}
	return described, constants
}

func (d *draft) form(given pairs, contentType string) *apitool.Tool {
	described, constants := record(d.fieldsOf(given))
	tool := d.tool(contentType, described, constants)
	for _, p := range given {
		if p.ContentType != "" {
			if tool.HTTP.Body.Fields == nil {
				tool.HTTP.Body.Fields = map[string]apitool.Encoding{}
			}
			tool.HTTP.Body.Fields[p.Key] = apitool.Encoding{ContentType: p.ContentType}
		}
	}
	return tool
}

func (d *draft) raw(b *body, contentType string) (*apitool.Tool, error) {
	contentType = cmp.Or(contentType, map[string]string{
		"json": apitool.MediaJSON, "xml": "application/xml", "html": "text/html", "javascript": "application/javascript",
	}[b.Options.Raw.Language])
	value, isJSON := d.parseJSON(b.Raw)
	fields, _ := value.(map[string]any)
	query, _ := fields["query"].(string)
	switch isText := contentType != "" && !strings.Contains(contentType, "json"); {
	case isJSON && graphQLStart().MatchString(query):
		name, _ := fields["operationName"].(string)
		return d.graphQL(query, name, fields["variables"])
	case isJSON && !isText:
		f := d.jsonField("", value, 0)
		if fields == nil && f.of != constant {
			f.value = nil
		}
		return d.tool(cmp.Or(contentType, apitool.MediaJSON), f.schema, f.value), nil
	case strings.HasPrefix(contentType, apitool.MediaForm):
		var given pairs
		for part := range strings.SplitSeq(strings.TrimSpace(b.Raw), "&") {
			name, value, _ := strings.Cut(part, "=")
			given = append(given, pair{Key: unescaped(name), Value: unescaped(value)})
		}
		return d.form(given, contentType), nil
	case strings.HasPrefix(strings.TrimSpace(b.Raw), "<") && !strings.Contains(contentType, "html") && !strings.Contains(b.Raw, "<!DOCTYPE"):
		return d.xml(b.Raw, cmp.Or(contentType, "application/xml")), nil
	case !isText && contentType != "": // The example is broken, and the type still holds.
		return d.tool(contentType, apitool.Schema{}, nil), nil
	}
	return d.tool(cmp.Or(contentType, "text/plain"), apitool.Schema{"type": "string"}, nil), nil
}

// jsonField describes a value of an example. An object's value has its constants.
func (d *draft) jsonField(name string, value any, depth int) field {
	f := field{name: name, schema: apitool.Schema{}, value: value}
	switch value := value.(type) {
	case map[string]any:
		return d.jsonObject(name, value, depth)
	case []any:
		var constants []any
		for i := 0; i < len(value) && depth < deepestBody; i++ {
			item := d.jsonField(name, value[i], depth+1)
			// Items differ, so the first says only which fields there may be.
			if f.of, constants = max(f.of, item.of), append(constants, item.value); i == 0 && item.schema["type"] == "object" {
				f.schema["items"] = loosened(item.schema)
			}
		}
		f.schema["type"], f.value = "array", append([]any{}, constants...)
		if len(constants) < len(value) {
			f.of = sample
		} else if len(constants) > 0 && f.of != constant && f.schema["items"] != nil && constants[0] != nil {
			f.of = max(f.of, wanted) // Its items have constants, which only the caller can place.
		}
	case string:
		written, isUntyped := strings.CutPrefix(value, untyped)
		f.value, f.of = d.judge(name, written, true)
		if !isUntyped && (f.of != blank || written == "") { // A blank such as "<integer>" is not of its own type.
			f.schema["type"] = "string"
		} else if parsed, err := schema.Parse([]byte(f.value.(string))); err == nil {
			f.value = parsed
		}
	case json.Number:
		f.schema["type"] = "number"
		_, f.of = d.judge(name, value.String(), true)
	case bool:
		f.schema["type"], f.of = "boolean", doubtful // An example's yes must not become every call's.
	}
	f.isRequired = d.describe(f.schema, name, f.value, f.of, "")
	return f
}

func (d *draft) jsonObject(name string, object map[string]any, depth int) field {
	f := field{name: name}
	var fields []field
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if depth == deepestBody || isData(key) || strings.Contains(key, "{{") {
			f.of = max(f.of, sample)
			continue
		}
		inner := d.jsonField(key, object[key], depth+1)
		if key == "id" && object["jsonrpc"] != nil { // It only pairs a request with its reply.
			inner = field{name: key, schema: apitool.Schema{"default": 1}, value: 1}
		} else if key == "params" && object["jsonrpc"] != nil && inner.of != constant {
			inner.isRequired = true
		}
		f.of, fields = max(f.of, inner.of), append(fields, inner)
	}
	var constants map[string]any
	if f.schema, constants = record(fields); len(constants) > 0 || f.of == constant {
		f.value = constants
	}
	// The constants of a part that is also an example go with whatever a call gives for it.
	f.isRequired = f.of >= doubtful || f.of != constant && f.value != nil
	return f
}

// loosened is a schema that demands and promises nothing.
func loosened(described apitool.Schema) any {
	properties, _ := described["properties"].(map[string]any)
	for _, property := range properties {
		loosened(property.(apitool.Schema))
	}
	if value, has := described["default"]; has {
		described["description"] = "The collection has " + schema.JSON(value) + "."
	}
	delete(described, "required")
	delete(described, "default")
	return described
}

var graphQLStart = text.Pattern(`^\s*(?:#.*\s*)*(?:\{\s*\w|(?:query|mutation)\b[^{]*\{)`)

func (d *draft) graphQL(query, operationName string, variables any) (*apitool.Tool, error) {
	// A variable of Postman's becomes a string, which is then taken out.
	query = jsonToken().ReplaceAllStringFunc(query, func(token string) string {
		if token[0] == '{' {
			return `"` + token + `"`
		}
		return token
	})
	tool := d.source.NewHTTPTool(d.call, d.inputs, nil)
	isGuessed, ok := traffic.AddGraphQL(tool, query, operationName, func(name, literal string) bool {
		value, of := d.judge(name, literal, !lexicon.Among(" first last limit offset take skip ", name))
		return of == constant && value == literal || lexicon.Among(" first last take ", name) && len(literal) < 5
	})
	if !ok {
		return nil, errors.New("its GraphQL is no query or mutation that can be read")
	} else if isGuessed {
		d.warn("%s had literals, and the GraphQL types of their variables are guessed.", d.prose.Clean(cmp.Or(d.title, tool.Path())))
	}
	given, _ := variables.(map[string]any)
	properties, _ := tool.Input["properties"].(map[string]any)
	for name, value := range given {
		own, isVariable := properties[name].(apitool.Schema)
		if f := d.jsonField(name, value, 0); isVariable && f.of == constant {
			own["default"] = f.value
			setDefault(tool, name, f.value)
		} else if isVariable && f.schema["properties"] != nil {
			own["properties"] = loosened(f.schema).(apitool.Schema)["properties"]
		}
	}
	return tool, nil
}
