package guard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFolderKeepsPathsInside(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	for name, target := range map[string]string{"out": outside, "dangling": filepath.Join(outside, "new")} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for name, allowed := range map[string]bool{
		"a.txt": true, "new/a.txt": true, filepath.Join(dir, "a.txt"): true,
		"": false, "../a.txt": false, outside: false, "out/a.txt": false, "dangling": false, dir + "x/a.txt": false,
	} {
		if _, err := Folder(dir).Path(name); (err == nil) != allowed {
			t.Errorf("%q: %v", name, err)
		}
	}
}
