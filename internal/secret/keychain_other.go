//go:build !linux

package secret

import (
	"errors"

	"github.com/zalando/go-keyring"
)

func getEntry(service, account string) (string, error) { return keyring.Get(service, account) }

func listAccounts(service string) ([]string, error) { return keyring.ListUsers(service) }

func probeKeychain() error {
	if _, err := keyring.Get("awr.probe", "nobody"); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}
