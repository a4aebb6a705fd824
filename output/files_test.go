package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
)

var members = []string{"links", "elements", "seal"}

// edition is a set whose files all hold the same text.
func edition(text string) (files []File) {
	for _, name := range members {
		files = append(files, File{name, []byte(text)})
	}
	return files
}

func allSteps(dir, text string) []step {
	return slices.Concat(stagingSteps(dir, 0o666, edition(text)), publishingSteps(dir, edition(text)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readEdition returns the text of the set, "torn" or "absent", and fails on a mixture.
func readEdition(t *testing.T, dir string) string {
	t.Helper()
	contents, err := ReadFiles(dir, "seal", "links", "elements")
	switch {
	case errors.Is(err, ErrTorn):
		return "torn"
	case errors.Is(err, fs.ErrNotExist):
		return "absent"
	case err != nil:
		t.Error(err)
		return ""
	}
	if !slices.Equal(contents[0], contents[1]) {
		t.Errorf("read a mixed set: %q", contents)
	}
	return string(contents[0])
}

func wantListing(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		if entry.Name() != ".lock" { // Windows has one.
			got = append(got, entry.Name())
		}
	}
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestKillAtEachStep(t *testing.T) {
	for before, want := range map[string][]string{
		"old":    {"old", "old", "old", "old", "torn", "torn", "torn", "new"},
		"absent": {"absent", "absent", "absent", "torn", "torn", "torn", "torn", "new"},
	} {
		var got []string
		for done := range len(allSteps("", "")) + 1 {
			dir := t.TempDir()
			if before != "absent" {
				must(t, WriteFiles(dir, 0o666, edition(before)...))
			}
			must(t, runSteps(allSteps(dir, "new")[:done]))
			got = append(got, readEdition(t, dir))

			must(t, WriteFiles(dir, 0o666, edition("next")...))
			if text := readEdition(t, dir); text != "next" {
				t.Errorf("after a kill at step %d, the next write reads as %q", done, text)
			}
			wantListing(t, dir, members...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("over %s files, the steps read as %q, want %q", before, got, want)
		}
	}
}

func TestTwoKillsNeverMixSets(t *testing.T) {
	points := len(allSteps("", "")) + 1
	for i := range points * points {
		dir := t.TempDir()
		must(t, runSteps(allSteps(dir, "first")))
		must(t, runSteps(allSteps(dir, "second")[:i/points]))
		must(t, runSteps(allSteps(dir, "third")[:i%points]))
		text := readEdition(t, dir)
		if seal, err := os.ReadFile(filepath.Join(dir, "seal")); err == nil && string(seal) != text {
			t.Errorf("kills at steps %d and %d: the seal is %q but the set is %q", i/points, i%points, seal, text)
		}
	}
}

func TestKillNeverLosesASingleFile(t *testing.T) {
	dir, files := t.TempDir(), []File{{"only", []byte("new")}}
	must(t, WriteFiles(dir, 0o666, File{"only", []byte("old")}))
	for i, step := range slices.Concat(stagingSteps(dir, 0o666, files), publishingSteps(dir, files)) {
		must(t, step())
		contents, err := ReadFiles(dir, "only", "only")
		must(t, err)
		if got, want := string(contents[0]), []string{"old", "new"}[i]; got != want {
			t.Errorf("after step %d the file holds %q, want %q", i, got, want)
		}
	}
}

// obstruct makes the staging of a file fail.
func obstruct(t *testing.T, dir, name string) {
	t.Helper()
	must(t, os.RemoveAll(stagedPath(dir, name)))
	must(t, os.Mkdir(stagedPath(dir, name), 0o777))
}

func TestFailedWriteKeepsTheOldSet(t *testing.T) {
	for _, name := range members {
		dir := t.TempDir()
		must(t, WriteFiles(dir, 0o666, edition("old")...))
		obstruct(t, dir, name)
		if WriteFiles(dir, 0o666, edition("new")...) == nil {
			t.Fatalf("writing %s did not fail", name)
		}
		if got := readEdition(t, dir); got != "old" {
			t.Errorf("after %s failed, the set reads as %q", name, got)
		}
		wantListing(t, dir, members...)
	}
}

func TestFailedWriteKeepsATornSetTorn(t *testing.T) {
	for _, name := range members {
		dir := t.TempDir()
		must(t, WriteFiles(dir, 0o666, edition("old")...))
		steps := allSteps(dir, "killed")
		must(t, runSteps(steps[:len(steps)-2]))
		obstruct(t, dir, name)
		if WriteFiles(dir, 0o666, edition("new")...) == nil {
			t.Fatalf("writing %s did not fail", name)
		}
		if got := readEdition(t, dir); got != "torn" {
			t.Errorf("after %s failed, the set reads as %q", name, got)
		}
	}
}

func TestNilDataRemovesAFileAndItsStagedCopy(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "made", "on", "demand")
	must(t, WriteFiles(dir, 0o666, edition("old")...))
	must(t, runSteps(stagingSteps(dir, 0o666, edition("killed"))))
	must(t, WriteFiles(dir, 0o666, File{"links", nil}, File{"elements", []byte{}}, File{"seal", []byte("new")}))
	wantListing(t, dir, "elements", "seal")
}

func TestReadersSeeWholeSetsAmongWriters(t *testing.T) {
	dir := t.TempDir()
	must(t, WriteFiles(dir, 0o666, edition("first")...))
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			for round := range 10 {
				if err := WriteFiles(dir, 0o666, edition(strconv.Itoa(writer*10+round))...); err != nil {
					t.Error(err)
				}
				if got := readEdition(t, dir); got == "torn" || got == "absent" {
					t.Errorf("the set reads as %s", got)
				}
			}
		})
	}
	group.Wait()
}
