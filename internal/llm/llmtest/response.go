package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"awr/internal/llm"
)

// Response is what the server does with a call.
type Response struct {
	Content, Refusal string
	FinishReason     string        // "stop" unless set.
	Usage            *llm.Usage    // About four bytes a token unless set. A zero one is not sent.
	Delay            time.Duration // Ends early if the client leaves.
	Dropped          bool          // The connection breaks: at once, or in a stream after Content.

	// With a Status, Body is sent as it is.
	Status int
	Header http.Header
	Body   string
}

type object = map[string]any

// Say answers with text.
func Say(text string) Response { return Response{Content: text} }

// Decide answers with an action and its arguments.
func Decide(action string, args map[string]any) Response {
	decision := object{"action": action}
	maps.Copy(decision, args)
	return Say(encode(object{"decision": decision}))
}

// After delays a response.
func (r Response) After(delay time.Duration) Response {
	r.Delay = delay
	return r
}

// WithHeader adds a header, such as X-Should-Retry.
func (r Response) WithHeader(name, value string) Response {
	header := http.Header{}
	maps.Copy(header, r.Header)
	header.Set(name, value)
	r.Header = header
	return r
}

func (r Response) write(w http.ResponseWriter, call Call) {
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), r.Header)
	// Like a real model, this one stops at the cap.
	if limit := call.MaxOutputTokens; limit > 0 && tokens(r.Content) > limit {
		r.Content, r.FinishReason = strings.ToValidUTF8(r.Content[:limit*bytesPerToken], ""), "length"
	}
	r.FinishReason = cmp.Or(r.FinishReason, "stop")
	switch {
	case r.Status != 0:
		w.WriteHeader(r.Status)
		fmt.Fprint(w, r.Body)
	case call.Stream:
		r.stream(w, call)
	case r.Dropped:
		panic(http.ErrAbortHandler)
	default:
		message := object{"role": "assistant", "content": orNull(r.Content), "refusal": orNull(r.Refusal)}
		fmt.Fprint(w, encode(object{
			"object": "chat.completion", "model": call.Model, "usage": r.usage(call),
			"choices": []object{{"index": 0, "message": message, "finish_reason": r.FinishReason}},
		}))
	}
}

func (r Response) stream(w http.ResponseWriter, call Call) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(usage object, choices ...object) {
		fmt.Fprintf(w, "data: %s\n\n", encode(object{"object": "chat.completion.chunk", "choices": append([]object{}, choices...), "usage": usage}))
		_ = http.NewResponseController(w).Flush()
	}
	for word := range strings.SplitAfterSeq(r.Content, " ") {
		send(nil, object{"delta": object{"content": word}, "finish_reason": nil})
	}
	if r.Dropped {
		return
	}
	send(nil, object{"delta": object{"refusal": orNull(r.Refusal)}, "finish_reason": r.FinishReason})
	if call.streamUsage {
		send(r.usage(call))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (r Response) usage(call Call) object {
	usage := cmp.Or(r.Usage, &llm.Usage{Input: tokens(call.Text()) + tokens(string(call.schema)), Output: tokens(r.Content + r.Refusal)})
	if usage.Total() == 0 {
		return nil
	}
	return object{
		"prompt_tokens": usage.Input, "completion_tokens": usage.Output, "total_tokens": usage.Total(),
		"prompt_tokens_details": object{"cached_tokens": usage.Cached},
	}
}

const bytesPerToken = 4

func tokens(s string) int { return (len(s) + bytesPerToken - 1) / bytesPerToken }

func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
