package batch

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"awr/output"
)

// pageFiles are the files of a saved page. The first seals the set, so it goes first.
var pageFiles = []string{"page.md", "links.json", "elements.json", "page.json", "screenshot.png"}

func pageID(position int) string { return "P" + strconv.Itoa(position+1) }

// positionOf is the inverse of [pageID].
func positionOf(id string) (int, bool) {
	number, err := strconv.Atoi(id[min(1, len(id)):])
	return number - 1, err == nil && number > 0 && id == pageID(number-1)
}

// lock claims the folder. The folder's own lock would hold up those who read pages in it.
func (r *run) lock() (*flock.Flock, error) {
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return nil, r.unwritable(err)
	}
	lock := flock.New(filepath.Join(r.Dir, ".index.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, r.unwritable(err)
	} else if !locked {
		return nil, output.Failed.Errorf("another batch is writing to %s", r.Dir).WithHint("Wait for it, or choose another folder with --out.")
	}
	return lock, nil
}

func (r *run) unwritable(err error) error {
	return output.Failed.Errorf("cannot write the batch: %w", err).WithHint("Make room and run again with --resume, or choose another folder with --out.")
}

// prepare leaves in the folder only the pages that this run keeps, and an index of them.
func (r *run) prepare() error {
	if err := r.refuseOwnPages(); err != nil {
		return err
	}
	indexed := 0
	if r.Resume {
		var err error
		if indexed, err = r.keepFinished(); err != nil {
			return err
		}
	}
	if err := r.removeStale(indexed); err != nil {
		return r.unwritable(err)
	}
	if err := r.journal.publish(r.Dir); err != nil {
		return r.unwritable(err)
	}
	return nil
}

// refuseOwnPages keeps a batch from removing its own sources.
func (r *run) refuseOwnPages() error {
	own, err := os.Stat(r.Dir)
	if err != nil {
		return err
	}
	for _, source := range r.Sources {
		if source.URL != "" || !slices.Contains(pageFiles, filepath.Base(source.Name)) {
			continue
		}
		dir := filepath.Dir(source.Name)
		if _, numbered := positionOf(filepath.Base(dir)); numbered {
			dir = filepath.Dir(dir)
		}
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, own) {
			return output.Usage.Errorf("the batch would replace its source %s", source.Name).WithHint("Choose another folder with --out.")
		}
	}
	return nil
}

// keepFinished takes over the records of sources that an earlier run saved at the same
// position. It returns how many positions that run's index reached.
func (r *run) keepFinished() (indexed int, err error) {
	for record, err := range ReadIndex(r.Dir) {
		if errors.Is(err, output.Unsupported) {
			return 0, err
		}
		position, ok := positionOf(record.PageID)
		if err != nil || !ok {
			continue // The source of a damaged line is converted again.
		}
		indexed = max(indexed, position+1)
		if !record.OK || position >= len(r.Sources) || r.journal.has(position) {
			continue
		}
		if source := r.Sources[position]; source.Stream || source.label() != record.Source || !isSaved(filepath.Join(r.Dir, record.PageID)) {
			continue
		}
		record.Dir = record.PageID
		if err := r.journal.add(position, record); err != nil {
			return 0, r.unwritable(err)
		}
		r.tally.Kept++
	}
	return indexed, nil
}

// isSaved also notices the empty files that a power cut can leave.
func isSaved(dir string) bool {
	return !slices.ContainsFunc(pageFiles[:len(pageFiles)-1], func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err != nil || info.Size() == 0
	})
}

// removeStale removes the numbered pages that are not kept. A resumed run spares those
// past both its own list and the earlier index, which 'awr open' added.
func (r *run) removeStale(indexed int) error {
	output.RemoveDrafts(r.Dir)
	entries, err := os.ReadDir(r.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		position, numbered := positionOf(entry.Name())
		if !numbered || entry.Type().IsRegular() || position < len(r.Sources) && r.journal.has(position) {
			continue
		}
		if r.Resume && position >= max(indexed, len(r.Sources)) {
			continue
		}
		dir := filepath.Join(r.Dir, entry.Name())
		if err := removePage(dir); err != nil {
			return err
		}
		if entry.IsDir() {
			_ = os.Remove(dir) // It stays if the user keeps other files in it.
		}
	}
	// A single page in the folder itself answers for its ID too.
	var single struct{ PageID string }
	if links, err := os.ReadFile(filepath.Join(r.Dir, "links.json")); err == nil && json.Unmarshal(links, &single) == nil {
		if position, numbered := positionOf(single.PageID); numbered && position < len(r.Sources) {
			return removePage(r.Dir)
		}
	}
	return nil
}

func removePage(dir string) error {
	for _, name := range pageFiles {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
