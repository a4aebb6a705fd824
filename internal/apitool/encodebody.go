package apitool

import (
	"bytes"
	"cmp"
	"html"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"awr/output"
)

const maxUpload = 100 << 20

// body encodes the arguments that are not parameters. With no content type there is no body.
func (t *Tool) body(operation *GraphQL, rest map[string]any, options CallOptions) (data []byte, contentType string, err error) {
	if operation != nil {
		message := map[string]any{"query": operation.Document, "variables": rest}
		if operation.OperationName != "" {
			message["operationName"] = operation.OperationName
		}
		return marshal(message), MediaJSON, nil
	}
	body := t.HTTP.Body
	if body != nil && body.Template != "" && rest[body.Argument] == nil {
		var swaps []string
		for name, value := range rest {
			swaps = append(swaps, "{{"+name+"}}", html.EscapeString(asText(value)))
		}
		return []byte(strings.NewReplacer(swaps...).Replace(body.Template)), body.ContentType, nil
	}
	if body == nil || len(rest) == 0 && (!body.Required || body.Argument != "") {
		return nil, "", nil
	}
	value, schema := any(rest), t.Input
	if body.Argument != "" {
		properties, _ := t.Source.Properties(t.Input)
		value, schema = rest[body.Argument], properties[body.Argument]
	}
	fields, isObject := value.(map[string]any)
	written, isString := value.(string)
	kind, _, _ := mime.ParseMediaType(body.ContentType)
	isOpen := kind == "" || strings.Contains(kind, "*")
	switch {
	case isString && t.Source.isFile(schema):
		data, err = options.readFile(written, maxUpload)
		if isOpen {
			return data, typeOfFile(written), err
		}
		return data, body.ContentType, err
	case isOpen:
		return marshal(value), MediaJSON, nil
	case strings.HasSuffix(kind, "json"), strings.HasSuffix(kind, "yaml") && !isString: // JSON is YAML too.
		return marshal(value), body.ContentType, nil
	case isObject && kind == MediaForm:
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			encoding := body.Fields[name]
			if strings.HasSuffix(encoding.ContentType, "json") {
				encoding.Style = cmp.Or(encoding.Style, "json")
			}
			pairs = append(pairs, encoding.pairs(name, fields[name], encoding.escaper())...)
		}
		return []byte(strings.Join(pairs, "&")), body.ContentType, nil
	case isObject && strings.HasPrefix(kind, "multipart/"):
		return t.multipart(kind, fields, schema, options)
	case isObject:
		return nil, "", output.Unsupported.Errorf("%s takes its body as %s, which awr cannot make of fields", t.Name, kind).
			WithHint("Describe the body as a string, and import it again.")
	}
	return []byte(asText(value)), body.ContentType, nil
}

func (t *Tool) multipart(kind string, fields map[string]any, schema Schema, options CallOptions) (_ []byte, contentType string, err error) {
	var encoded bytes.Buffer
	writer := multipart.NewWriter(&encoded)
	properties, _ := t.Source.Properties(schema)
	quoted := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, `\\`).Replace
	names := slices.Sorted(maps.Keys(fields))
	isFile := func(name string) bool { return t.Source.isFile(properties[name]) }
	// Servers that stream an upload want the other fields before it.
	names = append(slices.DeleteFunc(slices.Clone(names), isFile), slices.DeleteFunc(names, func(name string) bool { return !isFile(name) })...)
	for _, name := range names {
		encoding := t.HTTP.Body.Fields[name]
		declared, _, _ := strings.Cut(encoding.ContentType, ",")
		if strings.Contains(declared, "*") || !httpguts.ValidHeaderFieldValue(declared) {
			declared = ""
		}
		items, isList := fields[name].([]any)
		if !isList || encoding.Style == "json" || strings.HasSuffix(declared, "json") && !isFile(name) {
			items = []any{fields[name]}
		} else if !encoding.explodes(encoding.separator() == ",") && !isFile(name) {
			items = []any{encoding.joined(items, encoding.separator(), func(s string) string { return s })}
		}
		for _, item := range items {
			data, partType, disposition := []byte(asText(item)), declared, `form-data; name="`+quoted(name)+`"`
			if path, isString := item.(string); isString && isFile(name) {
				if data, err = options.readFile(path, maxUpload-encoded.Len()); err != nil {
					return nil, "", err
				}
				if disposition += `; filename="` + quoted(filepath.Base(path)) + `"`; declared == "" || declared != encoding.ContentType {
					partType = typeOfFile(path)
				}
			} else if _, isObject := item.(map[string]any); isObject {
				partType = cmp.Or(declared, MediaJSON)
			}
			header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
			if partType != "" {
				header.Set("Content-Type", partType)
			}
			part, _ := writer.CreatePart(header) // Writing to memory cannot fail.
			_, _ = part.Write(data)
		}
	}
	err = writer.Close()
	return encoded.Bytes(), kind + "; boundary=" + writer.Boundary(), err
}

// isFile reports whether a value, or each item of it, is the path of a file to send.
func (s *Source) isFile(schema Schema) bool {
	schema = s.Resolve(schema)
	items, _ := schema["items"].(Schema)
	return schema["format"] == "binary" || s.Resolve(items)["format"] == "binary"
}

func typeOfFile(path string) string {
	return cmp.Or(mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream")
}

func (o CallOptions) readFile(path string, room int) (_ []byte, err error) {
	if !o.AnyFile {
		if o.Files == "" {
			return nil, output.Forbidden.Errorf("this call may send no file")
		}
		if path, err = o.Files.Path(path); err != nil {
			return nil, err
		}
	}
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, output.NotFound.Errorf("there is no file %s", brief(path)).WithHint("Give the path of the file to send, not its content.")
	case info.Size() > int64(room):
		return nil, output.TooLarge.Errorf("the files of a call are over %d MB", maxUpload>>20).WithHint("Send smaller ones.")
	}
	return os.ReadFile(path)
}
