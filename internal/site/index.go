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
	"awr/reader"
)

// IndexFile is the name of the file in which a batch records its outcomes.
const IndexFile = "index.jsonl"

// indexVersion is the version of the records that this release writes.
const indexVersion = 1

// NewRecord starts the record of a source.
func NewRecord(source Source, number int) Record {
	return Record{Version: indexVersion, Source: source.label(), Key: source.Key(), PageID: pageID(number)}
}

// Number is that of the record's page ID.
func (r Record) Number() int { return numberOf(r.PageID) }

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

	// Rendered is set if a browser loaded the page.
	Rendered bool `json:"rendered,omitempty"`
	// Change is what the last crawl found, and Seen what the next one needs to know.
	Change Change `json:"change,omitempty"`
	Seen   Seen   `json:"seen,omitzero"`

	Error string      `json:"error,omitempty"`
	Code  output.Kind `json:"code,omitempty"`
	Hint  string      `json:"hint,omitempty"`
}

// Change says how a page has changed since the crawl before.
type Change string

// The changes. Only a 404 or a 410 makes a page Gone.
const (
	New     Change = "new"
	Changed Change = "changed"
	Same    Change = "same"
	Gone    Change = "gone"
)

// Seen is the state of a crawled page.
type Seen struct {
	reader.Version
	// Text and Links are checksums of its main content.
	Text  string `json:"text,omitempty"`
	Links string `json:"links,omitempty"`
	// FromBrowser is set if scripts made the page, which may then change while its HTML does not.
	FromBrowser bool `json:"fromBrowser,omitempty"`
	NoFollow    bool `json:"noFollow,omitempty"`
	// Series names the run of like pages that it belongs to, if any.
	Series string `json:"series,omitempty"`
}

// Failed returns the record with err as its outcome, and any earlier copy still in it.
func (r Record) Failed(err error) Record {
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
// page ID.
func (j *journal) load(dir string) (map[string]int, error) {
	slots := map[string]int{}
	return slots, ScanIndex(dir, func(record Record) error {
		if _, seen := slots[record.PageID]; !seen {
			slots[record.PageID], j.spans = len(j.spans), append(j.spans, span{})
		}
		return j.add(slots[record.PageID], record)
	})
}

// ScanIndex visits the records of an index that is to be replaced, if dir has one. It refuses
// an index with a line that awr did not write.
func ScanIndex(dir string, visit func(Record) error) error {
	path := filepath.Join(dir, IndexFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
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
			return errLaterIndex(dir, record)
		case err != nil || record.Version < 1 || record.Source == "" || numberOf(record.PageID) == 0:
			return output.Conflict.Errorf("refused to replace %s, since awr did not write its line %d", path, number).
				WithHint("Move that file away«, or choose another folder with %s».", output.Setting("out"))
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return lines.Err()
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
