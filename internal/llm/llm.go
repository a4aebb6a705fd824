// Package llm talks to OpenAI-compatible chat models. It retries what can be retried, works
// around the differences between servers, and checks a model's choice of action in code.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/output"
)

// Role says who wrote a message.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
}

// Usage counts tokens. It is an estimate when the server reports none.
type Usage struct {
	Input  int `json:"inputTokens"`
	Output int `json:"outputTokens"`
	Cached int `json:"cachedTokens"` // The part of Input that was served from a cache.
}

// Total is the tokens read and written.
func (u Usage) Total() int { return u.Input + u.Output }

// Plus adds two counts.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Output + other.Output, u.Cached + other.Cached}
}

// Request is one question to a model.
type Request struct {
	Messages        []Message
	Actions         []Action // If any, the reply must choose one.
	MaxOutputTokens int      // Hidden reasoning counts too. 0 leaves it to the server.
}

// Reply is a model's answer.
type Reply struct {
	Text     string
	Usage    Usage
	Decision Decision
}

// Decision is the action that a model chose.
type Decision struct {
	Action string
	Args   json.RawMessage // An object with "action" and each of that action's fields, well typed.
}

// Client calls one model. It is safe for concurrent use.
type Client struct {
	provider   provider
	model, key string
	base       *url.URL
	header     http.Header
	http       *http.Client

	timeout, firstWait time.Duration

	// What the server has rejected is not sent again.
	noSchema, noEffort, noStreamUsage, otherCap atomic.Bool
}

// New checks a configuration, without using the network.
func New(config Config) (*Client, error) {
	p, err := findProvider(config.Provider)
	if err != nil {
		return nil, err
	}
	base, err := p.endpoint(config.BaseURL)
	if err != nil {
		return nil, err
	}
	key, err := p.key(config.APIKey, base)
	if err != nil {
		return nil, err
	}
	model := cmp.Or(strings.TrimSpace(config.Model), p.model)
	if model == "" {
		return nil, output.Usage.Errorf("%s has no default model", p.name).WithHint("Name one with %s.", output.Setting("model"))
	}
	header := http.Header{}
	if workspace := setting("ANTHROPIC_WORKSPACE_ID"); p.name == "anthropic" && workspace != "" {
		header.Set("Anthropic-Workspace-Id", workspace)
	}
	return &Client{
		provider: p, model: model, key: key, base: base, header: header,
		timeout: attemptTimeout, firstWait: firstWait,
		http: &http.Client{
			Transport: &http.Transport{
				Proxy:               func(r *http.Request) (*url.URL, error) { return web.Proxy(nil, r.URL) },
				ForceAttemptHTTP2:   true,
				MaxIdleConnsPerHost: 16,
				IdleConnTimeout:     time.Minute,
			},
			// The key and the prompt go only where the user sent them.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Name is "provider/model".
func (c *Client) Name() string { return c.provider.name + "/" + c.model }

// Complete is one model round: it retries a failed transport, but never asks for a repair.
// The reply's Text and Usage are filled even when the error is a [*BadReply].
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	var response openai.ChatCompletionResponse
	err := c.retry(ctx, request, func(ctx context.Context, api *openai.Client, body openai.ChatCompletionRequest) (err error) {
		if response, err = api.CreateChatCompletion(ctx, body); err != nil {
			return err
		}
		if len(response.Choices) == 0 || response.Choices[0].FinishReason == finishError {
			return errNoAnswer
		}
		return nil
	})
	if err != nil {
		return Reply{}, err
	}
	choice := response.Choices[0]
	written := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		written += part.Text
	}
	reply := Reply{Text: withoutThinking(written), Usage: usageOf(response.Usage, request, written+choice.Message.Refusal)}
	err = c.checkEnding(reply.Text, choice.Message.Refusal, choice.FinishReason)
	if err == nil && len(request.Actions) > 0 {
		reply.Decision, err = decide(reply.Text, request.Actions)
	}
	return reply, c.redactReason(err)
}

// finishError is how OpenRouter ends an answer whose provider failed midway.
const finishError openai.FinishReason = "error"

var errNoAnswer = errors.New("the response holds no answer")

func (c *Client) checkEnding(content, refusal string, finish openai.FinishReason) error {
	switch {
	case refusal != "":
		return badReply("You refused: %s", c.quote(refusal))
	case finish == openai.FinishReasonContentFilter:
		return badReply("A content filter stopped your reply. Word it differently.")
	case finish == openai.FinishReasonLength:
		return badReply("Your reply was cut off at the output limit. Send a shorter one.")
	case text.IsBlank(content):
		return badReply("Your reply was empty.")
	}
	return nil
}

const ollamaPort = "11434"

// body words a request in the way that this server is known to accept.
func (c *Client) body(request Request) openai.ChatCompletionRequest {
	body := openai.ChatCompletionRequest{Model: c.model}
	for _, message := range request.Messages {
		// go-openai leaves out empty content, which llama.cpp rejects, and Anthropic rejects blanks.
		if text.IsBlank(message.Content) {
			message.Content = "(empty)"
		}
		body.Messages = append(body.Messages, openai.ChatCompletionMessage{Role: string(message.Role), Content: message.Content})
	}
	// Only OpenAI insists on the newer name for the cap, and Ollama ignores it without a word.
	if reasons(c.model) || (c.base.Host == "api.openai.com") != c.otherCap.Load() {
		body.MaxCompletionTokens = request.MaxOutputTokens
	} else {
		body.MaxTokens = request.MaxOutputTokens //nolint:staticcheck // Deprecated by OpenAI alone.
	}
	if reasons(strings.TrimPrefix(c.model, "openai/")) && !c.noEffort.Load() {
		body.ReasoningEffort = "low"
	} else if (c.provider.name == "ollama" || c.base.Port() == ollamaPort) && !c.noEffort.Load() {
		body.ReasoningEffort = "none" // Its models would think until the cap is used up.
	}
	if len(request.Actions) > 0 && !c.noSchema.Load() {
		body.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "decision", Strict: true, Schema: schemaOf(request.Actions)},
		}
	}
	return body
}

// messageOverhead is what a chat template adds to each message, in tokens.
const messageOverhead = 4

func usageOf(reported openai.Usage, request Request, written string) Usage {
	// Gemini counts its thinking in the total alone.
	usage := Usage{Input: reported.PromptTokens, Output: reported.CompletionTokens}
	if usage.Input > 0 {
		usage.Output = max(usage.Output, reported.TotalTokens-usage.Input)
	} else {
		usage.Input = SchemaTokens(request.Actions)
		for _, message := range request.Messages {
			usage.Input += text.Tokens(message.Content) + messageOverhead
		}
	}
	if usage.Output <= 0 {
		usage.Output = text.Tokens(written)
	}
	if details := reported.PromptTokensDetails; details != nil {
		usage.Cached = min(max(details.CachedTokens, 0), usage.Input)
	}
	return usage
}
