package cmd

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"awr/internal/server/mcpserver"
	"awr/internal/websearch"
	"awr/output"
	"awr/research"
)

// mcpFlags choose the MCP transport, and set up the research tool.
type mcpFlags struct {
	stdio       bool
	model       modelFlags
	research    research.Options
	limitsPath  string
	allowWrites bool
	folders     []string
}

func (f *mcpFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.model.register(command)
	flags.StringVar(&f.research.Engine, "engine", "", "the `engine` that research searches with: auto (the default chain), "+strings.Join(websearch.Names(), ", "))
	flags.StringVar(&f.research.Corpus, "corpus", "", "have research search the pages of a bulk convert in this `folder`")
	flags.BoolVar(&f.research.AllowPrivate, "allow-private", false, "let research, agents and public pages reach private addresses, and clients link-local ones")
	flags.StringVar(&f.limitsPath, "research-config", "llm-search.config.json", "JSON `file` with the limits of a research run")
	flags.BoolVar(&f.allowWrites, "allow-writes", false, "let the MCP tool api_call run imported tools that may change data")
	flags.StringArrayVar(&f.folders, "folder", nil, "let MCP clients search the pages of a crawl in this `folder` (repeatable)")
	_, _ = command.MarkFlagDirname("corpus"), command.MarkFlagDirname("folder")
}

// settle checks the flags, and returns the options of every research run.
func (f *mcpFlags) settle(command *cobra.Command) (options research.Options, err error) {
	for _, name := range []string{"port", "bind", "token"} {
		if f.stdio && command.Flags().Changed(name) {
			return options, output.Usage.Errorf("--stdio opens no port, so it takes no --%s", name)
		}
	}
	if _, err := os.Stat(f.limitsPath); err != nil && command.Flags().Changed("research-config") {
		return options, output.NotFound.Errorf("--research-config: %w", err).WithHint("Leave it out to use the default limits.")
	}
	for _, dir := range f.folders {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return options, output.NotFound.Errorf("--folder: %s is not a folder", dir).WithHint("Name one that 'awr crawl' wrote.")
		}
	}
	if f.research.Corpus != "" {
		f.folders = append(f.folders, f.research.Corpus)
	}
	options = f.research
	if options.Limits, err = readLimits(f.limitsPath, false); err != nil {
		return options, err
	}
	model, err := f.model.load(command)
	options.Model = research.Model(model)
	return options, err
}

func serveStdio(command *cobra.Command, tools *mcpserver.Server) error {
	// Otherwise a write to a client that has died would end awr before it has saved the logins.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return tools.Serve(command.Context(), &mcp.StdioTransport{})
}
