package cmd

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"awr/browser"
)

// tabAction is a command that translates to one kind of [browser.Action].
type tabAction struct {
	use, kind, short, example string
	// required names the arguments that must be given, and optional counts those that may follow.
	required []string
	optional int
	flags    func(*pflag.FlagSet, *browser.Action)
	// read puts the arguments into the action.
	read func(a *browser.Action, args []string) error
}

const anyNumber = 1 << 20

func (f *tabFlags) actionCommands() []*cobra.Command {
	id := []string{"ID"}
	onlyTarget := func(a *browser.Action, args []string) error { return aim(a, args[0]) }
	actions := []tabAction{
		{
			use: "click ID", short: "Click a link or a control", required: id, read: onlyTarget,
			example: "click B1\nclick '#buy' --dialog accept",
			flags: func(flags *pflag.FlagSet, a *browser.Action) {
				flags.BoolVar(&a.DoubleClick, "double", false, "click twice")
				flags.StringVar(&a.Button, "button", "", "mouse `button`: left, right or middle")
				flags.StringSliceVar(&a.Modifiers, "modifiers", nil, "hold these `keys`: Alt, Control, ControlOrMeta, Meta, Shift")
			},
		},
		{
			use: "type ID TEXT", short: "Replace the text of a field, and read it back", required: id, optional: 1,
			example: "type I1 'winter fares' --submit\ntype I2 --keychain shop/ada@example.com",
			flags: func(flags *pflag.FlagSet, a *browser.Action) {
				flags.BoolVar(&a.Submit, "submit", false, "press Enter afterwards")
				flags.BoolVar(&a.Slowly, "slowly", false, "press a key for each character")
				flags.StringVar(&a.Secret, "secret", "", "in place of TEXT, the variable AWR_SECRET_<`NAME`>")
				flags.Func("keychain", "in place of TEXT, the keychain's entry `SERVICE/ACCOUNT`", func(entry string) error { return readKeychain(a, entry) })
			},
			read: readType,
		},
		{
			use: "select ID OPTION...", short: "Choose options by label or value", required: []string{"ID", "OPTION"}, optional: anyNumber,
			example: "select S1 Friday",
			read:    func(a *browser.Action, args []string) error { a.Values = args[1:]; return aim(a, args[0]) },
		},
		{
			use: "press KEY", short: "Press a key", required: []string{"KEY"}, example: "press Enter\npress Control+a",
			read: func(a *browser.Action, args []string) error { a.Key = args[0]; return nil },
		},
		{use: "hover ID", short: "Move the mouse over an element", required: id, read: onlyTarget, example: "hover L2"},
		{
			use: "scroll [up|down|left|right|top|bottom] [ID]", short: "Scroll the page or a pane, or bring an element into view", optional: 2,
			example: "scroll down\nscroll B7\nscroll bottom '#list'", read: readScroll,
			flags: func(flags *pflag.FlagSet, a *browser.Action) {
				flags.IntVar(&a.Amount, "amount", 0, "scroll this many `pixels`, not a screen")
			},
		},
		{
			use: "wait [TEXT|MILLISECONDS]", short: "Wait for text, an element, an address or some time", optional: 1,
			example: "wait 'Order placed'\nwait --gone Loading --timeout 60s\nwait 500", read: readWait,
			flags: func(flags *pflag.FlagSet, a *browser.Action) {
				flags.StringVar(&a.Text, "text", "", "until this `text` is shown")
				flags.StringVar(&a.TextGone, "gone", "", "until this `text` is not shown")
				flags.StringVar(&a.Selector, "selector", "", "until this CSS `selector` is visible")
				flags.StringVar(&a.URL, "url", "", "until the address matches this `pattern`")
				flags.StringVar(&a.LoadState, "load", "", "until this `state`: load, domcontentloaded or networkidle")
			},
		},
		{
			use: "upload ID FILE...", short: "Give files to a file input or its button", required: []string{"ID", "FILE"}, optional: anyNumber,
			example: "upload I4 receipt.pdf",
			read:    func(a *browser.Action, args []string) error { a.Paths = args[1:]; return aim(a, args[0]) },
		},
		{
			use: "download [ID]", short: "Click for a file, or wait for one that is under way", optional: 1,
			example: "download L4\ndownload --timeout 2m",
			read: func(a *browser.Action, args []string) error {
				if len(args) > 0 {
					return aim(a, args[0])
				}
				return nil
			},
		},
		{
			use: "eval SCRIPT [ID]", kind: "evaluate", short: "Run JavaScript, and print its result as JSON", required: []string{"SCRIPT"}, optional: 1,
			example: "eval document.title\neval 'link => link.href' L3",
			read: func(a *browser.Action, args []string) error {
				if a.Fn = args[0]; len(args) > 1 {
					return aim(a, args[1])
				}
				return nil
			},
		},
		{use: "back", short: "Go back a page", example: "back"},
		{use: "forward", short: "Go forward a page", example: "forward"},
		{use: "reload", short: "Load the page again", example: "reload"},
		{
			use: "close [TAB]", short: "Close a tab", optional: 1, example: "close\nclose 8B2E",
			read: func(_ *browser.Action, args []string) error {
				if len(args) > 0 {
					f.tab = args[0]
				}
				return nil
			},
		},
	}
	commands := make([]*cobra.Command, len(actions))
	for i, action := range actions {
		commands[i] = f.newAction(action)
	}
	return commands
}

