package cmd

import (
	"slices"
	"strings"
	"testing"
)

func TestStepsSplitAsInAShell(t *testing.T) {
	for line, want := range map[string][]string{
		`  #click B1`:                    nil,
		`click #buy # a comment`:         {"click", "#buy"},
		`type I1 "it's \"ok\" # é" ''`:   {"type", "I1", `it's "ok" # é`, ""},
		`type I1 $'a\n\tb\'' a\ b $HOME`: {"type", "I1", "a\n\tb'", "a b", "$HOME"},
		`upload	I1 C:\files\a.pdf`:       {"upload", "I1", `C:\files\a.pdf`},
		`wait --text='a b'c`:             {"wait", "--text=a bc"},
	} {
		if got, err := splitWords(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", line, got, err)
		}
	}
}

func TestStepsReadTheSameFromAnyEditor(t *testing.T) {
	for _, written := range []string{"back\n\nreload\n", "\ufeffback\r\n\r\nreload", "\xff\xfe" + strings.Join(strings.Split("back\r\n\r\nreload", ""), "\x00") + "\x00"} {
		run := new(tabFlags).newRun()
		run.SetIn(strings.NewReader(written))
		script, err := readScript(run, stdio)
		if err != nil {
			t.Fatal(err)
		}
		if plan, err := planSteps(run, script); err != nil || len(plan) != 2 || plan[0].String()+"; "+plan[1].String() != "line 1, back; line 3, reload" {
			t.Errorf("%q gave %v, %v", written, plan, err)
		}
	}
}
