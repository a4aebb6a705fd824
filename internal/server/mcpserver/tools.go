package mcpserver

import (
	"bytes"
	"context"
	"fmt"
	"reflect"

	"awr/internal/base/schema"
	"awr/internal/server/wire"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addTools lists the tools. Every client reads these words into its context, so they are few.
func (s *Server) addTools() {
	reads := mcp.ToolAnnotations{ReadOnlyHint: true}
	readsLocally := mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := mcp.ToolAnnotations{DestructiveHint: new(false)}
	changes := mcp.ToolAnnotations{DestructiveHint: new(true)}

	add(s, "fetch_page", reads, s.fetchPage,
		"Read a public page, PDF or Office file as markdown, with links as IDs. Give url, or page_id and link_id to follow a link, or page_id alone for more of a page.")
	add(s, "research", reads, s.research,
		"Answer a query from the web, with checked citations. After 50 s it returns a research_id to poll or stop.")
	add(s, "browse_action", changes, s.browseAction,
		"Run actions in order. With url (and service, for a saved login): in a one-off browser, then return the page. With browser_id: in that browser. No actions just reads the page.")
	add(s, "browse_screenshot", reads, s.browseScreenshot,
		"Take a picture of url (with service, signed in), or of a live browser. labels draws the IDs on it. A large one comes in parts.")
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
		`Click an element, wait for the page to settle and say what changed. A selector is CSS, text=Save, role=button[name="Save"] or a point X,Y.`)
	add(s, "browse_goto", adds, s.browseGoto,
		"Load url in a live browser.")
	add(s, "browse_debug", readsLocally, s.browseDebug,
		"List a live tab's errors (the default), console or requests. With number, give that request's headers and bodies.")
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
	add(s, "api_call", map[bool]mcp.ToolAnnotations{false: reads, true: changes}[s.allowWrites], s.apiCall,
		"Call a tool from api_search. Credentials are added for you. A long reply is trimmed to max_bytes.")
}

// add offers a tool whose schema comes from its arguments' struct tags. It returns either a
// [*mcp.CallToolResult] or a small value to send as JSON.
func add[Arguments any](s *Server, name string, annotations mcp.ToolAnnotations, run func(context.Context, Arguments) (any, error), description string) {
	fields := reflect.TypeFor[Arguments]()
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &annotations, InputSchema: wire.Schema(fields)}
	s.protocol.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		err := s.service.Call(ctx, func(ctx context.Context) (err error) {
			defer func() { // One call's bug must not take the live browsers with it.
				if fault := recover(); fault != nil {
					err = fmt.Errorf("internal error: %v", fault)
				}
			}()
			var arguments Arguments
			if err := decode(request, &arguments); err != nil {
				return err
			}
			value, err := run(ctx, arguments)
			if err == nil {
				result = success(value)
			}
			return err
		})
		if err != nil {
			result = prose(describe[Arguments](err))
			result.IsError = true
		}
		return result, nil
	})
}

// decode reads arguments as the HTTP API reads a body: lenient about types, which models often
// get wrong, and strict about names.
func decode(request *mcp.CallToolRequest, into any) error {
	written := request.Params.Arguments
	if string(written) == "null" {
		written = nil
	}
	object, err := schema.ReadObject(bytes.NewReader(written))
	if err != nil {
		return err
	}
	if reporting, ok := into.(*researchArguments); ok {
		reporting.request = request
	}
	return schema.Assign(reflect.ValueOf(into).Elem(), object, "")
}