func (f *tabFlags) newAction(spec tabAction) *cobra.Command {
	action := browser.Action{Kind: spec.kind}
	if action.Kind == "" {
		action.Kind, _, _ = strings.Cut(spec.use, " ")
	}
	command := &cobra.Command{
		Use: spec.use, Short: spec.short,
		Example: "  awr tab " + strings.ReplaceAll(spec.example, "\n", "\n  awr tab "),
		Args: func(_ *cobra.Command, args []string) error {
			switch most := len(spec.required) + spec.optional; {
			case len(args) < len(spec.required):
				return fmt.Errorf("missing %s", strings.Join(spec.required[len(args):], " and "))
			case len(args) > most:
				return fmt.Errorf("%d arguments are too many: put text with spaces in quotes", len(args))
			case spec.read == nil:
				return nil
			}
			return spec.read(&action, args)
		},
		RunE: func(command *cobra.Command, _ []string) (err error) {
			for i, path := range action.Paths {
				if action.Paths[i], err = tabClient(command, f.profile).Stage(command.Context(), path); err != nil {
					return err
				}
			}
			return f.run(command, tabCall{path: "/act", body: actBody(action), show: func(reply tabReply) string {
				if action.Kind == "evaluate" {
					return string(reply.Result)
				}
				return reply.Changes
			}})
		},
	}
	if spec.flags != nil {
		spec.flags(command.Flags(), &action)
	}
	registerActionFlags(command, &action)
	return command
}

// actBody spells out the empty text that clears a field.
func actBody(action browser.Action) any {
	if action.Kind != "type" {
		return action
	}
	return struct {
		browser.Action
		Text string `json:"text"`
	}{action, action.Text}
}

func registerActionFlags(command *cobra.Command, action *browser.Action) {
	flags := command.Flags()
	flags.StringVar(&action.Dialog, "dialog", "", "`answer` to a question that the page asks: accept or dismiss (the default)")
	flags.StringVar(&action.PromptText, "prompt-text", "", "`text` for a prompt that is accepted")
	registerActionTimeout(command, action)
}

func registerActionTimeout(command *cobra.Command, action *browser.Action) {
	command.Flags().Func("timeout", "time limit, a `duration` such as 45s or 2m", func(value string) error {
		var limit seconds
		err := limit.Set(value)
		action.TimeoutMS = int(time.Duration(limit).Milliseconds())
		return err
	})
}

// splitTarget reads a target as an ID if it has the shape of one, and else as a CSS selector.
func splitTarget(target string) (ref, selector string) {
	if isID, _ := regexp.MatchString(`^\s*\[?(?:@|ref=|(?:input|select|button)#)?(?i:[lbise])\d+\]?\s*$`, target); isID {
		return target, ""
	}
	return "", target
}

func aim(action *browser.Action, target string) error {
	if strings.TrimSpace(target) == "" {
		return errors.New("ID is empty")
	}
	action.Ref, action.Selector = splitTarget(target)
	return nil
}

func readType(action *browser.Action, args []string) error {
	switch hasText, hasSecret := len(args) > 1, action.Secret != "" || action.Keychain != nil; {
	case hasText && hasSecret:
		return errors.New("give only one of TEXT, --secret and --keychain")
	case hasText:
		action.Text = args[1]
	case !hasSecret:
		return errors.New("missing TEXT")
	}
	return aim(action, args[0])
}

// readKeychain splits at the last slash, since a service may be a URL.
func readKeychain(action *browser.Action, entry string) error {
	at := strings.LastIndex(entry, "/")
	if at <= 0 || at == len(entry)-1 {
		return errors.New("write it as SERVICE/ACCOUNT")
	}
	action.Keychain = &browser.KeychainEntry{Service: entry[:at], Account: entry[at+1:]}
	return nil
}

func readScroll(action *browser.Action, args []string) (err error) {
	for _, arg := range args {
		switch word := strings.ToLower(arg); word {
		case "up", "down", "left", "right", "top", "bottom":
			action.Direction = word
		default:
			if action.Amount, err = strconv.Atoi(arg); err != nil {
				err = aim(action, arg)
			}
		}
	}
	if action.Direction == "" && action.Ref+action.Selector != "" {
		action.Kind = "scrollIntoView"
	} else if action.Direction == "" {
		action.Direction = "down"
	}
	return err
}

func readWait(action *browser.Action, args []string) error {
	if len(args) == 0 {
		if action.Text+action.TextGone+action.Selector+action.URL+action.LoadState == "" {
			action.LoadState = "load"
		}
	} else if milliseconds, err := strconv.Atoi(args[0]); err == nil {
		action.TimeMS = milliseconds
	} else {
		action.Text = args[0]
	}
	return nil
}
