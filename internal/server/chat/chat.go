// Package chat serves the page agent and the researcher as a stream of events, and the page
// and the extension that show it.
package chat

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"awr/browser"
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

	// saving is held while a conversation's file changes.
	saving  sync.Mutex
	running running
	// masks has the [secret.Mask] of each conversation, since a later turn may repeat an earlier one's password.
	masks sync.Map

	screensMu sync.Mutex
	screens   map[*browser.Tab]*screen
}

// Register adds the chat's routes to the API, under its guards.
func (s *Server) Register() {
	s.API.Handle("POST /api/ai-chat/stream", http.HandlerFunc(s.stream))
	s.API.Answer("POST /api/ai-chat/command-result/{requestId}", s.takeResult)
	s.API.Answer("GET /api/ai-chat/options", s.options)
	s.API.Answer("POST /api/ai-chat/import", s.importAPI)
	s.API.Answer("GET /api/ai-chat/conversations", s.listConversations)
	s.API.Answer("GET /api/ai-chat/conversations/{id}", s.showConversation)
	s.API.Answer("DELETE /api/ai-chat/conversations/{id}", s.deleteConversation)
	s.API.Handle("GET /api/ai-chat/screen", http.HandlerFunc(s.watchScreen))
	s.API.Handle("POST /api/ai-chat/screen/input", http.HandlerFunc(s.receiveInput))
	s.API.Answer("POST /api/ai-chat/screen/take", s.takeOver)
	s.API.HandleOpen("GET /chat", http.HandlerFunc(servePage))
	s.API.HandleOpen("GET /chat/{file...}", http.HandlerFunc(servePage))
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
	// Conversation is the ID under which the turn is kept. With one, it has all that the chat's own page shows.
	Conversation string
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
	t := &turn{id: rand.Text(), server: s, request: &request{}, out: w, takeOver: make(chan struct{})}
	err := decode(r, t.request)
	if err == nil {
		t.latest, t.earlier, err = t.split()
	}
	if err == nil && t.Conversation != "" {
		defer s.running.begin(t.Conversation)()
		t.kept, err = s.newKeeper(r.Context(), t)
	}
	if err != nil {
		s.API.WriteError(w, err)
		return
	}
	// Only once the body is at its end does a disconnect cancel the request.
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	_ = http.NewResponseController(w).Flush() // The client learns that its message has arrived.
	work := t.act
	if t.Mode == "research" {
		work = t.research
	}
	status, err := work(r.Context())
	if err != nil && t.explain(r.Context(), err) != "" {
		t.send("error", fields{"content": t.explain(r.Context(), err), "code": output.KindOf(err)})
	}
	t.send("done", fields{"status": cmp.Or(status, "failed")})
}
