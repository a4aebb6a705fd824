package llm_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"awr/internal/llm"
	"awr/internal/llm/llmtest"
	"awr/output"
)

const key = "sk-secret-0123456789"

var (
	question = llm.Request{
		Messages: []llm.Message{{Role: llm.System, Content: "Decide."}, {Role: llm.Assistant}, {Role: llm.User, Content: "Well?"}},
		Actions: []llm.Action{{Name: "wait"}, {Name: "done", Fields: []llm.Field{
			{Name: "answer", Type: llm.String},
			{Name: "more", Type: llm.Nullable(llm.ListOf(llm.Object(llm.Field{Name: "kind", Type: llm.Enum("a", "b")})))},
		}}},
		MaxOutputTokens: 100,
	}
	done = llmtest.Decide("done", map[string]any{"answer": "42"})
)

func connect(t *testing.T, config llm.Config, answer func(llmtest.Call) llmtest.Response) (*llm.Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.Start(answer)
	t.Cleanup(server.Close)
	config.BaseURL, config.APIKey = server.URL+config.BaseURL, key
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	client.Hurry(time.Minute)
	return client, server
}

func TestComplete(t *testing.T) {
	counted := done
	counted.Usage = &llm.Usage{Input: 30, Output: 5, Cached: 20}
	uncounted := llmtest.Thinking(`{"action":"wait"}`, llmtest.Doubled(llmtest.Fenced(done)))
	uncounted.Usage = &llm.Usage{}
	client, server := connect(t, llm.Config{}, llmtest.Sequence(counted, uncounted))
	reply, err := client.Complete(t.Context(), question)
	if err != nil || reply.Usage != *counted.Usage || string(reply.Decision.Args) != `{"action":"done","answer":"42","more":null}` {
		t.Fatalf("got %+v, %v", reply, err)
	}
	if call := server.Calls()[0]; !call.Offers("wait") || call.Header.Get("Authorization") != "Bearer "+key || call.Has("temperature") {
		t.Errorf("sent %+v", call)
	}
	reply, err = client.Complete(t.Context(), question)
	if err != nil || reply.Decision.Action != "done" || reply.Usage.Input <= llm.SchemaTokens(question.Actions) || reply.Usage.Output == 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestFaults(t *testing.T) {
	for name, test := range map[string]struct {
		fault     llmtest.Response
		calls     int
		is        error
		permanent bool
	}{
		"rate limit":    {llmtest.RateLimited(time.Millisecond), 4, output.HTTPStatus, false},
		"long wait":     {llmtest.RateLimited(time.Hour), 1, output.HTTPStatus, false},
		"500":           {llmtest.ServerError(), 4, output.HTTPStatus, false},
		"told not to":   {llmtest.ServerError().WithHeader("X-Should-Retry", "false"), 1, output.HTTPStatus, false},
		"400":           {llmtest.ArrayError(400, "no "+key), 1, output.HTTPStatus, false},
		"told to":       {llmtest.ArrayError(400, "no").WithHeader("X-Should-Retry", "true"), 4, output.HTTPStatus, false},
		"HTML":          {llmtest.BadGateway(), 4, output.HTTPStatus, false},
		"dropped":       {llmtest.CutStream(""), 4, output.Network, false},
		"busy in a 200": {llmtest.ErrorIn200(502, "upstream failed"), 4, output.HTTPStatus, false},
		"402 in a 200":  {llmtest.ErrorIn200(402, "no credits"), 1, output.Forbidden, true},
		"quota":         {llmtest.QuotaExceeded(), 1, output.Forbidden, true},
		"key":           {llmtest.BadKey(key), 1, output.Forbidden, true},
		"masked key":    {llmtest.BadKey("sk-secret***6789"), 1, output.Forbidden, true},
		"key in array":  {llmtest.ArrayError(400, "API key not valid."), 1, output.Forbidden, true},
		"model":         {llmtest.UnknownModel(), 1, output.NotFound, true},
		"overflow":      {llmtest.ContextOverflow(), 1, llm.ErrContextOverflow, false},
		"too large":     {llmtest.RequestTooLarge(), 1, llm.ErrContextOverflow, false},
	} {
		for _, stream := range []bool{false, true} {
			client, server := connect(t, llm.Config{}, llmtest.Sequence(test.fault))
			var err error
			if stream {
				_, err = client.Stream(t.Context(), question, nil)
			} else {
				_, err = client.Complete(t.Context(), question)
			}
			if !errors.Is(err, test.is) || llm.IsPermanent(err) != test.permanent || len(server.Calls()) != test.calls ||
				strings.Contains(err.Error(), "secret") || output.HintOf(err) == "" {
				t.Errorf("%s, stream %v: %v after %d calls", name, stream, err, len(server.Calls()))
			}
		}
	}
}

func TestBadRepliesCostOneCall(t *testing.T) {
	for reason, response := range map[string]llmtest.Response{
		"refused": llmtest.Refuse("Not with " + key), "cut off": llmtest.Cut(done), "empty": llmtest.Say(""),
		"filter": {FinishReason: "content_filter"}, "not available": llmtest.Decide(key, nil),
	} {
		client, server := connect(t, llm.Config{}, llmtest.Sequence(response))
		reply, err := client.Complete(t.Context(), question)
		bad, ok := errors.AsType[*llm.BadReply](err)
		if !ok || !strings.Contains(bad.Reason, reason) || strings.Contains(bad.Reason, key) ||
			reply.Text != response.Content || reply.Usage.Input == 0 || len(server.Calls()) != 1 {
			t.Errorf("%s: %+v, %v", reason, reply, err)
		}
	}
}

func TestRejectedSettingsStayDropped(t *testing.T) {
	for parameter, model := range map[string]string{"response_format": "", "reasoning_effort": "", "max_tokens": "alias"} {
		client, server := connect(t, llm.Config{Model: model}, func(call llmtest.Call) llmtest.Response {
			switch {
			case !call.Has(parameter):
				return done
			case parameter == "max_tokens":
				return llmtest.ArrayError(http.StatusBadRequest, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
			}
			return llmtest.Unsupported(parameter)
		})
		var group sync.WaitGroup
		complete := func() {
			if _, err := client.Complete(t.Context(), question); err != nil {
				t.Errorf("%s: %v", parameter, err)
			}
		}
		for range 4 {
			group.Go(complete)
		}
		group.Wait()
		before := server.Calls()
		complete()
		if calls := server.Calls(); !calls[0].Has(parameter) || len(calls) != len(before)+1 || calls[len(before)].MaxOutputTokens != 100 {
			t.Errorf("%s: %d calls, then %d", parameter, len(before), len(calls))
		}
	}
}

func TestWaits(t *testing.T) {
	client, _ := connect(t, llm.Config{}, llmtest.Sequence(llmtest.RateLimited(50*time.Millisecond), done, llmtest.RateLimited(50*time.Second)))
	start := time.Now()
	if _, err := client.Complete(t.Context(), question); err != nil || time.Since(start) < 50*time.Millisecond {
		t.Errorf("a short wait: %v after %v", err, time.Since(start))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if _, err := client.Complete(ctx, question); !errors.Is(err, output.HTTPStatus) {
		t.Errorf("a wait past the deadline: %v", err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := client.Complete(ctx, question); output.KindOf(err) != output.Interrupted {
		t.Errorf("a cancelled wait: %v", err)
	}
	client, _ = connect(t, llm.Config{}, llmtest.Sequence(llmtest.Hang()))
	client.Hurry(50 * time.Millisecond)
	if _, err := client.Complete(t.Context(), question); !errors.Is(err, output.Timeout) {
		t.Errorf("a silent server: %v", err)
	}
}

func TestStream(t *testing.T) {
	whole := llmtest.Thinking("let me see", llmtest.Say("one two three"))
	whole.Usage = &llm.Usage{Input: 7, Output: 3}
	client, server := connect(t, llm.Config{}, llmtest.Sequence(llmtest.ServerError(), whole, llmtest.CutStream("one two")))
	var tokens []string
	reply, err := client.Stream(t.Context(), question, func(token string) { tokens = append(tokens, token) })
	if err != nil || strings.Join(tokens, "|") != "one |two |three" || reply.Text != "one two three" || reply.Usage != *whole.Usage {
		t.Errorf("got %q, %+v, %v", tokens, reply, err)
	}
	reply, err = client.Stream(t.Context(), question, nil)
	if !errors.Is(err, output.Network) || reply.Text != "one two" || reply.Usage.Output == 0 || len(server.Calls()) != 3 {
		t.Errorf("a cut stream gave %+v, %v", reply, err)
	}
}

func TestKeyInBaseURLStaysOutOfErrors(t *testing.T) {
	client, server := connect(t, llm.Config{BaseURL: "/?token=url-secret"}, llmtest.Sequence(llmtest.BadKey("url-secret")))
	for _, kind := range []error{output.Forbidden, output.Network} {
		if _, err := client.Complete(t.Context(), question); !errors.Is(err, kind) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
		server.Close()
	}
}

func TestNew(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "AWS_REGION", "AWS_DEFAULT_REGION"} {
		t.Setenv(name, "")
	}
	for config, want := range map[llm.Config]string{
		{}:                                 "Set OPENAI_API_KEY",
		{APIKey: key}:                      "openai/gpt-5.4-mini",
		{APIKey: "sk-secret\nmore"}:        "Copy the key",
		{BaseURL: "http://127.0.0.1:1/v1"}: "openai/gpt-5.4-mini",
		{BaseURL: "host/v1?key=secret"}:    "not an http",
		{Provider: "Anthropic"}:            "Set ANTHROPIC_API_KEY",
		{Provider: "bedrock"}:              "Set AWS_REGION",
		{Provider: "ollama"}:               "--model",
		{Provider: "llamacpp"}:             "llama.cpp/default",
		{Provider: "acme"}:                 "openai, anthropic",
	} {
		var got string
		if client, err := llm.New(config); err != nil {
			got = err.Error() + output.HintOf(err)
		} else {
			got = client.Name()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%+v gave %s, want %s", config, got, want)
		}
	}
}
