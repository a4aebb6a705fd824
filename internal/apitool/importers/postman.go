package importers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/traffic"
	"awr/internal/base/text"
	"awr/output"
)

const (
	deepestPostmanFolder = 32
	longestPostmanServer = 512
)

var (
	postmanVariable    = text.Pattern(`\{\{\s*\$?([^{}]*?)\s*\}\}`)
	postmanPathSegment = text.Pattern(`/:([\w-]+)`)
	// postmanJSONToken matches a string, a comment or a variable, so that none is looked for in another.
	postmanJSONToken = text.Pattern(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|\{\{[^{}"]*\}\}`)
)

// postmanReader turns a collection's requests into examples, of which only the structure is kept.
type postmanReader struct {
	variables map[string]string
	examples  []traffic.Example
	warnings  []string
	prose     traffic.Prose
	limit     traffic.Limit
	items     int
	// err is the first limit that was passed.
	err error
}

func fromPostman(data []byte, options Options) (*apitool.Source, error) {
	var collection struct {
		postmanItem
		Info struct{ Name string }
	}
	if err := json.Unmarshal(data, &collection); err != nil || collection.Item == nil {
		why := "it has no list at item"
		if err != nil {
			why = traffic.Fault(err)
		}
		return nil, output.Usage.Errorf("cannot read the Postman collection: %s", why).WithHint("Export it again as Collection v2.1.")
	}
	r := postmanReader{variables: map[string]string{}}
	r.readFolder(collection.postmanItem, "", nil, nil)
	if r.err != nil {
		return nil, r.err
	}
	source := traffic.FromExamples(r.examples, &r.prose)
	source.Kind, source.Title, source.Warnings = "postman", r.prose.Clean(collection.Info.Name), append(r.warnings, source.Warnings...)
	traffic.Rebase(source, options.BaseURL)
	return source, nil
}

func (r *postmanReader) readFolder(folder postmanItem, place string, tags []string, auth *postmanAuth) {
	for _, variable := range folder.Variable {
		value := variable.text()
		if r.variables[variable.Key] = value[:min(len(value), longestPostmanServer)]; variable.Type == "secret" || traffic.IsSecretName(variable.Key) {
			r.prose.Hide(value)
		}
	}
	folder.Auth.hide(&r.prose)
	auth = folder.Auth.or(auth)
	r.items += len(folder.Item)
	r.err = apitool.CheckOperations(r.items)
	for i, raw := range folder.Item {
		if r.err != nil {
			return
		}
		folder.Item[i] = nil // Otherwise each level of folders would hold a copy of all below it.
		var item postmanItem
		place := fmt.Sprintf("%sitem[%d]", place, i)
		switch err := json.Unmarshal(raw, &item); {
		case err != nil:
			r.warnings = append(r.warnings, fmt.Sprintf("Skipped %s: %s.", place, traffic.Fault(err)))
		case item.Item != nil && len(tags) < deepestPostmanFolder:
			r.readFolder(item, place+".", append(slices.Clip(tags), item.Name), auth)
		case item.Request.URL.address() == "":
			r.warnings = append(r.warnings, fmt.Sprintf("Skipped %s: it has no request with a URL.", place))
		default:
			r.readRequest(item, tags, item.Request.Auth.or(item.Auth.or(auth)))
		}
	}
}

func (r *postmanReader) readRequest(item postmanItem, tags []string, auth *postmanAuth) {
	request := item.Request
	item.Auth.hide(&r.prose)
	request.Auth.hide(&r.prose)
	example := traffic.Example{Summary: item.Name, Description: string(cmp.Or(request.Description, item.Description)), Tags: tags, Auth: auth.kind()}
	example.Method, example.Header = request.Method, http.Header{}
	example.BaseURL, example.URL = r.split(request.URL)
	for _, header := range append(request.Header, request.Headers...) {
		if !header.Disabled {
			example.Header.Add(header.Key, header.text())
		}
		if traffic.IsSecretName(header.Key) {
			r.prose.Hide(header.text())
		}
	}
	if values := example.Header["Authorization"]; values != nil && !strings.Contains(values[0], " ") {
		example.Header.Set("Authorization", "Bearer") // A blank to fill in shows no scheme.
	}
	if request.Body != nil && !strings.EqualFold(cmp.Or(request.Method, http.MethodGet), http.MethodGet) {
		request.Body.fill(&example.Exchange)
	}
	r.add(example)
	for _, response := range item.Response {
		if example.Reply = response.Body; response.Code < 300 {
			r.add(example)
		}
	}
}

func (r *postmanReader) add(example traffic.Example) {
	if r.err == nil {
		r.examples, r.err = append(r.examples, example), r.limit.Add(example)
	}
}

// split returns a request's server, if the collection tells it, and its path with its query.
func (r *postmanReader) split(address postmanURL) (server, rest string) {
	written, _, _ := strings.Cut(address.address(), "#")
	written, rawQuery, _ := strings.Cut(written, "?")
	scheme, afterScheme, hasScheme := strings.Cut(written, "://")
	if !hasScheme {
		afterScheme = written
	}
	server, path, _ := strings.Cut(afterScheme, "/")
	if hasScheme {
		server = scheme + "://" + server
	}
	for range 3 { // A variable may be made of others.
		server = postmanVariable().ReplaceAllStringFunc(server[:min(len(server), longestPostmanServer)], func(name string) string {
			return cmp.Or(r.variables[strings.Trim(name, "{} ")], name)
		})
	}
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	if parsed, err := url.Parse(server); err != nil || parsed.Host == "" || strings.Contains(server, "{{") || !strings.HasPrefix(parsed.Scheme, "http") {
		server = ""
	} else {
		password, _ := parsed.User.Password()
		r.prose.Hide(cmp.Or(password, parsed.User.Username()))
		server = parsed.Scheme + "://" + parsed.Host
		if base := strings.TrimRight(parsed.EscapedPath(), "/"); traffic.HasToken(base) {
			path = strings.TrimSuffix(base+"/"+path, "/") // There it becomes a parameter.
		} else {
			server += base
		}
	}
	path = postmanPathSegment().ReplaceAllString("/"+path, "/{$1}")
	path = postmanVariable().ReplaceAllStringFunc(path, func(name string) string {
		return "{" + strings.ReplaceAll(strings.Trim(name, "{}$ "), " ", "_") + "}"
	})
	for strings.Contains(path, "//") {
		path = strings.ReplaceAll(path, "//", "/")
	}
	query, _ := url.ParseQuery(rawQuery) // The readable parameters are enough.
	for _, parameter := range address.Query {
		if !query.Has(parameter.Key) {
			query.Set(parameter.Key, parameter.text())
		}
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	return server, (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func (b *postmanBody) fill(request *traffic.Exchange) {
	switch b.Mode {
	case "raw":
		request.Body = b.Raw
		if plain := postmanJSON(b.Raw); json.Valid([]byte(plain)) {
			request.Body = plain
		} else if b.Options.Raw.Language != "" && request.Header.Get("Content-Type") == "" {
			request.Header.Set("Content-Type", map[string]string{"json": apitool.MediaJSON, "xml": "application/xml"}[b.Options.Raw.Language])
		}
	case "urlencoded", "formdata":
		var fields []traffic.Field
		for _, pair := range map[string]postmanPairs{"urlencoded": b.URLEncoded, "formdata": b.FormData}[b.Mode] {
			fields = append(fields, traffic.Field{Name: pair.Key, Value: pair.text(), FileName: map[string]string{"file": "file"}[pair.Type]})
		}
		if len(fields) > 0 {
			request.SetForm(fields, b.Mode == "formdata")
		}
	case "graphql":
		variables, _ := b.GraphQL.Variables.(string)
		body, _ := json.Marshal(map[string]string{"query": b.GraphQL.Query, "variables": postmanJSON(variables)}) // Strings always encode.
		request.Body = string(body)
	case "file":
		request.Body = "file"
		request.Header.Set("Content-Type", cmp.Or(request.Header.Get("Content-Type"), "application/octet-stream"))
	}
}

// postmanJSON drops comments, and makes null of unquoted variables, whose type is unknown.
func postmanJSON(raw string) string {
	return postmanJSONToken().ReplaceAllStringFunc(raw, func(token string) string {
		return map[byte]string{'"': token, '{': "null"}[token[0]]
	})
}
