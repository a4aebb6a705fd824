package cmd

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"

	"awr/output"
)

func loadModelFlags(t *testing.T, args ...string) error {
	t.Helper()
	var flags modelFlags
	command := &cobra.Command{}
	flags.register(command)
	if err := command.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	_, err := flags.load(command)
	return err
}

func TestEnvFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := loadModelFlags(t); err != nil {
		t.Errorf("without a default file: %v", err)
	}
	if err := loadModelFlags(t, "--env", ".env"); !errors.Is(err, output.Usage) {
		t.Errorf("without a named file: %v", err)
	}
	load := func(content string) error {
		t.Setenv("AWR_TEST_NEW", "")
		t.Setenv("AWR_TEST_OLD", "kept")
		if err := os.WriteFile(".env", []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadModelFlags(t)
	}
	const crlf = "AWR_TEST_NEW=sk-secret\r\n# note\r\nexport AWR_TEST_OLD=\"lost\"\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, content := range []string{crlf, "\ufeff" + crlf, wide} {
		if err := load(content); err != nil || os.Getenv("AWR_TEST_NEW") != "sk-secret" || os.Getenv("AWR_TEST_OLD") != "kept" {
			t.Errorf("%q gave %q and %q: %v", content, os.Getenv("AWR_TEST_NEW"), os.Getenv("AWR_TEST_OLD"), err)
		}
	}
	for _, content := range []string{"A=\"sk-secret\n", "sk-secret\n", "sksecret", "A sk-secret\nB=1\n"} {
		if err := load(content); !errors.Is(err, output.Usage) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", content, err)
		}
	}
}
