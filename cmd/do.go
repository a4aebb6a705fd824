package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/base/logins"
	"awr/internal/base/schema"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/internal/pilot"
	"awr/internal/service"
	"awr/output"
)

type doFlags struct {
	model modelFlags
	fence pilot.Fence

	task, url, session, profile, cdpURL, collection, record, replay, schema string
	settings                                                                []string
	maxSteps                                                                int
	yes, headless, json, data                                               bool
}

func newDo() *cobra.Command {
	var f doFlags
	command := &cobra.Command{
		Use:   "do TASK",
		Short: "Carry out a task in a browser, or replay one",
		Long: `Have a language model read a page and act on it until the task is done. With --record, the
steps are saved, and --replay repeats them with no model. With --schema or --data, stdout has
only the records that it extracted, as JSON.`,
		Example: `  awr do "open the tool settings page" --url app.example --session app
  awr do "cancel order 1042"            # in the current tab of 'awr tab'
  awr do "book Friday for Kim" --url ferries.example --record book.json
  awr do "collect every order" --url shop.example/orders --schema order.schema.json > orders.json
  awr do --replay book.json --set name=Lee --yes`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              func(_ *cobra.Command, args []string) error { return f.takeTask(args) },
		RunE:              func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.url, "url", "", "start at this `URL` (default: the current tab, or the recording's address)")
	flags.StringVar(&f.session, "session", "", "use the login that 'awr login' saved for this `service`")
	flags.StringVar(&f.profile, "profile", "", "use the browser of 'awr tab' with this profile `name`")
	flags.StringVar(&f.cdpURL, "cdp-url", "", runningBrowserUsage)
	flags.StringVarP(&f.collection, "collection", "c", "", "offer the API tools of the collection with this `name` only")
	flags.IntVar(&f.maxSteps, "max-steps", pilot.DefaultMaxSteps, "give up after `N` decisions, each of which may hold several steps")
	flags.BoolVarP(&f.yes, "yes", "y", false, "agree to API writes, to steps that cannot be undone, and to the page's dialogs about them")
	flags.StringArrayVar(&f.fence.Sites, "allow", nil, "also allow this `site`, or with '*' any (repeatable)")
	flags.BoolVar(&f.fence.AllowPrivate, "allow-private", false, "let pages reach the private and link-local addresses that you did not name")
	flags.StringVar(&f.record, "record", "", "save the steps of a task that is done to this `file`")
	flags.StringVar(&f.replay, "replay", "", "repeat the steps in this `file`, with no model")
	flags.StringArrayVar(&f.settings, "set", nil, "give a variable of the replay another value, as `name=value` (repeatable)")
	flags.StringVar(&f.schema, "schema", "", "extract records that fit the JSON Schema in this `file`; implies --data")
	flags.BoolVar(&f.data, "data", false, "print only the extracted records on stdout, and the rest on stderr")
	flags.BoolVar(&f.headless, "headless", false, "show no window, even if there is a display")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	registerBrowserConfig(flags)
	f.model.register(command)
	command.MarkFlagsMutuallyExclusive("session", "profile", "cdp-url")
	_ = command.RegisterFlagCompletionFunc("session", completeServices)
	return command
}

func (f *doFlags) takeTask(args []string) error {
	f.task = strings.TrimSpace(text.Printable(strings.Join(args, " ")))
	switch {
	case f.replay != "" && (f.task != "" || f.record != ""):
		return errors.New("--replay takes no task and no --record")
	case f.replay != "" && (f.schema != "" || f.data):
		return errors.New("--replay extracts nothing, since it has no model")
	case f.replay == "" && f.task == "":
		return errors.New("missing TASK")
	case f.replay == "" && len(f.settings) > 0:
		return errors.New("--set needs --replay")
	case f.maxSteps < 1:
		return errors.New("--max-steps must be at least 1")
	}
	f.fence.AnySite = slices.Contains(f.fence.Sites, "*")
	f.fence.Sites = slices.DeleteFunc(f.fence.Sites, func(site string) bool { return site == "*" })
	return nil
}

// prepare finds whatever is wrong with the flags and files before a browser starts.
func (f *doFlags) prepare(command *cobra.Command) (agent *pilot.Agent, recording *pilot.Recording, err error) {
	model, err := f.model.load(command)
	if err != nil {
		return nil, nil, err
	}
	agent = &pilot.Agent{MaxSteps: f.maxSteps, AllowPrivate: f.fence.AllowPrivate}
	agent.Secrets, agent.Unbound = secret.Names()
	if agent.Tools, err = apitool.Open(f.collection); err != nil {
		return nil, nil, err
	}
	if f.replay != "" {
		recording, err = f.readRecording()
		return agent, recording, err
	}
	if f.record != "" {
		if err := checkWritable(filepath.Dir(f.record)); err != nil {
			return nil, nil, unwritable("--record", f.record, err)
		}
	}
	agent.Model, err = llm.New(model)
	return agent, nil, err
}

