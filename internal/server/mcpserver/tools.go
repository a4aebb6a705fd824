package mcpserver

import (
	"bytes"
	"context"
	"fmt"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/server/httpapi"
	"awr/output"
)

// addTools lists the tools. Every client reads these words into its context, so they are few.
func (s *Server) addTools() {
	reads := mcp.ToolAnnotations{ReadOnlyHint: true}
	readsLocally := mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := mcp.ToolAnnotations{DestructiveHint: new(false)}
	changes := mcp.ToolAnnotations{DestructiveHint: new(true)}

	add(s, "fetch_page", reads, s.fetchPage,
		"Read a public page or PDF as markdown, with links as IDs. Give url, or page_id and link_id to follow a link, or page_id alone for more of a page.")
	add(s, "research", reads, s.research,
		"Answer a question by searching and reading the web, with quotes checked against their sources. May take minutes.")
	add(s, "browse_action", changes, s.browseAction,
		"Run actions in order. With url (and service, for a saved login): in a one-off browser, then return the page. With browser_id: in that browser. No actions just reads the page.")
	add(s, "browse_screenshot", reads, s.browseScreenshot,
		"Take a picture of url (with service, signed in), or of a live browser.")
	add(s, "browse_status", reads, s.browseStatus,
		"Describe a saved login, or without service list them. With url, check that it still opens that page.")
	add(s, "browse_login", adds, s.browseLogin,
		"Open a sign-in page, fill in stored credentials and hand it to the user, saving the login. Returns as browse_handoff does: poll that while waiting.")
	add(s, "browse_open", adds, s.browseOpen,
		"Open url in a browser that stays open, and return its browser_id. With service, its login is restored and saved. At most 3.")
	add(s, "browse_inspect", reads, s.browseInspect,
		"Read a live browser: forms (the default) lists fields, page gives markdown with IDs and takes the views, snapshot gives the accessibility tree.")
	add(s, "browse_fill", changes, s.browseFill,
		"Fill fields from value, keychain, or secret (the NAME of AWR_SECRET_NAME). A checkbox or radio takes true or false, a select an option.")
	add(s, "browse_click", changes, s.browseClick,
		"Click an element, wait for the page to settle and say what changed.")
	add(s, "browse_goto", adds, s.browseGoto,
		"Load url in a live browser.")
	add(s, "browse_handoff", adds, s.browseHandoff,
		"Give the browser to the user, as for a CAPTCHA. Show them live_view_url if there is one. Call again while status is waiting; until completed, only browse_close works on it.")
	add(s, "browse_close", changes, s.browseClose,
		"Save a live browser's login and close it.")
	add(s, "browse_list", readsLocally, s.browseList,
		"List the live browsers and their tabs.")
	add(s, "api_search", readsLocally, s.apiSearch,
		"Find tools for a task among the APIs that the user has imported.")
	add(s, "api_describe", readsLocally, s.apiDescribe,
		"Give the arguments and reply of a tool from api_search.")
	add(s, "api_call", map[bool]mcp.ToolAnnotations{false: reads, true: changes}[s.config.AllowWrites], s.apiCall,
		"Call a tool from api_search. Credentials are added for you. A long reply is trimmed to max_bytes.")
}

// add offers a tool whose schema comes from its arguments' struct tags. It returns either a
// [*mcp.CallToolResult] or a small value to send as JSON.
func add[Arguments any](s *Server, name string, annotations mcp.ToolAnnotations, run func(context.Context, Arguments) (any, error), description string) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &annotations, InputSchema: schemaOf(reflect.TypeFor[Arguments]())}
	s.protocol.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		ctx, leave, ok := s.calls.enter(withProgress(ctx, request))
		if !ok {
			return failure(errShuttingDown()), nil
		}
		defer leave()
		defer func() { // One call's bug must not take the live browsers with it.
			if fault := recover(); fault != nil {
				result = failure(fmt.Errorf("internal error: %v", fault))
			}
		}()
		var arguments Arguments
		if err := decode(request.Params.Arguments, &arguments); err != nil {
			return failure(err), nil
		}
		value, err := run(ctx, arguments)
		switch {
		case err == nil:
			return success(value), nil
		case s.calls.lifetime.Err() != nil:
			return failure(errShuttingDown()), nil
		default:
			return failure(err), nil
		}
	})
}

func errShuttingDown() error { return output.Interrupted.Errorf("the server is shutting down") }

// decode reads arguments as the HTTP API reads a body: lenient about types, which models often
// get wrong, and strict about names.
func decode(arguments []byte, into any) error {
	if string(arguments) == "null" {
		arguments = nil
	}
	if partial, ok := into.(interface{ setAside([]byte) []byte }); ok {
		arguments = partial.setAside(arguments)
	}
	return httpapi.ReadJSON(bytes.NewReader(arguments), into)
}

type progressKey struct{}

func withProgress(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	return context.WithValue(ctx, progressKey{}, request)
}

// progressOf returns a function that tells a call's client of each step, if it asked for that.
func progressOf(ctx context.Context) func(message string) {
	request, steps := ctx.Value(progressKey{}).(*mcp.CallToolRequest), 0.0
	return func(message string) {
		if token := request.Params.GetProgressToken(); token != nil {
			steps++
			// It fails only if the client is gone, which also ends the call.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: message})
		}
	}
}
