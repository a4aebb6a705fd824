package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"

	"awr/output"
)

// secretMark is a file that says that a profile's records may hold a secret. It outlasts a kill.
const secretMark = "awr.secret"

const lockName = "awr.lock"

// records are what Chromium writes down by itself of addresses, titles, forms and responses. What
// a site stores, and what a person sets, is elsewhere.
var records = []string{
	"History*", "Sessions*", "Favicons*", "Top Sites*", "Shortcuts*", "Network Action Predictor*", "Visited Links",
	"Cache", "Code Cache", "Shared Dictionary", "Download Service", "shared_proto_db", "Segmentation Platform",
	"Sync Data", "Reporting and NEL*", "Network/Reporting and NEL*", "AutofillStrikeDatabase", "AutofillAiModelCache",
	"../segmentation_platform", "chrome_debug.log",
}

// Profile is a browser's data folder. Its methods do nothing on a nil one.
type Profile struct {
	dir string
	// lock keeps another awr out, which the headless shell would not.
	lock *flock.Flock
}

// openProfile claims a folder and readies it for a browser. It returns nil for "".
func openProfile(dir string, isForSnap bool) (*Profile, error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	p, err := lockProfile(dir)
	if err != nil {
		return nil, err
	}
	if isForSnap {
		p.dir = snapProfile(dir)
	}
	return p, cmp.Or(p.scrub(), p.stopRemembering())
}

func lockProfile(dir string) (*Profile, error) {
	p := &Profile{dir, flock.New(filepath.Join(dir, lockName))}
	if locked, err := p.lock.TryLock(); !locked {
		return nil, cmp.Or(err, error(output.Conflict.Errorf("another awr is using the profile in %s", dir).WithHint("Stop that one, or choose another profile.")))
	}
	return p, nil
}

// RemoveProfile deletes a data folder that no browser is using, and reports whether there was one.
func RemoveProfile(dir string) (existed bool, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if !exists(filepath.Join(dir, lockName)) && len(entries) > 0 {
		return true, output.Conflict.Errorf("awr did not make the folder %s", dir).WithHint("Remove it yourself.")
	}
	p, err := lockProfile(dir)
	if err != nil {
		return true, err
	}
	for _, entry := range entries {
		if entry.Name() != lockName { // Windows removes no file that is open.
			err = cmp.Or(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	if err = cmp.Or(err, os.RemoveAll(snapProfile(dir)), p.lock.Close()); err != nil {
		return true, err
	}
	return true, os.RemoveAll(dir)
}

// stopRemembering keeps Chromium from saving what is typed into forms, and from filling it in again.
func (p *Profile) stopRemembering() error {
	dir := filepath.Join(p.dir, "Default")
	preferences, autofill := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	data, err := os.ReadFile(filepath.Join(dir, "Preferences"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Chromium also starts afresh from a file that it cannot read.
	_ = json.Unmarshal(data, &preferences)
	_ = json.Unmarshal(preferences["autofill"], &autofill)
	off := json.RawMessage("false")
	autofill["profile_enabled"], autofill["credit_card_enabled"], preferences["credentials_enable_service"] = off, off, off
	preferences["autofill"], _ = json.Marshal(autofill) // It was just decoded.
	changed, _ := json.Marshal(preferences)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return output.WriteFiles(dir, 0o600, output.File{Name: "Preferences", Data: changed})
}

// ExpectSecret must succeed before a secret is typed.
func (p *Profile) ExpectSecret() error {
	if p == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(p.dir, secretMark), nil, 0o600)
}

// scrub removes the records of a browser that was given a secret. It must not be running.
func (p *Profile) scrub() error {
	if !exists(filepath.Join(p.dir, secretMark)) {
		return nil
	}
	for _, pattern := range records {
		names, _ := fs.Glob(os.DirFS(p.dir), path.Join("Default", pattern)) // The patterns are sound.
		for _, name := range names {
			if err := os.RemoveAll(filepath.Join(p.dir, name)); err != nil {
				return err
			}
		}
	}
	return os.Remove(filepath.Join(p.dir, secretMark))
}

func (p *Profile) close() {
	if p != nil {
		_ = p.scrub() // The mark stays, so the next start tries again and tells of a failure.
		_ = p.lock.Close()
	}
}
