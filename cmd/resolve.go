package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

func newResolve() *cobra.Command {
	var (
		state  string
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "resolve PAGE LINK",
		Short: "Print the URL behind a link ID",
		Example: `  awr resolve P1 L23 --state out
  curl -O "$(awr resolve P1 L7 --state out)"`,
		Args:              exactArgs("PAGE", "LINK"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			link, err := reader.ResolveLink(command.Context(), state, args[0], args[1])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), link)
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), text.Printable(link.URL))
			return err
		},
	}
	registerState(command, &state)
	command.Flags().BoolVar(&asJSON, "json", false, "print the link's whole record as JSON")
	return command
}

func registerState(command *cobra.Command, state *string) {
	command.Flags().StringVar(state, "state", "out", "`folder` that holds the saved pages")
	_ = command.MarkFlagDirname("state")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *state == "" {
			return output.Usage.Errorf("--state is empty")
		}
		return nil
	}
}
