package research

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"awr/output"
)

// formatVersion is that of answer.json.
const formatVersion = 1

// Save writes answer.md and answer.json to dir, and each page to the folder there that is
// named after its ID, where [reader.ResolveLink] and [reader.LoadPage] find it.
//
// It replaces nothing. The pages take the next IDs that are free in dir, in r too, and an
// earlier answer moves to answer-1.md and answer-1.json, or the next free number.
func (r *Result) Save(dir string) error {
	if err := CheckSave(dir); err != nil {
		return err
	}
	ids, renamed := []string{}, map[string]string{}
	var err error
	for _, page := range r.Pages {
		was := page.ID
		if r.earlier != nil && r.earlier.ids[page] != "" && output.SameFile(r.earlier.dir, dir) {
			page.ID = r.earlier.ids[page]
		} else if _, err = page.SaveNext(dir); err != nil {
			break
		}
		ids, renamed[was] = append(ids, page.ID), page.ID
	}
	for i, source := range r.Sources {
		if id, ok := renamed[source.PageID]; ok {
			r.Sources[i].PageID = id
		}
	}
	for _, c := range r.Claims {
		for i, quote := range c.Quotes {
			c.Quotes[i].PageID = cmp.Or(renamed[quote.PageID], quote.PageID)
		}
	}
	if err != nil {
		return err
	}
	stored, err := json.MarshalIndent(struct {
		Version int `json:"version"`
		*Result
		Pages []string `json:"pages"`
	}{formatVersion, r, ids}, "", "  ")
	if err != nil {
		return err
	}
	return output.WriteFilesAfter(func() error { return setAnswerAside(dir) }, dir, 0o666,
		output.File{Name: "answer.json", Data: append(stored, '\n')},
		output.File{Name: "answer.md", Data: []byte(r.Markdown())})
}

// CheckSave fails with [output.Conflict] if dir has an answer.md or answer.json that awr did
// not write. [Result.Save] does too, but only after the research is paid for.
func CheckSave(dir string) error {
	var earlier struct {
		Version   int
		StoppedBy string
	}
	content, _ := os.ReadFile(filepath.Join(dir, "answer.json"))
	if json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &earlier) == nil && earlier.Version > 0 && earlier.StoppedBy != "" {
		return nil
	}
	for _, name := range []string{"answer.json", "answer.md"} {
		if path := filepath.Join(dir, name); exists(path) {
			return output.Conflict.Errorf("refused to replace %s, which awr did not write", path).
				WithHint("Move that file away«, or choose another folder with %s».", output.Setting("out"))
		}
	}
	return nil
}

func setAnswerAside(dir string) error {
	for number := 1; ; number++ {
		aside := filepath.Join(dir, "answer-"+strconv.Itoa(number))
		if exists(aside+".md") || exists(aside+".json") {
			continue
		}
		for _, extension := range []string{".md", ".json"} {
			if err := os.Rename(filepath.Join(dir, "answer"+extension), aside+extension); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
