package site

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

// stock is what a folder held before a run. Its records wait in the journal, in slots past
// those of the list, until a source claims them.
type stock struct {
	journal *journal
	// byKey has the slots of each source. One that was listed twice has two.
	byKey map[string][]int
	// byName has those of sources whose key is unknown, or is a file that has moved.
	byName map[string][]int
	// unindexed has the pages that no record claims, by their address.
	unindexed map[string]Record
	// highest is the greatest page number in use.
	highest int
}

// takeStock reads the index, and holds each record against the folder that it names.
func (r *run) takeStock() (*stock, error) {
	s := &stock{journal: &r.journal, byKey: map[string][]int{}, byName: map[string][]int{}, unindexed: map[string]Record{}}
	slots, err := r.journal.load(r.Dir)
	if err != nil {
		return nil, err
	}
	err = r.eachUnlisted(func(slot int, record Record, folder *reader.Folder) error {
		s.highest = max(s.highest, numberOf(record.PageID))
		if folder.PageID != "" && !record.owns(folder) {
			delete(slots, record.PageID)
			r.journal.drop(slot) // Another page has taken its place.
			return nil
		}
		s.add(slot, record.withKey())
		return r.journal.add(slot, record.withKey().withCopy(folder))
	})
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(r.Dir)
	if err != nil {
		return nil, unwritable(err)
	}
	for _, entry := range entries {
		number := numberOf(entry.Name())
		if _, indexed := slots[entry.Name()]; indexed || number == 0 {
			continue
		}
		s.highest = max(s.highest, number)
		folder, err := r.folderOf(entry.Name())
		if err != nil {
			return nil, err
		}
		if folder.PageID == "" {
			if err := folder.CheckReplace(false); err != nil {
				return nil, output.Conflict.Errorf("%s is not a folder of awr's pages: %w", r.Dir, err).WithHintOf(err)
			}
		} else if folder.PageID == entry.Name() {
			s.unindexed[folder.SourceURL] = Record{PageID: entry.Name()}.withCopy(folder)
		}
	}
	if single, err := reader.ReadFolder(r.Dir); err == nil {
		s.highest = max(s.highest, numberOf(single.PageID))
	}
	return s, nil
}

// owns reports whether the page in a record's folder is that of its source. A kill may have
// come between the save and the record, so an unfinished source owns whatever is there.
func (r Record) owns(folder *reader.Folder) bool {
	return folder.PageID == r.PageID && (r.Dir != "" && folder.SourceURL == r.SourceURL || r.Key != "" && r.Code == output.Interrupted)
}

// withKey takes the key that the first release did not record from a file's address.
func (r Record) withKey() Record {
	if r.Key == "" && weburl.Scheme(r.SourceURL) == "file" {
		r.Key = r.SourceURL
	}
	return r
}

// withCopy makes a record say what its folder holds.
func (r Record) withCopy(folder *reader.Folder) Record {
	if folder.PageID != "" {
		r.Dir, r.SourceURL = r.PageID, folder.SourceURL
	} else {
		r.Dir, r.SourceURL, r.Title, r.Notes = "", "", "", nil
	}
	if r.OK && !folder.IsWhole() {
		return r.Failed(output.NotFound.Errorf("files of the page are missing").WithHint("Convert its source again."))
	}
	return r
}

func (s *stock) add(slot int, record Record) {
	key := record.Key
	if key == "" || isGone(key) {
		s.byName[record.Source] = append(s.byName[record.Source], slot)
	}
	if address, ok := weburl.FromTyped(record.Source); key == "" && ok {
		key = address
	}
	s.byKey[key] = append(s.byKey[key], slot)
}

// isGone reports whether key is the address of a file that is not there.
func isGone(key string) bool {
	address, err := url.Parse(key)
	if err != nil || address.Scheme != "file" {
		return false
	}
	if runtime.GOOS == "windows" {
		address.Path = strings.TrimPrefix(address.Path, "/")
	}
	_, err = os.Stat(address.Path)
	return errors.Is(err, fs.ErrNotExist)
}

// claim takes the earlier record of a source out of the stock. It is empty for a new source.
func (s *stock) claim(source Source) (Record, error) {
	key := source.Key()
	for _, place := range []struct {
		slots map[string][]int
		name  string
	}{{s.byKey, key}, {s.byName, source.label()}} {
		for len(place.slots[place.name]) > 0 {
			slot := place.slots[place.name][0]
			if place.slots[place.name] = place.slots[place.name][1:]; s.journal.has(slot) {
				defer s.journal.drop(slot)
				return s.journal.record(slot)
			}
		}
	}
	record := s.unindexed[key]
	delete(s.unindexed, key)
	return record, nil
}

// SettingsOf sums up the options that can change what a page holds. No secret goes into it.
func SettingsOf(o reader.Options) string {
	var headers []string
	for name, values := range o.Header {
		for _, value := range values {
			if reader.IsCredential(name, value) {
				value = ""
			}
			headers = append(headers, name+": "+value)
		}
	}
	if slices.Sort(headers); o.OCRLanguages != "" {
		headers = append(headers, "OCR "+o.OCRLanguages)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %v %v", headers,
		[]string{o.BaseURL, strings.ToLower(o.Charset), strings.ToLower(string(o.Render)), o.WaitFor, o.Session, o.UserAgent}, o.BrowserOnly, o.Scroll))
	return hex.EncodeToString(sum[:6])
}
