package importers

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/base/text"
)

// parameters lists a path's parameters, overridden and followed by those of its operation.
func (o *openAPI) parameters(item, operation object) (parameters []object, _ error) {
	places := map[[2]string]int{}
	for _, owner := range []object{item, operation} {
		if owner["parameters"] != nil && asList(owner["parameters"]) == nil {
			return nil, errors.New("parameters: it is not a list")
		}
		for i, entry := range asList(owner["parameters"]) {
			parameter, err := o.follow(entry)
			if err != nil {
				return nil, fmt.Errorf("parameters[%d]: %w", i, err)
			}
			key := [2]string{asText(parameter["in"]), asText(parameter["name"])}
			if key[0] == "" || key[1] == "" && key[0] != "body" {
				return nil, fmt.Errorf(`parameters[%d]: it needs a "name" and an "in"`, i)
			}
			if at, isKnown := places[key]; isKnown {
				parameters[at] = parameter
			} else {
				places[key], parameters = len(parameters), append(parameters, parameter)
			}
		}
	}
	return parameters, nil
}

// inputs converts the parameters outside the body. The path decides which path parameters exist.
func (o *openAPI) inputs(request apitool.HTTP, parameters []object) (inputs []apitool.Input, _ error) {
	undeclared := map[string]any{}
	for _, rest := range strings.Split(request.Path, "{")[1:] {
		name, _, isClosed := strings.Cut(rest, "}")
		if !isClosed || name == "" {
			return nil, errors.New("the path has a { with no name or no }")
		}
		undeclared[name] = true
	}
	for _, parameter := range parameters {
		in, name := strings.ToLower(asText(parameter["in"])), asText(parameter["name"])
		switch {
		case o.isSwagger && (in == "body" || in == "formdata"), in == "path" && undeclared[name] == nil, isSetByCaller(in, name, request):
			continue
		case in == "path":
			delete(undeclared, name)
		case in != "query" && in != "header" && in != "cookie":
			return nil, fmt.Errorf("the parameter %s is in %q, not in path, query, header or cookie", name, in)
		}
		schema, encoding := o.parameter(parameter)
		input := apitool.Input{Parameter: apitool.Parameter{Name: name, In: in, Encoding: encoding}, Schema: schema, Required: parameter["required"] == true}
		if in == "path" {
			o.widen(&input, parameter, request)
		}
		inputs = append(inputs, input)
	}
	for _, name := range keysOf(undeclared) {
		inputs = append(inputs, apitool.Input{Parameter: apitool.Parameter{Name: name, In: "path"}, Schema: apitool.Schema{"type": "string"}})
	}
	return inputs, nil
}

// namesSlash matches a pattern that has a slash outside a class, or that takes anything.
var namesSlash = text.Pattern(`^\^?\(?\.[*+]\)?\$?$|^(?:[^\[]|\[[^\]]*\])*/|\[[^^\]][^\]]*/`)

// widen lets a path's value be empty or hold slashes, where the description says so.
func (o *openAPI) widen(input *apitool.Input, parameter object, request apitool.HTTP) {
	described, _ := o.follow(firstOf(parameter, "schema")) // A fault is reported with the schema.
	if described == nil {
		described = parameter
	}
	pattern := asText(described["pattern"])
	input.HasSlashes = parameter["x-multi-segment"] == true || parameter["x-ms-skip-url-encoding"] == true || input.AllowReserved || described["format"] == "path" ||
		namesSlash().MatchString(pattern) || strings.HasSuffix(input.Name, "+") || strings.HasSuffix(input.Name, "*") || strings.HasPrefix(input.Name, "+")
	// No segments are the root of a tree, which is safe to read.
	isRoot := input.HasSlashes && request.Method == http.MethodGet && strings.HasSuffix(request.Path, "{"+input.Name+"}")
	input.MayBeEmpty = isRoot || parameter["allowEmptyValue"] == true || parameter["x-allow-empty"] == true || described["default"] == "" ||
		described["minLength"] == 0.0 && request.Method == http.MethodGet || slices.Contains(asList(described["enum"]), any(""))
}

func (o *openAPI) parameter(parameter object) (schema apitool.Schema, encoding apitool.Encoding) {
	encoding = encodingOf(parameter)
	switch content := asObject(parameter["content"]); {
	case len(content) > 0:
		mediaType := preferredType(keysOf(content))
		if schema = o.schemas.convert(asObject(content[mediaType])["schema"]); strings.Contains(mediaType, "json") {
			encoding = apitool.Encoding{Style: "json"}
		}
	case parameter["schema"] != nil:
		schema = o.schemas.convert(parameter["schema"])
	default: // Swagger has the schema's keywords in the parameter itself.
		if schema = o.schemas.convert(parameter); o.isSwagger && parameter["type"] == "array" {
			encoding = collectionEncoding(parameter)
		}
	}
	return described(schema, parameter), encoding
}

