package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/site/export"
	"awr/reader"
)

func newExport() *cobra.Command {
	var options export.Options
	command := &cobra.Command{
		Use:   "export FOLDER",
		Short: "Print a folder of pages as chunks, or as one text",
		Example: `  awr export guide --format chunks --max-tokens 500 > chunks.jsonl
  awr export guide --changed
  awr export guide --format markdown --links inline > llms-full.txt
  awr export guide --format llms-txt > llms.txt`,
		Args: exactArgs("FOLDER"),
		RunE: func(command *cobra.Command, args []string) error {
			return export.Write(command.Context(), command.OutOrStdout(), args[0], options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Format, "format", "chunks", "the `format`: "+strings.Join(export.Formats(), ", "))
	flags.IntVar(&options.MaxTokens, "max-tokens", 500, "the most tokens of a chunk")
	flags.BoolVar(&options.Changed, "changed", false, "print only the chunks that the last crawl added, changed or removed")
	registerLinks(command, &options.Links, reader.LinksNone)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(export.Formats(), cobra.ShellCompDirectiveNoFileComp))
	return command
}
