// Package cmd is awr's command line: one file a command, each a thin layer over a package
// that does the work.
package cmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/output"
)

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
		if asksForJSON(os.Args) { // Parsing may have stopped short of it, or found no such flag.
			command.ResetFlags()
			command.Flags().Bool("json", true, "")
		}
	}
	report(command, err)
	return output.KindOf(err).ExitCode()
}

func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "awr",
		Short: "Give language models the web",
		Long: `awr gives language models the web. It turns any page into compact markdown whose links and
controls are short IDs, drives a real browser from the shell, HTTP and MCP, makes tools of APIs,
researches questions with checked citations, and carries out tasks given in plain language.

'awr help agents' prints a one-page guide to give your own agent.`,
		Example: `  awr convert example.com --out out
  awr open P1 L1 --state out
  awr crawl docs.example.com/guide/ --out guide
  awr find "rotate a key" --state guide
  awr tab open example.com
  awr api import openapi.yaml --collection shop
  awr search "Who built the pier?"
  awr do "book Friday" --url ferries.example
  awr serve`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newConvert(), newResolve(), newOpen(), newShow(), newCrawl(), newFind(), newExport(), newSearch(), newServe(), newTab(), newDo(), newAPI(), newLogin(), newDoctor(), newAgentsTopic())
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
			command.Example = "  awr help convert\n  awr help agents --skill > SKILL.md"
			addSkillFlag(command)
			command.Args = func(_ *cobra.Command, args []string) error {
				topic, rest, err := root.Find(args)
				if err == nil && topic.HasSubCommands() {
					err = cobra.NoArgs(topic, rest)
				}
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

// showHelp runs for a group of commands of which none was named.
func showHelp(command *cobra.Command, _ []string) error {
	if wantsJSON(command) {
		return output.Usage.Errorf("missing a command")
	}
	return command.Help()
}

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

// failure is an error as --json shows it.
type failure struct {
	Error string      `json:"error"`
	Code  output.Kind `json:"code"`
	Hint  string      `json:"hint"`
}

func describeFailure(err error) failure {
	return failure{strings.TrimSpace(text.Printable(err.Error())), output.KindOf(err), text.Printable(output.HintOf(err))}
}

func report(command *cobra.Command, err error) {
	described := describeFailure(err)
	described.Hint = text.Printable(dialectOf(command).HintOf(err))
	fmt.Fprintln(command.ErrOrStderr(), strings.TrimSpace("awr: "+described.Error+"\n"+described.Hint))
	if wantsJSON(command) && described.Code != output.Partial {
		_ = printJSON(command.OutOrStdout(), described)
	}
}

// dialectOf spells the settings that a command has flags for.
func dialectOf(command *cobra.Command) output.Dialect {
	has := func(name string) bool { return command.Flags().Lookup(name) != nil }
	usual := map[output.Kind]output.Hint{output.Usage: output.Hintf("Run '%s --help' for usage.", command.CommandPath())}
	if !has("stealth") {
		usual[output.Blocked] = output.Hintf("awr solves no CAPTCHA. Pass the check yourself with 'awr login SERVICE URL', and use that login.")
	}
	return output.Dialect{Usual: usual, Spell: func(name, value string) string {
		if !has(name) {
			return ""
		}
		return output.Flag(name, value)
	}}
}

// markJSONPrinted keeps [report] from adding an error's JSON to a result that is out already.
func markJSONPrinted(command *cobra.Command) { _ = command.Flags().Set("json", "false") }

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