func described(schema apitool.Schema, owner object) apitool.Schema {
	if description := asText(owner["description"]); description != "" {
		schema["description"] = description
	}
	return schema
}

func encodingOf(fields object) apitool.Encoding {
	encoding := apitool.Encoding{
		Style: asText(firstOf(fields, apitool.StyleExtension, "style")), AllowReserved: fields["allowReserved"] == true, ContentType: asText(fields["contentType"]),
	}
	if explode, isGiven := fields["explode"].(bool); isGiven {
		encoding.Explode = &explode
	}
	return encoding
}

// collectionEncoding says Swagger's collectionFormat in OpenAPI 3's terms.
func collectionEncoding(parameter object) apitool.Encoding {
	format := asText(parameter["collectionFormat"])
	styles := map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}
	return apitool.Encoding{Style: styles[format], Explode: new(format == "multi")}
}

// preferredType chooses the media type that arguments in JSON fit best.
func preferredType(offered []string) string {
	for _, wanted := range []string{apitool.MediaJSON, "merge-patch+json", "json", apitool.MediaForm, apitool.MediaMultipart, "*/*", ""} {
		for _, mediaType := range offered {
			if essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";"); strings.HasSuffix(strings.TrimSpace(essence), wanted) {
				return mediaType
			}
		}
	}
	return ""
}

// concreteType is a media type that can be sent, in place of a range.
func concreteType(mediaType string) string {
	switch {
	case mediaType == "" || mediaType == "*/*" || mediaType == "application/*" || mediaType == "application/*+json":
		return apitool.MediaJSON
	case strings.Contains(mediaType, "*"):
		return "application/octet-stream"
	}
	return mediaType
}

func (o *openAPI) body(operation object) (*apitool.Body, apitool.Schema, error) {
	if operation["requestBody"] == nil {
		return nil, nil, nil
	}
	declared, err := o.follow(operation["requestBody"])
	content := asObject(declared["content"])
	if o.steps += len(content); len(content) == 0 {
		return nil, nil, err
	}
	mediaType := preferredType(keysOf(content))
	if mediaType == apitool.MediaForm && content[apitool.MediaMultipart] != nil {
		mediaType = apitool.MediaMultipart // Only it carries files.
	}
	media := asObject(content[mediaType])
	body := &apitool.Body{ContentType: concreteType(mediaType), Required: declared["required"] == true, Fields: map[string]apitool.Encoding{}}
	o.schemas.budget.Add(media["encoding"])
	for name, encoding := range asObject(media["encoding"]) {
		body.Fields[name] = encodingOf(asObject(encoding))
	}
	return body, described(o.schemas.convert(media["schema"]), declared), nil
}

// swaggerBody makes a body of a "body" parameter, or of the "formData" ones.
func (o *openAPI) swaggerBody(operation object, parameters []object) (*apitool.Body, apitool.Schema) {
	consumes := asTexts(inherited("consumes", operation, o.root))
	form := &apitool.Body{ContentType: apitool.MediaForm, Fields: map[string]apitool.Encoding{}}
	if slices.Contains(consumes, apitool.MediaMultipart) && !slices.Contains(consumes, apitool.MediaForm) {
		form.ContentType = apitool.MediaMultipart
	}
	properties, required := object{}, []any{}
	for _, parameter := range parameters {
		switch name := asText(parameter["name"]); strings.ToLower(asText(parameter["in"])) {
		case "body":
			schema, _ := o.parameter(parameter)
			return &apitool.Body{ContentType: concreteType(preferredType(consumes)), Required: parameter["required"] == true}, schema
		case "formdata":
			schema, encoding := o.parameter(parameter)
			if properties[name] = schema; schema["format"] == "binary" {
				form.ContentType = apitool.MediaMultipart
			}
			if encoding != (apitool.Encoding{}) {
				form.Fields[name] = encoding
			}
			if parameter["required"] == true {
				form.Required, required = true, append(required, name)
			}
		}
	}
	if len(properties) == 0 {
		return nil, nil
	}
	return form, apitool.Schema{"type": "object", "properties": properties, "required": required}
}
