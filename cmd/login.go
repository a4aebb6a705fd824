package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/service/signin"
	"awr/output"
)

// loginFlags choose what 'awr login' does.
type loginFlags struct {
	auto, list, forget, store, bind, json bool
	account                               string
}

func newLogin() *cobra.Command {
	var f loginFlags
	command := &cobra.Command{
		Use:   "login SERVICE URL",
		Short: "Sign in to a site once, and save the login for --session",
		Long: `Open a sign-in page, fill in the service's stored credentials, and save the login when
you close the window or press Done. Without a display, it prints the address of a live view.`,
		Example: `  awr login wiki https://wiki.example.com/login
  awr convert https://wiki.example.com/private --session wiki
  awr login --store wiki https://wiki.example.com/login --account me@example.com
  awr login wiki https://wiki.example.com/login --auto
  awr login --bind shop-password me https://shop.example.com
  awr login --list
  awr login --forget wiki`,
		Args:              f.checkArgs,
		ValidArgsFunction: completeServices,
		RunE:              f.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.auto, "auto", false, "sign in with the stored credentials, without a window or a person")
	flags.BoolVar(&f.list, "list", false, "list the saved logins")
	flags.BoolVar(&f.forget, "forget", false, "remove the saved login of SERVICE")
	flags.BoolVar(&f.store, "store", false, "put the credentials of SERVICE in the keychain, for the origin of URL")
	flags.StringVar(&f.account, "account", "", "the account `name` for --store (default: asked for, or the first line of stdin)")
	flags.BoolVar(&f.bind, "bind", false, "let the entry KEYCHAIN_SERVICE ACCOUNT be typed into the origin of URL")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	return command
}

func (f *loginFlags) checkArgs(command *cobra.Command, args []string) error {
	modes := 0
	for _, chosen := range []bool{f.auto, f.list, f.forget, f.store, f.bind} {
		if chosen {
			modes++
		}
	}
	switch {
	case modes > 1:
		return errors.New("choose one of --auto, --list, --forget, --store and --bind")
	case f.account != "" && !f.store:
		return errors.New("--account goes with --store")
	case f.list:
		return exactArgs()(command, args)
	case f.forget:
		return exactArgs("SERVICE")(command, args)
	case f.bind:
		return exactArgs("KEYCHAIN_SERVICE", "ACCOUNT", "URL")(command, args)
	}
	return exactArgs("SERVICE", "URL")(command, args)
}

func completeServices(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	names, _ := logins.List() // Completion has no way to complain.
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (f *loginFlags) run(command *cobra.Command, args []string) error {
	switch {
	case f.list:
		return f.listLogins(command)
	case f.forget:
		return f.forgetLogin(command, args[0])
	}
	address, ok := weburl.FromTyped(args[len(args)-1])
	if !ok || !weburl.IsWeb(address) {
		return output.Usage.Errorf("URL is not a valid http or https address")
	}
	if f.bind {
		return f.bindEntry(command, args[0], args[1], address)
	}
	if err := logins.CheckName(args[0]); err != nil {
		return err
	}
	if f.store {
		return f.storeCredentials(command, args[0], address)
	}
	return f.signIn(command, args[0], address)
}

func (f *loginFlags) signIn(command *cobra.Command, service, address string) error {
	ctx, progress := command.Context(), command.ErrOrStderr()
	if _, err := logins.Load(service); err != nil && !errors.Is(err, output.NotFound) {
		return err
	}
	entry := signin.KeychainService(service)
	account, noCredentials := secret.Account(ctx, entry)
	if noCredentials == nil {
		if err := secret.Bind(entry, account, address); err != nil {
			return err
		}
	} else if f.auto {
		return output.KindOf(noCredentials).Errorf("no credentials for %s: %w", service, noCredentials).WithHint("Store them with 'awr login --store %s URL'.", service)
	}
	b := browser.New(browser.Options{Headless: f.auto, Session: service, RequireSignIn: f.auto, Progress: progress})
	defer b.Stop()
	tab, _, err := b.OpenTab(ctx, address)
	if err != nil {
		return err
	}
	if noCredentials == nil {
		switch outcome, err := signin.Fill(ctx, tab, service, f.auto); {
		case err == nil:
			fmt.Fprintln(progress, text.Printable(outcome.String()))
		case f.auto:
			return err
		default:
			fmt.Fprintln(progress, text.Printable("The form is left to you: "+err.Error()))
		}
	}
	if !f.auto {
		if err := waitForPerson(ctx, tab, service, progress); err != nil {
			return err
		}
	}
	saved, err := b.SaveLogin()
	if err != nil {
		return err
	}
	if !saved {
		return output.Failed.Errorf("nothing was saved for %s, since no sign-in was seen to succeed", service).
			WithHint("Any earlier login is kept. Run 'awr login %s URL', and finish signing in before you leave.", service)
	}
	path, err := logins.Find(service)
	if err != nil {
		return err
	}
	return printResult(command, f.json, map[string]any{"service": service, "saved": true, "path": path}, fmt.Sprintf("Saved the login for %s in %s.", service, path))
}

// waitForPerson returns once they are done, have closed the window or have pressed Ctrl-C.
func waitForPerson(ctx context.Context, tab *browser.Tab, service string, progress io.Writer) error {
	handoff, err := tab.Internals().HandOff(fmt.Sprintf("Sign in to %s, then press Done.", service))
	if err != nil {
		return err
	}
	defer handoff.Cancel()
	if handoff.URL() == "" {
		fmt.Fprintln(progress, "Sign in, then press Done or close the window.")
	} else {
		fmt.Fprintf(progress, "Open this address in a browser, sign in, then press Done:\n%s\n", handoff.URL())
	}
	select {
	case <-handoff.Ended():
	case <-ctx.Done():
	}
	return nil
}

// listedLogin is a row of --list.
type listedLogin struct {
	Service string    `json:"service"`
	Path    string    `json:"path"`
	SavedAt time.Time `json:"savedAt,omitzero"`
	Cookies int       `json:"cookies"`
	Error   string    `json:"error,omitempty"`
}

func (f *loginFlags) listLogins(command *cobra.Command) error {
	names, err := logins.List()
	if err != nil {
		return err
	}
	var shown strings.Builder
	rows, table := []listedLogin{}, tabwriter.NewWriter(&shown, 0, 0, 2, ' ', 0)
	for _, name := range names {
		row := listedLogin{Service: name}
		row.Path, _ = logins.Find(name) // Load tells why not.
		if login, err := logins.Load(name); err != nil {
			row.Error = err.Error()
			fmt.Fprintf(table, "%s\t%s\n", name, row.Error)
		} else {
			row.SavedAt, row.Cookies = login.About.SavedAt, len(login.Cookies)
			fmt.Fprintf(table, "%s\tcookies: %d\t%s\n", name, row.Cookies, row.Path)
		}
		rows = append(rows, row)
	}
	_ = table.Flush() // A builder takes any write.
	return printResult(command, f.json, map[string]any{"logins": rows}, shown.String())
}

func (f *loginFlags) forgetLogin(command *cobra.Command, service string) error {
	if err := logins.Forget(service); err != nil {
		return err
	}
	if other, err := logins.Find(service); err == nil {
		fmt.Fprintln(command.ErrOrStderr(), text.Printable("Another program's "+other+" remains, and is used from now on."))
	}
	return printResult(command, f.json, map[string]any{"service": service, "forgotten": true}, "Forgot the login for "+service+".")
}
