package pilot

import (
	"slices"

	"awr/internal/llm"
)

func field(name string, of llm.Type, description string) llm.Field {
	return llm.Field{Name: name, Type: of, Description: description}
}

// action puts the note first, so that a model writes it before it chooses the arguments.
func action(name, description string, fields ...llm.Field) llm.Action {
	return llm.Action{Name: name, Description: description, Fields: append([]llm.Field{field("note", llm.Nullable(llm.String), "")}, fields...)}
}

var (
	refField  = field("ref", llm.String, "ID on the page")
	undoField = field("hard_to_undo", llm.Nullable(llm.Boolean), "")
	jsonField = field("arguments", llm.String, "a JSON object")

	clickAction = action("click", "Click a link, button, checkbox or radio.", refField, undoField)
	typeAction  = action("type", "Replace the text of a field.", refField, field("text", llm.Nullable(llm.String), ""),
		field("secret", llm.Nullable(llm.String), "name of a secret to type instead"), field("submit", llm.Nullable(llm.Boolean), "press Enter after it"), undoField)
	selectAction   = action("select", "Choose an option.", refField, field("option", llm.String, "its label"))
	menuAction     = action("menu", "Follow a path through the menus in one step.", field("path", llm.ListOf(llm.String), "labels, outermost first"), undoField)
	pressAction    = action("press", "Press a key.", field("key", llm.String, "as Escape"), undoField)
	hoverAction    = action("hover", "Point at something.", refField)
	scrollAction   = action("scroll", "Scroll, to make the page load more.", field("direction", llm.Enum("down", "up", "bottom"), ""))
	navigateAction = action("navigate", "Load an address.", field("url", llm.String, ""))
	backAction     = action("back", "Go back a page.")
	waitAction     = action("wait", "Wait for text to be shown, or for a moment.", field("text", llm.Nullable(llm.String), ""))
	readAction     = action("read", "See another part of a page that was cut.", field("find", llm.Nullable(llm.String), "words to look for"),
		field("offset", llm.Nullable(llm.Integer), "or the offset in the page's Note"))
	canvasAction = action("canvas_command", "Edit a canvas of nodes, on a page that has one. Begin with get_canvas_state.",
		field("name", llm.String, "get_canvas_state, add_node, remove_node, connect, disconnect, update_node_param, save, or one that the page names"), jsonField, undoField)
	searchAction   = action("search_tools", "Find API tools for a job.", field("query", llm.String, ""))
	describeAction = action("describe_tool", "See a tool's arguments.", field("name", llm.String, ""))
	callAction     = action("call_tool", "Call an API tool.", field("name", llm.String, ""), jsonField)
	handOffAction  = action("hand_off", "Have a person do what you cannot: a CAPTCHA, or a sign-in that you have no secret for.", field("message", llm.String, ""))
	doneAction     = action("done", "End, once the task is complete.", field("answer", llm.String, "what was done or found"))
	failAction     = action("fail", "End, if the task cannot be done.", field("reason", llm.String, ""))
)

// actions stay the same through a run, so that a provider can cache their schema.
func (f *flight) actions() []llm.Action {
	offered := []llm.Action{
		clickAction, typeAction, selectAction, menuAction, pressAction, hoverAction, scrollAction,
		navigateAction, backAction, waitAction, readAction, canvasAction,
	}
	if len(f.sight.Kinds) > 0 {
		offered = slices.DeleteFunc(offered, func(a llm.Action) bool {
			return !slices.Contains(f.sight.Kinds, Move{Action: a.Name}.browserAction().Kind)
		})
	}
	if len(f.Tools.Tools()) > 0 {
		offered = append(offered, searchAction, describeAction, callAction)
	}
	return append(offered, handOffAction, doneAction, failAction)
}
