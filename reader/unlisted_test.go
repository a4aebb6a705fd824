package reader_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"awr/output"
)

func TestSaveNextEndsWhereItCannotNumber(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"P2305843009213693951", "P2305843009213693952"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := convert(t, "<p>text").SaveNext(dir); !errors.Is(err, output.Conflict) {
		t.Errorf("got %v, want a conflict", err)
	}
}
