package chat

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"awr/internal/base/liveview"
	"awr/output"
)

// turn is one message of a chat being answered.
type turn struct {
	id     string
	server *Server
	*request
	// latest is the message, and earlier sums up those before it.
	latest, earlier string
	// sent warns of what a run that did not finish may have sent.
	sent string
	// kept is nil outside a conversation.
	kept *keeper
	// takeOver has the agent stop for the person.
	takeOver chan struct{}
	// maySend and target are of the step under way.
	maySend, wasDeclined bool
	target               *liveview.Scene
	// answer is what has been said, of which drawnLength was drawn.
	answer      strings.Builder
	drawnLength int

	mu  sync.Mutex
	out http.ResponseWriter
}

type fields map[string]any

func (t *turn) send(kind string, event fields) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if event["type"] = kind; t.kept != nil {
		t.draw(event)
		if err := t.kept.note(event); err != nil && kind == "done" {
			t.write(fields{"type": "notice", "content": "This answer could not be kept: " + err.Error()})
		}
	}
	t.write(event)
}

// draw adds the answer's HTML to a token. A long one is drawn in steps, so that the work stays linear.
func (t *turn) draw(event fields) {
	words, isToken := event["content"].(string)
	if isToken = isToken && event["type"] == "token"; isToken {
		t.answer.WriteString(words)
	}
	if length := t.answer.Len(); length > t.drawnLength && (!isToken || length > t.drawnLength+t.drawnLength/50) {
		if t.drawnLength = length; isToken {
			event["html"] = drawn(t.answer.String())
		} else {
			t.write(fields{"type": "token", "content": "", "html": drawn(t.answer.String())})
		}
	}
}

func (t *turn) write(event fields) {
	encoded, _ := json.Marshal(event) // Events are plain data.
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
		if t.kept != nil {
			return result{}, output.Crashed.Errorf("nobody answered the question in time, so the step was not taken").WithHint("Ask again when you are ready.")
		}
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
