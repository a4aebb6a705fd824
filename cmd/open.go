package cmd

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"awr/output"
	"awr/reader"
)

func newOpen() *cobra.Command {
	var (
		flags convertFlags
		state string
	)
	command := &cobra.Command{
		Use:   "open PAGE LINK",
		Short: "Convert what a link ID leads to as the next page",
		Long: `Convert what a link leads to, and print the path of its page.md.

By default the page takes the next free ID and goes to the folder of that name in
--state, where resolve and open find it. So one --state serves a whole walk.`,
		Example: `  awr open P1 L23 --state out
  awr open P2 L4 --state out --out -
  awr open P1 L23 --state out --out next --page-id P2`,
		Args:              exactArgs("PAGE", "LINK"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			options, closeBrowser, err := flags.open(command)
			if err != nil {
				return err
			}
			defer closeBrowser()
			if flags.out == "" && strings.EqualFold(options.PageID, args[0]) {
				return output.Usage.Errorf("--page-id %s would hide the page that holds the link", options.PageID).
					WithHint("Leave it out to take the next free ID, or pass --out.")
			}
			clearProgress := showProgress(command, &options)
			page, err := reader.OpenLink(command.Context(), state, args[0], args[1], options)
			if clearProgress(); err != nil {
				return err
			}
			if flags.out != "" || options.PageID != "" {
				dir := cmp.Or(flags.out, filepath.Join(state, page.ID))
				if err := checkOut(page.SourceURL, dir); err != nil {
					return err
				}
				return flags.deliver(command, page, dir)
			}
			dir, err := page.SaveNextView(state, flags.view)
			if err != nil {
				return err
			}
			return flags.announce(command, page, dir)
		},
	}
	registerState(command, &state)
	flags.register(command, "", "`folder` to write to, or - to print page.md and write nothing (default: STATE/ID)",
		"", "`ID` of the new page (default: the next free one)")
	return command
}
