package pilot

import (
	"cmp"
	"slices"

	"awr/browser"
	"awr/internal/llm"
)

func field(name string, of llm.Type, description string) llm.Field {
	return llm.Field{Name: name, Type: of, Description: description}
}

// optional may be left empty. That costs no union, of which Anthropic takes 16 in all.
func optional(name string, of llm.Type, description string) llm.Field {
	offered := field(name, of, description)
	offered.Default = map[string]any{"string": "", "integer": 0, "boolean": false}[of.Type]
	return offered
}

// action puts the note first, so that a model writes it before it chooses the arguments.
func action(name, description string, fields ...llm.Field) llm.Action {
	return llm.Action{Name: name, Description: description, Fields: append([]llm.Field{{Name: "note", Type: llm.String, Default: ""}}, fields...)}
}

// The agent's own actions, which are no kinds of [browser.Action].
var (
	undoField = llm.Field{Name: "hard_to_undo", Type: llm.Boolean, Default: false}
	jsonField = field("arguments", llm.String, "a JSON object")
	stepList  = llm.ListOf(llm.Object(
		field("do", llm.Enum("type", "select", "click", "press"), ""), optional("ref", llm.String, ""),
		optional("value", llm.String, "the text, the option's label or the key"), optional("secret", llm.String, "name of a secret to type instead"), undoField,
	))

	menuAction = action("menu", "Follow a path through the menus in one step.", field("path", llm.ListOf(llm.String), "labels, outermost first"), undoField)
	readAction = action("read", "See another part of a page that was cut.", optional("find", llm.String, "words to look for"),
		optional("offset", llm.Integer, "or the offset in the page's Note"))
	stepsAction   = action("steps", "Take several steps on this page, such as a whole form and its submit. It stops at the first surprise.", field("steps", stepList, ""))
	extractAction = action("extract", "Keep records from this page for the user, in a store that is never cut.",
		field("records", llm.String, "a JSON list of up to 40 objects, with values as the page has them unless the schema wants another form"),
		optional("replaces_last", llm.Boolean, "true to correct your last extract"),
		optional("then_click", llm.String, "ID of what leads to the next page"))
	searchAction   = action("search_tools", "Find API tools for a job.", field("query", llm.String, ""))
	describeAction = action("describe_tool", "See a tool's arguments.", field("name", llm.String, ""))
	callAction     = action("call_tool", "Call an API tool.", field("name", llm.String, ""), jsonField)
	handOffAction  = action("hand_off", "Have a person do what you cannot: a CAPTCHA, or a sign-in that you have no secret for.", field("message", llm.String, ""))
	doneAction     = action("done", "End, once the task is complete.", field("answer", llm.String, "what was done or found"))
	failAction     = action("fail", "End, if the task cannot be done.", field("reason", llm.String, ""))
)

// actionFor offers a kind to a model.
func actionFor(kind browser.Kind) llm.Action {
	var fields []llm.Field
	for _, param := range kind.Params {
		fields = append(fields, fieldFor(kind, param))
	}
	if !isHarmless(kind.Name) {
		fields = append(fields, undoField)
	}
	return action(nameOf(kind), cmp.Or(spellings[kind.Name].help, kind.Help+"."), fields...)
}

func fieldFor(kind browser.Kind, param browser.Param) llm.Field {
	if spelled, ok := spellings[kind.Name].params[param.Name]; ok {
		return spelled
	}
	offered := field(param.Name, llm.String, param.Help)
	if param.Name == "ref" {
		offered.Description = "ID on the page"
	} else if len(param.Choices) > 0 {
		offered.Type = llm.Enum(param.Choices...)
	}
	switch new(browser.Action).Param(param.Name).(type) {
	case *bool:
		offered.Type, offered.Default = llm.Boolean, false
		return offered
	case *[]string:
		offered.Type = llm.ListOf(offered.Type)
		return offered
	case *int:
		offered.Type = llm.Integer
	}
	if !param.Required && len(param.Choices) == 0 {
		return optional(offered.Name, offered.Type, offered.Description)
	} else if !param.Required { // Gemini refuses an empty choice.
		offered.Type = llm.Nullable(offered.Type)
	}
	return offered
}

// actions are those that apply. One that depends on the page comes last, so that a provider can cache the rest.
func (r *run) actions() []llm.Action {
	var offered, onThisPage []llm.Action
	takes := func(kind string) bool { return len(r.observed.Kinds) == 0 || slices.Contains(r.observed.Kinds, kind) }
	for _, kind := range agentKinds() {
		if isCanvas := nameOf(kind) == canvasCommand; takes(kind.Name) && !isCanvas {
			offered = append(offered, actionFor(kind))
		} else if takes(kind.Name) && r.observed.HasCanvas {
			onThisPage = append(onThisPage, actionFor(kind))
		}
	}
	if takes(menuAction.Name) { // A menu that is drawn on a click or a hover is in no map.
		offered = append(offered, menuAction)
	}
	if takes(stepsAction.Name) {
		offered = append(offered, stepsAction, readAction)
	}
	if r.Extracts {
		offered = append(offered, extractAction)
	}
	if len(r.Tools.Tools()) > 0 {
		offered = append(offered, searchAction, describeAction, callAction)
	}
	return slices.Concat(offered, []llm.Action{handOffAction, doneAction, failAction}, onThisPage)
}
