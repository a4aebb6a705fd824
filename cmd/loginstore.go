package cmd

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/service/signin"
	"awr/output"
)

const maxCredentialBytes = 64 << 10

func (f *loginFlags) bindEntry(command *cobra.Command, service, account, address string) error {
	if err := secret.Bind(service, account, address); err != nil {
		return err
	}
	origin := weburl.Origin(address)
	return printResult(command, f.json, map[string]string{"keychainService": service, "account": account, "origin": origin},
		fmt.Sprintf("The keychain entry %s/%s may be typed into %s.", service, account, origin))
}

func (f *loginFlags) storeCredentials(command *cobra.Command, service, address string) error {
	ctx, read := command.Context(), readCredentials
	if terminal := int(os.Stdin.Fd()); term.IsTerminal(terminal) {
		read = askCredentials
		if state, err := term.GetState(terminal); err == nil { // Ctrl-C would leave the echo off.
			defer func() { _ = term.Restore(terminal, state) }()
		}
	}
	var account, password string
	answered := make(chan error, 1)
	go func() { // A read from the terminal cannot be interrupted.
		var err error
		account, password, err = read(command, f.account)
		answered <- err
	}()
	select {
	case err := <-answered:
		if err != nil {
			return err
		}
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if account = strings.TrimSpace(account); account == "" || password == "" {
		return output.Usage.Errorf("the account or the password is empty").WithHint("On stdin, give the account and the password on a line each, or the password alone with --account.")
	}
	entry := signin.KeychainService(service)
	if err := secret.Store(ctx, entry, account, password); err != nil {
		return err
	}
	return f.bindEntry(command, entry, account, address)
}

// askCredentials prompts at the terminal for the password, and for an account that is "".
func askCredentials(command *cobra.Command, account string) (_, password string, err error) {
	prompts := command.ErrOrStderr()
	if account == "" {
		fmt.Fprint(prompts, "Account: ")
		// A terminal gives one line to each read, so nothing of the password is taken.
		if account, err = bufio.NewReader(os.Stdin).ReadString('\n'); err != nil {
			return "", "", output.Usage.Errorf("no account was given")
		}
	}
	fmt.Fprint(prompts, "Password: ")
	typed, err := term.ReadPassword(int(os.Stdin.Fd()))
	fmt.Fprintln(prompts)
	return account, string(typed), err
}

// readCredentials reads the password from stdin, after a line with the account if that is "".
func readCredentials(command *cobra.Command, account string) (_, password string, err error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(command.InOrStdin()), maxCredentialBytes+1))
	if err != nil {
		return "", "", err
	}
	if password = string(data); account == "" {
		account, password, _ = strings.Cut(password, "\n")
	}
	if password = strings.TrimRight(password, "\r\n"); len(data) > maxCredentialBytes || strings.ContainsAny(password, "\r\n") {
		return "", "", output.Usage.Errorf("stdin holds more than an account and a password").WithHint("Give each on one line, or the password alone with --account.")
	}
	return account, password, nil
}
