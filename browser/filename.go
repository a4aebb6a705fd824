package browser

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/base/text"
)

// longestFileName, in bytes, leaves room for a number within what file systems allow.
const longestFileName = 200

// placeFile claims a path, or the first free one like it, and has write fill it.
func placeFile(wanted string, write func(path string) error) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", err
	}
	extension := filepath.Ext(wanted)
	for path, number := wanted, 2; ; number++ {
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), number, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		if err = cmp.Or(claim.Close(), write(path)); err != nil {
			_ = os.Remove(path)
			return "", err
		}
		return path, nil
	}
}

// safeFileName makes a page's name for a file into one that is no path, option or hidden file.
func safeFileName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if text.IsWordRune(r) || strings.ContainsRune(" .,-+()", r) {
			return r
		}
		return '_'
	}, suggested)
	name = strings.TrimRight(strings.TrimLeft(name, " .-_"), " .")
	if extension := filepath.Ext(name); len(name) > longestFileName {
		extension = extension[:min(len(extension), 16)]
		name = strings.ToValidUTF8(name[:longestFileName-len(extension)]+extension, "")
	}
	if !filepath.IsLocal(name) { // It is empty, or the name of a device on Windows.
		return "download" + name
	}
	return name
}
