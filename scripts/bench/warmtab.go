package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

func init() {
	register("warm-tab", warmTab)
	register("trackers", hangingTrackers)
}

// The most that awr may take of agent-browser's time, and for a snapshot of playwright-cli's.
const (
	warmOpenTarget, warmOpenReadTarget, warmClickTarget = 1.2, 0.9, 1.0
	warmSnapshotTarget                                  = 0.2
)

// showing runs commands in turn. The last must print the wanted text.
func showing(ctx context.Context, name string, t tool, wanted string, commands ...string) contender {
	return contender{name, func() (err error) {
		var shown string
		for _, command := range commands {
			if shown, err = t.run(ctx, strings.Fields(command)...); err != nil {
				return err
			}
		}
		return checkShown(name, shown, wanted)
	}}
}

func (b *toolbox) awrWithTabs() tool {
	awr := b.awr()
	awr.env = []string{"AWR_HOME=" + filepath.Join(b.scratch, "home"), "BROWSER_HEADLESS=true"}
	return awr
}

// stop ends a tool's daemon, even after a failure or Ctrl-C.
func (t tool) stop(ctx context.Context, command ...string) {
	_, _ = t.run(context.WithoutCancel(ctx), command...)
}

// warmTab times shell commands against browsers that are already running.
func warmTab(ctx context.Context, tools *toolbox) error {
	playwright, playwrightErr := tools.playwrightCLI()
	agent, agentErr := tools.agentBrowser()
	bundle, bundleErr := tools.bundleReactApp(ctx)
	if err := cmp.Or(playwrightErr, agentErr, bundleErr); err != nil {
		return err
	}
	site, awr := serveFerries(bundle), tools.awrWithTabs()
	defer site.close()
	defer awr.stop(ctx, "tab", "stop")
	defer agent.stop(ctx, "close")
	defer playwright.stop(ctx, "close")

	met := true
	for _, path := range []string{plainPage, outsideScriptPage, reactPage} {
		fmt.Println("\nThe page", path)
		isFast, err := openAndClick(ctx, awr, agent, site.URL+path)
		if err != nil {
			return err
		}
		met = met && (isFast || path == reactPage) // That page has no target.
	}

	fmt.Println("\nSnapshot")
	if _, err := playwright.run(ctx, "open", site.URL+reactPage); err != nil {
		return err
	}
	snapshots, err := race(showing(ctx, awr.name, awr, scriptedText, "tab snapshot"),
		showing(ctx, playwright.name, playwright, scriptedText, "snapshot"), showing(ctx, agent.name, agent, scriptedText, "snapshot"))
	if err != nil {
		return err
	}
	snapshot := snapshots[0].ratioTo(snapshots[1])
	fmt.Printf("A snapshot takes %.2f× the time of playwright-cli (target: at most %.1f×).\n", snapshot, warmSnapshotTarget)
	return verdict(met && snapshot <= warmSnapshotTarget)
}

// openAndClick reports whether the targets are met on one page.
func openAndClick(ctx context.Context, awr, agent tool, address string) (bool, error) {
	opens, err := race(showing(ctx, "awr open, read", awr, scriptedText, "tab open "+address, "tab read"),
		showing(ctx, "awr open --read", awr, scriptedText, "tab open --read "+address),
		showing(ctx, "agent-browser open, snapshot", agent, scriptedText, "open "+address, "snapshot"))
	if err != nil {
		return false, err
	}
	ours, ourErr := ticketButton(ctx, awr, "tab", "snapshot")
	theirs, theirErr := ticketButton(ctx, agent, "snapshot")
	if err := cmp.Or(ourErr, theirErr); err != nil {
		return false, err
	}
	const clicked = "Tickets in the basket"
	clicks, err := race(showing(ctx, "awr click", awr, clicked, "tab click "+ours),
		showing(ctx, "agent-browser click, snapshot", agent, clicked, "click @"+theirs, "snapshot"))
	if err != nil {
		return false, err
	}
	open, openRead, click := opens[0].ratioTo(opens[2]), opens[1].ratioTo(opens[2]), clicks[0].ratioTo(clicks[1])
	fmt.Printf("Of agent-browser's time, open and read take %.2f×, open --read %.2f× and a click %.2f× (targets: at most %.1f×, %.1f× and %.1f×).\n",
		open, openRead, click, warmOpenTarget, warmOpenReadTarget, warmClickTarget)
	return open <= warmOpenTarget && openRead <= warmOpenReadTarget && click <= warmClickTarget, nil
}

// ticketButton returns the ID that a tool's snapshot gives the page's button.
func ticketButton(ctx context.Context, t tool, command ...string) (string, error) {
	snapshot, err := t.run(ctx, command...)
	if found := regexp.MustCompile(`Add a ticket" \[(?:ref=)?(\w+)`).FindStringSubmatch(snapshot); found != nil {
		return found[1], nil
	}
	return "", cmp.Or(err, fmt.Errorf("%s shows no button:\n%s", t.name, snapshot))
}

// hangingTrackers times a page whose requests to a third party hang, beside the same page without them.
func hangingTrackers(ctx context.Context, tools *toolbox) error {
	site, awr := serveFerries(""), tools.awrWithTabs()
	defer site.close()
	defer awr.stop(ctx, "tab", "stop")
	var contenders []contender
	for _, command := range []string{"tab open --read ", "convert --out - "} {
		for _, path := range []string{trackersPage, plainPage} {
			contenders = append(contenders, showing(ctx, command+path, awr, scriptedText, command+site.URL+path))
		}
	}
	times, err := race(contenders...)
	if err != nil {
		return err
	}
	added := max(times[0].median()-times[1].median(), times[2].median()-times[3].median())
	fmt.Printf("The trackers add at most %.1f s (target: under half of the 5 s that a page gets to settle).\n", added.Seconds())
	return verdict(added.Seconds() < 2.5)
}
