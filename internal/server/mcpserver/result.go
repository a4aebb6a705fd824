package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/base/text"
	"awr/internal/server/httpapi"
	"awr/output"
)

func success(value any) *mcp.CallToolResult {
	if result, ok := value.(*mcp.CallToolResult); ok {
		return result
	}
	encoded := encode(value)
	result := prose(encoded)
	result.StructuredContent = json.RawMessage(encoded)
	return result
}

// prose is a result of text alone. A structured copy would double it, and a structured summary
// would be all that some clients show.
func prose(parts ...string) *mcp.CallToolResult {
	result := new(mcp.CallToolResult)
	for _, part := range parts {
		result.Content = append(result.Content, &mcp.TextContent{Text: text.Printable(part)})
	}
	return result
}

func encode(value any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Results are plain data.
	return text.Printable(strings.TrimSpace(encoded.String()))
}

func failure(err error) *mcp.CallToolResult {
	result := prose(describe(err))
	result.IsError = true
	return result
}

func describe(err error) string {
	return strings.TrimSpace(fmt.Sprintf("Error (%s): %s\n%s", output.KindOf(err), strings.TrimSpace(err.Error()), hintFor(err)))
}

// hintFor replaces the hints that speak of flags, which a tool's caller cannot pass. A whole
// command is for the user to run, and stays.
func hintFor(err error) string {
	kind, hint := output.KindOf(err), output.HintOf(err)
	switch {
	case kind == output.LoginExpired:
		return "Sign in again with browse_login."
	case kind == output.Blocked:
		return "awr solves no CAPTCHA. Use browse_open, and browse_handoff to let the user pass the check."
	case kind == output.NoBrowser && hint == output.HintOf(kind):
		return "Ask the user to run 'awr doctor --install'."
	case !strings.Contains(hint, "--") || strings.Contains(hint, "awr "):
		return hint
	case kind == output.Timeout:
		return "Try again. An action takes timeoutMs."
	case kind == output.HTTPStatus && strings.Contains(hint, "--header"):
		return "If the page needs a login, use browse_login, and then browse_action with that service."
	default:
		return httpapi.InFieldTerms(hint)
	}
}
