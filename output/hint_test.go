package output

import "testing"

func TestEachFrontEndSpellsAHint(t *testing.T) {
	fields := Dialect{
		Spell: func(name, value string) string { return map[string]string{"render": "render=" + value}[name] },
		Usual: map[Kind]Hint{Blocked: Hintf("Hand it over.")},
	}
	for _, test := range []struct {
		err           error
		shell, fields string
	}{
		{Failed.Errorf("").WithHint("Use %s«, or %s».", Setting("render always"), Setting("stealth")), "Use --render always, or --stealth.", "Use render=always."},
		{Failed.Errorf("").WithHint("Choose another %s.", Setting("out")), "Choose another --out.", ""},
		{Failed.Errorf("").WithHint("Click %s.", "«--out»"), "Click «--out».", "Click «--out»."},
		{Failed.Errorf("").WithHint("Run '%s'.", Command("login %s", Setting("list"))), "Run 'awr login --list'.", "Run 'awr login --list'."},
		{Partial.Errorf("").WithHintOf(Timeout), "Try again, or allow more time with --timeout.", "Try again."},
		{Blocked, HintOf(Blocked), "Hand it over."},
	} {
		if shell, got := HintOf(test.err), fields.HintOf(test.err); shell != test.shell || got != test.fields {
			t.Errorf("got %q and %q, want %q and %q", shell, got, test.shell, test.fields)
		}
	}
}
