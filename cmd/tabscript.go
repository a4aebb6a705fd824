package cmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/base/steps"
	"awr/internal/base/text"
	"awr/output"
)

// notSteps are the commands that choose or end tabs and browsers.
var notSteps = []string{"list", "focus", "stop", "run", "server"}

// readScript reads the steps of 'tab run' as editors and shells write them.
func readScript(command *cobra.Command, path string) (string, error) {
	source := command.InOrStdin()
	if path != stdio {
		file, err := os.Open(path)
		if err != nil {
			return "", output.NotFound.Errorf("cannot read the steps: %w", err).WithHint("Name a file with one step a line, or pipe the steps in.")
		}
		defer file.Close()
		source = file
	} else if file, ok := source.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return "", output.Usage.Errorf("the steps must come from a pipe or a file")
	}
	script, err := io.ReadAll(io.LimitReader(text.NewReader(source), schema.MaxBytes+1))
	switch {
	case err != nil:
		return "", output.Failed.Errorf("cannot read the steps: %w", err)
	case len(script) > schema.MaxBytes:
		return "", output.TooLarge.Errorf("the steps are larger than 1 MB").WithHint("Run them in parts.")
	case !utf8.Valid(script) || slices.Contains(script, 0):
		return "", output.Usage.Errorf("the steps are not in UTF-8").WithHint("Save them as UTF-8.")
	}
	return text.UnixLines(string(script)), nil
}

// plannedStep is a line, with the call that its command would make by itself.
type plannedStep struct {
	line int
	// label has the command and its target, and no value that may be a password.
	label   string
	command *cobra.Command
	call    tabCall
}

func (s plannedStep) String() string {
	return strings.TrimSuffix(fmt.Sprintf("line %d, %s", s.line, s.label), ", ")
}

// refusal is the error for a step that was found wrong before any ran.
func (s plannedStep) refusal(err error) error {
	return output.KindOf(err).Errorf("%s: %v", s, err).WithHint("%s", strings.TrimSpace(dialectOf(s.command).HintOf(err)+"\nNo step was done."))
}

// fields spells the call as an entry of a list of actions.
func (s plannedStep) fields() map[string]any {
	fields := map[string]any{"kind": s.call.path[1:]}
	if s.call.body != nil {
		_ = json.Unmarshal([]byte(schema.JSON(s.call.body)), &fields) // It is an object, and an action's has its own kind.
	}
	for name := range s.call.query {
		fields[name] = s.call.query.Get(name)
	}
	return fields
}

func planSteps(run *cobra.Command, script string) (plan []plannedStep, _ error) {
	for i, line := range strings.Split(script, "\n") {
		step := plannedStep{line: i + 1, command: run}
		words, err := splitWords(line)
		if err == nil && len(words) == 0 {
			continue
		}
		if err == nil {
			err = step.parse(words)
		}
		if _, hasKind := errors.AsType[output.Kind](err); err != nil && !hasKind {
			err = output.Usage.Errorf("%w", err)
		}
		if err != nil {
			return nil, step.refusal(err)
		}
		if plan = append(plan, step); len(plan) > steps.Most {
			return nil, output.Usage.Errorf("line %d: a run has at most %d steps", step.line, steps.Most).WithHint("Run them in parts.")
		}
	}
	if len(plan) == 0 {
		return nil, output.Usage.Errorf("there are no steps")
	}
	return plan, nil
}

// parse gives the words to a tab command of their own, so a step is spelled exactly as that is.
func (s *plannedStep) parse(words []string) error {
	for _, prefix := range []string{"awr", "tab"} {
		if len(words) > 1 && words[0] == prefix {
			words = words[1:]
		}
	}
	flags, root := &tabFlags{planned: &s.call}, &cobra.Command{Use: "awr", SilenceErrors: true, SilenceUsage: true}
	group := flags.newGroup()
	root.AddCommand(group)
	at := slices.IndexFunc(group.Commands(), func(c *cobra.Command) bool { return c.Name() == words[0] })
	switch {
	case at < 0:
		return output.Usage.Errorf("unknown command %q", text.Clip(words[0], 40)).WithHint("Run 'awr tab --help' for the commands.")
	case slices.Contains(notSteps, words[0]):
		return output.Usage.Errorf("%s cannot be a step, since all steps work in one tab", words[0]).WithHint("Use it before or after 'awr tab run'.")
	}
	s.command, s.label = group.Commands()[at], words[0]
	root.SetOut(io.Discard)
	root.SetArgs(append([]string{"tab"}, words...))
	if err := root.Execute(); err != nil {
		return err
	}
	if flags.profile+flags.tab != "" || flags.json || s.command.Flags().Changed("config") {
		return output.Usage.Errorf("a step names no tab, and takes no --profile, --session, --config or --json").WithHint("Give those to 'awr tab run' itself.")
	}
	if s.call.path == "" {
		return errors.New("--help is no step")
	}
	if action, ok := s.call.body.(browser.Action); ok {
		s.label = text.Clip(text.Line(s.label+" "+cmp.Or(action.Ref, action.Selector, action.StartRef, action.StartSelector)), 80)
	}
	return nil
}

// wordPart matches the parts of a word: $'…', '…', "…", an escaped character, or any other. A backslash
// before a letter stays, as in a Windows path.
var wordPart = text.Pattern(`^(?:\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([\s'"\\#$])|([^'"]))`)

// splitWords splits a line as a shell would, but expands nothing. Only a # with a space after it
// starts a comment within a line, so that #id is a selector.
func splitWords(line string) (words []string, _ error) {
	unescape := map[int]*strings.Replacer{
		1: strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, `'`, `\"`, `"`, `\\`, `\`),
		3: strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`"),
	}
	for {
		line = strings.TrimLeft(line, " \t")
		if line == "" || line[0] == '#' && (words == nil || len(line) == 1 || line[1] == ' ' || line[1] == '\t') {
			return words, nil
		}
		var word strings.Builder
		for line != "" && line[0] != ' ' && line[0] != '\t' {
			at := wordPart().FindStringSubmatchIndex(line)
			if at == nil {
				return nil, output.Usage.Errorf("a %c is not closed", line[0]).WithHint(`Put the text in the other kind of quotes. Write a line break as in $'one\ntwo'.`)
			}
			group := 1
			for at[2*group] < 0 {
				group++
			}
			part := line[at[2*group]:at[2*group+1]]
			if unescape[group] != nil {
				part = unescape[group].Replace(part)
			}
			word.WriteString(part)
			line = line[at[1]:]
		}
		words = append(words, word.String())
	}
}
