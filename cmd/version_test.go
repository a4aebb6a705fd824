package cmd

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	const commit = "36ba92ae6d89e562f3a1a7717276efb5752de95c"
	for _, test := range []struct{ module, revision, modified, want string }{
		{"v1.2.0", commit, "false", "v1.2.0"},
		{"v0.0.0-20261230200105-36ba92ae6d89", commit, "false", "v0.0.0-20261230200105-36ba92ae6d89"},
		{"(devel)", commit, "false", "36ba92ae6d89"},
		{"(devel)", commit, "true", "36ba92ae6d89+dirty"},
		{"", "42", "", "42"},
		{"(devel)", "", "", "dev"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: test.module}, Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: test.revision}, {Key: "vcs.modified", Value: test.modified},
		}}
		if got := versionOf(info); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
