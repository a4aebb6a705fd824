package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"awr/output"
)

// Folder is the one folder in which a caller that is not trusted may name files.
type Folder string

// Path returns the real place of a file that is named absolutely or from the folder. The file
// need not exist. A name that leaves the folder, by a link or otherwise, is refused.
func (f Folder) Path(name string) (string, error) {
	if f == "" {
		return "", output.Forbidden.Errorf("no folder is set for files")
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return "", err
	}
	root, err := realPath(string(f))
	if err != nil {
		return "", err
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, name)
	}
	path, err = realPath(path)
	if within, _ := filepath.Rel(root, path); err != nil || within == "." || !filepath.IsLocal(within) {
		return "", output.Forbidden.Errorf("%q is not a file in the folder %s", name, root).WithHint("Name a path inside that folder.")
	}
	return path, nil
}

// Holds reports whether a path is the folder or lies in it.
func (f Folder) Holds(path string) bool {
	root, rootErr := realPath(string(f))
	path, err := realPath(path)
	within, _ := filepath.Rel(root, path)
	return rootErr == nil && err == nil && filepath.IsLocal(within)
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
