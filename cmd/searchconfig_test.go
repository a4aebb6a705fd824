package cmd

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"awr/output"
	"awr/research"
)

func limitsOf(t *testing.T, content string) (research.Limits, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.json")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return readLimits(path, true)
}

func TestConfigAsUsersSaveIt(t *testing.T) {
	want := research.DefaultLimits()
	want.MaxSearches, want.MaxTokens = 0, 200_000
	clean := "{\n\"limits\": {\"maxSearches\": 0,\n\"maxTokens\": 2e5}}\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{clean, wide, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean)} {
		if got, err := limitsOf(t, content); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", content, got, err)
		}
	}
	for _, content := range []string{"", "{}", `{"limits": {}}`} {
		if got, err := limitsOf(t, content); err != nil || got != research.DefaultLimits() {
			t.Errorf("%q gives %+v, %v", content, got, err)
		}
	}
}

func TestConfigFaultsHaveAPlace(t *testing.T) {
	for content, want := range map[string]string{
		"{\"limits\": {\n  \"maxRound\": 5}}":        `line 2, column 3: unknown key "maxRound"`,
		`{"maxRounds": 5}`:                           `line 1, column 2: unknown key "maxRounds"`,
		`{"limits": {"maxDepth": "3"}}`:              `column 25: maxDepth must be a whole number`,
		`{"limits": {"maxDepth": 2.5}}`:              `not 2.5`,
		`{"limits": {"maxDepth": null}}`:             `not null`,
		`{"limits": {"maxTokens": 1e99}}`:            `not 1e99`,
		`{"limits": {"maxDepth": -1}}`:               `column 25: `,
		`{"limits": {"maxRounds": 0}}`:               `maxRounds`,
		`{"limits": {"maxDepth": 1, "MAXDEPTH": 2}}`: `column 28: maxDepth is set twice`,
		"{\"limits\": {\r\n\"maxDepth\": 1,\r\n}}":   `line 3, column 1: invalid character '}'`,
		`{"limits": {}} {}`:                          `column 16: invalid character`,
		`{"limits": {`:                               `unexpected end`,
		`{"limits": 3}`:                              `column 12: limits must hold an object`,
		`[]`:                                         `the file must hold an object`,
		strings.Repeat(" ", maxConfigBytes) + "{}":   `larger than 1 MB`,
	} {
		if _, err := limitsOf(t, content); !errors.Is(err, output.Usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", content, err, want)
		}
	}
}
