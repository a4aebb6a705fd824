package apitool

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"awr/internal/base/text"
	"awr/output"
)

const (
	formatVersion         = 2
	longestCollectionName = 64
)

// stored is a collection's file.
type stored struct {
	Version int `json:"version"`
	*Collection
}

func folder() (string, error) {
	home, err := output.Home()
	return filepath.Join(home, "collections"), err
}

// pathOf returns a collection's file, and its name in lower case.
func pathOf(name string) (path, canonical string, err error) {
	canonical = strings.ToLower(name)
	isOdd := func(r rune) bool { return !text.IsWordRune(r) && r != '_' && r != '-' }
	if name == "" || len(name) > longestCollectionName || strings.ContainsFunc(name, isOdd) {
		return "", "", output.Usage.Errorf("%q is not a collection's name", text.Clip(name, longestCollectionName)).
			WithHint("Use up to %d letters, digits, - and _.", longestCollectionName)
	}
	dir, err := folder()
	return filepath.Join(dir, canonical+".json"), canonical, err
}

// Load reads a collection.
func Load(name string) (*Collection, error) {
	path, name, err := pathOf(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if isAbsent(path, err) {
		if _, err := Names(); err != nil {
			return nil, err
		}
		return nil, output.NotFound.Errorf("there is no collection %s", name).WithHint("'%s' makes it.", output.Command("api import SOURCE %s %s", output.Setting("collection"), name))
	} else if err != nil {
		return nil, unreadable("the collection "+name, err)
	}
	file := stored{Collection: &Collection{}}
	err = json.NewDecoder(text.NewReader(bytes.NewReader(data))).Decode(&file)
	if file.Version > formatVersion {
		return nil, output.Unsupported.Errorf("%s was saved by a newer awr", path).WithHint("Upgrade awr.")
	}
	if err != nil || file.Version < 1 || slices.Contains(file.Sources, nil) || slices.Contains(file.Tools(), nil) {
		return nil, output.Failed.Errorf("the collection %s is corrupt", path).WithHint("Repair it, or remove it and import again.")
	}
	file.Name = name
	file.adopt()
	return file.Collection, nil
}

// loadOrNew reads a collection, or returns an empty one that is not saved.
func loadOrNew(name string) (*Collection, error) {
	collection, err := Load(name)
	if errors.Is(err, output.NotFound) {
		return &Collection{Name: strings.ToLower(name)}, nil
	}
	return collection, err
}

// Names lists the collections.
func Names() ([]string, error) {
	dir, err := folder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !isAbsent(dir, err) {
		return nil, unreadable("the folder of collections", err)
	}
	names := []string{}
	for _, entry := range entries {
		if name, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON {
			names = append(names, name)
		}
	}
	return names, nil
}

// isAbsent tells a path that was never made from a link that leads nowhere, as to a disk that
// is not mounted.
func isAbsent(path string, err error) bool {
	_, linkErr := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && linkErr != nil
}

func unreadable(what string, err error) error {
	return output.Failed.Errorf("cannot read %s: %w", what, err).WithHint("Check that it is there and that you may read it, or set AWR_HOME.")
}

// Open reads the collection with a name, or all if that is empty.
func Open(name string) (_ Catalog, err error) {
	names := []string{name}
	if name == "" {
		if names, err = Names(); err != nil {
			return nil, err
		}
	}
	catalog := make(Catalog, len(names))
	for i, name := range names {
		if catalog[i], err = Load(name); err != nil {
			return nil, err
		}
	}
	return catalog, nil
}

// Update changes a collection, or a new one, while other processes wait. If change fails,
// nothing is written.
func Update(name string, change func(*Collection) error) error {
	path, _, err := pathOf(name)
	if err != nil {
		return err
	}
	dir, file := filepath.Split(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "."+file+".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	collection, err := loadOrNew(name)
	if err == nil {
		err = change(collection)
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(stored{formatVersion, collection})
	if err != nil {
		return err
	}
	return output.WriteFiles(dir, 0o600, output.File{Name: file, Data: append(data, '\n')})
}

// Add imports a source into a collection. A preview only reports what that would do. A source
// with no tools changes nothing.
func Add(name string, source *Source, preview, replace bool) (report Report, err error) {
	if preview {
		collection, err := loadOrNew(name)
		if err != nil {
			return report, err
		}
		return collection.Put(source, replace), nil
	}
	err = Update(name, func(c *Collection) error {
		if report = c.Put(source, replace); report.Tools == 0 {
			why := strings.Join(source.Warnings[:min(len(source.Warnings), 5)], "\n")
			return output.Failed.Errorf("there is no operation to make a tool of, so nothing was saved").WithHint("%s", why)
		}
		return nil
	})
	return report, err
}

// Delete removes a collection, even a corrupt one.
func Delete(name string) error {
	path, name, err := pathOf(name)
	if err != nil {
		return err
	}
	if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return output.NotFound.Errorf("there is no collection %s", name)
	}
	return err
}
