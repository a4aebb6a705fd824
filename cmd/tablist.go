package cmd

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/output"
)

func showChanges(reply tabReply) string { return reply.Changes }

func (f *tabFlags) newOpen() *cobra.Command {
	var (
		inNewTab, allowPrivate bool
		action                 = browser.Action{Kind: "navigate"}
		then                   readFlags
		body                   struct {
			URL       string `json:"url"`
			TimeoutMS int    `json:"timeoutMs,omitempty"`
			browser.Emulation
		}
	)
	command := &cobra.Command{
		Use: "open URL", Short: "Load a page in the current tab, or in a new one", Args: exactArgs("URL"),
		Example: "  awr tab open example.com --read\n  awr tab open https://example.com/docs --new --profile work\n" +
			"  awr tab open localhost:3000 --device 'iPhone 15' --color-scheme dark",
		RunE: func(command *cobra.Command, args []string) error {
			if f.planned != nil && (inNewTab || allowPrivate) {
				return output.Usage.Errorf("a step takes neither --new nor --allow-private").WithHint("Use 'awr tab open' before 'awr tab run'.")
			}
			if allowPrivate {
				if err := f.call(command, tabCall{path: "/allow-private"}, nil); err != nil {
					return err
				}
			}
			if body.URL = args[0]; !inNewTab {
				body.TimeoutMS = action.TimeoutMS
				return f.run(command, tabCall{path: "/navigate", query: then.query(command), body: body, show: showChanges})
			}
			f.tab = ""
			return f.run(command, tabCall{path: "/tabs/open", query: then.query(command), body: body, show: func(reply tabReply) string {
				return "Opened the tab " + reply.TargetID + ".\n" + reply.Changes
			}})
		},
	}
	command.Flags().BoolVar(&inNewTab, "new", false, "open a new tab, which becomes the current one")
	command.Flags().BoolVar(&allowPrivate, "allow-private", false, "until this browser stops, let it reach link-local addresses, and its public pages private ones")
	registerActionTimeout(command.Flags(), &action)
	registerEmulation(command, &body.Emulation)
	then.register(command)
	return command
}

func (f *tabFlags) newList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the tabs, with a star at the current one", Args: exactArgs(), Example: "  awr tab list",
		RunE: func(command *cobra.Command, _ []string) error {
			if !tabClient(command, f.profile).Running(command.Context()) {
				return printResult(command, f.json, map[string]any{"running": false, "tabs": []any{}}, "")
			}
			f.tab = ""
			return f.run(command, tabCall{method: http.MethodGet, path: "/tabs", show: func(reply tabReply) string {
				var list strings.Builder
				for _, tab := range reply.Tabs {
					fmt.Fprintf(&list, "%s %s  %s  %s\n", map[bool]string{true: "*", false: " "}[tab.Current], tab.TargetID, tab.URL, tab.Title)
				}
				return list.String()
			}})
		},
	}
}

func (f *tabFlags) newFocus() *cobra.Command {
	return &cobra.Command{
		Use: "focus TAB", Short: "Make a tab the current one", Args: exactArgs("TAB"), Example: "  awr tab focus 8B2E",
		RunE: func(command *cobra.Command, args []string) error {
			f.tab = args[0]
			return f.run(command, tabCall{path: "/tabs/focus", show: showChanges})
		},
	}
}

func (f *tabFlags) newStop() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Close all browsers and their server, or one profile's browser", Args: exactArgs(),
		Example: "  awr tab stop\n  awr tab stop --profile work",
		RunE: func(command *cobra.Command, _ []string) error {
			client := tabClient(command, f.profile)
			if f.tab = ""; f.profile != "" && client.Running(command.Context()) {
				return f.run(command, tabCall{path: "/stop", show: showChanges})
			}
			stopped, err := client.Stop(command.Context())
			if err != nil {
				return err
			}
			return printResult(command, f.json, map[string]bool{"ok": true, "stopped": stopped}, "")
		},
	}
}
