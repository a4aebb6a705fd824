package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const peerDir = ".tools/peers/node_modules"

// toolbox runs awr and its peers in a scratch folder, all on the browser that awr picks.
type toolbox struct {
	root, scratch, browser string
}

func newToolbox(ctx context.Context) (*toolbox, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	box := &toolbox{root: root}
	out, err := box.awr().run(ctx, "doctor", "--install", "--json")
	if err != nil {
		return nil, fmt.Errorf("%w\nRun 'make bench' in the root of the checkout", err)
	}
	var report struct {
		Checks []struct{ Name, Detail string }
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		return nil, err
	}
	for _, check := range report.Checks {
		if check.Name == "browser" {
			box.browser = check.Detail
		}
	}
	box.scratch, err = os.MkdirTemp("", "awr-bench")
	return box, err
}

func (b *toolbox) close() { _ = os.RemoveAll(b.scratch) }

func (b *toolbox) awr() tool {
	return tool{name: "awr", path: filepath.Join(b.root, "awr"), dir: b.scratch}
}

func (b *toolbox) playwrightCLI() (tool, error) {
	return b.peer("playwright-cli", "@playwright/cli/playwright-cli.js",
		"PLAYWRIGHT_CLI_SESSION="+filepath.Base(b.scratch),
		"PLAYWRIGHT_MCP_BROWSER=chromium",
		"PLAYWRIGHT_MCP_EXECUTABLE_PATH="+b.browser,
		"PLAYWRIGHT_MCP_SANDBOX="+strconv.FormatBool(os.Geteuid() != 0), // As awr does.
	)
}

// agentBrowser is the native program, which a global install also runs without Node.js.
func (b *toolbox) agentBrowser() (tool, error) {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return b.peer("agent-browser", "agent-browser/bin/agent-browser-"+platform,
		"AGENT_BROWSER_SOCKET_DIR="+b.scratch,
		"AGENT_BROWSER_EXECUTABLE_PATH="+b.browser,
	)
}

func (b *toolbox) peer(name, program string, env ...string) (tool, error) {
	path := filepath.Join(b.root, peerDir, program)
	if _, err := os.Stat(path); err != nil {
		return tool{}, fmt.Errorf("%s is not installed: run scripts/install-peers.sh, which puts the peers in .tools/", name)
	}
	// No telemetry and no update checks.
	env = append(env, "DO_NOT_TRACK=1", "NO_UPDATE_NOTIFIER=1", "AGENT_BROWSER_NO_VERSION_CHECK=1")
	return tool{name: name, path: path, dir: b.scratch, env: env}, nil
}

// build compiles a program of the module in scripts/bench/peers.
func (b *toolbox) build(ctx context.Context, name string) (tool, error) {
	built := tool{name: name, path: filepath.Join(b.scratch, name+".exe"), dir: b.scratch} // Windows needs the ending.
	compiler := tool{name: "go", path: "go", dir: filepath.Join(b.root, "scripts", "bench", "peers")}
	_, err := compiler.run(ctx, "build", "-o", built.path, "./"+name)
	return built, err
}

// tool is a command-line program under test.
type tool struct {
	name, path, dir string
	env             []string
	// limit is the longest that a run may take, if not five minutes.
	limit time.Duration
	// mayBePartial accepts awr's exit code for work of which some failed.
	mayBePartial bool
}

// run returns what the tool printed to stdout.
func (t tool) run(ctx context.Context, args ...string) (string, error) {
	out, _, err := t.execute(ctx, args...)
	return out, err
}

func (t tool) execute(ctx context.Context, args ...string) (string, *os.ProcessState, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.limit, 5*time.Minute))
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, t.path, args...)
	command.Dir, command.Env, command.Stderr = t.dir, append(os.Environ(), t.env...), &stderr
	command.WaitDelay = 5 * time.Second
	out, err := command.Output()
	if err != nil && (!t.mayBePartial || command.ProcessState.ExitCode() != 3) {
		return "", nil, fmt.Errorf("%s %.200s: %w\n%.2000s%s", t.name, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), command.ProcessState, nil
}
