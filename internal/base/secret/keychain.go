package secret

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zalando/go-keyring"

	"awr/internal/base/text"
	"awr/output"
)

const (
	// keychainLimit leaves a person the time to answer the system's prompt.
	keychainLimit = 30 * time.Second
	longestName   = 256
	keychainHint  = "Unlock it; on Linux it needs a Secret Service, such as gnome-keyring, on the session's D-Bus. Or use AWR_SECRET_<NAME>."
)

func checkEntry(service, account string) error {
	for _, name := range []string{service, account} {
		if name == "" || len(name) > longestName || strings.ContainsFunc(name, unicode.IsControl) {
			return output.Usage.Errorf("a keychain entry needs a service and an account, each one line of at most %d bytes", longestName)
		}
	}
	return nil
}

// askKeychain gives up on a call that waits for a prompt which nobody answers.
func askKeychain[T any](ctx context.Context, call func() (T, error)) (none T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	limited, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	select {
	case result := <-done:
		switch {
		case result.err == nil || errors.Is(result.err, keyring.ErrNotFound):
			return result.value, result.err
		case errors.Is(result.err, keyring.ErrSetDataTooBig):
			return none, output.TooLarge.Errorf("the value is too long for the keychain").WithHint("Use AWR_SECRET_<NAME>.")
		}
		return none, output.Failed.Errorf("the keychain is missing or locked: %s", text.Line(result.err.Error())).WithHint(keychainHint)
	case <-limited.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return none, ctx.Err()
		}
		return none, output.Timeout.Errorf("the keychain did not answer, and may be locked").WithHint(keychainHint)
	}
}

func readEntry(ctx context.Context, ref Ref) (string, error) {
	value, err := askKeychain(ctx, func() (string, error) { return getEntry(ref.Service, ref.Account) })
	if errors.Is(err, keyring.ErrNotFound) || err == nil && value == "" {
		return "", output.NotFound.Errorf("the entry (%s) is missing or empty", ref).WithHint("Check its service and account, or ask the user to store it.")
	}
	return value, err
}

// Store saves a value in the keychain. It does not bind it.
func Store(ctx context.Context, service, account, value string) error {
	if err := checkEntry(service, account); err != nil {
		return err
	}
	if value == "" {
		return output.Usage.Errorf("the password is empty")
	}
	_, err := askKeychain(ctx, func() (any, error) { return nil, setEntry(service, account, value) })
	return err
}

// Account returns the account of a service's keychain entry. Of several, it is the one bound last.
func Account(ctx context.Context, service string) (string, error) {
	accounts, err := askKeychain(ctx, func() ([]string, error) { return listAccounts(service) })
	switch {
	case err != nil:
		return "", err
	case len(accounts) == 0:
		return "", output.NotFound.Errorf("the keychain has no entry for %s", text.Line(service)).WithHint("Save one with: %s", output.Command("login %s SERVICE URL", output.Setting("store")))
	case len(accounts) == 1:
		return accounts[0], nil
	}
	bound, err := readBindings()
	if err != nil {
		return "", err
	}
	for _, b := range slices.Backward(bound) {
		if b.Service == service && slices.Contains(accounts, b.Account) {
			return b.Account, nil
		}
	}
	return "", output.Conflict.Errorf("the keychain has %d accounts for %s", len(accounts), text.Line(service)).
		WithHint("Ask the user to choose one with: %s", output.Command("login %s %s ACCOUNT URL", output.Setting("bind"), shellWord(service)))
}

// CheckKeychain reports why the keychain cannot be used, if it cannot. It reads no value.
func CheckKeychain(ctx context.Context) error {
	_, err := askKeychain(ctx, func() (any, error) { return nil, probeKeychain() })
	return err
}
