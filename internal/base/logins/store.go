package logins

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"awr/internal/base/text"
	"awr/output"
)

const (
	formatVersion = 1
	longestName   = 100
	maxFileBytes  = 50 << 20
)

// CheckName refuses a service name that could not be a file's.
func CheckName(service string) error {
	if service == "" || len(service) > longestName || strings.Trim(service, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return output.Usage.Errorf("%q is not a service name", text.Clip(service, longestName)).
			WithHint("Use lower-case letters, digits, - and _.")
	}
	return nil
}

// folders returns awr's folder of logins, and then that of mcp-headless-browser, which is
// only read.
func folders() ([]string, error) {
	home, err := output.Home()
	if err != nil {
		return nil, err
	}
	found := []string{filepath.Join(home, "sessions")}
	if user, err := os.UserHomeDir(); err == nil {
		found = append(found, filepath.Join(user, ".kurosuke", "sessions"))
	}
	return found, nil
}

// Find returns the file of a login, or an error of kind [output.NotFound].
func Find(service string) (string, error) {
	if err := CheckName(service); err != nil {
		return "", err
	}
	dirs, err := folders()
	if err != nil {
		return "", err
	}
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, service+".json")); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Join(dir, service+".json"), nil
		}
	}
	return "", output.NotFound.Errorf("no login is saved for %s", service).WithHint("Run 'awr login %s URL'.", service)
}

// Load reads a login.
func Load(service string) (*Login, error) {
	path, err := Find(service)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, output.TooLarge.Errorf("the saved login %s is larger than the limit of %d MB", path, maxFileBytes>>20).WithHint("Remove it, then sign in again.")
	}
	data, err := io.ReadAll(text.NewReader(io.LimitReader(file, maxFileBytes)))
	if err != nil {
		return nil, err
	}
	var login Login
	// The decoder's own message could quote a token.
	if json.Unmarshal(data, &login) != nil || login.Cookies == nil && login.Origins == nil {
		return nil, output.Failed.Errorf("the saved login %s is corrupt: it is not a storageState in JSON", path).
			WithHint("It is kept as it is. Repair or remove it, then sign in again.")
	}
	if login.About.Version > formatVersion {
		return nil, output.Unsupported.Errorf("%s was saved by a newer awr", path).WithHint("Upgrade awr.")
	}
	return &login, nil
}

// lockLogin waits for the sole right to change a login in awr's own folder.
func lockLogin(service string) (dir string, lock *flock.Flock, err error) {
	dirs, err := folders()
	if err = cmp.Or(CheckName(service), err); err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(dirs[0], 0o700); err != nil {
		return "", nil, err
	}
	lock = flock.New(filepath.Join(dirs[0], "."+service+".lock"))
	return dirs[0], lock, lock.Lock()
}

// Update changes a login, or an empty one if none is saved, and writes it if change says so.
// Other processes wait meanwhile. A corrupt file is never replaced.
func Update(service string, change func(*Login) bool) error {
	dir, lock, err := lockLogin(service)
	if err != nil {
		return err
	}
	defer lock.Close()
	login, err := Load(service)
	if errors.Is(err, output.NotFound) {
		login = &Login{}
	} else if err != nil {
		return err
	}
	if !change(login) {
		return nil
	}
	data, err := json.MarshalIndent(login.forSaving(), "", "  ")
	if err != nil {
		return err
	}
	return output.WriteFiles(dir, 0o600, output.File{Name: service + ".json", Data: append(data, '\n')})
}

// Merge saves what a visitor gained at the login's own sites between two states, unless the
// login has been forgotten or made anew meanwhile.
func Merge(service string, before, after *Login) error {
	if after = after.within(before); !new(Login).Refresh(before, after) {
		return nil
	}
	return Update(service, func(stored *Login) bool {
		isSame := stored.About.SignedInAt.Equal(before.About.SignedInAt) && (!stored.IsEmpty() || before.IsEmpty())
		return isSame && stored.Refresh(before, after)
	})
}

// forSaving stamps a login, and spells out the empty lists that Playwright insists on.
func (l Login) forSaving() Login {
	l.About.Version, l.About.SavedAt = formatVersion, time.Now().UTC().Truncate(time.Second)
	l.Cookies, l.Origins = append([]Cookie{}, l.Cookies...), append([]Origin{}, l.Origins...)
	for i := range l.Cookies {
		l.Cookies[i].SameSite = cmp.Or(l.Cookies[i].SameSite, "Lax")
	}
	for i := range l.Origins {
		l.Origins[i].LocalStorage = append([]Item{}, l.Origins[i].LocalStorage...)
	}
	return l
}

// List returns the names of the saved logins, in order.
func List() ([]string, error) {
	dirs, err := folders()
	var names []string
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, output.Failed.Errorf("cannot list the saved logins: %w", err).WithHint("Check that this is a folder that you may read.")
		}
		for _, entry := range entries {
			if name, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON && CheckName(name) == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Forget removes a login. It fails for one in another program's folder.
func Forget(service string) error {
	path, err := Find(service)
	if err != nil {
		return err
	}
	dir, lock, err := lockLogin(service)
	if err != nil {
		return err
	}
	defer lock.Close()
	if filepath.Dir(path) != dir {
		return output.Forbidden.Errorf("%s belongs to another program, and awr only reads it", path).WithHint("Remove it yourself.")
	}
	return os.Remove(path)
}
