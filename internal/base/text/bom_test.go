package text

import (
	"io"
	"strings"
	"testing"
)

func TestByteOrderMarks(t *testing.T) {
	for saved, want := range map[string]string{
		"": "", "é": "é", "\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "caf\xe9": "caf\xe9",
	} {
		if got, err := Decode([]byte(saved)); string(got) != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", saved, got, err, want)
		}
		if got, err := io.ReadAll(NewReader(strings.NewReader(saved))); string(got) != want || err != nil {
			t.Errorf("NewReader(%q) read %q, %v; want %q", saved, got, err, want)
		}
	}
}
