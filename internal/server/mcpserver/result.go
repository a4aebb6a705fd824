package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/server/wire"
	"awr/output"
	"awr/reader"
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

func encode(value any) string { return text.Printable(schema.JSON(value)) }

// describe words an error for the caller of a tool that takes these arguments.
func describe[Arguments any](err error) string {
	return strings.TrimSpace(fmt.Sprintf("Error (%s): %s\n%s", output.KindOf(err), strings.TrimSpace(err.Error()), hintFor[Arguments](err)))
}

// hintFor has its own advice where the tools offer a way that the shell lacks.
func hintFor[Arguments any](err error) string {
	refusal, _ := errors.AsType[reader.StatusError](err)
	switch kind := output.KindOf(err); {
	case kind == output.LoginExpired:
		return "Sign in again with browse_login."
	case kind == output.Blocked:
		return "awr solves no CAPTCHA. Use browse_open, and browse_handoff to let the user pass the check."
	case refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden:
		return "If the page needs a login, use browse_login, and then browse_action with that service."
	default:
		return dialectOf[Arguments]().HintOf(err)
	}
}

func dialectOf[Arguments any]() output.Dialect {
	fields := wire.Dialect(reflect.TypeFor[Arguments]())
	return output.Dialect{
		Usual: map[output.Kind]output.Hint{output.NoBrowser: output.Hintf("Ask the user to run 'awr doctor --install'.")},
		Spell: func(name, value string) string {
			if name == "tool" {
				return "browse_" + value
			}
			return fields.Spell(name, value)
		},
	}
}
