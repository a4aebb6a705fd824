package cmd

import (
	"github.com/spf13/cobra"

	"awr/reader"
)

func newShow() *cobra.Command {
	var (
		state  string
		view   reader.View
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "show PAGE",
		Short: "Print a saved page, or a view of it, without fetching",
		Example: `  awr show P1 --state out --outline
  awr show P1 --state out --section 3,5
  awr show P1 --state out --find 'winter fares'
  awr show P1 --state out --max-tokens 2000 --offset 5120`,
		Args:              exactArgs("PAGE"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if err := view.Validate(); err != nil {
				return err
			}
			page, err := reader.LoadPage(command.Context(), state, args[0])
			if err != nil {
				return err
			}
			return printPage(command, page, view, asJSON)
		},
	}
	registerView(command, &view)
	registerPages(command, &view)
	registerLinks(command, &view.Links, reader.LinksAsIDs)
	registerState(command, &state)
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return command
}
