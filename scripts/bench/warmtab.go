package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

func init() { register("warm-tab", warmTab) }

// The most that awr may take of agent-browser's open and read, and of playwright-cli's snapshot.
const (
	warmOpenTarget     = 2.0
	warmSnapshotTarget = 0.2
)

// warmTab times shell commands against browsers that are already running.
func warmTab(ctx context.Context, tools *toolbox) error {
	playwright, playwrightErr := tools.playwrightCLI()
	agent, agentErr := tools.agentBrowser()
	if err := cmp.Or(playwrightErr, agentErr); err != nil {
		return err
	}
	server := serveArticle()
	defer server.Close()
	awr := tools.awr()
	awr.env = []string{"AWR_HOME=" + filepath.Join(tools.scratch, "home"), "BROWSER_HEADLESS=true"}
	defer func() { // The daemons are closed even after a failure or Ctrl-C.
		ctx := context.WithoutCancel(ctx)
		_, _ = awr.run(ctx, "tab", "stop")
		_, _ = agent.run(ctx, "close")
		_, _ = playwright.run(ctx, "close")
	}()
	// reading runs commands in turn. The last must show the article.
	reading := func(t tool, commands ...string) contender {
		return contender{t.name, func() (err error) {
			var page string
			for _, command := range commands {
				if page, err = t.run(ctx, strings.Fields(command)...); err != nil {
					return err
				}
			}
			return checkArticle(t, page)
		}}
	}

	fmt.Println("Open and read")
	opens, err := race(reading(awr, "tab open "+server.URL, "tab read"), reading(agent, "open "+server.URL, "snapshot"))
	if err == nil {
		_, err = playwright.run(ctx, "open", server.URL)
	}
	if err != nil {
		return err
	}
	fmt.Println("Snapshot")
	snapshots, err := race(reading(awr, "tab snapshot"), reading(playwright, "snapshot"), reading(agent, "snapshot"))
	if err != nil {
		return err
	}
	open, snapshot := opens[0].ratioTo(opens[1]), snapshots[0].ratioTo(snapshots[1])
	fmt.Printf("Open and read take %.2f× the time of agent-browser (target: at most %.1f×).\n", open, warmOpenTarget)
	fmt.Printf("A snapshot takes %.2f× the time of playwright-cli (target: at most %.1f×).\n", snapshot, warmSnapshotTarget)
	return verdict(open <= warmOpenTarget && snapshot <= warmSnapshotTarget)
}
