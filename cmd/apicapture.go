package cmd

import (
	"github.com/spf13/cobra"

	"awr/internal/server/tabserver"
)

func (f *apiFlags) newCapture() *cobra.Command {
	var tab tabFlags
	command := &cobra.Command{
		Use:   "capture",
		Short: "Make tools of the requests that a live tab makes",
		Long: `Record the fetch and XHR requests of a tab while you use it with 'awr tab'. Only their
structure is saved: no cookie, token or value.`,
		Example: `  awr api capture start
  awr tab open shop.example.com/orders
  awr api capture stop --collection shop`,
		Args: cobra.NoArgs,
		RunE: showHelp,
	}
	tab.registerChoice(command)
	command.AddCommand(f.newCaptureStart(&tab), f.newCaptureStop(&tab))
	return command
}

func (f *apiFlags) newCaptureStart(tab *tabFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "start",
		Short: "Start recording a tab",
		Example: `  awr api capture start
  awr api capture start --session shop`,
		Args: exactArgs(), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			var capture tabserver.Capture
			if err := tab.call(command, tabCall{path: "/capture/start"}, &capture); err != nil {
				return err
			}
			return printResult(command, f.json, capture, "Recording. Use the tab, then run 'awr api capture stop --collection NAME'.")
		},
	}
}

func (f *apiFlags) newCaptureStop(tab *tabFlags) *cobra.Command {
	var preview, discard bool
	command := &cobra.Command{
		Use:   "stop",
		Short: "Save a recording as tools, and end it",
		Example: `  awr api capture stop --collection shop --preview
  awr api capture stop --collection shop`,
		Args: exactArgs(), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			var capture tabserver.Capture
			end := func() error { return tab.call(command, tabCall{path: "/capture/discard"}, &capture) }
			if discard {
				if err := end(); err != nil {
					return err
				}
				return printResult(command, f.json, capture, "Discarded the recording.")
			}
			if err := f.needCollection(); err != nil {
				return err
			}
			if err := tab.call(command, tabCall{path: "/capture/analyse"}, &capture); err != nil {
				return err
			}
			capture.Source.Warnings, tab.tab = capture.Warnings, capture.TargetID
			if err := f.add(command, capture.Source, preview, false); err != nil || preview {
				return err
			}
			return end()
		},
	}
	command.Flags().BoolVar(&preview, "preview", false, "show what would be saved, and keep recording")
	command.Flags().BoolVar(&discard, "discard", false, "end the recording and save nothing")
	command.MarkFlagsMutuallyExclusive("preview", "discard")
	return command
}
