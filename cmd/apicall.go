package cmd

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

func (f *apiFlags) newCall() *cobra.Command {
	var (
		arguments, fields string
		headers           []string
		all, dryRun       bool
		credential        credentialFlags
	)
	options := apitool.CallOptions{AnyFile: true, Guard: guard.ForAPIs(true), Timeout: apitool.DefaultTimeout}
	command := &cobra.Command{
		Use: "call TOOL", Short: "Call a tool, and print its reply", Args: exactArgs("TOOL"),
		Example: `  awr api call getOrder --args '{"id": 1042}'
  awr api call createOrder --args @order.json --yes
  awr api call listOrders --all
  awr api call createOrder --args @order.json --dry-run
  awr api call listOrders --base-url https://staging.example.com --secret STAGING`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) (err error) {
			switch given := command.Flags().Changed; {
			case options.MaxBytes < 1 || options.MaxPages < 1:
				return output.Usage.Errorf("--max-bytes and --max-pages must be at least 1")
			case !all && !given("max-pages"):
				options.MaxPages = 0
			case !given("max-bytes"):
				options.MaxBytes = 2 * apitool.MaxPagedBytes // The last page may pass the limit.
			}
			if options.Header, err = parseHeaders(headers); err != nil {
				return err
			}
			if options.Credential, err = credential.settle(); err != nil {
				return err
			}
			tool, err := f.tool(args[0])
			if err != nil {
				return err
			}
			encoded, err := readCallArguments(command, arguments)
			if err == nil && fields != "" {
				encoded, err = withSelection(tool, encoded, fields)
			}
			if err != nil {
				return err
			}
			if dryRun {
				request, err := tool.DryRun(command.Context(), encoded, options)
				if err != nil {
					return err
				}
				return printResult(command, f.json, request, request.String())
			}
			reply, err := tool.Call(command.Context(), encoded, options)
			if reply == nil {
				return err
			}
			return f.printReply(command, reply, err)
		},
	}
	flags := command.Flags()
	flags.StringVar(&arguments, "args", "", "the arguments, as a `JSON` object, @FILE or - for standard input")
	flags.BoolVarP(&options.AllowWrites, "yes", "y", false, "allow a call that may change data")
	flags.StringVar(&options.BaseURL, "base-url", "", "call the server at this `URL`; an origin alone keeps the imported path")
	flags.StringArrayVarP(&headers, "header", "H", nil, "also send `'Name: value'` (repeatable)")
	flags.StringVar(&fields, "fields", "", "get this `selection` of a GraphQL result, as 'id author { login }'")
	flags.BoolVar(&all, "all", false, "follow links and cursors to further pages, and join their lists")
	flags.IntVar(&options.MaxPages, "max-pages", apitool.DefaultMaxPages, "stop after `N` pages; implies --all")
	flags.BoolVar(&dryRun, "dry-run", false, "print the request with its credentials masked, and send nothing")
	flags.IntVar(&options.MaxBytes, "max-bytes", apitool.DefaultMaxBytes, "trim the reply's body to `N` bytes")
	flags.Var((*seconds)(&options.Timeout), "timeout", "time limit for each request, as 45s or 2m")
	credential.register(command)
	return command
}

// printReply prints a reply, and returns the error that came with it. As JSON, both are one object.
func (f *apiFlags) printReply(command *cobra.Command, reply *apitool.Reply, failed error) error {
	result := struct {
		*apitool.Reply
		*failure
	}{Reply: reply}
	if failed != nil {
		result.failure = new(describeFailure(failed))
	}
	if err := printResult(command, f.json, result, reply.String()); err != nil {
		return err
	}
	markJSONPrinted(command)
	return failed
}

func withSelection(tool *apitool.Tool, encoded []byte, fields string) ([]byte, error) {
	if tool.SelectionArgument() == "" {
		return nil, output.Usage.Errorf("--fields is for a tool that was imported from a GraphQL schema")
	}
	arguments, err := schema.ReadObject(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	arguments[tool.SelectionArgument()] = fields
	return []byte(schema.JSON(arguments)), nil
}

func readCallArguments(command *cobra.Command, given string) ([]byte, error) {
	source := command.InOrStdin()
	if path, isFile := strings.CutPrefix(given, "@"); isFile {
		file, err := os.Open(path)
		if err != nil {
			return nil, output.NotFound.Errorf("--args: %w", err)
		}
		defer file.Close()
		source = file
	} else if given != "-" {
		return []byte(given), nil
	}
	return io.ReadAll(io.LimitReader(text.NewReader(source), apitool.MaxArguments+1))
}
