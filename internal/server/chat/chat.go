// Package chat serves the page agent and the researcher as a stream of events, and the page
// and the extension that show it.
package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/internal/server/httpapi"
	"awr/output"
)

const (
	// wholeMessages are passed on as they are, and summedMessages before them as a line each.
	wholeMessages, summedMessages = 4, 20
	longestMessage, longestLine   = 1200, 140
)

// Server answers chats. Its keys never leave it.
type Server struct {
	API *httpapi.Server

	// awaited has a channel for each page command or question that a client has yet to answer.
	awaited    sync.Map
	unfinished unfinished
}

// Register adds the chat's routes to the API, under its guards.
func (s *Server) Register() {
	s.API.Handle("POST /api/ai-chat/stream", http.HandlerFunc(s.stream))
	s.API.Answer("POST /api/ai-chat/command-result/{requestId}", s.takeResult)
	s.API.Answer("GET /api/ai-chat/options", s.options)
	s.API.Answer("POST /api/ai-chat/import", s.importAPI)
	s.API.Handle("GET /chat", http.HandlerFunc(servePage))
	s.API.Handle("GET /chat/{file...}", http.HandlerFunc(servePage))
}

// request is the body of a chat's turn. Clients send more, which is ignored.
type request struct {
	Messages []struct{ Role, Content string }
	Provider string
	Model    string
	Summary  string          `json:"conversation_summary"`
	Context  *pageContext    `json:"page_context"`
	Canvas   json.RawMessage `json:"canvas_state"`

	// Mode is "research", or else the agent acts. Interactive clients answer confirm events.
	Mode        string
	Interactive bool
	// These choose the server's own tab, and the tools.
	Profile, TargetID, URL, Collection string
	NewTab                             bool
}

func decode(r *http.Request, into any) error {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return output.TooLarge.Errorf("the body is over 1 MB").WithHint("Send less.")
		}
		return output.Usage.Errorf("the body is not the JSON that this route takes: %w", err)
	}
	return nil
}

// split returns the latest message, and a summary of those before it.
func (r *request) split() (latest, earlier string, err error) {
	last := len(r.Messages) - 1
	if last < 0 || r.Messages[last].Role != "user" || text.IsBlank(r.Messages[last].Content) {
		return "", "", output.Usage.Errorf("messages must end with one from the user").WithHint(`Send {"messages": [{"role": "user", "content": "..."}]}.`)
	}
	var lines []string
	// The newest come first, since a prompt that is too long is cut from the end.
	for age, message := range r.newestFirst(last) {
		limit := longestLine
		if age < wholeMessages {
			limit = longestMessage
		}
		lines = append(lines, text.Clip(message.Role, 12)+": "+text.Clip(text.Line(message.Content), limit))
	}
	if r.Summary != "" {
		lines = append(lines, "Before that: "+text.Clip(text.Printable(r.Summary), summedMessages*2*longestLine))
	}
	if len(lines) > 0 {
		earlier = "(newest first)\n" + strings.Join(lines, "\n")
	}
	return r.Messages[last].Content, earlier, nil
}

func (r *request) newestFirst(before int) []struct{ Role, Content string } {
	recent := slices.Clone(r.Messages[max(before-wholeMessages-summedMessages, 0):before])
	slices.Reverse(recent)
	return recent
}

// model lays a client's choice over the server's. Another provider never gets the server's
// base URL, to which its key would be sent.
func (s *Server) model(r *request) llm.Config {
	config := llm.Config(s.API.Service.Config().Research.Model)
	provider := strings.Replace(strings.ToLower(r.Provider), "google", "gemini", 1)
	if provider != "" && provider != strings.ToLower(cmp.Or(config.Provider, "openai")) {
		config = llm.Config{Provider: provider}
	}
	config.Model = cmp.Or(r.Model, config.Model)
	return config
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	t := &turn{id: rand.Text(), server: s, request: &request{}, out: w}
	err := decode(r, t.request)
	if err == nil {
		t.latest, t.earlier, err = t.split()
	}
	if err != nil {
		s.API.WriteError(w, err)
		return
	}
	// Only once the body is at its end does a disconnect cancel the request.
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	work := t.act
	if t.Mode == "research" {
		work = t.research
	}
	status, err := work(r.Context())
	if err != nil {
		content := strings.TrimSpace(strings.TrimSpace(err.Error()+"\n"+output.HintOf(err)) + "\n" + t.sent)
		t.send("error", fields{"content": text.Printable(content), "code": output.KindOf(err)})
	}
	t.send("done", fields{"status": cmp.Or(status, "failed")})
}

// turn is one message of a chat being answered.
type turn struct {
	id     string
	server *Server
	*request
	// latest is the message, and earlier sums up those before it.
	latest, earlier string
	// sent warns of what a run that did not finish may have sent.
	sent string

	mu  sync.Mutex
	out http.ResponseWriter
}

type fields map[string]any

func (t *turn) send(kind string, event fields) {
	event["type"] = kind
	encoded, _ := json.Marshal(event) // Events are plain data.
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Fprintf(t.out, "data: %s\n\n", encoded)
	_ = http.NewResponseController(t.out).Flush() // A client that has left cancels the request.
}

func (t *turn) say(words string) { t.send("token", fields{"content": words}) }

func (t *turn) sendUsage(input, output int) {
	t.send("token_usage", fields{"usage": fields{"inputTokens": input, "outputTokens": output, "totalTokens": input + output}})
}

// result is a client's answer to a page command or a question.
type result struct {
	Success     bool
	Result      json.RawMessage
	Error       string
	PageContext *pageContext
}

// ask sends an event with a request ID, and waits for the client to post its result.
func (t *turn) ask(ctx context.Context, kind string, event fields, patience time.Duration) (result, error) {
	id, answered := rand.Text(), make(chan result, 1)
	t.server.awaited.Store(id, answered)
	defer t.server.awaited.Delete(id)
	event["requestId"] = id
	t.send(kind, event)
	select {
	case answer := <-answered:
		return answer, nil
	case <-time.After(patience):
		return result{}, output.Crashed.Errorf("the client sent no result within %s", patience).WithHint("Post one to /api/ai-chat/command-result/{requestId}.")
	case <-ctx.Done():
		return result{}, ctx.Err()
	}
}

func (s *Server) takeResult(r *http.Request) (any, error) {
	var posted result
	if err := decode(r, &posted); err != nil {
		return nil, err
	}
	waiting, found := s.awaited.LoadAndDelete(r.PathValue("requestId"))
	if !found {
		return nil, output.NotFound.Errorf("nothing is waiting for that result").WithHint("It was answered already, or its run has ended.")
	}
	waiting.(chan result) <- posted
	return fields{"ok": true}, nil
}
