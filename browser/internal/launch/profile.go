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
func openProfile(dir string) (*Profile, error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	p := &Profile{dir, flock.New(filepath.Join(dir, "awr.lock"))}
	if locked, err := p.lock.TryLock(); !locked {
		return nil, cmp.Or(err, error(output.Conflict.Errorf("another awr is using the profile in %s", dir).WithHint("Stop that one, or choose another profile.")))
	}
	return p, cmp.Or(p.scrub(), p.stopRemembering())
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
