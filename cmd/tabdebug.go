package cmd

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/server/wire"
	"awr/output"
)

// logFlags are those of every log.
type logFlags struct {
	filter     string
	all, clear bool
}

func (l *logFlags) register(command *cobra.Command, allHelp string) {
	command.Flags().StringVar(&l.filter, "filter", "", "keep the entries that hold this `text`")
	command.Flags().BoolVar(&l.all, "all", false, allHelp)
	command.Flags().BoolVar(&l.clear, "clear", false, "empty the log after printing it")
}

func (l *logFlags) call(path string) tabCall {
	query := url.Values{"filter": {l.filter}, "brief": {strconv.FormatBool(!l.all)}, "clear": {strconv.FormatBool(l.clear)}}
	return tabCall{method: http.MethodGet, path: path, query: query, show: func(reply tabReply) string { return reply.Text }}
}

const allMessagesHelp = "list those of earlier pages too, and more than the latest 100"

func (f *tabFlags) newConsole() *cobra.Command {
	var (
		log   logFlags
		level string
	)
	command := &cobra.Command{
		Use: "console", Short: "Print what the page has written to its console", Args: exactArgs(),
		Example: "  awr tab console\n  awr tab console --level warning --clear",
		RunE: func(command *cobra.Command, _ []string) error {
			call := log.call("/console")
			call.query.Set("level", level)
			return f.run(command, call)
		},
	}
	command.Flags().StringVar(&level, "level", "", "the least severe `level` to keep: debug, log, warning or error")
	log.register(command, allMessagesHelp)
	return command
}

func (f *tabFlags) newErrors() *cobra.Command {
	var log logFlags
	command := &cobra.Command{
		Use: "errors", Short: "Print the page's uncaught errors, and the scripts and style sheets that did not load", Args: exactArgs(),
		Example: "  awr tab errors\n  awr tab errors --all",
		RunE:    func(command *cobra.Command, _ []string) error { return f.run(command, log.call("/errors")) },
	}
	log.register(command, allMessagesHelp)
	return command
}

func (f *tabFlags) newRequests() *cobra.Command {
	var (
		log      logFlags
		failed   bool
		maxChars int
	)
	command := &cobra.Command{
		Use: "requests [NUMBER]", Short: "List the tab's requests, or print one with its headers and bodies", Args: cobra.MaximumNArgs(1),
		Long: `List the tab's requests by number, or print one with its headers and bodies. Typed secrets, cookies,
credentials, and fields that are named like passwords or tokens are masked.`,
		Example: "  awr tab requests --failed\n  awr tab requests --filter /api/\n  awr tab requests 12",
		RunE: func(command *cobra.Command, args []string) error {
			call := log.call("/requests")
			call.query.Set("failed", strconv.FormatBool(failed))
			if len(args) > 0 {
				number := strings.TrimPrefix(args[0], "#")
				if _, err := strconv.Atoi(number); err != nil {
					return output.Usage.Errorf("NUMBER must be a whole number, not %q", args[0]).WithHint("Take it from 'awr tab requests', or search that list with --filter.")
				}
				call.query.Set("number", number)
				call.query.Set("maxChars", strconv.Itoa(maxChars))
			}
			return f.run(command, call)
		},
	}
	command.Flags().BoolVar(&failed, "failed", false, "keep the requests that got an error status, or no answer")
	command.Flags().IntVar(&maxChars, "max-chars", wire.DefaultBodyChars, "cut each body to `N` characters; 0 for all")
	log.register(command, "list more than the latest 100")
	return command
}

func registerEmulation(command *cobra.Command, as *browser.Emulation) {
	flags := command.Flags()
	flags.StringVar(&as.Device, "device", "", "emulate the device with this `name`, such as 'iPhone 15' or 'Pixel 7', or none")
	flags.StringVar(&as.ColorScheme, "color-scheme", "", "prefer this `scheme`: dark, light, no-preference or none")
	flags.StringVar(&as.Locale, "locale", "", "emulate this `language`, such as de-DE, or none")
	flags.StringVar(&as.Timezone, "timezone", "", "emulate this time `zone`, such as Asia/Tokyo, or none")
}

func (f *tabFlags) newEmulate() *cobra.Command {
	var (
		as    browser.Emulation
		reset bool
	)
	command := &cobra.Command{
		Use: "emulate", Short: "Set the tab's device, colour scheme, locale or time zone", Args: exactArgs(),
		Long: `Set the tab's device, colour scheme, locale or time zone until it closes, and print all that it emulates.
A page that has loaded may need 'awr tab reload' to notice.`,
		Example: "  awr tab emulate --device 'Pixel 7' --color-scheme dark\n  awr tab emulate --locale de-DE --timezone Europe/Berlin\n  awr tab emulate --reset",
		RunE: func(command *cobra.Command, _ []string) error {
			for _, part := range []*string{&as.Device, &as.ColorScheme, &as.Locale, &as.Timezone} {
				if reset && *part == "" {
					*part = "none"
				}
			}
			return f.run(command, tabCall{path: "/emulate", body: as, show: showChanges})
		},
	}
	registerEmulation(command, &as)
	command.Flags().BoolVar(&reset, "reset", false, "end each part that is not named")
	return command
}
