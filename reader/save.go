package reader

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"awr/output"
)

// formatVersion is the version of the JSON files that this release writes.
const formatVersion = 1

// The files of a saved page. markdownFile is written last and seals the set.
const (
	linksFile      = "links.json"
	elementsFile   = "elements.json"
	pageFile       = "page.json"
	screenshotFile = "screenshot.png"
	markdownFile   = "page.md"
)

// additions are the fields of page.json that the first release did not write.
type additions struct {
	NoteDetails []Note `json:"noteDetails,omitempty"`
	// Marked says that a block without marks has none.
	Marked bool `json:"marked"`
}

// Save writes page.md, page.json, links.json and elements.json to dir, and screenshot.png
// if the page has one. Even if the process is killed, dir never mixes two pages.
// It replaces only what awr wrote: see [Folder.CheckReplace].
func (p *Page) Save(dir string) error { return p.SaveView(dir, View{}) }

// SaveView is [Page.Save] with a view as page.md. The other files stay whole. If the view
// asks for a section or an offset that the page lacks, it saves the whole page and fails.
func (p *Page) SaveView(dir string, view View) error {
	markdown, err := p.View(view)
	if err == nil {
		return p.save(dir, markdown, view)
	}
	if err := p.save(dir, p.Markdown(), View{}); err != nil {
		return err
	}
	return fmt.Errorf("%w (the whole page is saved in %s)", err, dir)
}

func (p *Page) save(dir, markdown string, view View) error {
	saved := receipt{Sums: map[string]string{markdownFile: checksum([]byte(markdown))}, View: view.checksum()}
	if p.Screenshot != nil {
		saved.Sums[screenshotFile] = checksum(p.Screenshot)
	}
	stored := struct {
		Version int     `json:"version"`
		Saved   receipt `json:"saved"`
		Page
		additions
	}{formatVersion, saved, *p, additions{p.Notes, true}}
	stored.Regions = orEmpty(p.Regions)
	var tree bytes.Buffer
	if err := newEncoder(&tree).Encode(stored); err != nil {
		return err
	}
	files := []output.File{
		{Name: linksFile, Data: encodeRegistry(p, "links", p.Links, func(l *Link) string { return l.ID })},
		{Name: elementsFile, Data: encodeRegistry(p, "elements", p.Elements, func(e *Element) string { return e.ID })},
		{Name: pageFile, Data: tree.Bytes()},
	}
	// An earlier page's screenshot goes with it, but the user's own stays.
	if there, err := ReadFolder(dir); p.Screenshot != nil || err == nil && there.HasScreenshot() {
		files = append(files, output.File{Name: screenshotFile, Data: p.Screenshot})
	}
	var refusal error
	err := output.WriteFilesAfter(func() error {
		var there *Folder
		if there, refusal = ReadFolder(dir); refusal == nil {
			refusal = there.CheckReplace(p.Screenshot != nil)
		}
		return refusal
	}, dir, 0o666, append(files, output.File{Name: markdownFile, Data: []byte(markdown)})...)
	if refusal != nil {
		return refusal
	}
	if err != nil {
		return output.Failed.Errorf("cannot save the page: %w", err).WithHint("Choose another folder with %s.", output.Setting("out"))
	}
	return nil
}

// SaveNext gives the page the next ID that is free in stateDir, and saves it to the folder
// of that name there, which it returns. Parallel processes never take the same ID.
func (p *Page) SaveNext(stateDir string) (string, error) { return p.SaveNextView(stateDir, View{}) }

// SaveNextView is [Page.SaveNext] with a view as page.md.
func (p *Page) SaveNextView(stateDir string, view View) (string, error) {
	if err := os.MkdirAll(stateDir, 0o777); err != nil {
		return "", err
	}
	for taken := ""; ; taken = p.ID {
		id, err := nextPageID(stateDir)
		if err != nil {
			return "", err
		} else if id == taken {
			return "", output.Conflict.Errorf("cannot number a page after those in %s", stateDir).WithHint("Choose another folder.")
		}
		p.ID = id
		dir := filepath.Join(stateDir, p.ID)
		if err := os.Mkdir(dir, 0o777); err == nil {
			return dir, p.SaveView(dir, view)
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func newEncoder(out *bytes.Buffer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// encodeRegistry writes entries as an object keyed by ID: in order, which a map would
// lose, and one to a line, for grep.
func encodeRegistry[T any](p *Page, key string, entries []T, idOf func(*T) string) []byte {
	var out bytes.Buffer
	encoder := newEncoder(&out)
	put := func(prefix string, value any) {
		out.WriteString(prefix)
		_ = encoder.Encode(value) // Strings and plain structs always encode.
		out.Truncate(out.Len() - len("\n"))
	}
	put("{\n  \"version\": ", formatVersion)
	put(",\n  \"pageId\": ", p.ID)
	put(",\n  \"sourceUrl\": ", p.SourceURL)
	fmt.Fprintf(&out, ",\n  %q: {", key)
	for i := range entries {
		if i > 0 {
			out.WriteByte(',')
		}
		put("\n    ", idOf(&entries[i]))
		put(": ", &entries[i])
	}
	if len(entries) > 0 {
		out.WriteString("\n  ")
	}
	out.WriteString("}\n}\n")
	return out.Bytes()
}
