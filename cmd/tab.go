package cmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"awr/internal/base/logins"
	"awr/internal/base/schema"
	"awr/internal/server/tabserver"
	"awr/internal/service"
	"awr/output"
)

// tabFlags are those that every tab command takes.
type tabFlags struct {
	profile, tab string
	json         bool
	// planned, unless it is nil, gets the command's call in place of the server. It is set for a step of 'tab run'.
	planned *tabCall
}

func newTab() *cobra.Command { return new(tabFlags).newGroup() }

func (f *tabFlags) newGroup() *cobra.Command {
	command := &cobra.Command{
		Use:   "tab",
		Short: "Drive a live browser tab from the shell",
		Long: `Open a page in a browser that stays running between commands, read it, and act on the
IDs that you read. Every action says what it changed.`,
		Example: `  awr tab open example.com
  awr tab read
  awr tab type I1 "winter fares" --submit
  awr tab click L3
  awr tab stop`,
		Args: cobra.NoArgs,
		RunE: showHelp,
	}
	f.registerChoice(command)
	command.PersistentFlags().BoolVar(&f.json, "json", false, "print the result as JSON")
	command.AddCommand(f.actionCommands()...)
	command.AddCommand(f.newOpen(), f.newRead(), f.newSnapshot(), f.newScreenshot(), f.newPDF(), f.newRun(),
		f.newConsole(), f.newErrors(), f.newRequests(), f.newEmulate(), f.newList(), f.newFocus(), f.newStop(), newTabServer())
	for _, sub := range command.Commands() {
		if sub.Name() != "upload" && sub.Name() != "run" {
			sub.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	return command
}

// registerChoice adds the flags that choose the browser and its tab.
func (f *tabFlags) registerChoice(command *cobra.Command) {
	shared := command.PersistentFlags()
	shared.Var(profileFlag{&f.profile, ""}, "profile", "use the browser with this `name`, which keeps its own cookies")
	shared.Var(profileFlag{&f.profile, service.SessionProfile}, "session", "use a browser with the login that 'awr login' saved for this `service`")
	shared.Var(profileFlag{&f.profile, service.RunningProfile}, "cdp-url", runningBrowserUsage)
	_ = command.RegisterFlagCompletionFunc("session", completeServices)
	shared.StringVar(&f.tab, "tab", "", "use the tab whose `ID` starts like this, and make it the current one")
	registerBrowserConfig(shared)
}

const runningBrowserUsage = "use the running browser at this `URL`, or with auto your everyday Chrome"

// profileFlag is --profile, --session or --cdp-url, which all choose the browser.
type profileFlag struct {
	profile *string
	prefix  string
}

func (profileFlag) String() string { return "" }
func (profileFlag) Type() string   { return "string" }

func (p profileFlag) Set(name string) error {
	if *p.profile != "" {
		return errors.New("give one --profile, --session or --cdp-url")
	}
	if *p.profile = p.prefix + name; p.prefix == service.SessionProfile {
		return logins.CheckName(name)
	} else if p.prefix != "" && name == "" {
		*p.profile = "" // As for convert, an empty address is none.
	}
	return nil
}

// tabClient reaches the background server's browser for a profile.
func tabClient(command *cobra.Command, profile string) *tabserver.Client {
	path, _ := browserConfigPath(command)
	return &tabserver.Client{
		Build: buildStamp(), Arguments: []string{"tab", "server", "--config=" + path}, Profile: profile, Progress: command.ErrOrStderr(),
		CheckSettings: func() error { _, err := loadBrowserConfig(command); return err },
	}
}

// buildStamp tells binaries apart. Those built from a changed checkout share a version.
func buildStamp() string {
	stamp := buildVersion()
	if program, err := os.Executable(); err == nil && (stamp == "dev" || strings.HasSuffix(stamp, "dirty")) {
		if info, err := os.Stat(program); err == nil {
			stamp += fmt.Sprint(" ", info.Size(), " ", info.ModTime().Unix())
		}
	}
	return stamp
}

// tabCall is a request of the HTTP API, and the way to show its reply.
type tabCall struct {
	method, path string
	query        url.Values
	body         any
	// uploads are the user's files in the body, to be replaced by the copies that the browser may read.
	uploads []string
	// saveAs, unless it is empty, is where the file that the reply names is moved.
	saveAs string
	// show picks what a person reads from the reply.
	show func(tabReply) string
}

// tabReply has the fields of all the replies that are shown.
type tabReply struct {
	TargetID, Changes, Markdown, Snapshot, Text, Path, ReadError string
	Results                                                      []json.RawMessage
	Result                                                       json.RawMessage
	Tabs                                                         []struct {
		TargetID, Title, URL string
		Current              bool
	}
}

func (f *tabFlags) call(command *cobra.Command, call tabCall, reply any) error {
	query := url.Values{}
	if maps.Copy(query, call.query); f.tab != "" {
		query.Set("targetId", f.tab)
	}
	return tabClient(command, f.profile).Call(command.Context(), cmp.Or(call.method, http.MethodPost), call.path, query, call.body, reply)
}

func (f *tabFlags) run(command *cobra.Command, call tabCall) error {
	if f.planned != nil {
		*f.planned = call
		return nil
	}
	if err := f.stage(command, call); err != nil {
		return err
	}
	var raw json.RawMessage
	if err := f.call(command, call, &raw); err != nil {
		return err
	}
	reply, err := call.receive(&raw)
	if err != nil {
		return err
	}
	return cmp.Or(printResult(command, f.json, raw, call.text(reply)), reply.unread())
}

func (f *tabFlags) stage(command *cobra.Command, call tabCall) (err error) {
	for i, path := range call.uploads {
		if call.uploads[i], err = tabClient(command, f.profile).Stage(command.Context(), path); err != nil {
			return err
		}
	}
	return nil
}

// receive reads a reply. If it moves the reply's file, it writes the new path into raw too.
func (c tabCall) receive(raw *json.RawMessage) (reply tabReply, err error) {
	if err := json.Unmarshal(*raw, &reply); err != nil || c.saveAs == "" {
		return reply, err
	}
	var fields map[string]any
	if err := cmp.Or(json.Unmarshal(*raw, &fields), move(reply.Path, c.saveAs)); err != nil {
		return reply, err
	}
	reply.Path, fields["path"] = c.saveAs, c.saveAs
	*raw = json.RawMessage(schema.JSON(fields))
	return reply, nil
}

// text is what a person reads of a reply, with the page if --read asked for it.
func (c tabCall) text(reply tabReply) string {
	if c.query.Has("read") {
		return strings.TrimSpace(c.show(reply) + "\n\n" + reply.Markdown)
	}
	return c.show(reply)
}

func (r tabReply) unread() error {
	if r.ReadError == "" {
		return nil
	}
	return output.Partial.Errorf("that was done, but the page could not be read: %s", r.ReadError).WithHint("Do not repeat it. Run 'awr tab read'.")
}

// newTabServer is the background process, which the other commands start.
func newTabServer() *cobra.Command {
	return &cobra.Command{
		Use: "server", Hidden: true, Args: exactArgs(),
		RunE: func(command *cobra.Command, _ []string) error {
			idle := seconds(30 * time.Minute)
			if setting := os.Getenv("AWR_TAB_IDLE"); setting != "" {
				if err := idle.Set(setting); err != nil {
					return output.Usage.Errorf("AWR_TAB_IDLE: %w", err)
				}
			}
			config, err := loadBrowserConfig(command)
			if err != nil {
				return err
			}
			server := tabserver.Server{Build: buildStamp(), Idle: time.Duration(idle), Config: config}
			return server.Run(command.Context())
		},
	}
}
