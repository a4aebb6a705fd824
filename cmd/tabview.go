package cmd

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/base/live"
	"awr/output"
	"awr/reader"
)

func (f *tabFlags) newRead() *cobra.Command {
	var view reader.View
	command := &cobra.Command{
		Use: "read", Short: "Print the tab as page.md, with IDs to act on", Args: exactArgs(),
		Example: "  awr tab read\n  awr tab read --find 'order 1042'\n  awr tab read --only main --max-tokens 0",
		RunE: func(command *cobra.Command, _ []string) error {
			if err := view.Validate(); err != nil {
				return err
			}
			return f.run(command, tabCall{method: http.MethodGet, path: "/read", query: viewQuery(view), show: func(r tabReply) string { return r.Markdown }})
		},
	}
	registerTabView(command, &view)
	return command
}

func (f *tabFlags) newSnapshot() *cobra.Command {
	var options browser.SnapshotOptions
	command := &cobra.Command{
		Use: "snapshot", Short: "Print the tab's accessibility tree, with refs to act on", Args: exactArgs(),
		Example: "  awr tab snapshot\n  awr tab snapshot --interactive --selector form",
		RunE: func(command *cobra.Command, _ []string) error {
			query := url.Values{
				"interactive": {strconv.FormatBool(options.Interactive)}, "compact": {strconv.FormatBool(options.Compact)},
				"depth": {strconv.Itoa(options.Depth)}, "selector": {options.Selector}, "maxChars": {strconv.Itoa(options.MaxChars)},
			}
			return f.run(command, tabCall{method: http.MethodGet, path: "/snapshot", query: query, show: func(r tabReply) string { return r.Snapshot }})
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&options.Interactive, "interactive", "i", false, "keep only links and controls")
	flags.BoolVar(&options.Compact, "compact", false, "drop containers with no name")
	flags.IntVar(&options.Depth, "depth", 0, "keep this many `levels`")
	flags.StringVar(&options.Selector, "selector", "", "keep the part that this CSS `selector` names")
	flags.IntVar(&options.MaxChars, "max-chars", 80_000, "cut the text to `N` characters; 0 for all")
	return command
}

func (f *tabFlags) newScreenshot() *cobra.Command {
	var (
		fullPage, labels bool
		element, out     string
	)
	command := &cobra.Command{
		Use: "screenshot [FILE]", Short: "Save a picture of the tab, and print its path", Args: cobra.MaximumNArgs(1),
		Example: "  awr tab screenshot\n  awr tab screenshot page.jpg --full-page\n  awr tab screenshot chart.png --element '#chart'",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				out = args[0]
			}
			if out == stdio {
				return output.Usage.Errorf("a screenshot needs a file to write to, not -")
			}
			body := map[string]any{"fullPage": fullPage, "labels": labels, "type": "png"}
			if extension := strings.ToLower(filepath.Ext(out)); extension == ".jpg" || extension == ".jpeg" {
				body["type"] = "jpeg"
			}
			body["ref"], body["element"] = live.SplitTarget(element)
			return f.run(command, tabCall{path: "/screenshot", body: body, saveAs: out, show: showPath})
		},
	}
	command.Flags().BoolVar(&fullPage, "full-page", false, "show the whole page, not only the window")
	command.Flags().BoolVar(&labels, "labels", false, "draw the IDs of links and controls on the picture")
	command.Flags().StringVar(&element, "element", "", "show only the element with this `ID` or CSS selector")
	command.Flags().StringVarP(&out, "out", "o", "", "save to this `file`")
	return command
}

func showPath(reply tabReply) string { return reply.Path }

func (f *tabFlags) newPDF() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "pdf [FILE]", Short: "Save the tab as it would be printed, and print the path", Args: cobra.MaximumNArgs(1),
		Example: "  awr tab pdf\n  awr tab pdf invoice.pdf",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				out = args[0]
			}
			if out == stdio {
				return output.Usage.Errorf("a PDF needs a file to write to, not -")
			}
			return f.run(command, tabCall{path: "/pdf", saveAs: out, show: showPath})
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "save to this `file`")
	return command
}

// move takes a file from the server's folder to where the user wants it, on any disk.
func move(from, to string) error {
	content, err := os.ReadFile(from)
	if err == nil {
		err = output.WriteFiles(filepath.Dir(to), 0o666, output.File{Name: filepath.Base(to), Data: content})
	}
	if err != nil {
		return output.Failed.Errorf("cannot write %s: %w", to, err).WithHint("It is in %s.", from)
	}
	return os.Remove(from)
}
