package traffic

import (
	"net/http"
	"net/url"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
)

// ReplySchema describes the JSON among some replies, or is nil without any. prose learns their credentials.
func ReplySchema(replies []string, prose *lexicon.Prose) apitool.Schema {
	seen := values{}
	var decoded []any
	for _, reply := range replies {
		if value, ok := decodeJSON(reply); ok {
			decoded = append(decoded, value)
			seen.learn("", value)
			prose.Learn("", value)
		}
	}
	var shared *shape
	for _, value := range decoded {
		shared = seen.merge(shared, "", value, 0)
	}
	if shared == nil {
		return nil
	}
	return shared.schema()
}

// AddGraphQL has a tool send an operation, with a variable for each literal that is no constant.
// isGuessed is set if that made any.
func AddGraphQL(tool *apitool.Tool, query, operationName string, isConstant func(name, literal string) bool) (isGuessed, ok bool) {
	s := &sample{url: &url.URL{}, body: map[string]any{"query": query, "operationName": operationName}}
	if !s.readGraphQL() || s.graphQL == nil {
		return false, false
	}
	s.graphQL.isConstant = isConstant
	s.graphQL.strip(values{})
	tool.HTTP.Method, tool.HTTP.GraphQL = http.MethodPost, &s.graphQL.GraphQL
	s.graphQL.describe(tool, nil)
	return s.graphQL.guessed, true
}
