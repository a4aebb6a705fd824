package research

import (
	_ "embed"
	"fmt"
	"strings"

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

var taskFields = []llm.Field{
	{Name: "task", Type: llm.String, Description: "what to find out, complete in itself"},
	{Name: "open", Type: llm.Nullable(llm.String), Description: "ID of a result or link to open for it, as R2 or P1.L7"},
}

var (
	searchAction = llm.Action{
		Name: "search", Description: "Search for pages.",
		Fields: []llm.Field{{Name: "query", Type: llm.String, Description: "a few keywords"}},
	}
	paginateAction = llm.Action{Name: "paginate", Description: "Continue what was last shown in part: more results, or more of the page."}
	readAction     = llm.Action{
		Name: "read_sections", Description: "Read more of your page.",
		Fields: []llm.Field{
			{Name: "sections", Type: llm.ListOf(llm.Integer), Description: "numbers from the outline"},
			{Name: "find", Type: llm.Nullable(llm.String), Description: "or words to look for, in the page's language"},
		},
	}
	delegateAction = llm.Action{Name: "delegate", Description: "Give a task to a new researcher and wait for its report.", Fields: taskFields}
	parallelAction = llm.Action{
		Name: "delegate_parallel", Description: "Give independent tasks to several researchers at once.",
		Fields: []llm.Field{{Name: "tasks", Type: llm.ListOf(llm.Object(taskFields...))}},
	}
	doneAction = llm.Action{
		Name: "done", Description: "Report and end.",
		Fields: []llm.Field{
			{Name: "answer", Type: llm.ListOf(llm.Object(
				llm.Field{Name: "claim", Type: llm.String},
				llm.Field{Name: "evidence", Type: llm.ListOf(llm.Object(
					llm.Field{Name: "source", Type: llm.String, Description: "page ID, as P1"},
					llm.Field{Name: "quote", Type: llm.String, Description: "copied exactly"},
				))},
			))},
			{Name: "coverage", Type: llm.String, Description: "what was looked at"},
			{Name: "gaps", Type: llm.ListOf(llm.String), Description: "what is still unknown"},
			{Name: "next", Type: llm.ListOf(llm.String), Description: "IDs of unopened results or links worth opening"},
		},
	}
)

// actions are those that the researcher's state and the limits allow now.
func (s *researcher) actions() []llm.Action {
	var allowed []llm.Action
	offer := func(action llm.Action, when bool) {
		if when {
			allowed = append(allowed, action)
		}
	}
	canSearch, vacancies := s.canSearch(), s.vacancies()
	offer(searchAction, canSearch && s.depth > 0)
	offer(paginateAction, s.unread != "" || canSearch && s.cursor != "")
	offer(readAction, s.page != nil && !s.sawWholePage)
	offer(delegateAction, vacancies > 0)
	offer(parallelAction, vacancies > 1)
	offer(doneAction, s.mayReport())
	return allowed
}

func (s *researcher) canSearch() bool {
	_, searches, _ := s.budget.left()
	return s.library.engine != nil && searches > 0
}

// mayReport is false for a lead that has delegated nothing, and so could only guess.
func (s *researcher) mayReport() bool { return s.depth > 0 || s.children > 0 }

// menu ends a prompt with what may be done next. It is not kept in the transcript.
func (s *researcher) menu(actions []llm.Action) string {
	rounds, searches, explores := s.budget.left()
	if s.library.engine == nil {
		searches = 0
	}
	var menu strings.Builder
	if len(actions) == 1 && actions[0].Name == doneAction.Name {
		menu.WriteString("Report now, with what you have.\n")
	} else {
		fmt.Fprintf(&menu, "Left for the whole team: %d model calls, %d searches, %d pages to open. ", rounds, searches, explores)
		if atOnce := s.vacancies(); atOnce > 0 {
			fmt.Fprintf(&menu, "You may start %d more researchers in all, up to %d at once.\n", s.limits.MaxChildCallsPerAgent-s.children, atOnce)
		} else {
			menu.WriteString("You cannot delegate: name what is worth opening in \"next\".\n")
		}
	}
	return menu.String() + llm.Describe(actions)
}
