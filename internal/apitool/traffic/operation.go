package traffic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
)

// browserHeaders are those that a browser, a tracer or the caller sets, by their first word.
const browserHeaders = " accept authorization baggage cache connection content cookie dnt host if keep origin pragma priority proxy range referer sec sentry te traceparent tracestate upgrade user "

// operation is the samples that make one tool.
type operation struct {
	values  values
	samples []*sample
	tool    *apitool.Tool
}

func (o *operation) build(source *apitool.Source) {
	first := o.samples[0]
	request := apitool.HTTP{Method: first.Method, BaseURL: first.BaseURL, Path: first.route.template}
	var body, reply *shape
	for _, s := range o.samples {
		if auth := o.authOf(s); auth != nil && (request.Auth == nil || request.Auth.Kind == "cookie") {
			request.Auth = auth
		}
		if s.bodyType != "" && s.graphQL == nil && request.Body == nil {
			request.Body = &apitool.Body{ContentType: s.bodyType}
		}
		if s.body != nil && (s.graphQL != nil || s.bodyType == request.Body.ContentType) {
			body = o.values.merge(body, "", s.body, 0)
		}
		if s.reply != nil {
			reply = o.values.merge(reply, "", s.reply, 0)
		}
	}
	if first.graphQL != nil {
		request.Method, request.GraphQL = http.MethodPost, &first.graphQL.GraphQL
	}
	o.tool = source.NewHTTPTool(request, o.inputs(request.Auth), body.schema())
	if first.graphQL != nil {
		first.graphQL.describe(o.tool, body)
	}
	if reply != nil {
		o.tool.Output = reply.schema()
	}
	o.name()
}

func (o *operation) inputs(auth *apitool.Auth) (inputs []apitool.Input) {
	for _, argument := range o.samples[0].route.arguments {
		schema := apitool.Schema{"type": []any{"string", "integer"}}
		inputs = append(inputs, apitool.Input{Parameter: apitool.Parameter{Name: argument.name, In: "path"}, Schema: schema})
	}
	for _, place := range []string{"query", "header"} {
		shapes := map[string]*shape{}
		for _, s := range o.samples {
			for name, value := range s.parameters(place) {
				if !o.values.isPrivate(name) && (auth == nil || !strings.EqualFold(auth.Name, name)) {
					shapes[name] = o.values.merge(shapes[name], name, value, 0)
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(shapes)) {
			inputs = append(inputs, apitool.Input{Parameter: apitool.Parameter{Name: name, In: place}, Schema: shapes[name].schema()})
		}
	}
	return inputs
}

// parameters returns the query, or the headers that the application chose.
func (s *sample) parameters(place string) map[string]any {
	if place == "query" {
		return s.query
	}
	headers := map[string]any{}
	for name := range s.Header {
		if first, _, _ := strings.Cut(strings.ToLower(name), "-"); !lexicon.Among(browserHeaders, first) && !strings.HasPrefix(name, ":") {
			headers[name] = formText(s.Header.Get(name))
		}
	}
	return headers
}

func (o *operation) authOf(s *sample) *apitool.Auth {
	if scheme, _, _ := strings.Cut(strings.ToLower(s.Header.Get("Authorization")), " "); lexicon.Among(" bearer basic ", scheme) {
		return &apitool.Auth{Kind: scheme}
	} else if s.Header["Authorization"] != nil {
		return &apitool.Auth{Kind: "apiKey", In: "header", Name: "Authorization"}
	}
	for _, place := range []string{"header", "query"} {
		for _, name := range slices.Sorted(maps.Keys(s.parameters(place))) {
			if lexicon.CredentialIn(name) && !o.values.isPrivate(name) {
				return &apitool.Auth{Kind: "apiKey", In: place, Name: name}
			}
		}
	}
	if s.Header["Cookie"] != nil {
		return &apitool.Auth{Kind: "cookie"}
	}
	return nil
}

// name gives the tool the words of its request.
func (o *operation) name() {
	first, tool := o.samples[0], o.tool
	phrase := first.phrase()
	tool.Name, tool.Summary = lexicon.CamelCase(phrase), lexicon.Capitalised(strings.Join(phrase, " "))
	if r := first.route; r.endsInArgument {
		tool.Summary += " by " + strings.Join(lexicon.Words(r.arguments[len(r.arguments)-1].name), " ")
	}
}

func (s *sample) phrase() []string {
	if s.graphQL != nil {
		return s.graphQL.phrase()
	}
	subject := s.route.subject
	verbs := map[string]string{http.MethodPost: "create", http.MethodPut: "update", http.MethodPatch: "update"}
	verb, end := cmp.Or(verbs[s.Method], strings.ToLower(s.Method)), lexicon.Last(subject)
	switch {
	case s.route.endsInArgument || end == "":
	case lexicon.Among(lexicon.ActionWords, end):
		verb, subject = end, subject[:len(subject)-1]
	case s.Method == http.MethodGet && lexicon.IsPlural(end):
		verb = "list"
	case s.Method == http.MethodPost:
		subject = append(slices.Clone(subject[:len(subject)-1]), lexicon.Singular(end))
	}
	return append([]string{verb}, subject...)
}
