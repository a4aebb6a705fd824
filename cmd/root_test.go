package cmd

import (
	"strings"
	"testing"

	"awr/output"
)

func TestGeneralHintsNameOnlyTheCommandsFlags(t *testing.T) {
	for _, path := range []string{"convert", "do", "login", "doctor", "tab open", "api import"} {
		command, _, err := newRoot().Find(strings.Fields(path))
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range []output.Kind{output.Timeout, output.Blocked, output.NoBrowser} {
			hint := fitHint(command, kind, output.HintOf(kind))
			for _, flag := range []string{"timeout", "stealth", "cdp-url", "render"} {
				if hint == "" || strings.Contains(hint, "--"+flag) && command.Flags().Lookup(flag) == nil {
					t.Errorf("awr %s, %s: the hint is %q", path, kind, hint)
				}
			}
			if path == "convert" && hint != output.HintOf(kind) {
				t.Errorf("awr convert, %s: the hint became %q", kind, hint)
			}
		}
	}
}
