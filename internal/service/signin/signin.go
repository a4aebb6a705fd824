// Package signin fills in a site's sign-in form from the keychain.
package signin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

const (
	// patience bounds the wait for a form that scripts draw, or for a site's answer.
	patience     = 5 * time.Second
	pollInterval = 200 * time.Millisecond
)

// Outcome says how far [Fill] got.
type Outcome struct {
	// Account is that of the keychain entry.
	Account string
	// Filled is set once the password is in the form, and SignedIn if the site then let the
	// browser in, or had done so already.
	Filled, SignedIn bool
}

// String describes the outcome in a line.
func (o Outcome) String() string {
	switch account := text.Line(o.Account); {
	case o.SignedIn && o.Filled:
		return fmt.Sprintf("Signed in as %s.", account)
	case o.SignedIn:
		return "The browser is signed in already."
	case o.Filled:
		return fmt.Sprintf("Filled in the account %s and its password.", account)
	}
	return "Nothing was filled in."
}

// KeychainService is the name under which the keychain holds a service's credentials.
func KeychainService(service string) string { return "kurosuke." + service }

// Fill enters a service's account and password into the tab's sign-in form, of one step or two.
// With submit it also signs in, or fails saying why. A service without credentials is an error
// of kind [output.NotFound].
func Fill(ctx context.Context, tab *browser.Tab, service string, submit bool) (outcome Outcome, err error) {
	if err := logins.CheckName(service); err != nil {
		return outcome, err
	}
	seen, err := watch(ctx, tab, func(s logins.Sight) bool { return s.HasPassword() || s.Asks() || s.IsSignedIn() })
	if err != nil || seen.IsSignedIn() {
		return Outcome{SignedIn: err == nil}, err
	}
	entry := browser.KeychainEntry{Service: KeychainService(service)}
	if entry.Account, err = secret.Account(ctx, entry.Service); err != nil {
		return outcome, output.KindOf(err).Errorf("no credentials for %s: %w", service, err).WithHint("Store them with '%s'.", output.Command("login %s %s URL", output.Setting("store"), service))
	}
	outcome.Account = entry.Account
	// The account is not given to a site that could not have the password.
	password, err := secret.Lookup(ctx, secret.Ref{Service: entry.Service, Account: entry.Account})
	if err != nil {
		return outcome, err
	}
	if !seen.HasPassword() {
		if origin := weburl.Origin(seen.URL); !password.Allows(origin) {
			return outcome, output.Forbidden.Errorf("the credentials for %s are bound to %s, and the page is at %s", service, password.Origin(), origin).
				WithHint("If that is the site's sign-in page, run 'awr login %s %s'.", service, seen.Place())
		}
		if err := giveAccount(ctx, tab, entry.Account, seen); err != nil {
			return outcome, err
		}
	}
	field, err := givePassword(ctx, tab, entry)
	if outcome.Filled = err == nil; err != nil || !submit {
		return outcome, err
	}
	err = send(ctx, tab, field)
	outcome.SignedIn = err == nil
	return outcome, err
}

// watch returns what the tab shows once done holds of it, or patience has run out.
func watch(ctx context.Context, tab *browser.Tab, done func(logins.Sight) bool) (logins.Sight, error) {
	for end := time.Now().Add(patience); ; {
		seen, err := tab.Internals().SignInState(ctx) // It fails while one document gives way to the next.
		if err == nil && done(seen) || time.Now().After(end) {
			return seen, err
		}
		if err := web.Sleep(ctx, pollInterval); err != nil {
			return seen, err
		}
	}
}

// form has the IDs of a sign-in form's fields, and of the button after them. Any may be "".
type form struct{ account, password, button string }

func findForm(ctx context.Context, tab *browser.Tab) (found form, err error) {
	page, err := tab.Read(ctx)
	if err != nil {
		return found, err
	}
	elements := slices.DeleteFunc(slices.Clone(page.Elements), func(e reader.Element) bool { return e.ReadOnly || e.Disabled && e.Type != "button" })
	last := slices.IndexFunc(elements, func(e reader.Element) bool { return e.InputType == "password" })
	if last >= 0 {
		found.password = elements[last].ID
		// The account is the field just before the password, unless that is a search box.
		for _, element := range slices.Backward(elements[:last]) {
			if isLine(element) {
				if inputOf(element).IsAccount() || !inputOf(element).IsSearch() && !inputOf(element).IsCode() {
					found.account = element.ID
				}
				break
			}
		}
	} else if last = slices.IndexFunc(elements, func(e reader.Element) bool { return isLine(e) && inputOf(e).IsAccount() }); last >= 0 {
		found.account = elements[last].ID
	}
	if at := slices.IndexFunc(elements[last+1:], func(e reader.Element) bool { return e.Type == "button" && logins.IsSubmitLabel(e.Text) }); at >= 0 {
		found.button = elements[last+1+at].ID
	}
	return found, nil
}

