package site

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// IndexFile is the name of the file in which a batch records its outcomes.
const IndexFile = "index.jsonl"

// indexVersion is the version of the records that this release writes.
const indexVersion = 1

// Record is the outcome of one source, and a line of the index.
type Record struct {
	Version int `json:"version"`
	// Source is as it was given, without a user name or password.
	Source string `json:"source"`
	// Key is the source's canonical address, by which later runs know it.
	Key    string `json:"key,omitempty"`
	PageID string `json:"pageId"`
	OK     bool   `json:"ok"`

	Title     string `json:"title,omitempty"`
	SourceURL string `json:"sourceUrl,omitempty"`
	// Settings sums up the [Batch.Options] that the page was made with.
	Settings string `json:"settings,omitempty"`
	// Dir is the page's folder. In the index it is relative, so that a batch can be moved.
	// If the source failed, it holds the last good copy, which the other fields describe.
	Dir   string   `json:"dir,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Markdown takes the place of Dir in a batch that saves nothing.
	Markdown string `json:"markdown,omitempty"`

	Error string      `json:"error,omitempty"`
	Code  output.Kind `json:"code,omitempty"`
	Hint  string      `json:"hint,omitempty"`
}

// failed returns the record with err as its outcome, and any earlier copy still in it.
func (r Record) failed(err error) Record {
	r.OK, r.Error = false, strings.TrimSpace(text.Printable(err.Error()))
	r.Code, r.Hint = output.KindOf(err), text.Printable(output.HintOf(err))
	return r
}

// ReadIndex yields the records of the batch in dir, each Dir joined to dir. If the batch is
// running or was killed, a later record of a page outdates an earlier one. A folder with no
// index yields [io/fs.ErrNotExist], and a record from a later release [output.Unsupported].
func ReadIndex(dir string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for record, err := range output.ReadJSONL[Record](filepath.Join(dir, IndexFile)) {
			switch {
			case err != nil:
			case record.Version > indexVersion:
				err = errLaterIndex(dir, record)
			case (record.OK || record.Dir != "") && !filepath.IsLocal(record.Dir):
				err = output.Failed.Errorf("the index in %s names a folder outside it", dir)
			case record.Dir != "":
				record.Dir = filepath.Join(dir, record.Dir)
			}
			if !yield(record, err) {
				return
			}
		}
	}
}

func errLaterIndex(dir string, record Record) error {
	return output.Unsupported.Errorf("the index in %s has format version %d", dir, record.Version).WithHint("Upgrade awr.")
}

// recordStart begins every line that awr writes to an index.
const recordStart = `{"version":1,"source":`

// load adds the last record of each page in the index of dir, and returns their slots by
// page ID. It refuses an index with a line that awr did not write.
func (j *journal) load(dir string) (map[string]int, error) {
	path, slots := filepath.Join(dir, IndexFile), map[string]int{}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return slots, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewScanner(text.NewReader(file))
	lines.Buffer(nil, math.MaxInt)
	for number := 1; lines.Scan(); number++ {
		line := strings.Trim(lines.Text(), "\x00 \t")
		var record Record
		err := json.Unmarshal([]byte(line), &record)
		switch {
		case err != nil && (strings.HasPrefix(line, recordStart) || strings.HasPrefix(recordStart, line)):
			continue // A kill or a power cut tore it.
		case err == nil && record.Version > indexVersion:
			return nil, errLaterIndex(dir, record)
		case err != nil || record.Version < 1 || record.Source == "" || numberOf(record.PageID) == 0:
			return nil, output.Conflict.Errorf("refused to replace %s, since awr did not write its line %d", path, number).
				WithHint("Move that file away«, or choose another folder with %s».", output.Setting("out"))
		}
		if _, seen := slots[record.PageID]; !seen {
			slots[record.PageID], j.spans = len(j.spans), append(j.spans, span{})
		}
		if err := j.add(slots[record.PageID], record); err != nil {
			return nil, err
		}
	}
	return slots, lines.Err()
}

// journal is a file of records in the order of their arrival. It remembers only where
// each one is, so that they can be read in input order without being held in memory.
type journal struct {
	file  *os.File
	size  int64
	spans []span // By position in the input, and then those of sources that it lacks.
}

type span struct{ offset, length int64 }

func (j *journal) has(position int) bool { return j.spans[position].length > 0 }

func (j *journal) drop(position int) { j.spans[position] = span{} }

// add appends a record in one write, so that a kill tears at most the last line.
func (j *journal) add(position int, record Record) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	if _, err := j.file.WriteAt(line.Bytes(), j.size); err != nil {
		return err
	}
	j.spans[position] = span{j.size, int64(line.Len())}
	j.size += int64(line.Len())
	return nil
}

func (j *journal) line(position int) io.Reader {
	return io.NewSectionReader(j.file, j.spans[position].offset, j.spans[position].length)
}

func (j *journal) record(position int) (record Record, err error) {
	err = json.NewDecoder(j.line(position)).Decode(&record)
	return record, err
}

// publish replaces the index in dir with the journal's records in input order, and goes
// on in that file.
func (j *journal) publish(dir string) error {
	staged, err := os.Create(filepath.Join(dir, "."+IndexFile+".new"))
	if err != nil {
		return err
	}
	defer staged.Close()
	out, offset := bufio.NewWriter(staged), int64(0)
	for position := range j.spans {
		length, err := io.Copy(out, j.line(position))
		if err != nil {
			return err
		}
		j.spans[position].offset = offset
		offset += length
	}
	// Windows renames no file that is open.
	if err := errors.Join(out.Flush(), staged.Sync(), staged.Close(), j.file.Close()); err != nil {
		return err
	}
	path := filepath.Join(dir, IndexFile)
	if err := os.Rename(staged.Name(), path); err != nil {
		return err
	}
	j.size = offset
	j.file, err = os.OpenFile(path, os.O_RDWR, 0)
	return err
}
