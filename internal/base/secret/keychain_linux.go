package secret

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"
	ss "github.com/zalando/go-keyring/secret_service"
)

// connect first makes sure of a session bus, or the library would start one and leave it running.
func connect() (*ss.SecretService, error) {
	probe, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	_ = probe.Close()
	return ss.NewSecretService()
}

// findItems maps the accounts of a service to their items. The library knows an account only by
// the attribute "username", while secret-tool's users and keytar call it "account".
func findItems(service string) (*ss.SecretService, map[string]dbus.ObjectPath, error) {
	bus, err := connect()
	if err != nil {
		return nil, nil, err
	}
	collection := bus.GetLoginCollection()
	if err := bus.Unlock(collection.Path()); err != nil {
		return nil, nil, err
	}
	paths, err := bus.SearchItems(collection, map[string]string{"service": service})
	items := map[string]dbus.ObjectPath{}
	for _, path := range paths {
		attributes, err := bus.GetItemAttributes(path)
		if err != nil {
			return nil, nil, err
		}
		// What [Store] wrote wins.
		if account := cmp.Or(attributes["username"], attributes["account"]); account != "" && (items[account] == "" || attributes["username"] != "") {
			items[account] = path
		}
	}
	return bus, items, err
}

func getEntry(service, account string) (string, error) {
	bus, items, err := findItems(service)
	if err != nil || items[account] == "" {
		return "", cmp.Or(err, keyring.ErrNotFound)
	}
	if err := bus.Unlock(items[account]); err != nil {
		return "", err
	}
	session, err := bus.OpenSession()
	if err != nil {
		return "", err
	}
	defer func() { _ = bus.Close(session) }()
	found, err := bus.GetSecret(items[account], session.Path())
	if err != nil {
		return "", err
	}
	return string(found.Value), nil
}

func listAccounts(service string) ([]string, error) {
	_, items, err := findItems(service)
	return slices.Sorted(maps.Keys(items)), err
}

func setEntry(service, account, value string) error {
	if _, err := connect(); err != nil {
		return err
	}
	return keyring.Set(service, account, value)
}

// probeKeychain asks without unlocking, which would prompt.
func probeKeychain() error {
	bus, err := connect()
	if err != nil {
		return err
	}
	locked, err := bus.GetLoginCollection().GetProperty("org.freedesktop.Secret.Collection.Locked")
	if err == nil && locked.Value() == true {
		return errors.New("it is locked")
	}
	return err
}
