package cmd

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"awr/browser"
)

// The shell's own words for some kinds and fields: as commands and flags, and as arguments.
var (
	shortNames    = map[string]string{"evaluate": "eval", "doubleClick": "double", "textGone": "gone", "loadState": "load"}
	argumentNames = map[string]string{"ref": "ID", "startRef": "ID", "endRef": "ONTO", "values": "OPTION", "paths": "FILE", "fn": "SCRIPT"}
)

// shellForm is what a command has beyond its row in the table of actions. None needs one.
type shellForm struct {
	example string
	// read, if it is set, takes the arguments that usage names, and with them the fields in reads.
	read  func(a *browser.Action, args []string) error
	usage string
	reads []string
}

func (f *tabFlags) shellForm(kind string) shellForm {
	return map[string]shellForm{
		"click":    {example: "click B1\nclick '#buy' --dialog accept"},
		"type":     {"type I1 'winter fares' --submit\ntype I2 --keychain shop/ada@example.com", readType, "ID [TEXT]", []string{"text"}},
		"fill":     {"fill I1 Ada S1 Friday I2 true", readFill, "ID VALUE...", nil},
		"select":   {example: "select S1 Friday"},
		"press":    {example: "press Enter\npress Control+a I1"},
		"drag":     {example: "drag B3 '#done'"},
		"scroll":   {"scroll down\nscroll B7\nscroll bottom '#list'", readScroll, "[up|down|left|right|top|bottom] [ID]", []string{"direction"}},
		"resize":   {example: "resize 390 844"},
		"wait":     {"wait 'Order placed'\nwait --gone Loading --timeout 60s\nwait 500", readWait, "[TEXT|MILLISECONDS]", []string{"timeMs"}},
		"dialog":   {example: "dialog accept --prompt-text Ada"},
		"command":  {example: `command add_node --params '{"type": "input"}'`},
		"upload":   {example: "upload I4 receipt.pdf"},
		"download": {example: "download L4\ndownload --timeout 2m"},
		"evaluate": {example: "eval document.title\neval 'link => link.href' L3"},
		"close": {"close\nclose 8B2E", func(_ *browser.Action, args []string) error {
			f.tab = cmp.Or(append(args, f.tab)...)
			return nil
		}, "[TAB]", nil},
	}[kind]
}

func readType(a *browser.Action, args []string) error {
	switch hasText, hasSecret := len(args) > 1, a.Secret != "" || a.Keychain != nil; {
	case hasText && hasSecret:
		return errors.New("give only one of TEXT, --secret and --keychain")
	case hasText:
		a.Text = args[1]
	case !hasSecret:
		return errors.New("missing TEXT")
	}
	return aim(&a.Ref, &a.Selector, args[0])
}

func readFill(a *browser.Action, args []string) (err error) {
	if len(args)%2 != 0 {
		return errors.New("give each ID one VALUE, and put text with spaces in quotes")
	}
	for pair := range slices.Chunk(args, 2) {
		field := browser.Field{Value: pair[1]}
		err = cmp.Or(err, aim(&field.Ref, &field.Selector, pair[0]))
		a.Fields = append(a.Fields, field)
	}
	return err
}

// readKeychain splits at the last slash, since a service may be a URL.
func readKeychain(a *browser.Action, entry string) error {
	at := strings.LastIndex(entry, "/")
	if at <= 0 || at == len(entry)-1 {
		return errors.New("write it as SERVICE/ACCOUNT")
	}
	a.Keychain = &browser.KeychainEntry{Service: entry[:at], Account: entry[at+1:]}
	return nil
}

// readScroll brings a target into view if it is given alone.
func readScroll(a *browser.Action, args []string) (err error) {
	for _, arg := range args {
		if pixels, notNumber := strconv.Atoi(arg); notNumber == nil {
			a.Amount = pixels
		} else if arg != "" && (browser.Action{Kind: "scroll", Direction: arg}).Validate() == nil {
			a.Direction = arg
		} else {
			err = cmp.Or(err, aim(&a.Ref, &a.Selector, arg))
		}
	}
	if a.Direction == "" && a.Amount == 0 && a.Ref+a.Selector != "" {
		a.Kind = "scrollIntoView"
	}
	return err
}

func readWait(a *browser.Action, args []string) error {
	if len(args) == 0 {
		if a.Text+a.TextGone+a.Selector+a.URL+a.LoadState+a.Fn == "" {
			a.LoadState = "load"
		}
	} else if milliseconds, err := strconv.Atoi(args[0]); err == nil {
		a.TimeMS = milliseconds
	} else {
		a.Text = args[0]
	}
	return nil
}
