package research

import (
	_ "embed"
	"fmt"
	"slices"

	"awr/internal/llm"
)

var (
	//go:embed prompts/system.txt
	systemPrompt string
	//go:embed prompts/lead.txt
	leadPrompt string
	//go:embed prompts/child.txt
	childPrompt string
)

var (
	taskFields = []llm.Field{
		{Name: "task", Type: llm.String, Description: "what to find out, complete in itself"},
		{Name: "open", Type: llm.String, Default: "", Description: `ID of a result, link or page that it starts on, as R2 or P1.L7, or ""`},
		{Name: "query", Type: llm.String, Default: "", Description: `or keywords whose results it starts with, or ""`},
	}
	thenDone      = llm.Field{Name: "then_done", Type: llm.Boolean, Default: false, Description: "true if you have nothing to add: their reports become yours"}
	closingFields = []llm.Field{
		{Name: "coverage", Type: llm.String, Default: "", Description: "what was looked at, in a sentence"},
		{Name: "gaps", Type: llm.ListOf(llm.String), Description: "what is still unknown"},
	}
)

var (
	searchAction = llm.Action{
		Name: "search", Description: "Search for pages.",
		Fields: []llm.Field{{Name: "query", Type: llm.String, Description: "a few keywords"}},
	}
	paginateAction = llm.Action{Name: "paginate", Description: "Continue what was last shown in part: more results, or more of the page."}
	readAction     = llm.Action{
		Name: "read_sections", Description: "Open a page yourself, or read more of the one that you have.",
		Fields: []llm.Field{
			{Name: "open", Type: llm.String, Default: "", Description: `ID of a result or link, or "" for your page`},
			{Name: "sections", Type: llm.ListOf(llm.Integer), Description: "numbers from the outline"},
			{Name: "find", Type: llm.String, Default: "", Description: "or words to look for, in the page's language"},
		},
	}
	delegateAction = llm.Action{Name: "delegate", Description: "Give a task to a new researcher and wait for its report.", Fields: taskFields}
	parallelAction = llm.Action{
		Name: "delegate_parallel", Description: "Give independent tasks to several researchers at once.",
		Fields: []llm.Field{{Name: "tasks", Type: llm.ListOf(llm.Object(taskFields...))}},
	}
	doneAction = llm.Action{
		Name: "done", Description: "Report and end.",
		Fields: slices.Concat([]llm.Field{{Name: "findings", Type: llm.ListOf(llm.Object(
			llm.Field{Name: "claim", Type: llm.String, Description: "in a few words"},
			llm.Field{Name: "evidence", Type: llm.ListOf(llm.Object(
				llm.Field{Name: "source", Type: llm.String, Description: "ID of a page or a result, as P1 or R2"},
				llm.Field{Name: "quote", Type: llm.String, Description: "copied exactly"},
			))},
		))}}, closingFields, []llm.Field{{Name: "next", Type: llm.ListOf(llm.String), Description: "IDs of unopened results or links worth opening"}}),
	}
	dataFields = []llm.Field{
		{Name: "data", Type: llm.String, Description: "JSON that fits the user's schema"},
		{Name: "data_evidence", Type: llm.ListOf(llm.Object(
			llm.Field{Name: "path", Type: llm.String, Description: "of a value or a whole record, as /0/price or /0"},
			llm.Field{Name: "evidence", Type: llm.ListOf(llm.String), Description: "IDs, as E1"},
		))},
	}
)

// done is the lead's way to answer, or another's to report.
func (s *researcher) done() llm.Action {
	if s.depth > 0 {
		return doneAction
	}
	fields := []llm.Field{{Name: "answer", Type: llm.String, Description: "markdown that cites evidence, as [E1]"}}
	if s.schema != nil {
		fields = append(fields, dataFields...)
	}
	return llm.Action{Name: doneAction.Name, Description: "Write the answer and end.", Fields: append(fields, closingFields...)}
}

// actions are those of the researcher's state. It has few states, since a provider's cache
// holds only while the schema stays the same.
func (s *researcher) actions() []llm.Action {
	var allowed []llm.Action
	offer := func(action llm.Action, when bool) {
		if action.Name == delegateAction.Name && s.depth > 0 || action.Name == parallelAction.Name && s.depth > 0 {
			action.Fields = append(slices.Clone(action.Fields), thenDone)
		}
		if when {
			allowed = append(allowed, action)
		}
	}
	_, _, explores := s.budget.left()
	canRead := s.depth > 0 && (explores > 0 || s.page != nil && !s.sawWholePage)
	offer(searchAction, s.canSearch() && s.depth > 0)
	offer(paginateAction, canRead || s.canSearch() && s.depth > 0)
	offer(readAction, canRead)
	offer(delegateAction, s.vacancies() > 0)
	offer(parallelAction, s.vacancies() > 1)
	offer(s.done(), s.mayReport())
	return allowed
}

func (s *researcher) canSearch() bool {
	_, searches, _ := s.budget.left()
	return s.library.engine != nil && searches > 0
}

// mayReport is false for a lead that has delegated nothing, and so could only guess.
func (s *researcher) mayReport() bool { return s.depth > 0 || s.children > 0 || s.earlier != nil }

// instructions start a prompt with what all calls in one state share. The date comes last, so that
// a cached prefix outlasts the day.
func (s *researcher) instructions(actions []llm.Action) string {
	role := childPrompt
	if s.depth == 0 {
		role = leadPrompt
	}
	return systemPrompt + "\n" + role + "\n" + llm.Describe(actions) + "\nToday is " + s.started.Format("Monday, 2 January 2006") + "."
}

// menu ends a prompt with what is left. It is not kept in the transcript.
func (s *researcher) menu(actions []llm.Action) string {
	if len(actions) == 1 && actions[0].Name == doneAction.Name {
		return `Choose "done" now, with what you have.`
	}
	rounds, searches, explores := s.budget.left()
	if s.library.engine == nil {
		searches = 0
	}
	menu := fmt.Sprintf("Left for the whole team: %d model calls, %d searches, %d pages to open. ", rounds, searches, explores)
	if atOnce := s.vacancies(); atOnce > 0 {
		return menu + fmt.Sprintf("You may start up to %d researchers at once.", atOnce)
	}
	return menu + "You cannot delegate."
}
