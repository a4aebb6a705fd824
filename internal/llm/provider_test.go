package llm_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"awr/internal/llm"
	"awr/internal/llm/llmtest"
)

func TestOpenRouterIsHeldToTheSchemaAndGivesItsCause(t *testing.T) {
	client, server := connect(t, llm.Config{Provider: "openrouter"}, llmtest.Sequence(
		llmtest.UpstreamError(400, "prompt is too long: 210000 tokens"), llmtest.UpstreamError(400, "The compiled grammar is too large"), done))
	if _, err := client.Complete(t.Context(), question); !errors.Is(err, llm.ErrContextOverflow) || !strings.Contains(err.Error(), "Provider returned error: prompt is too long") {
		t.Errorf("got %v", err)
	}
	_, err := client.Complete(t.Context(), question)
	if calls := server.Calls(); err != nil || string(calls[1].Body["provider"]) != `{"require_parameters":true}` || calls[2].Has("response_format") {
		t.Errorf("got %v after %+v", err, calls)
	}
}

func TestGeminisPauseIsReadFromTheBody(t *testing.T) {
	client, server := connect(t, llm.Config{Provider: "gemini", Model: "m"}, llmtest.Sequence(llmtest.RetryInfo(time.Millisecond), llmtest.RetryInfo(time.Hour), done))
	if _, err := client.Complete(t.Context(), question); err == nil || len(server.Calls()) != 2 || server.Calls()[0].Has("provider") {
		t.Errorf("got %v after %d calls, want no try within the hour", err, len(server.Calls()))
	}
}

func TestBedrocksDraftIsNoDecision(t *testing.T) {
	thoughts := []string{"Let me see. ", `Maybe {"decision": {"action": "wait"}}`, " No."}
	client, _ := connect(t, llm.Config{}, llmtest.Sequence(llmtest.Reasoning(done, thoughts...), llmtest.Reasoning(llmtest.Say("It is <b>."), thoughts...)))
	if reply, err := client.Complete(t.Context(), question); err != nil || reply.Decision.Action != "done" {
		t.Errorf("got %+v, %v", reply, err)
	}
	shown := ""
	if _, err := client.Stream(t.Context(), question, func(token string) { shown += token }); err != nil || shown != "It is <b>." {
		t.Errorf("streamed %q, %v", shown, err)
	}
}

func TestOllamaIsToldNotToThink(t *testing.T) {
	client, _ := connect(t, llm.Config{Provider: "ollama", Model: "qwen3"}, llmtest.ThinksByDefault(done))
	if _, err := client.Complete(t.Context(), question); err != nil {
		t.Error(err)
	}
}

func TestDefaultsHoldAtAnyDepth(t *testing.T) {
	row := llm.Object(llm.Field{Name: "text", Type: llm.String, Default: ""}, llm.Field{Name: "count", Type: llm.Integer, Default: 0})
	client, _ := connect(t, llm.Config{}, llmtest.Sequence(llmtest.Say(`{"action": "fill", "rows": [{"text": "null", "count": "null"}, {}]}`)))
	reply, err := client.Complete(t.Context(), llm.Request{Messages: question.Messages, Actions: []llm.Action{{Name: "fill", Fields: []llm.Field{{Name: "rows", Type: llm.ListOf(row)}}}}})
	if want := `{"action":"fill","rows":[{"count":0,"text":"null"},{"count":0,"text":""}]}`; err != nil || string(reply.Decision.Args) != want {
		t.Errorf("got %s, %v", reply.Decision.Args, err)
	}
}
