// Package llmtest is a fake OpenAI-compatible server on loopback, for tests and benchmarks.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"awr/internal/base/web"
	"awr/internal/base/web/webtest"
	"awr/internal/llm"
)

// Call is one request that the server received.
type Call struct {
	Model           string
	Messages        []llm.Message
	Actions         []string // The names that the schema offers.
	Stream          bool
	MaxOutputTokens int
	Header          http.Header
	Body            map[string]json.RawMessage

	schema      json.RawMessage
	streamUsage bool
}

// Offers reports whether the schema allows an action.
func (c Call) Offers(name string) bool { return slices.Contains(c.Actions, name) }

// Has reports whether the request holds a parameter, such as "response_format".
func (c Call) Has(parameter string) bool { return c.Body[parameter] != nil }

// Text joins all the messages.
func (c Call) Text() string {
	contents := make([]string, len(c.Messages))
	for i, message := range c.Messages {
		contents[i] = message.Content
	}
	return strings.Join(contents, "\n")
}

// Server is a running fake.
type Server struct {
	URL string // The base URL, ending in /v1.

	server *webtest.Server
	answer func(Call) Response
	mu     sync.Mutex
	calls  []Call
}

// Start serves what answer returns. Calls run in parallel, so answer must be safe for that.
// A request that a real server would refuse gets a 400 and never reaches it.
func Start(answer func(Call) Response) *Server {
	s := &Server{answer: answer}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.serve)
	s.server = webtest.NewServer(routes.ServeHTTP)
	s.URL = s.server.URL + "/v1"
	return s
}

// Sequence answers with each response in turn, and then keeps to the last.
func Sequence(responses ...Response) func(Call) Response {
	var mu sync.Mutex
	return func(Call) Response {
		mu.Lock()
		defer mu.Unlock()
		next := responses[0]
		if len(responses) > 1 {
			responses = responses[1:]
		}
		return next
	}
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// Calls lists the requests so far, in order of arrival.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	call, err := parseCall(r)
	s.mu.Lock()
	s.calls = append(s.calls, call)
	s.mu.Unlock()
	if err != nil {
		apiError(http.StatusBadRequest, "invalid_request_error", "", "", err.Error()).write(w, call)
		return
	}
	response := s.answer(call)
	if web.Sleep(r.Context(), response.Delay) == nil {
		response.write(w, call)
	}
}

func parseCall(r *http.Request) (Call, error) {
	var request struct {
		Model               string
		Messages            []llm.Message
		Stream              bool
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		StreamOptions       struct {
			IncludeUsage bool `json:"include_usage"`
		} `json:"stream_options"`
		ResponseFormat *struct {
			JSONSchema struct {
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	call := Call{
		Model: request.Model, Messages: request.Messages, Stream: request.Stream, Header: r.Header,
		MaxOutputTokens: max(request.MaxTokens, request.MaxCompletionTokens), streamUsage: request.StreamOptions.IncludeUsage,
	}
	switch {
	case err != nil:
		return call, err
	case len(call.Messages) == 0 || slices.ContainsFunc(call.Messages, func(m llm.Message) bool { return m.Content == "" }):
		return call, errNoContent
	case request.ResponseFormat != nil:
		call.schema = request.ResponseFormat.JSONSchema.Schema
		if call.Actions, err = checkSchema(call.schema, request.ResponseFormat.JSONSchema.Strict); err != nil {
			return call, err
		}
	}
	err = json.Unmarshal(body, &call.Body)
	return call, err
}
