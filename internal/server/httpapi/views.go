package httpapi

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/server/wire"
	"awr/output"
)

const (
	defaultMaxChars  = 80_000
	defaultNodeLimit = 500
	efficientDepth   = 6
)

type readRequest struct {
	tabRequest
	wire.ViewFields
}

func (r readRequest) check() error { _, err := r.View(); return err }

func (s *Server) read(ctx context.Context, request readRequest) (reply, error) {
	view, err := request.View()
	if err != nil {
		return nil, err
	}
	tab, err := s.tab(ctx, request.tabRequest)
	if err != nil {
		return nil, err
	}
	page, err := tab.Read(ctx)
	if err != nil {
		return nil, err
	}
	if s.config.Private { // Its client is the shell, which has flags.
		view.Dialect = output.Shell
	}
	shown, err := page.Show(view)
	return withTab(reply{"markdown": shown.Text, "notes": shown.Notes, "nextOffset": orNull(shown.NextOffset)}, tab), err
}

type snapshotRequest struct {
	tabRequest
	Format      string `json:"format" enum:"ai aria" doc:"ai, the default, gives text. aria gives a list of nodes."`
	Interactive bool   `json:"interactive" doc:"Keep only links and controls."`
	Compact     bool   `json:"compact" doc:"Drop containers that have no name."`
	Depth       int    `json:"depth" doc:"The number of levels to keep."`
	Selector    string `json:"selector" doc:"A CSS selector for the part of the page to keep."`
	Mode        string `json:"mode" enum:"efficient" doc:"efficient means interactive, compact and a depth of 6."`
	MaxChars    *int   `json:"maxChars" doc:"Cut the text to this length. The default is 80000, and 0 gives all."`
	Limit       *int   `json:"limit" doc:"The most nodes that aria gives. The default is 500, and 0 gives all."`
	Refs        string `json:"refs" enum:"role aria" doc:"Makes no difference: there is one kind of ref."`
}

func (r snapshotRequest) check() error {
	if min(r.Depth, *cmp.Or(r.MaxChars, new(0)), *cmp.Or(r.Limit, new(0))) < 0 {
		return output.Usage.Errorf("depth, maxChars and limit cannot be negative").WithHint("Use 0 for no limit.")
	}
	return nil
}

func snapshot(ctx context.Context, tab *browser.Tab, r snapshotRequest) (reply, error) {
	options := browser.SnapshotOptions{
		Interactive: r.Interactive, Compact: r.Compact, Depth: r.Depth, Selector: r.Selector, MaxChars: *cmp.Or(r.MaxChars, new(defaultMaxChars)),
	}
	limit := *cmp.Or(r.Limit, new(defaultNodeLimit))
	if r.Mode == "efficient" {
		options.Interactive, options.Compact, options.Depth = true, true, cmp.Or(r.Depth, efficientDepth)
	}
	if r.Format == "aria" && r.MaxChars == nil {
		options.MaxChars = 0
	}
	tree, err := tab.Snapshot(ctx, options)
	if err != nil {
		return nil, err
	}
	if r.Format != "aria" {
		return describeText(tree), nil
	}
	kept := tree.Nodes[:min(len(tree.Nodes), cmp.Or(limit, len(tree.Nodes)))]
	return reply{"format": "aria", "nodes": append([]browser.Node{}, kept...), "truncated": tree.Truncated || len(kept) < len(tree.Nodes)}, nil
}

func describeText(tree *browser.Snapshot) reply {
	type label struct {
		Role string `json:"role"`
		Name string `json:"name,omitempty"`
	}
	refs, interactive := map[string]label{}, 0
	for _, node := range tree.Nodes {
		if node.Ref != "" {
			refs[node.Ref] = label{node.Role, node.Name}
		}
		if node.Interactive {
			interactive++
		}
	}
	lines := 0
	for range strings.Lines(tree.Text) {
		lines++
	}
	return reply{
		"format": "ai", "snapshot": tree.Text, "refs": refs, "truncated": tree.Truncated,
		"stats": reply{"lines": lines, "chars": utf8.RuneCountInString(tree.Text), "refs": len(refs), "interactive": interactive},
	}
}

type screenshotRequest struct {
	tabRequest
	elementRequest
	FullPage bool   `json:"fullPage" doc:"Show the whole page, not only the viewport."`
	Labels   bool   `json:"labels" doc:"Draw the IDs of links and controls on the picture."`
	Type     string `json:"type" enum:"png jpeg" doc:"The format. The default is png."`
}

func (s *Server) screenshot(ctx context.Context, r screenshotRequest) (reply, error) {
	options := browser.ScreenshotOptions{FullPage: r.FullPage, Labels: r.Labels, JPEG: r.Type == "jpeg", Ref: r.Ref, Selector: r.selector()}
	return s.save(ctx, r.tabRequest, "screenshot", cmp.Or(r.Type, "png"), func(tab *browser.Tab) ([]byte, error) { return tab.Screenshot(ctx, options) })
}

func (s *Server) pdf(ctx context.Context, request tabRequest) (reply, error) {
	return s.save(ctx, request, "page", "pdf", func(tab *browser.Tab) ([]byte, error) { return tab.PDF(ctx) })
}

// save puts what is captured of a tab in the file folder, under a name that nothing else has.
func (s *Server) save(ctx context.Context, request tabRequest, stem, extension string, capture func(*browser.Tab) ([]byte, error)) (reply, error) {
	tab, err := s.tab(ctx, request)
	if err != nil {
		return nil, err
	}
	data, err := capture(tab.Tab)
	if err != nil {
		return nil, err
	}
	name := stem + time.Now().Format("-20060102-150405-") + strings.ToLower(rand.Text()[:8]) + "." + extension
	path, err := guard.Folder(s.config.FileDir).Path(name)
	if err != nil {
		return nil, err
	}
	return withTab(reply{"path": path}, tab), output.WriteFiles(filepath.Dir(path), 0o600, output.File{Name: name, Data: data})
}
