package cmd

import (
	_ "embed"

	"github.com/spf13/cobra"
)

//go:embed agents.txt
var agentsGuide string

// newAgentsTopic is a topic of 'awr help', and no command.
func newAgentsTopic() *cobra.Command {
	return &cobra.Command{Use: "agents", Short: "A one-page guide to give your own agent", Long: agentsGuide}
}
