package mcpserver

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/site/find"
	"awr/output"
)

type findArguments struct {
	Query     string `json:"query"`
	Folder    string `json:"folder"`
	MaxTokens int    `json:"max_tokens"`
}

// folders are those of saved pages that clients may search. They know them by name, and by no path.
type folders struct{ names, dirs []string }

// OfferFolders adds the tool that lists and searches some folders of pages.
func (s *Server) OfferFolders(dirs []string) {
	var f folders
	for _, dir := range dirs {
		dir, _ = filepath.Abs(dir)
		name := filepath.Base(dir)
		if slices.Contains(f.names, name) {
			name += "-" + strconv.Itoa(len(f.names)+1)
		}
		if !slices.Contains(f.dirs, dir) {
			f.names, f.dirs = append(f.names, name), append(f.dirs, dir)
		}
	}
	if len(dirs) > 0 {
		add(s, "find_in_folder", mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}, f.find,
			"Search a folder of crawled pages, for passages with their addresses. With no query, list the folders.")
	}
}

func (f folders) find(ctx context.Context, a findArguments) (any, error) {
	if a.Query == "" {
		return f.list(ctx)
	}
	at := slices.Index(f.names, a.Folder)
	if a.Folder == "" && len(f.names) == 1 {
		at = 0
	} else if at < 0 {
		return nil, output.Usage.Errorf("folder must be one of: %s", strings.Join(f.names, ", "))
	}
	if a.MaxTokens == 0 {
		a.MaxTokens = find.DefaultTokens
	}
	answer, err := find.In(ctx, f.dirs[at], a.Query, a.MaxTokens)
	if err != nil {
		return nil, err
	}
	return prose(answer.Markdown()), nil
}

func (f folders) list(ctx context.Context) (any, error) {
	var listed []map[string]any
	for i, dir := range f.dirs {
		index, err := find.Open(ctx, dir)
		if err != nil {
			return nil, err
		}
		first, count := index.Summary()
		if err := index.Close(); err != nil {
			return nil, err
		}
		listed = append(listed, map[string]any{"folder": f.names[i], "pages": count, "title": first.Title, "url": first.URL})
	}
	return map[string]any{"folders": listed}, nil
}
