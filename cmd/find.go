package cmd

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/site/find"
	"awr/output"
)

func newFind() *cobra.Command {
	var (
		state     string
		maxTokens int
		asJSON    bool
	)
	command := &cobra.Command{
		Use:   "find WORDS",
		Short: "Search all pages of a folder",
		Long: `Print the passages that best match some words, each with its headings, its page ID and its
address. The definition of a name comes before mentions of it.`,
		Example: `  awr find "rotate a key" --state guide
  awr find os.path.join --state python --max-tokens 600 --json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return output.Usage.Errorf("missing WORDS")
			}
			answer, err := find.In(command.Context(), state, strings.Join(args, " "), maxTokens)
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(command.OutOrStdout(), answer)
			}
			_, err = io.WriteString(command.OutOrStdout(), answer.Markdown())
			return err
		},
	}
	registerState(command, &state)
	command.Flags().IntVar(&maxTokens, "max-tokens", find.DefaultTokens, "print at most `N` tokens; 0 for no limit")
	command.Flags().BoolVar(&asJSON, "json", false, "print the hits as JSON")
	return command
}
