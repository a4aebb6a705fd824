package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
	"awr/research"
)

type searchFlags struct {
	page    pageFlags
	model   modelFlags
	options research.Options

	query, config, out, logDir, schema string
	json, debug                        bool
}

func newSearch() *cobra.Command {
	var flags searchFlags
	command := &cobra.Command{
		Use:   "search [QUESTION]",
		Short: "Research a question, and check every citation",
		Long: `Have a language model search and read pages until it can answer, and print the answer
as markdown with numbered sources. Every quote is checked against the page that was read,
and every claim against its quotes: by code, and by a separate call of the model.

A late failure (exit 3) or Ctrl-C (exit 130) still prints the evidence gathered.`,
		Example: `  awr search --query "When does the last ferry leave Tallinn for Helsinki?"
  awr search "What changed in Go 1.26?" --url go.dev/doc/go1.26 --out notes
  awr search "And what was removed?" --follow-up notes --out notes
  awr search "Which ferries run in winter?" --schema ferries.schema.json --json
  awr search "How long do refunds take?" --corpus corpus --provider ollama --model qwen3
  awr search --query "Who designed the Bell Rock lighthouse?" --json --debug --log-dir logs`,
		Args: func(_ *cobra.Command, args []string) error { return flags.takeQuestion(args) },
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command) },
	}
	flags.register(command)
	return command
}

func (f *searchFlags) register(command *cobra.Command) {
	flags, o := command.Flags(), &f.options
	flags.StringVarP(&f.query, "query", "q", "", "the `question` to research")
	flags.StringArrayVar(&o.URLs, "url", nil, "start from this `URL`, and search only if --engine or --corpus is given (repeatable)")
	flags.StringVar(&o.Engine, "engine", "", "the `engine` to search with: auto (the default chain), "+strings.Join(websearch.Names(), ", "))
	flags.StringVar(&o.Corpus, "corpus", "", "search the pages of a crawl or a batch in this `folder`, offline")
	flags.BoolVar(&o.AllowPrivate, "allow-private", false, "let links and results lead to loopback and private addresses")
	flags.StringVar(&f.config, "config", "llm-search.config.json", "JSON `file` with the limits of a run")
	flags.StringVarP(&f.out, "out", "o", "", "keep the answer and every page read in this `folder`")
	flags.StringVar(&o.FollowUp, "follow-up", "", "build on the answer, the quotes and the pages that --out kept in this `folder`")
	flags.StringVar(&f.schema, "schema", "", "also return data that fits the JSON Schema in this `file`")
	flags.BoolVar(&o.NoJudge, "no-judge", false, "check claims by code alone, which saves a model call")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.BoolVar(&f.debug, "debug", false, "log every model call to researcher-*.jsonl")
	flags.StringVar(&f.logDir, "log-dir", ".", "`folder` for that log; implies --debug")
	f.model.register(command)
	f.page.register(command, reader.RenderIfEmpty)
	for _, name := range []string{"corpus", "out", "follow-up", "log-dir"} {
		_ = command.MarkFlagDirname(name)
	}
	_ = command.RegisterFlagCompletionFunc("engine", cobra.FixedCompletions(websearch.Names(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *searchFlags) takeQuestion(args []string) error {
	switch {
	case len(args) > 1 || len(args) == 1 && f.query != "":
		return fmt.Errorf("unexpected argument %q: give one question, in quotes", args[len(args)-1])
	case len(args) == 1:
		f.query = args[0]
	}
	if text.IsBlank(f.query) {
		return errors.New("missing the question: pass it as --query")
	}
	return nil
}

// settle finds whatever is wrong with the flags and files before any work is paid for.
func (f *searchFlags) settle(command *cobra.Command) (options research.Options, err error) {
	options = f.options
	if options.Limits, err = readLimits(f.config, command.Flags().Changed("config")); err != nil {
		return options, err
	}
	if options.Schema, err = readSchema(f.schema); err != nil {
		return options, err
	}
	if f.out == stdio {
		f.out = ""
	}
	if f.out != "" {
		if err := checkWritable(f.out); err != nil {
			return options, unwritable("--out", f.out, err)
		}
		if err := research.CheckSave(f.out); err != nil {
			return options, err
		}
	}
	model, err := f.model.load(command)
	options.Model = research.Model(model)
	return options, err
}

func (f *searchFlags) run(command *cobra.Command) error {
	options, err := f.settle(command)
	if err != nil {
		return err
	}
	result, err := f.research(command, options)
	if result == nil {
		return err
	}
	// Saving comes first, since a closed pipe ends the process.
	var saveErr error
	if f.out != "" {
		saveErr = result.Save(f.out)
	}
	printErr := f.print(command.OutOrStdout(), result)
	markJSONPrinted(command)
	if saveErr != nil {
		saveErr = output.Partial.Errorf("the answer was not saved to %s: %v", f.out, saveErr).WithHint("It is on standard output.")
		if err != nil {
			report(command, saveErr)
		}
	}
	return cmp.Or(printErr, err, saveErr)
}

// research runs the researcher with its browser, its live tree and its log, and ends them all.
func (f *searchFlags) research(command *cobra.Command, options research.Options) (*research.Result, error) {
	tree := newLiveTree(command.ErrOrStderr())
	defer tree.close()
	command.SetErr(tree) // The browser's messages must not land inside the tree.
	pageOptions, closeBrowser, err := f.page.open(command)
	if err != nil {
		return nil, err
	}
	defer closeBrowser()

	var log *eventLog
	if f.debug || command.Flags().Changed("log-dir") && !command.Flags().Changed("debug") {
		if log, err = newEventLog(cmp.Or(f.logDir, "."), tree); err != nil {
			return nil, unwritable("--log-dir", f.logDir, err)
		}
		defer log.close()
	}
	options.Reader = pageOptions
	options.OnEvent = func(event research.Event) {
		if log != nil {
			log.add(event)
		}
		if event.Kind == "notice" {
			fmt.Fprintln(tree, text.Line(event.Text))
		}
		tree.add(event)
	}
	return research.Run(command.Context(), f.query, options)
}

func (f *searchFlags) print(out io.Writer, result *research.Result) error {
	if f.json {
		return printJSON(out, result)
	}
	_, err := io.WriteString(out, text.Printable(result.Markdown()))
	return err
}

// checkWritable tries the folder, or the one in which it would be made, and leaves nothing there.
func checkWritable(dir string) error {
	for dir != filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		dir = filepath.Dir(dir)
	}
	probe, err := os.MkdirTemp(dir, ".awr-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

func unwritable(flag, dir string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // Its path is that of a temporary file.
	}
	return output.Failed.Errorf("cannot write to %s %s: %w", flag, dir, err).WithHint("Name a folder that you can write to.")
}
