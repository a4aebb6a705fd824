package cmd

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"awr/internal/base/text"
	"awr/internal/pilot"
)

// attend connects an agent to the person at the terminal, if there is one.
func attend(command *cobra.Command, agent *pilot.Agent, page agentPage, agreesToAll bool) {
	if agreesToAll {
		agent.Confirm = func(context.Context, string) (bool, error) { return true, nil }
	}
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	stderr := command.ErrOrStderr()
	agent.OnStep = func(step pilot.Step) {
		if step.Result == "" {
			fmt.Fprintf(stderr, "%d. %s %s\n", step.Number, step.Action, text.Clip(step.Input, 150))
		} else {
			fmt.Fprintf(stderr, "   %s\n", text.Clip(text.Line(step.Result), 150))
		}
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return
	}
	agent.HandOff = func(ctx context.Context, message string) error {
		return page.HandOff(ctx, message, func(liveURL string) {
			place := "the browser's window"
			if liveURL != "" {
				place = liveURL
			}
			fmt.Fprintf(stderr, "%s\nUse %s, and then press Done there.\n", text.Line(message), place)
		})
	}
	if !agreesToAll {
		answers := bufio.NewReader(interruptible(command.Context(), os.Stdin))
		agent.Confirm = func(ctx context.Context, question string) (bool, error) {
			what, details, _ := strings.Cut(text.Printable(question), "\n")
			for line := range strings.Lines(details) {
				fmt.Fprintf(stderr, "   %s\n", text.Line(line))
			}
			fmt.Fprintf(stderr, "Go ahead and %s? [y/N] ", what)
			answer, _ := answers.ReadString('\n') // No answer is a no.
			answer = strings.ToLower(strings.TrimSpace(answer))
			return answer == "y" || answer == "yes", ctx.Err()
		}
	}
}