func inputOf(e reader.Element) logins.Input {
	return logins.Input{Type: cmp.Or(e.InputType, "text"), Names: e.Name + " " + e.Text}
}

func isLine(e reader.Element) bool { return e.Type == "input" && logins.IsLineType(inputOf(e).Type) }

// press submits a form by its button, or else with Enter in its last field.
func (f form) press(ctx context.Context, tab *browser.Tab) error {
	action := browser.Action{Kind: "click", Ref: f.button}
	if f.button == "" {
		action = browser.Action{Kind: "press", Key: "Enter", Ref: cmp.Or(f.password, f.account)}
	}
	_, err := tab.Do(ctx, action)
	return err
}

// giveAccount passes the first step of a form with two.
func giveAccount(ctx context.Context, tab *browser.Tab, account string, seen logins.Sight) error {
	found, err := findForm(ctx, tab)
	if err != nil {
		return err
	}
	if found.account == "" || !seen.AsksAccount() {
		return cmp.Or(obstacle(seen), noForm(seen))
	}
	if _, err := tab.Do(ctx, browser.Action{Kind: "fill", Fields: []browser.Field{{Ref: found.account, Value: account}}}); err != nil {
		return err
	}
	if err := found.press(ctx, tab); err != nil {
		return err
	}
	seen, err = watch(ctx, tab, func(s logins.Sight) bool { return s.HasPassword() || s.IsRefusal() || s.AsksSecondFactor() })
	if err != nil || seen.HasPassword() {
		return err
	}
	return cmp.Or(obstacle(seen), refusal(seen))
}

func givePassword(ctx context.Context, tab *browser.Tab, entry browser.KeychainEntry) (form, error) {
	found, err := findForm(ctx, tab)
	if err != nil {
		return found, err
	}
	if found.password == "" {
		return found, noForm(logins.Sight{URL: tab.URL()})
	}
	// The password goes first, so that a page which is refused it gets no account either.
	fields := []browser.Field{{Ref: found.password, Keychain: &entry}}
	if found.account != "" {
		fields = append(fields, browser.Field{Ref: found.account, Value: entry.Account})
	}
	_, err = tab.Do(ctx, browser.Action{Kind: "fill", Fields: fields})
	return found, err
}

// send submits the filled form, and waits for the site's verdict.
func send(ctx context.Context, tab *browser.Tab, filled form) error {
	if err := filled.press(ctx, tab); err != nil {
		return err
	}
	seen, err := watch(ctx, tab, func(s logins.Sight) bool {
		return s.IsRefusal() || s.AsksSecondFactor() || !s.Asks() && (s.IsSignedIn() || !logins.IsSignInAddress(s.URL))
	})
	if err != nil || !seen.IsRefusal() && !seen.Asks() {
		return err
	}
	return cmp.Or(obstacle(seen), refusal(seen))
}

// obstacle returns an error for what only a person can pass, if the page shows any.
func obstacle(seen logins.Sight) error {
	hint := output.Hintf("Sign in yourself, with 'awr login'« and no %s».", output.Setting("auto"))
	switch {
	case seen.AsksSecondFactor():
		return output.Blocked.Errorf("%s asks for a second factor", weburl.Host(seen.URL)).Hinting(hint)
	case seen.Captcha && !seen.IsRefusal():
		return output.Blocked.Errorf("%s shows a CAPTCHA", weburl.Host(seen.URL)).Hinting(hint)
	}
	return nil
}

func refusal(seen logins.Sight) error {
	return output.Forbidden.Errorf("%s refused the sign-in, and shows: %q", weburl.Host(seen.URL), text.Clip(text.Line(cmp.Or(seen.Alert, seen.Text)), 200)).
		WithHint("Check the credentials, and replace them with '%s'.", output.Command("login %s SERVICE URL", output.Setting("store")))
}

func noForm(seen logins.Sight) error {
	return output.NotActionable.Errorf("%s shows no sign-in form", seen.Place()).WithHint("Give the address of the page with the form.")
}
