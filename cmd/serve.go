package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"awr/internal/server/chat"
	"awr/internal/server/httpapi"
	"awr/internal/server/mcpserver"
	"awr/internal/service"
	"awr/output"
)

// serveFlags hold the settings that beat the environment and the config file.
type serveFlags struct {
	configPath, extensionDir string
	given                    service.Config
	mcp                      mcpFlags
}

func newServe() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web to programs and models, over HTTP and MCP",
		Long: `serve lets programs and models drive a real browser over HTTP. GET /openapi.json describes
the routes, and MCP clients connect to /mcp. With --stdio it speaks MCP alone, and opens no port.`,
		Example: `  awr serve --headless
  curl 127.0.0.1:27182/tabs/open -d '{"url": "https://example.com"}'
  curl 127.0.0.1:27182/read
  curl 127.0.0.1:27182/act -d '{"kind": "click", "ref": "L1"}'
  awr serve --stdio`,
		Args:              exactArgs(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.mcp.stdio, "stdio", false, "speak MCP on standard input and output, in place of HTTP")
	flags.IntVar(&f.given.ServerPort, "port", 0, "listen on port `N`, or on a free one for 0 (default 27182)")
	flags.StringVar(&f.given.BindAddress, "bind", "", "listen on this `address`; beyond loopback, a token is required (default 127.0.0.1)")
	flags.StringVar(&f.given.Token, "token", "", "require this bearer `token`, and let in other users who have it; AWR_TOKEN keeps it out of the process list")
	flags.BoolVar(&f.given.Headless, "headless", false, "show no window, even if there is a display")
	flags.StringVar(&f.given.CDPURL, "cdp-url", "", runningBrowserUsage)
	flags.BoolVar(&f.given.NoEvaluate, "no-evaluate", false, "refuse to run clients' JavaScript")
	flags.StringVar(&f.given.FileDir, "file-dir", "", "the one `folder` for uploads, downloads, screenshots and PDFs (default AWR_HOME/files)")
	flags.StringVar(&f.configPath, "config", "", "read settings from this `file`, and trust it (default browser-controller.json, not trusted)")
	flags.StringVar(&f.extensionDir, "write-extension", "", "write the chat's side-panel extension for this port to a `folder`, and exit")
	_ = command.MarkFlagDirname("file-dir")
	_ = command.MarkFlagDirname("write-extension")
	f.mcp.register(command)
	return command
}

func (f *serveFlags) config(command *cobra.Command) (service.Config, error) {
	config, err := service.LoadConfig(f.configPath)
	override(command, "port", &config.ServerPort, f.given.ServerPort)
	override(command, "bind", &config.BindAddress, f.given.BindAddress)
	override(command, "token", &config.Token, f.given.Token)
	override(command, "headless", &config.Headless, f.given.Headless)
	override(command, "cdp-url", &config.CDPURL, f.given.CDPURL)
	override(command, "no-evaluate", &config.NoEvaluate, f.given.NoEvaluate)
	override(command, "file-dir", &config.FileDir, f.given.FileDir)
	if !command.Flags().Changed("token") {
		config.TokenFoundAt = f.mcp.model.tokenFoundAt
	}
	config.Progress = command.ErrOrStderr()
	if err == nil && command.Flags().Changed("token") && config.Token == "" {
		err = output.Usage.Errorf("--token is empty")
	}
	return config, err
}

func override[T any](command *cobra.Command, flag string, setting *T, value T) {
	if command.Flags().Changed(flag) {
		*setting = value
	}
}

func (f *serveFlags) run(command *cobra.Command) error {
	researchOptions, err := f.mcp.settle(command)
	if err != nil {
		return err
	}
	config, err := f.config(command)
	if err != nil {
		return err
	}
	if command.Flags().Changed("write-extension") {
		return f.writeExtension(command, config)
	}
	config.Research, config.AllowPrivate = researchOptions, researchOptions.AllowPrivate
	operations, err := service.New(config)
	if err != nil {
		return err
	}
	defer operations.Close()
	tools := mcpserver.New(operations, buildVersion(), f.mcp.allowWrites)
	tools.OfferFolders(f.mcp.folders)
	if f.mcp.stdio {
		return serveStdio(command, tools)
	}
	api, err := httpapi.New(operations)
	if err != nil {
		return err
	}
	api.Handle("/mcp", tools.Handler())
	(&chat.Server{API: api}).Register()
	listener, err := api.Listen()
	if err != nil {
		return err
	}
	fmt.Fprintf(command.ErrOrStderr(), "Listening on http://%s\nThe chat is at /chat, and MCP at /mcp.\n", listener.Addr())
	return api.Serve(command.Context(), listener)
}

func (f *serveFlags) writeExtension(command *cobra.Command, config service.Config) error {
	if f.extensionDir == "" || config.ServerPort == 0 {
		return output.Usage.Errorf("--write-extension needs a folder, and a port other than 0")
	}
	if err := chat.WriteExtension(f.extensionDir, fmt.Sprint("http://127.0.0.1:", config.ServerPort)); err != nil {
		return unwritable("--write-extension", f.extensionDir, err)
	}
	fmt.Fprintln(command.ErrOrStderr(), "In awr's browser, open chrome://extensions, turn on Developer mode, and load this folder unpacked:")
	return printResult(command, false, nil, f.extensionDir)
}
