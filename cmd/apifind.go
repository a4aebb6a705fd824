package cmd

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/base/text"
	"awr/output"
)

func (f *apiFlags) printTools(command *cobra.Command, catalog apitool.Catalog, tools []apitool.Summary) error {
	var lines strings.Builder
	for _, tool := range tools {
		if len(catalog) > 1 {
			lines.WriteString(tool.Collection + ":")
		}
		lines.WriteString(tool.String() + "\n")
	}
	if len(catalog) == 0 {
		fmt.Fprintln(command.ErrOrStderr(), "There are no collections yet. 'awr api import' makes one.")
	} else if len(tools) == 0 {
		fmt.Fprintln(command.ErrOrStderr(), "No tool was found.")
	}
	return printResult(command, f.json, tools, lines.String())
}

func (f *apiFlags) newList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the tools, with their required arguments", Args: exactArgs(),
		Example: "  awr api list\n  awr api list --collection shop --json",
		RunE: func(command *cobra.Command, _ []string) error {
			catalog, err := apitool.Open(f.collection)
			if err != nil {
				return err
			}
			tools := []apitool.Summary{}
			for _, tool := range catalog.Tools() {
				tools = append(tools, tool.Summarise())
			}
			return f.printTools(command, catalog, tools)
		},
	}
}

func (f *apiFlags) newSearch() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use: "search QUERY", Short: "Find the tools for a task, and those that supply their arguments",
		Example:           "  awr api search 'cancel an order'\n  awr api search '주문 취소' --collection shop --limit 3",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			query := strings.Join(args, " ")
			if !text.HasWord(query) {
				return output.Usage.Errorf("missing QUERY")
			}
			if limit < 1 {
				return output.Usage.Errorf("--limit must be at least 1")
			}
			catalog, err := apitool.Open(f.collection)
			if err != nil {
				return err
			}
			return f.printTools(command, catalog, catalog.Search(query, limit))
		},
	}
	command.Flags().IntVar(&limit, "limit", apitool.DefaultLimit, "list at most `N` tools")
	return command
}

func (f *apiFlags) newShow() *cobra.Command {
	return &cobra.Command{
		Use: "show TOOL", Short: "Describe a tool's arguments and reply", Args: exactArgs("TOOL"),
		Example: "  awr api show getOrder", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			tool, err := f.tool(args[0])
			if err != nil {
				return err
			}
			description := tool.Describe()
			indented, err := json.MarshalIndent(description, "", "  ")
			if err != nil {
				return err
			}
			return printResult(command, f.json, description, string(indented))
		},
	}
}

func (f *apiFlags) newRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove [TOOL...]", Short: "Remove tools, or with none named the whole collection",
		Example: "  awr api remove deleteOrder --collection shop\n  awr api remove --collection shop", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, names []string) error {
			err := f.needCollection()
			if err == nil && len(names) == 0 {
				err = apitool.Delete(f.collection)
			} else if err == nil {
				err = apitool.Update(f.collection, func(c *apitool.Collection) error { return c.Remove(names...) })
			}
			if err != nil {
				return err
			}
			removed := "the collection " + f.collection
			if len(names) > 0 {
				removed = strings.Join(names, ", ") + " from " + f.collection
			}
			return printResult(command, f.json, map[string]any{"ok": true, "collection": f.collection, "tools": names}, "Removed "+removed+".")
		},
	}
}
