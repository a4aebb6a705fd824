// Package cmd is awr's command line: one file a command, each a thin layer over a package
// that does the work.
package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"awr/internal/text"
	"awr/output"
)

// version is set by 'make dist'.
var version string

// Main runs awr with the process's arguments and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C kills at once.

	root := newRoot()
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		err = output.Interrupted.Errorf("interrupted")
	case !started: // Cobra refused the arguments.
		err = output.Usage.Errorf("%w", err)
		if slices.Contains(os.Args, "--json") { // Parsing may have stopped short of it.
			_ = command.Flags().Set("json", "true")
		}
	}
	report(command, err)
	return output.KindOf(err).ExitCode()
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "awr",
		Short: "Give language models the web",
		Long:  "awr turns any page into compact markdown whose links and controls are short IDs.",
		Example: `  awr convert example.com --out out
  awr resolve P1 L1 --state out
  awr open P1 L1 --state out`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newConvert(), newResolve(), newOpen(), newShow(), newSearch(), newServe(), newTab(), newDo(), newAPI(), newLogin(), newDoctor(), newAgentsTopic())
	adaptBuiltins(root)
	return root
}

// adaptBuiltins gives Cobra's own commands examples, and has them refuse unknown arguments.
func adaptBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  awr help convert"
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			command.Example = "  source <(awr completion bash)"
			command.RunE = showHelp // Cobra checks the arguments only of a command that runs.
			for _, shell := range command.Commands() {
				shell.Example = "  awr completion " + shell.Name() + " > awr." + shell.Name()
			}
		}
	}
}

func showHelp(command *cobra.Command, _ []string) error { return command.Help() }

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

// failure is an error as --json shows it.
type failure struct {
	Error string      `json:"error"`
	Code  output.Kind `json:"code"`
	Hint  string      `json:"hint,omitempty"`
}

func describeFailure(err error) failure {
	return failure{strings.TrimSpace(text.Printable(err.Error())), output.KindOf(err), text.Printable(output.HintOf(err))}
}

func report(command *cobra.Command, err error) {
	described := describeFailure(err)
	if described.Code == output.Usage && described.Hint == "" {
		described.Hint = fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath())
	}
	fmt.Fprintln(command.ErrOrStderr(), strings.TrimSpace("awr: "+described.Error+"\n"+described.Hint))
	if wantsJSON, _ := command.Flags().GetBool("json"); wantsJSON && described.Code != output.Partial {
		_ = printJSON(command.OutOrStdout(), described)
	}
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// exactArgs names what is missing, where Cobra would only count it.
func exactArgs(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("missing %s", strings.Join(names[len(args):], " and "))
		}
		if len(args) > len(names) {
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		}
		if i := slices.Index(args, ""); i >= 0 {
			return fmt.Errorf("%s is empty", names[i])
		}
		return nil
	}
}
