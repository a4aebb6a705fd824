package importers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/apitool"
	"awr/internal/base/schema"
	"awr/internal/base/weburl"
	"awr/output"
)

// mcpTimeout allows for a launcher that first downloads its server.
const mcpTimeout = 30 * time.Second

// FromMCP makes a source of the tools that an MCP server lists.
func FromMCP(ctx context.Context, server apitool.MCPServer, options Options) (_ *apitool.Source, err error) {
	source := &apitool.Source{Kind: "mcp", Defs: map[string]apitool.Schema{}}
	kept := server
	switch {
	case server.URL != "":
		address, ok := weburl.FromTyped(server.URL)
		if !ok || !weburl.IsWeb(address) {
			return nil, output.Usage.Errorf("an MCP server's address must be an http or https URL")
		}
		server.URL = weburl.WithoutFragment(address)
		kept.URL, _ = weburl.SplitCredentials(server.URL)
		place, _, hasQuery := strings.Cut(kept.URL, "?")
		if source.ID = "mcp:" + place; hasQuery {
			source.Warnings = append(source.Warnings, "The query of the server's URL is stored. Keep a key out of it with '"+output.Command("api auth %s", output.Setting("as query:NAME"))+"'.")
		}
	case len(server.Command) > 0:
		if kept.Dir == "" {
			if kept.Dir, err = os.Getwd(); err != nil {
				return nil, err
			}
		}
		digest := sha256.Sum256([]byte(strings.Join(server.Command, "\x00"))) // An argument may be a key.
		source.ID = fmt.Sprintf("mcp:%s#%x", filepath.Base(server.Command[0]), digest[:4])
	default:
		return nil, output.Usage.Errorf("an MCP server needs a command or a URL")
	}
	ctx, cancel := context.WithTimeout(ctx, mcpTimeout)
	defer cancel()
	title, listed, err := server.ListTools(ctx, options.Header, options.Guard)
	if err != nil {
		return nil, err
	}
	source.Title, source.MCP = title, &kept
	for _, tool := range listed {
		if tool == nil || tool.Name == "" {
			source.Warnings = append(source.Warnings, "A tool with no name was skipped.")
			continue
		}
		hints := cmp.Or(tool.Annotations, &mcp.ToolAnnotations{})
		made := &apitool.Tool{
			Name: tool.Name, MCPName: tool.Name, Summary: cmp.Or(tool.Title, hints.Title), Description: tool.Description, Writes: !hints.ReadOnlyHint,
			Input: shareMCPDefs(source, tool.Name, tool.InputSchema), Output: shareMCPDefs(source, tool.Name+".reply", tool.OutputSchema),
		}
		if made.Input == nil {
			made.Input = apitool.Schema{"type": "object"}
		}
		source.Tools = append(source.Tools, made)
	}
	return source, nil
}

// shareMCPDefs moves what a schema refers to within itself to the source's Defs. The names start
// with the owner's, since two tools may mean different things by one.
func shareMCPDefs(source *apitool.Source, owner string, described any) apitool.Schema {
	root, isObject := described.(apitool.Schema)
	if !isObject {
		return nil
	}
	eachRef(root, func(part object, ref string) {
		delete(part, "$ref") // One that leads nowhere allows anything.
		unescaped, _ := url.PathUnescape(ref)
		pointer, isWithin := strings.CutPrefix(unescaped, "#")
		if target := asObject(pointedAt(root, pointer)); isWithin && target != nil {
			name := strings.NewReplacer("#/$defs/", ".", "#", "", "/", ".", "~", "_", "%", "_").Replace(owner + ref)
			source.Defs[name], part["$ref"] = target, schema.DefsPrefix+name
		}
	})
	maps.DeleteFunc(root, func(key string, _ any) bool { return key == "$defs" || key == "definitions" || key == "$schema" })
	return root
}
