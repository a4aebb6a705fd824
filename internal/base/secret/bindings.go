package secret

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"awr/internal/base/text"
	"awr/output"
)

const (
	bindingsName    = "bindings.json"
	bindingsVersion = 1
	lockLimit       = 30 * time.Second
)

// bindings is the stored list of the origins that a person gave to keychain entries.
type bindings struct {
	Version int       `json:"version"`
	Entries []binding `json:"bindings"`
}

type binding struct {
	Service string `json:"service"`
	Account string `json:"account"`
	Origin  string `json:"origin"`
}

// Bind lets a keychain entry be typed into the origin of an address, and no longer into another.
// Only a person's own command may call it.
func Bind(service, account, address string) error {
	if err := checkEntry(service, account); err != nil {
		return err
	}
	origin, err := originOf(address)
	if err != nil {
		return err
	}
	home, err := output.Home()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockLimit)
	defer cancel()
	lock := flock.New(filepath.Join(home, ".bindings.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return output.Conflict.Errorf("cannot lock %s: %w", lock.Path(), err).WithHint("Try again once other awr commands have ended.")
	}
	defer lock.Close()
	entries, err := readBindings()
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(b binding) bool { return b.Service == service && b.Account == account })
	data, err := json.MarshalIndent(bindings{bindingsVersion, append(entries, binding{service, account, origin})}, "", "  ")
	if err != nil {
		return err
	}
	return output.WriteFiles(home, 0o600, output.File{Name: bindingsName, Data: append(data, '\n')})
}

// boundOrigin is "" for an entry that is not bound.
func boundOrigin(service, account string) (string, error) {
	entries, err := readBindings()
	for _, b := range entries {
		if b.Service == service && b.Account == account {
			return originOf(b.Origin)
		}
	}
	return "", err
}

// readBindings lists the bindings, the latest last.
func readBindings() ([]binding, error) {
	home, err := output.Home()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(home, bindingsName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var stored bindings
	if data, err = text.Decode(data); err == nil {
		err = json.Unmarshal(data, &stored)
	}
	switch {
	case err != nil:
		return nil, output.Failed.Errorf("%s is damaged: %w", path, err).WithHint("Repair it, or delete it and bind the entries again.")
	case stored.Version != bindingsVersion:
		return nil, output.Unsupported.Errorf("%s has version %d, not %d", path, stored.Version, bindingsVersion).WithHint("Use the awr that wrote it, or delete it and bind the entries again.")
	}
	return stored.Entries, nil
}
