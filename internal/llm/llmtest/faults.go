package llmtest

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

func apiError(status int, kind, code, param, message string) Response {
	return Response{Status: status, Body: encode(object{
		"error": object{"message": message, "type": kind, "code": orNull(code), "param": orNull(param)},
	})}
}

// RateLimited is a temporary 429 that asks for a wait.
func RateLimited(wait time.Duration) Response {
	return apiError(http.StatusTooManyRequests, "requests", "rate_limit_exceeded", "", "Rate limit reached for requests.").
		WithHeader("Retry-After-Ms", strconv.FormatInt(wait.Milliseconds(), 10)).
		WithHeader("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
}

// QuotaExceeded is the 429 that no wait cures.
func QuotaExceeded() Response {
	return apiError(http.StatusTooManyRequests, "insufficient_quota", "insufficient_quota", "",
		"You exceeded your current quota, please check your plan and billing details.")
}

// RequestTooLarge is the 429 for one request that exceeds the per-minute token limit.
func RequestTooLarge() Response {
	return apiError(http.StatusTooManyRequests, "tokens", "rate_limit_exceeded", "",
		"Request too large for the model on tokens per min (TPM): Limit 30000, Requested 45000.")
}

// ContextOverflow refuses a prompt that is longer than the model's context.
func ContextOverflow() Response {
	return apiError(http.StatusBadRequest, "invalid_request_error", "context_length_exceeded", "messages",
		"Input tokens exceed the configured limit. Please reduce the length of the messages.")
}

// BadKey is a 401 that echoes the key.
func BadKey(key string) Response {
	return apiError(http.StatusUnauthorized, "invalid_request_error", "invalid_api_key", "", "Incorrect API key provided: "+key+".")
}

// UnknownModel is the 404 for a model's name.
func UnknownModel() Response {
	return apiError(http.StatusNotFound, "invalid_request_error", "model_not_found", "",
		"The model does not exist or you do not have access to it.")
}

// Unsupported rejects a parameter, such as "response_format" or "reasoning_effort".
func Unsupported(parameter string) Response {
	return apiError(http.StatusBadRequest, "invalid_request_error", "unsupported_parameter", parameter,
		"Unsupported parameter: '"+parameter+"' is not supported with this model.")
}

// ServerError is a 500. It asks for a short wait, which keeps tests quick.
func ServerError() Response {
	return apiError(http.StatusInternalServerError, "server_error", "", "", "The server had an error while processing your request.").
		WithHeader("Retry-After-Ms", "1")
}

// BadGateway is a proxy's HTML error page.
func BadGateway() Response {
	return Response{Status: http.StatusBadGateway, Body: "<html><body><h1>502 Bad Gateway</h1></body></html>"}.
		WithHeader("Content-Type", "text/html")
}

// ErrorIn200 is OpenRouter's error inside a successful response.
func ErrorIn200(code int, message string) Response {
	return Response{Status: http.StatusOK, Body: encode(object{"error": object{"code": code, "message": message}})}
}

// ArrayError is Gemini's error, which comes in an array.
func ArrayError(status int, message string) Response {
	return Response{Status: status, Body: encode([]object{{"error": object{"code": status, "message": message}}})}
}

// UpstreamError is how OpenRouter passes on a provider's error.
func UpstreamError(status int, message string) Response {
	raw := encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}})
	return Response{Status: status, Body: encode(object{"error": object{"code": status, "message": "Provider returned error", "metadata": object{"raw": raw}}})}
}

// RetryInfo is Gemini's 429, which has its pause in the body alone.
func RetryInfo(pause time.Duration) Response {
	details := []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": strconv.FormatFloat(pause.Seconds(), 'f', -1, 64) + "s"}}
	return Response{Status: http.StatusTooManyRequests, Body: encode([]object{{"error": object{
		"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED", "message": "Resource has been exhausted.", "details": details,
	}}})}
}

// Refuse answers with a refusal in place of content.
func Refuse(reason string) Response { return Response{Refusal: reason} }

// Cut stops a response halfway, as the output cap does.
func Cut(r Response) Response {
	content := []rune(r.Content)
	r.Content, r.FinishReason = string(content[:len(content)/2]), "length"
	return r
}

// CutStream streams some text and never ends it. Outside a stream it breaks the connection.
func CutStream(text string) Response { return Response{Content: text, Dropped: true} }

// Fenced puts a response in a markdown code block.
func Fenced(r Response) Response {
	r.Content = "```json\n" + r.Content + "\n```"
	return r
}

// Doubled says a response twice.
func Doubled(r Response) Response {
	r.Content += r.Content
	return r
}

// Thinking starts a response with visible thoughts.
func Thinking(thoughts string, r Response) Response {
	r.Content = "<think>\n" + thoughts + "\n</think>\n\n" + r.Content
	return r
}

// Reasoning starts a response with thoughts as gpt-oss has them on Bedrock, each in a tag of its own.
func Reasoning(r Response, thoughts ...string) Response {
	r.Content = "<reasoning>" + strings.Join(thoughts, "</reasoning><reasoning>") + "</reasoning>" + r.Content
	return r
}

// ThinksByDefault is a model of Ollama's, whose hidden thoughts use up the cap unless they are turned off.
func ThinksByDefault(r Response) func(Call) Response {
	return func(call Call) Response {
		if string(call.Body["reasoning_effort"]) != `"none"` {
			return Response{FinishReason: "length"}
		}
		return r
	}
}

// Hang answers only long after any client has given up.
func Hang() Response { return Response{Delay: time.Hour} }
