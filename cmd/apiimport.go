package cmd

import (
	"os"
	"os/exec"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"awr/internal/apitool"
	"awr/internal/apitool/importers"
	"awr/internal/base/guard"
	"awr/internal/base/weburl"
	"awr/output"
)

type importFlags struct {
	options          importers.Options
	headers          []string
	mcp              string
	preview, replace bool
}

func (f *apiFlags) newImport() *cobra.Command {
	var own importFlags
	command := &cobra.Command{
		Use:   "import SOURCE",
		Short: "Make tools of an API description or an MCP server",
		Long: `Make tools of an API description or an MCP server.

SOURCE is a file, a URL, - for standard input, or the command of an MCP server. OpenAPI 3,
Swagger 2, Postman, GraphQL schemas, HAR and short manual contracts are recognised by
their content. Importing a source again updates its tools.`,
		Example: `  awr api import openapi.yaml --collection shop --preview
  awr api import https://example.com/graphql --collection shop -H "Authorization: Bearer $TOKEN"
  awr api import --collection notes -- notes-server --stdio`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.needCollection(); err != nil {
				return err
			}
			source, err := own.read(command, args)
			if err != nil {
				return err
			}
			return f.add(command, source, own.preview, own.replace)
		},
	}
	flags := command.Flags()
	flags.StringVar(&own.options.BaseURL, "base-url", "", "send calls to this `URL`; an origin alone keeps the described path")
	flags.BoolVar(&own.preview, "preview", false, "name the tools, with those that would be replaced or removed, and write nothing")
	flags.BoolVar(&own.replace, "replace", false, "remove the tools of another API that was imported from the same place")
	flags.StringVar(&own.options.Environment, "environment", "", "take a Postman collection's variables from this `file`")
	flags.StringArrayVarP(&own.headers, "header", "H", nil, "send `'Name: value'` with the import's own requests; never stored (repeatable)")
	flags.BoolVar(&own.options.FetchRefs, "fetch-refs", false, "follow references to other files and URLs")
	flags.StringVar(&own.mcp, "mcp", "", "import the MCP server with this `command` or URL")
	return command
}

func (f *importFlags) read(command *cobra.Command, args []string) (_ *apitool.Source, err error) {
	f.options.Guard = guard.ForAPIs(true) // The user chose the address.
	if f.options.Header, err = parseHeaders(f.headers); err != nil {
		return nil, err
	}
	ctx := command.Context()
	switch {
	case f.mcp != "" && len(args) == 0:
		return f.readMCP(command, f.mcp)
	case f.mcp == "" && len(args) > 0 && command.ArgsLenAtDash() == 0:
		return importers.FromMCP(ctx, apitool.MCPServer{Command: args}, f.options)
	case f.mcp != "" || len(args) != 1:
		return nil, output.Usage.Errorf("give one SOURCE: a file, a URL, -, or an MCP server's command after --")
	case args[0] == "-":
		return importers.FromReader(ctx, "stdin", command.InOrStdin(), f.options)
	case weburl.HasScheme(args[0]):
		return importers.FromURL(ctx, args[0], f.options)
	case isCommandLine(args[0]):
		return f.readMCP(command, args[0])
	}
	return importers.FromFile(ctx, args[0], f.options)
}

func (f *importFlags) readMCP(command *cobra.Command, typed string) (*apitool.Source, error) {
	if weburl.HasScheme(typed) {
		return importers.FromMCP(command.Context(), apitool.MCPServer{URL: typed}, f.options)
	}
	words := splitCommandLine(typed)
	if len(words) == 0 {
		return nil, output.Usage.Errorf("--mcp is empty or has a quote that is not closed")
	}
	return importers.FromMCP(command.Context(), apitool.MCPServer{Command: words}, f.options)
}

// isCommandLine reports whether a source names no file, and starts with a program.
func isCommandLine(source string) bool {
	words := splitCommandLine(source)
	if _, err := os.Stat(source); err == nil || len(words) == 0 {
		return false
	}
	_, err := exec.LookPath(words[0])
	return err == nil
}

// splitCommandLine splits at spaces outside quotes, or returns nil if a quote is left open.
// A backslash is itself, as Windows paths need.
func splitCommandLine(line string) (words []string) {
	var word strings.Builder
	var quote rune
	inWord := false
	for _, r := range line + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil
	}
	return words
}
