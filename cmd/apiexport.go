package cmd

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/base/text"
	"awr/output"
)

func (f *apiFlags) newExport() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "export",
		Short: "Describe the tools as OpenAPI 3.1",
		Example: `  awr api export --collection shop
  awr api export --collection shop --out shop.openapi.json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.export(command, out) },
	}
	command.Flags().StringVarP(&out, "out", "o", "", "write to this `file`")
	return command
}

func (f *apiFlags) export(command *cobra.Command, out string) error {
	catalog, err := apitool.Open(f.collection)
	if err != nil {
		return err
	}
	document, skipped := catalog.Export()
	for _, reason := range skipped {
		fmt.Fprintln(command.ErrOrStderr(), "Left out", text.Printable(text.Line(reason))+".")
	}
	if len(skipped) == len(catalog.Tools()) {
		return output.Failed.Errorf("there is no tool that OpenAPI can describe").WithHint("'awr api list' shows the tools.")
	}
	if out == "" || out == "-" {
		return printJSON(command.OutOrStdout(), document)
	}
	data, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return output.WriteFiles(filepath.Dir(out), 0o666, output.File{Name: filepath.Base(out), Data: append(data, '\n')})
}
