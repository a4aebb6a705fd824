package cmd

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"awr/output"
)

//go:embed agents.txt
var agentsGuide string

// skillHeader is the front matter of an Agent Skills SKILL.md. An agent sees only the description
// until it takes the skill up, so that says when to do so. The name must be that of the folder.
const skillHeader = `---
name: awr
description: >-
  Reads web pages, PDFs and Office files as compact markdown, crawls and searches whole sites,
  and drives a real browser, all with the awr command. Use it to fetch or search a page or a
  documentation site, click through or debug a web app, fill in a form, take a screenshot, use a
  saved login, call an HTTP API, or research a question with checked citations.
compatibility: Needs the awr program on PATH, and a shell.
---

# awr

`

// newAgentsTopic is a topic of 'awr help', and no command.
func newAgentsTopic() *cobra.Command {
	return &cobra.Command{Use: "agents", Short: "A one-page guide to give your own agent", Long: agentsGuide}
}

// addSkillFlag lets the help command print the guide as a skill.
func addSkillFlag(help *cobra.Command) {
	asSkill := help.Flags().Bool("skill", false, "with the topic agents: print the guide as an Agent Skills SKILL.md")
	help.RunE = func(command *cobra.Command, args []string) error {
		if !*asSkill {
			help.Run(command, args)
			return nil
		}
		if !slices.Equal(args, []string{"agents"}) {
			return output.Usage.Errorf("only the guide for agents is a skill").WithHint("Run 'awr help agents --skill'.")
		}
		_, err := fmt.Fprint(command.OutOrStdout(), skillHeader, agentsGuide)
		return err
	}
}
