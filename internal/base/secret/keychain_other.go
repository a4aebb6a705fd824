//go:build !linux

package secret

import (
	"errors"

	"github.com/zalando/go-keyring"
)

func getEntry(service, account string) (string, error) { return keyring.Get(service, account) }

func setEntry(service, account, value string) error { return keyring.Set(service, account, value) }

func listAccounts(service string) ([]string, error) { return keyring.ListUsers(service) }

func probeKeychain() error {
	if _, err := keyring.Get("awr.probe", "nobody"); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}
