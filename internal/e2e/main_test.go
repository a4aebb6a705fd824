// Package e2e tests whole commands, each run as a process.
package e2e

import (
	"context"
	"errors"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"awr/cmd"

	"github.com/rogpeppe/go-internal/testscript"
)

const scripts = "../../testdata/script"

// suite runs, under -short, only the tests that start no browser and take little time.
type suite struct{ *testing.M }

func (s suite) Run() int {
	if flag.Parse(); testing.Short() {
		_ = flag.Set("test.run", "TestImport|TestReaderLinks|TestEveryHelp|TestDocs")
	}
	return s.M.Run()
}

func TestMain(m *testing.M) {
	testscript.Main(suite{m}, map[string]func(){"awr": func() {
		// No test sends a DNS query, so none reaches a host by mistake.
		net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.New("tests have no name server")
		}}
		os.Exit(cmd.Main())
	}})
}

// TestScripts runs every folder of testdata/script. The README there describes the set-up.
func TestScripts(t *testing.T) {
	entries, err := os.ReadDir(scripts)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			if entry.Name() != "README.md" {
				t.Errorf("%s is in no folder, so it would never run", entry.Name())
			}
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                 filepath.Join(scripts, entry.Name()),
				Setup:               setUpScript,
				Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "snapshot": snapshot},
				RequireExplicitExec: true,
				RequireUniqueNames:  true,
			})
		})
	}
}

// browserVariables lead awr to the installed browser and driver.
var browserVariables = []string{
	"HOME", "XDG_CACHE_HOME", "LocalAppData", "ProgramFiles", "ProgramFiles(x86)",
	"BROWSER_EXECUTABLE_PATH", "BROWSER_NO_SANDBOX", "PLAYWRIGHT_NODEJS_PATH",
}

func setUpScript(env *testscript.Env) error {
	for _, name := range browserVariables {
		if value, ok := os.LookupEnv(name); ok {
			env.Setenv(name, value)
		}
	}
	env.Setenv("AWR_HOME", filepath.Join(env.WorkDir, ".awr"))
	// A script that fails leaves its tab server, which must not wait long.
	env.Setenv("AWR_TAB_IDLE", "30s")
	startServers(env)
	return nil
}

// exits is exec for a command that must end with a certain code: exits CODE PROGRAM ARG...
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// snapshot prints the name, time and content of every file in a folder: snapshot DIR
func snapshot(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: snapshot DIR")
	}
	ts.Check(filepath.Walk(ts.MkAbs(args[0]), func(path string, info os.FileInfo, err error) error {
		if err != nil {
			return err
		}
		entry := path + "\n"
		if !info.IsDir() {
			entry += info.ModTime().Format(time.RFC3339Nano) + "\n" + ts.ReadFile(path)
		}
		_, err = ts.Stdout().Write([]byte(entry))
		return err
	}))
}

var (
	subcommandList = regexp.MustCompile(`\nAvailable Commands:\n((?:  .*\n)+)`)
	examples       = regexp.MustCompile(`\nExamples:\n(?:.+\n)*?.*awr `)
)

func TestEveryHelpHasExamples(t *testing.T) {
	pending := []string{""}
	for i := 0; i < len(pending); i++ {
		help, err := exec.CommandContext(t.Context(), "awr", strings.Fields(pending[i]+" --help")...).Output()
		if err != nil || !examples.Match(help) {
			t.Errorf("awr%s --help shows no example (%v):\n%s", pending[i], err, help)
		}
		if list := subcommandList.FindSubmatch(help); list != nil {
			for line := range strings.Lines(string(list[1])) {
				pending = append(pending, pending[i]+" "+strings.Fields(line)[0])
			}
		}
	}
	if len(pending) == 1 {
		t.Error("awr --help lists no commands")
	}
}
