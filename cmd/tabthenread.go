package cmd

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"awr/reader"
)

var viewFlagNames = []string{"only", "outline", "section", "find", "max-tokens", "offset"}

// registerTabView adds the view flags, with the budget that a tab has by default.
func registerTabView(command *cobra.Command, view *reader.View) {
	registerView(command, view)
	budget := command.Flags().Lookup("max-tokens")
	view.MaxTokens, budget.DefValue, budget.Usage = 8000, "8000", "cut the page to `N` tokens, main content first; 0 for all"
}

func viewQuery(view reader.View) url.Values {
	return url.Values{
		"maxTokens": {strconv.Itoa(view.MaxTokens)}, "offset": {strconv.Itoa(view.Offset)}, "outline": {strconv.FormatBool(view.Outline)},
		"find": {view.Find}, "only": {strings.Join(view.Only, ",")}, "section": {strings.ReplaceAll(strings.Trim(fmt.Sprint(view.Sections), "[]"), " ", ",")},
	}
}

// readFlags ask for the page after an action.
type readFlags struct {
	read bool
	view reader.View
}

func (r *readFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&r.read, "read", false, "print the page afterwards; so does any flag of 'awr tab read', such as --find")
	registerTabView(command, &r.view)
	for _, name := range viewFlagNames { // They would bury the action's own.
		command.Flags().Lookup(name).Hidden = true
	}
}

// query is nil unless the page is asked for.
func (r *readFlags) query(command *cobra.Command) url.Values {
	if !r.read && !slices.ContainsFunc(viewFlagNames, command.Flags().Changed) {
		return nil
	}
	query := viewQuery(r.view)
	query.Set("read", "true")
	return query
}
