package cmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/base/text"
	"awr/output"
)

// apiFlags are those that every api command takes.
type apiFlags struct {
	collection string
	json       bool
}

func newAPI() *cobra.Command {
	var f apiFlags
	command := &cobra.Command{
		Use:   "api",
		Short: "Turn an API into tools that a model can find and call",
		Example: `  awr api import openapi.yaml --collection shop
  awr api search "find an order"
  awr api show getOrder
  awr api call getOrder --args '{"id": 1042}'`,
		Args: cobra.NoArgs,
		RunE: showHelp,
	}
	command.PersistentFlags().StringVarP(&f.collection, "collection", "c", "", "use the collection with this `name` only")
	command.PersistentFlags().BoolVar(&f.json, "json", false, "print the result as JSON")
	command.AddCommand(f.newImport())
	command.AddCommand(f.newExport())
	command.AddCommand(f.newList())
	command.AddCommand(f.newSearch())
	command.AddCommand(f.newShow())
	command.AddCommand(f.newRemove())
	command.AddCommand(f.newCapture())
	command.AddCommand(f.newCall())
	command.AddCommand(f.newAuth())
	return command
}

// needCollection refuses a command that must be told which collection to change.
func (f *apiFlags) needCollection() error {
	if f.collection == "" {
		return output.Usage.Errorf("missing --collection")
	}
	return nil
}

// tool finds a tool in the chosen collection, or in all.
func (f *apiFlags) tool(name string) (*apitool.Tool, error) {
	catalog, err := apitool.Open(f.collection)
	if err != nil {
		return nil, err
	}
	return catalog.Tool(name)
}

// add puts a source into the collection, or previews that, and prints the report.
func (f *apiFlags) add(command *cobra.Command, source *apitool.Source, preview, replace bool) error {
	report, err := apitool.Add(f.collection, source, preview, replace)
	if err != nil {
		return err
	}
	verb := map[bool]string{false: "Imported", true: "Would import"}[preview]
	lines := []string{fmt.Sprintf("%s %d tools (%s) into %s: %d new, %d updated, %d removed.",
		verb, report.Tools, report.Kind, report.Collection, report.Added, report.Updated, report.Removed)}
	if preview {
		lines = appendNames(appendNames(lines, "Tools", report.Names), "Would replace", report.Replaces)
	}
	lines = appendNames(lines, map[bool]string{false: "Removed", true: "Would remove"}[preview], report.Removes)
	for _, conflict := range report.Conflicts {
		lines = append(lines, fmt.Sprintf("Conflict: the name %s is taken, so that tool is %s.", conflict.Name, conflict.Renamed))
	}
	for _, blocker := range report.Blockers {
		lines = append(lines, "Blocker: "+text.Line(blocker))
	}
	for _, warning := range report.Warnings {
		lines = append(lines, "Warning: "+text.Line(warning))
	}
	lines = append(lines, map[bool]string{true: "Ready to call.", false: "Not ready to call."}[report.Ready])
	return printResult(command, f.json, report, strings.Join(lines, "\n"))
}

func appendNames(lines []string, label string, names []string) []string {
	if len(names) == 0 {
		return lines
	}
	return append(lines, label+": "+strings.Join(names, ", "))
}

// printResult prints a result for a machine, or else its text for a person.
func printResult(command *cobra.Command, asJSON bool, machine any, shown string) error {
	if asJSON {
		return printJSON(command.OutOrStdout(), machine)
	}
	if shown == "" {
		return nil
	}
	_, err := io.WriteString(command.OutOrStdout(), strings.TrimRight(text.Printable(shown), "\n")+"\n")
	return err
}
