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

// action puts the note first, so that a model writes it before it chooses the arguments.
func action(name, description string, fields ...llm.Field) llm.Action {
	return llm.Action{Name: name, Description: description, Fields: append([]llm.Field{{Name: "note", Type: llm.String, Default: ""}}, fields...)}
}

// The agent's own actions, which are no kinds of [browser.Action].
var (
	undoField = llm.Field{Name: "hard_to_undo", Type: llm.Boolean, Default: false}
	jsonField = field("arguments", llm.String, "a JSON object")

	menuAction = action("menu", "Follow a path through the menus in one step.", field("path", llm.ListOf(llm.String), "labels, outermost first"), undoField)
	readAction = action("read", "See another part of a page that was cut.", field("find", llm.Nullable(llm.String), "words to look for"),
		field("offset", llm.Nullable(llm.Integer), "or the offset in the page's Note"))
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
	if !param.Required {
		offered.Type = llm.Nullable(offered.Type)
	}
	return offered
}

// actions stay the same through a run, so that a provider can cache their schema.
func (j *job) actions() []llm.Action {
	var offered []llm.Action
	offer := func(kind string, action llm.Action) {
		if len(j.observed.Kinds) == 0 || slices.Contains(j.observed.Kinds, kind) {
			offered = append(offered, action)
		}
	}
	for _, kind := range agentKinds() {
		offer(kind.Name, actionFor(kind))
	}
	offer(menuAction.Name, menuAction)
	offer(readAction.Name, readAction)
	if len(j.Tools.Tools()) > 0 {
		offered = append(offered, searchAction, describeAction, callAction)
	}
	return append(offered, handOffAction, doneAction, failAction)
}
