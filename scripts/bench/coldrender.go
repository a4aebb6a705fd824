package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

func init() { register("cold-render", coldRender) }

// coldRenderTarget is the most of agent-browser's time that awr may take.
const coldRenderTarget = 2.2

// coldRender times reading an article with no browser running before or after.
func coldRender(ctx context.Context, tools *toolbox) error {
	playwright, playwrightErr := tools.playwrightCLI()
	agent, agentErr := tools.agentBrowser()
	if err := cmp.Or(playwrightErr, agentErr); err != nil {
		return err
	}
	site := serveFerries("")
	defer site.close()

	reading := func(t tool, read func(context.Context, tool, string) (string, error)) contender {
		return contender{t.name, func() error {
			page, err := read(ctx, t, site.URL+plainPage)
			return cmp.Or(err, checkShown(t.name, page, scriptedText))
		}}
	}
	times, err := race(reading(tools.awr(), convert), reading(playwright, openSnapshotClose), reading(agent, openSnapshotClose))
	if err != nil {
		return err
	}
	ratio := times[0].ratioTo(times[2])
	fmt.Printf("awr takes %.2f× the time of agent-browser (target: at most %.1f×) and %.2f× that of playwright-cli.\n",
		ratio, coldRenderTarget, times[0].ratioTo(times[1]))
	return verdict(ratio <= coldRenderTarget)
}

func convert(ctx context.Context, awr tool, address string) (string, error) {
	path, err := awr.run(ctx, "convert", address, "--out", awr.dir)
	if err != nil {
		return "", err
	}
	page, err := os.ReadFile(strings.TrimSpace(path))
	return string(page), err
}

func openSnapshotClose(ctx context.Context, peer tool, address string) (page string, err error) {
	if _, err = peer.run(ctx, "open", address); err == nil {
		page, err = peer.run(ctx, "snapshot")
	}
	// The peer's daemon is closed even after a failure or Ctrl-C.
	_, closeErr := peer.run(context.WithoutCancel(ctx), "close")
	return page, errors.Join(err, closeErr)
}
