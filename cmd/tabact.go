package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/rank"
)

// actionCommands makes a command of each kind of action. Its elements and required fields are
// arguments, and the other fields are flags.
func (f *tabFlags) actionCommands() (commands []*cobra.Command) {
	for _, kind := range browser.Kinds() {
		commands = append(commands, f.newAction(kind))
	}
	return commands
}

// shellName spells a kind or a field, as in scroll-into-view.
func shellName(name string) string {
	return cmp.Or(shortNames[name], strings.ToLower(strings.Join(rank.Words(name), "-")))
}

func (f *tabFlags) newAction(kind browser.Kind) *cobra.Command {
	action, form := browser.Action{Kind: kind.Name}, f.shellForm(kind.Name)
	command := &cobra.Command{Short: kind.Help}
	var arguments []browser.Param
	for _, param := range slices.Concat(kind.Params, browser.CommonParams()) {
		if param.Required || param.Or != "" {
			arguments = append(arguments, param)
		} else if !slices.Contains(form.reads, param.Name) && !slices.ContainsFunc(arguments, func(p browser.Param) bool { return p.Name == param.Name }) {
			registerParam(command.Flags(), &action, param)
		}
	}
	if form.read == nil {
		form.usage, form.read = usageOf(arguments), func(a *browser.Action, args []string) error { return readArguments(a, arguments, args) }
	}
	command.Use = strings.TrimSpace(shellName(kind.Name) + " " + form.usage)
	command.Example = "  awr tab " + strings.ReplaceAll(cmp.Or(form.example, command.Use), "\n", "\n  awr tab ")
	command.Args = func(_ *cobra.Command, args []string) error {
		words := strings.Fields(form.usage)
		required := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] == '[' })
		switch {
		case len(args) < len(required):
			return fmt.Errorf("missing %s", strings.TrimSuffix(strings.Join(required[len(args):], " and "), "..."))
		case len(args) > len(words) && !strings.HasSuffix(form.usage, "..."):
			return fmt.Errorf("%d arguments are too many: put text with spaces in quotes", len(args))
		}
		return form.read(&action, args)
	}
	var then readFlags
	if kind.Name != "close" {
		then.register(command)
	}
	command.RunE = func(command *cobra.Command, _ []string) error { return f.act(command, action, then.query(command)) }
	return command
}

func (f *tabFlags) act(command *cobra.Command, action browser.Action, query url.Values) error {
	return f.run(command, tabCall{path: "/act", query: query, body: action, uploads: action.Paths, show: func(reply tabReply) string {
		if action.Kind == "evaluate" {
			return string(reply.Result)
		}
		return strings.TrimSpace(reply.Changes + "\n" + string(reply.Result))
	}})
}

// usageOf names the arguments. Only the last can be left out.
func usageOf(arguments []browser.Param) string {
	words := make([]string, len(arguments))
	for i, param := range arguments {
		words[i] = cmp.Or(argumentNames[param.Name], strings.Join(param.Choices, "|"), strings.ToUpper(param.Name))
		if _, isList := new(browser.Action).Param(param.Name).(*[]string); isList {
			words[i] += "..."
		} else if !param.Required && i == len(arguments)-1 {
			words[i] = "[" + words[i] + "]"
		}
	}
	return strings.Join(words, " ")
}

func readArguments(action *browser.Action, arguments []browser.Param, args []string) (err error) {
	for i, param := range arguments[:min(len(arguments), len(args))] {
		switch field := action.Param(param.Name).(type) {
		case *[]string:
			*field = args[i:]
		case *int:
			if *field, err = strconv.Atoi(args[i]); err != nil {
				return fmt.Errorf("%s must be a whole number, not %q", strings.ToUpper(param.Name), args[i])
			}
		case *string:
			if *field = args[i]; param.Or != "" {
				err = cmp.Or(err, aim(field, action.Param(param.Or).(*string), args[i]))
			}
		}
	}
	return err
}

// aim reads a target as an ID or as a CSS selector.
func aim(ref, selector *string, target string) error {
	if *ref, *selector = live.SplitTarget(target); *ref+*selector == "" {
		return errors.New("ID is empty")
	}
	return nil
}

func registerParam(flags *pflag.FlagSet, action *browser.Action, param browser.Param) {
	name, help := shellName(param.Name), param.Help
	if param.Choices != nil {
		help += ": " + strings.Join(param.Choices, ", ")
	}
	switch field := action.Param(param.Name).(type) {
	case *bool:
		flags.BoolVar(field, name, false, help)
	case *string:
		flags.StringVar(field, name, "", help)
	case *[]string:
		flags.StringSliceVar(field, name, nil, help)
	case **browser.KeychainEntry:
		flags.Func(name, "in place of text, the keychain's entry `SERVICE/ACCOUNT`", func(entry string) error { return readKeychain(action, entry) })
	case *int:
		if field == &action.TimeoutMS {
			registerActionTimeout(flags, action)
		} else {
			flags.IntVar(field, name, 0, help)
		}
	}
}

func registerActionTimeout(flags *pflag.FlagSet, action *browser.Action) {
	flags.Func("timeout", "time limit, a `duration` such as 45s or 2m", func(value string) error {
		var limit seconds
		err := limit.Set(value)
		action.TimeoutMS = int(time.Duration(limit).Milliseconds())
		return err
	})
}
