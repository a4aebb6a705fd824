package cmd

import (
	"strings"
	"testing"

	"awr/output"
)

func TestHintsNameOnlyFlagsThatTheCommandHas(t *testing.T) {
	for _, test := range []struct {
		command string
		kind    output.Kind
		want    string
	}{
		{"convert", output.Timeout, "Try again, or allow more time with --timeout."},
		{"doctor", output.Timeout, "Try again."},
		{"convert", output.Blocked, "awr solves no CAPTCHA. Try --stealth, or --cdp-url with a browser in which you have passed the check."},
		{"do", output.Blocked, "awr solves no CAPTCHA. Pass the check yourself with 'awr login SERVICE URL', and use that login."},
		{"convert", output.NoBrowser, "Run 'awr doctor --install', or use --render never."},
		{"tab read", output.NoBrowser, "Run 'awr doctor --install'."},
		{"tab read", output.Usage, "Run 'awr tab read --help' for usage."},
	} {
		command, _, _ := newRoot().Find(strings.Fields(test.command))
		if got := dialectOf(command).HintOf(test.kind); got != test.want {
			t.Errorf("%s, %s: got %q", test.command, test.kind, got)
		}
	}
}
