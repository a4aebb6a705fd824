package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up. Each may import its own row and earlier
// ones. A name also stands for the packages beneath it.
var layers = [][]string{
	{"output"},
	{"internal/base"},
	{"reader"},
	{"browser"},
	{"internal/llm", "internal/websearch"},
	{"research", "internal/site", "internal/apitool", "internal/pilot"},
	{"internal/service"},
	{"internal/server"},
	{"cmd"},
	{"internal/e2e", "scripts"}, // For developers: the product never imports these.
}

// soleImporters maps a library to the one package that may import it.
var soleImporters = map[string]string{
	"playwright-go": "browser",
	"go-openai":     "internal/llm",
}

func within(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

// layerOf returns the row of one of awr's packages, or -1.
func layerOf(path string) int {
	if path == "awr" {
		path = "awr/cmd"
	}
	return slices.IndexFunc(layers, func(row []string) bool {
		return slices.ContainsFunc(row, func(name string) bool { return within(path, "awr/"+name) })
	})
}

// goList maps each package that matches the pattern to one of its lists of import paths.
func goList(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern)
	list.Dir, list.Stderr = "../..", t.Output()
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %s gave nothing: %v", pattern, err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		packages[paths[0]] = paths[1:]
	}
	return packages
}

func TestImportOrder(t *testing.T) {
	for path, imports := range goList(t, "Imports", "./...") {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer: give it a row here and in docs/architecture.md", path)
			continue
		}
		for _, imported := range imports {
			if within(imported, "awr") && layerOf(imported) > layerOf(path) {
				t.Errorf("%s imports %s, which is in a later layer", path, imported)
			}
			for library, owner := range soleImporters {
				if strings.Contains(imported, library) && !within(path, "awr/"+owner) {
					t.Errorf("%s imports %s, which only %s may", path, imported, owner)
				}
			}
		}
	}
}

func TestReaderLinksNoBrowser(t *testing.T) {
	for _, dependency := range goList(t, "Deps", "./reader")["awr/reader"] {
		if within(dependency, "awr/browser") || strings.Contains(dependency, "playwright") {
			t.Errorf("reader links %s", dependency)
		}
	}
}

// The edges translate to the service, and stand in for it nowhere.
func TestImportsOfTheEdges(t *testing.T) {
	if slices.Contains(goList(t, "Deps", "./internal/server/mcpserver")["awr/internal/server/mcpserver"], "awr/internal/server/httpapi") {
		t.Error("MCP links the HTTP API")
	}
}
