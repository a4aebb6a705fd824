package reader

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"awr/output"
)

// pageFiles are the files of a saved page. The first seals the set.
var pageFiles = []string{markdownFile, linksFile, elementsFile, pageFile, screenshotFile}

// receipt is the part of page.json that tells what was saved with it. The first release wrote none.
type receipt struct {
	// Sums has a checksum of each file that is not JSON.
	Sums map[string]string `json:"sums"`
	// View is a checksum of the view in page.md, unless that is the whole page.
	View string `json:"view,omitempty"`
}

// checksum ignores the line ends and byte order mark that an editor or git may change.
func checksum(data []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:8])
}

func (v View) checksum() string {
	if len(v.Only)+len(v.Sections)+len(v.Find)+v.MaxTokens+v.Offset == 0 && !v.Outline && v.Links.normal() == LinksAsIDs {
		return ""
	}
	if v.Links = v.Links.normal(); v.Links == LinksAsIDs {
		v.Links = ""
	}
	encoded, _ := json.Marshal(v) // Plain structs always encode.
	return checksum(encoded)
}

// Folder is what one folder holds under the names of a page's files.
type Folder struct {
	// PageID and SourceURL are those of the page that awr saved there. PageID is "" if there is none.
	PageID, SourceURL string

	dir     string
	receipt *receipt
	// own and foreign are the files that awr wrote and did not write. Empty files are neither.
	own, foreign []string
}

var markdownHeader = regexp.MustCompile(`\A\x{feff}?# .*\n\r?\n- Page ID: `)

// ReadFolder looks at the files of the page in dir, which need not exist.
func ReadFolder(dir string) (*Folder, error) {
	f := &Folder{dir: dir}
	for _, name := range []string{linksFile, elementsFile, pageFile, markdownFile, screenshotFile} {
		info, err := os.Lstat(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrPermission) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			continue
		}
		own := false
		if err == nil && info.Mode().IsRegular() {
			own, err = f.wrote(name)
		}
		if err != nil {
			return nil, output.Failed.Errorf("cannot save the page: %w", err).WithHint("Choose another folder with %s.", output.Setting("out"))
		}
		if own {
			f.own = append(f.own, name)
		} else {
			f.foreign = append(f.foreign, name)
		}
	}
	return f, nil
}

func (f *Folder) wrote(name string) (bool, error) {
	path := filepath.Join(f.dir, name)
	if filepath.Ext(name) == ".json" {
		return f.readHead(path)
	}
	if f.PageID == "" {
		return false, nil
	}
	content, err := os.ReadFile(path)
	if f.receipt != nil {
		// A kill can leave the screenshot of one save beside the page.json of another.
		return f.receipt.Sums[name] == checksum(content) || name == screenshotFile && output.IsTorn(f.dir, markdownFile), err
	}
	return name == screenshotFile || markdownHeader.Match(content), err
}

// readHead reads the fields that start each JSON file of a page, and reports whether they are there.
func (f *Folder) readHead(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if mark := make([]byte, len("\ufeff")); !isRead(file, mark) || string(mark) != "\ufeff" {
		_, _ = file.Seek(0, io.SeekStart)
	}
	var (
		version       int
		id, sourceURL string
		saved         *receipt
	)
	fields := map[string]any{"version": &version, "saved": &saved, "pageId": &id, "title": new(string), "sourceUrl": &sourceURL}
	decoder := json.NewDecoder(file)
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return false, nil
	}
	for len(fields) > 0 {
		token, _ := decoder.Token()
		key, _ := token.(string)
		if fields[key] == nil || decoder.Decode(fields[key]) != nil {
			break
		}
		delete(fields, key)
	}
	if version == 0 || id == "" || fields["sourceUrl"] != nil {
		return false, nil
	}
	f.PageID, f.SourceURL, f.receipt = id, sourceURL, saved
	return true, nil
}

func isRead(file io.Reader, into []byte) bool {
	_, err := io.ReadFull(file, into)
	return err == nil
}

// IsWhole reports whether the folder has every file of a page, though page.md may be edited.
func (f *Folder) IsWhole() bool {
	has := func(name string) bool { return slices.Contains(f.own, name) }
	return has(linksFile) && has(elementsFile) && has(pageFile) && (has(markdownFile) || slices.Contains(f.foreign, markdownFile))
}

// HasScreenshot reports whether the page was saved with a screenshot.
func (f *Folder) HasScreenshot() bool { return slices.Contains(f.own, screenshotFile) }

// Shows reports whether the page was saved with view.
func (f *Folder) Shows(view View) bool {
	if f.receipt != nil {
		return f.receipt.View == view.checksum()
	}
	page, err := f.Load()
	if err != nil {
		return false
	}
	got, err := os.ReadFile(filepath.Join(f.dir, markdownFile))
	if view.checksum() == "" { // A view adds a note to the header, which an edit does not.
		return err == nil && strings.Count(string(got), "\n- Note: ") == strings.Count(page.Markdown(), "\n- Note: ")
	}
	want, viewErr := page.View(view)
	return viewErr == nil && err == nil && checksum(got) == checksum([]byte(want))
}

// Load reads the whole page, with its screenshot.
func (f *Folder) Load() (*Page, error) {
	page, err := loadPage(f.dir, f.PageID)
	if err == nil && f.HasScreenshot() {
		page.Screenshot, err = os.ReadFile(filepath.Join(f.dir, screenshotFile))
	}
	return page, err
}

// CheckReplace fails with [output.Conflict] if saving a page in the folder, with or without a
// screenshot, would replace a file that awr did not write or that was edited since.
func (f *Folder) CheckReplace(screenshot bool) error {
	for _, name := range f.foreign {
		if name == screenshotFile && !screenshot {
			continue
		}
		cause := "awr did not write"
		if f.receipt != nil && f.receipt.Sums[name] != "" {
			cause = "was edited after awr wrote it"
		}
		return output.Conflict.Errorf("refused to replace %s, which %s", filepath.Join(f.dir, name), cause).
			WithHint("Move that file away«, or choose another folder with %s».", output.Setting("out"))
	}
	return nil
}

// Remove removes the files that awr wrote, and the folder if nothing else is in it.
func (f *Folder) Remove() error {
	for _, name := range pageFiles {
		if slices.Contains(f.foreign, name) {
			continue
		}
		if err := os.Remove(filepath.Join(f.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if info, err := os.Lstat(f.dir); err == nil && info.IsDir() {
		_ = os.Remove(f.dir)
	}
	return nil
}

// FolderOf returns the folder in which saving a page would replace the local file that a path
// or a file: address names, or "" if there is none.
func FolderOf(source string) string {
	path, err := filepath.EvalSymlinks(localPath(source))
	if err != nil || !slices.Contains(pageFiles, strings.ToLower(filepath.Base(path))) {
		return ""
	}
	return filepath.Dir(path)
}
