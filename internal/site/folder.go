package site

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"awr/internal/site/sitedb"
	"awr/output"
	"awr/reader"
)

func pageID(number int) string { return "P" + strconv.Itoa(number) }

// numberOf is the inverse of [pageID]. It is 0 for any other name.
func numberOf(id string) int {
	number, err := strconv.ParseInt(id[min(1, len(id)):], 10, 62)
	if err != nil || number < 1 || id != pageID(int(number)) {
		return 0
	}
	return int(number)
}

// BeforeDir is where a crawl keeps the copy that a page had before it, until the next crawl.
func BeforeDir(dir, pageID string) string { return filepath.Join(dir, sitedb.Folder, "before", pageID) }

// LooseFolders lists those with a page in a folder that has no index: itself, and the folders in it.
func LooseFolders(dir string) (folders []string, _ error) {
	entries, _ := os.ReadDir(dir)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return len(a.Name()) - len(b.Name()) })
	names := []string{"."}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range names {
		if folder, err := reader.ReadFolder(filepath.Join(dir, name)); err == nil && folder.PageID != "" {
			folders = append(folders, filepath.Join(dir, name))
		}
	}
	if len(folders) == 0 {
		return nil, output.NotFound.Errorf("no converted pages in %s", dir).WithHint("Name a folder that '%s' or '%s' wrote.", output.Command("crawl"), output.Command("convert"))
	}
	return folders, nil
}

// Lock claims a folder for a batch or a crawl. The folder's own lock would hold up those who read pages in it.
// undo removes the lock's file if it is new, for a run that is refused.
func Lock(dir string) (lock *flock.Flock, undo func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, unwritable(err)
	}
	lock, undo = flock.New(filepath.Join(dir, ".index.lock")), func() {}
	if _, err := os.Lstat(lock.Path()); errors.Is(err, fs.ErrNotExist) {
		undo = func() { _ = os.Remove(lock.Path()) }
	}
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, unwritable(err)
	} else if !locked {
		return nil, nil, output.Failed.Errorf("another batch is writing to %s", dir).WithHint("Wait for it«, or choose another folder with %s».", output.Setting("out"))
	}
	return lock, undo, nil
}

func unwritable(err error) error {
	return output.Failed.Errorf("cannot write the batch: %w", err).WithHint("Make room and run again with %s«, or choose another folder with %s».", output.Setting("resume"), output.Setting("out"))
}

func (r *run) folderOf(id string) (*reader.Folder, error) {
	return reader.ReadFolder(filepath.Join(r.Dir, id))
}

// plan gives every source an ID and a record, and finds whatever would refuse the run. It
// changes nothing in the folder.
func (r *run) plan() error {
	known, err := r.takeStock()
	if err != nil {
		return err
	}
	replaced := map[string]bool{}
	for position, source := range r.Sources {
		record, err := known.claim(source)
		if err != nil {
			return err
		}
		if record.PageID == "" {
			known.highest++
			record.PageID = pageID(known.highest)
		}
		if err := r.planSource(position, record); err != nil {
			return err
		}
		replaced[record.PageID] = !r.done[position]
	}
	if r.Prune {
		err := r.eachUnlisted(func(_ int, record Record, folder *reader.Folder) error {
			replaced[record.PageID] = true
			return folder.CheckReplace(false)
		})
		if err != nil {
			return err
		}
	}
	return r.refuseOwnPages(replaced)
}

// planSource keeps the page of a source, or records it as unfinished. That record holds the
// source's ID and its last good copy, whenever the run ends.
func (r *run) planSource(position int, record Record) error {
	source := r.Sources[position]
	folder, err := r.folderOf(record.PageID)
	if err != nil {
		return err
	}
	// The first release recorded neither key nor settings, and its pages are taken on trust.
	sameSource := record.Key == source.Key() || record.Key == "" && source.URL != ""
	sameSettings := (record.Settings == r.settings || record.Settings == "") && (!r.Options.Screenshot || folder.HasScreenshot())
	record.Version, record.Source, record.Key = indexVersion, source.label(), source.Key()
	if r.Resume && record.OK && sameSource && sameSettings && !source.Stream {
		if record.Settings = r.settings; folder.Shows(r.View) {
			r.done[position] = true
			r.tally.Kept++
			return r.journal.add(position, record)
		}
		r.reshape[position] = true
	}
	if err := folder.CheckReplace(r.Options.Screenshot); err != nil {
		return err
	}
	if r.reshape[position] {
		return r.journal.add(position, record)
	}
	return r.journal.add(position, record.Failed(errUnfinished))
}

var errUnfinished = output.Interrupted.Errorf("the batch stopped first").WithHint("Run again with %s.", output.Setting("resume"))

// refuseOwnPages keeps a batch from replacing or removing its own sources.
func (r *run) refuseOwnPages(replaced map[string]bool) error {
	for _, source := range r.Sources {
		if source.URL != "" {
			continue
		}
		dir := reader.FolderOf(source.Name)
		if dir == "" {
			continue
		}
		dir, _ = filepath.Abs(dir)
		if id := filepath.Base(dir); replaced[id] && output.SameFile(dir, filepath.Join(r.Dir, id)) {
			return output.Usage.Errorf("the batch would replace its source %s", source.Name).WithHint("Choose another folder with %s.", output.Setting("out"))
		}
	}
	return nil
}

// outrankSingle makes a kept page answer for its ID again, if a single page that was saved
// in the folder itself has the same one. The later save counts.
func (r *run) outrankSingle() {
	single, err := reader.ReadFolder(r.Dir)
	if err != nil || numberOf(single.PageID) == 0 {
		return
	}
	_ = os.Chtimes(filepath.Join(r.Dir, single.PageID, "links.json"), time.Time{}, time.Now())
}

// eachUnlisted visits the sources that the index has and the list has not.
func (r *run) eachUnlisted(visit func(slot int, record Record, folder *reader.Folder) error) error {
	for slot := len(r.Sources); slot < len(r.journal.spans); slot++ {
		if !r.journal.has(slot) {
			continue
		}
		record, err := r.journal.record(slot)
		if err != nil {
			return err
		}
		folder, err := r.folderOf(record.PageID)
		if err != nil {
			return err
		}
		if err := visit(slot, record, folder); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) prune() error {
	return r.eachUnlisted(func(slot int, record Record, folder *reader.Folder) error {
		if err := folder.Remove(); err != nil {
			return err
		}
		if r.journal.drop(slot); record.Dir != "" {
			r.tally.Pruned++
		}
		return nil
	})
}
