//go:build realmodel

package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"awr/internal/llm/llmtest"
)

// realModel returns a base URL for the llama-server that scripts/test-model.sh has started.
// Any refusal fails the test, where awr would quietly go on without its schema.
func realModel(t *testing.T) string {
	t.Helper()
	base, err := url.Parse(os.Getenv("AWR_TEST_MODEL_URL"))
	if err != nil || base.Host == "" {
		t.Fatal("AWR_TEST_MODEL_URL names no server: run 'make test-model'")
	}
	witness := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) { request.SetURL(base) },
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode != http.StatusOK {
				dump, _ := httputil.DumpResponse(response, true)
				t.Errorf("the server refused a call:\n%s", dump)
			}
			return nil
		},
	})
	t.Cleanup(witness.Close)
	return witness.URL
}

var chosenAction = regexp.MustCompile(`^\s*\{\s*"decision"\s*:\s*\{\s*"action"\s*:\s*"(\w+)"`)

// wantEnforced sends each schema of a scripted run to the real server, as a small model never
// reaches most states by itself. The prompt asks for no JSON, so only the schema can bring it.
func wantEnforced(t *testing.T, calls []llmtest.Call) (actions []string) {
	t.Helper()
	endpoint, sent := realModel(t)+"/chat/completions", map[string]bool{}
	for _, call := range calls {
		schema := call.Body["response_format"]
		if sent[string(schema)] {
			continue
		}
		sent[string(schema)], actions = true, append(actions, call.Actions...)
		body, _ := json.Marshal(map[string]any{
			"messages": []any{map[string]string{"role": "user", "content": "Hello."}}, "response_format": schema, "max_tokens": 64,
		})
		response, err := http.Post(endpoint, "application/json", bytes.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		raw, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		var reply struct {
			Choices []struct{ Message struct{ Content string } }
		}
		if json.Unmarshal(raw, &reply) != nil || len(reply.Choices) == 0 {
			t.Fatalf("%v gave %s", call.Actions, raw)
		}
		chosen := captures(chosenAction, reply.Choices[0].Message.Content)
		if len(chosen) == 0 || !call.Offers(chosen[0]) {
			t.Errorf("%v was not enforced: %s", call.Actions, reply.Choices[0].Message.Content)
		}
		t.Logf("%v: %v", call.Actions, chosen)
	}
	return actions
}

func TestRealModelEnforcesEverySearchSchema(t *testing.T) {
	d := deskWith(t, diligent)
	d.useEngine(buried(longBook(t))...)
	d.search(0, "--allow-private")
	wantAll(t, strings.Join(wantEnforced(t, d.model.Calls()), " ")+" ",
		"search ", "paginate ", "read_sections ", "delegate ", "delegate_parallel ", "done ")
}

// A model this small gives no useful answer, so this asks only for a clean end within the limits.
// They are tight because it tends to ramble up to the output cap, which follows maxTokens.
func TestRealModelSearchEnds(t *testing.T) {
	d, page := newDesk(t), timetable(t)
	d.write("llm-search.config.json", `{"limits": {"maxRounds": 4, "maxDepth": 1, "maxTokens": 9000, "maxSeconds": 1200}}`)
	defer func() {
		_, events := d.log(".")
		for _, event := range events {
			t.Logf("%s %s %.100q %.400q", event.Researcher, event.Kind, event.Text, event.Reply)
		}
	}()
	result := d.search(0, "--url", page, "--provider", "llama.cpp", "--base-url", realModel(t), "--json", "--debug").result()
	t.Logf("stopped by %s after %+v:\n%s", result.StoppedBy, result.Usage, result.Markdown())
	if used := result.Usage; used.Rounds > 4 || used.OutputTokens == 0 || used.TotalTokens > 9000 || result.Answer == "" {
		t.Errorf("got %+v", result)
	}
	for _, source := range result.Sources {
		if source.URL != page || slices.Contains(source.Quotes, "") {
			t.Errorf("cited %+v", source)
		}
	}
}
