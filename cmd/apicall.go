package cmd

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

func (f *apiFlags) newCall() *cobra.Command {
	var (
		arguments  string
		credential credentialFlags
	)
	options := apitool.CallOptions{AnyFile: true, Guard: guard.ForAPIs(true), Timeout: apitool.DefaultTimeout}
	command := &cobra.Command{
		Use: "call TOOL", Short: "Call a tool, and print its reply", Args: exactArgs("TOOL"),
		Example: `  awr api call getOrder --args '{"id": 1042}'
  awr api call createOrder --args @order.json --yes
  awr api call listOrders --base-url https://staging.example.com --secret STAGING`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.MaxBytes < 1 {
				return output.Usage.Errorf("--max-bytes must be at least 1")
			}
			if options.Credential, err = credential.settle(); err != nil {
				return err
			}
			tool, err := f.tool(args[0])
			if err != nil {
				return err
			}
			encoded, err := readCallArguments(command, arguments)
			if err != nil {
				return err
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
	flags.StringVar(&options.BaseURL, "base-url", "", "call the server at this `URL`")
	flags.IntVar(&options.MaxBytes, "max-bytes", apitool.DefaultMaxBytes, "trim the reply's body to `N` bytes")
	flags.Var((*seconds)(&options.Timeout), "timeout", "time limit for the call, as 45s or 2m")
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
