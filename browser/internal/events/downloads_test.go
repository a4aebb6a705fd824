package events

import (
	"strings"
	"testing"
)

func TestFileNamesAreSafe(t *testing.T) {
	for suggested, want := range map[string]string{
		"報告 (1).pdf": "報告 (1).pdf", "../.profile": "profile", "-rf $(a)": "rf _(a)", "..": "download",
		strings.Repeat("語", 99) + ".txt": strings.Repeat("語", 65) + ".txt",
	} {
		if got := safeFileName(suggested); got != want {
			t.Errorf("%q: got %q", suggested, got)
		}
	}
}