func (f *doFlags) readRecording() (*pilot.Recording, error) {
	recording, err := pilot.LoadRecording(f.replay)
	if err != nil {
		return nil, err
	}
	f.url = cmp.Or(f.url, recording.URL)
	for _, setting := range f.settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, output.Usage.Errorf("a --set has no '='").WithHint("Write it as --set name=value.")
		}
		if err := recording.Set(name, value); err != nil {
			return nil, err
		}
	}
	return recording, nil
}

func (f *doFlags) readTask() (pilot.Task, error) {
	task := pilot.Task{Goal: f.task, Extracts: true}
	content, err := readSchema(f.schema)
	if content != nil && err == nil {
		task.Schema, err = schema.Read(content)
	}
	return task, err
}

func (f *doFlags) run(command *cobra.Command) error {
	task, err := f.readTask()
	if err != nil {
		return err
	}
	agent, recording, err := f.prepare(command)
	if err != nil {
		return err
	}
	page, release, err := f.openPage(command)
	if err != nil {
		return err
	}
	defer release()
	agent.Page = page
	attend(command, agent, page, f.yes)

	var outcome *pilot.Outcome
	if recording != nil {
		outcome = agent.Replay(command.Context(), recording)
	} else {
		outcome = agent.Run(command.Context(), task)
	}
	var saveErr error
	if f.record != "" && outcome.Status == pilot.Done {
		saveErr = outcome.Recording.Save(f.record)
	}
	result := struct {
		*pilot.Outcome
		*failure
	}{Outcome: outcome}
	if err = cmp.Or(outcome.Err(), saveErr); err != nil {
		result.failure = new(describeFailure(err))
	}
	defer markJSONPrinted(command)
	if f.json {
		return cmp.Or(printJSON(command.OutOrStdout(), result), err)
	}
	return cmp.Or(f.print(command, outcome), err)
}

// print writes the summary and then any records. For a pipe, the summary goes to stderr.
func (f *doFlags) print(command *cobra.Command, outcome *pilot.Outcome) error {
	used, isPiped, to := outcome.Usage, f.data || f.schema != "", command.OutOrStdout()
	summary := fmt.Sprintf("%s: %s\n%d steps, %d tokens (%d in, %d out)\n", strings.ReplaceAll(string(outcome.Status), "_", " "),
		outcome.Reason, len(outcome.Steps), used.TotalTokens, used.Input, used.Output)
	for _, flag := range outcome.Flagged {
		summary += fmt.Sprintf("Not on the page: %s = %s\n", text.Line(flag.Path), schema.Brief(flag.Value))
	}
	if isPiped {
		to = command.ErrOrStderr()
	}
	if _, err := io.WriteString(to, text.Printable(summary)); err != nil || !isPiped && len(outcome.Data) == 0 {
		return err
	}
	return printJSON(command.OutOrStdout(), append([]any{}, outcome.Data...))
}

// agentPage is a page that can be given to a person.
type agentPage interface {
	pilot.Page
	HandOff(ctx context.Context, message string, show func(liveURL string)) error
}

// openPage starts a browser for a task that names its address, and else uses the tab server's.
func (f *doFlags) openPage(command *cobra.Command) (page agentPage, release func(), err error) {
	named := f.fence
	if f.url != "" {
		named.Sites = append(slices.Clone(named.Sites), f.url)
	}
	origins, err := named.Origins()
	if err == nil && f.session != "" {
		_, err = logins.Load(f.session)
	}
	if err != nil {
		return nil, nil, err
	}
	if f.url == "" || f.profile != "" {
		return f.leasePage(command)
	}
	config, err := loadBrowserConfig(command)
	if err != nil {
		return nil, nil, err
	}
	config.Headless, config.Progress = config.Headless || f.headless, command.ErrOrStderr()
	options := config.BrowserOptions()
	options.Session, options.PublicOnly, options.AllowedOrigins = f.session, !f.fence.AllowPrivate, origins
	options.AllowPrivate, options.CDPURL = f.fence.AllowPrivate, f.cdpURL
	b := browser.New(options)
	own, err := pilot.NewTabPage(command.Context(), b, "", f.url, f.fence)
	if err != nil {
		b.Stop()
		return nil, nil, err
	}
	return own, func() { b.Stop() }, nil
}

func (f *doFlags) leasePage(command *cobra.Command) (agentPage, func(), error) {
	client := tabClient(command, f.profile)
	if f.session != "" {
		client.Profile = service.SessionProfile + f.session
	} else if f.cdpURL != "" {
		client.Profile = service.RunningProfile + f.cdpURL
	}
	if f.url == "" && !client.Running(command.Context()) {
		return nil, nil, output.Usage.Errorf("no tab is open to work in").WithHint("Pass --url, or run 'awr tab open URL' first.")
	}
	page, err := client.Page(command.Context(), f.url, f.fence)
	if err != nil {
		return nil, nil, err
	}
	return page, page.Release, nil
}
