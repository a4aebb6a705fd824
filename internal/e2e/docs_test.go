package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeInDocs   = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	fenceInDocs  = regexp.MustCompile("(?ms)^```.*?^```$")
	linkInDocs   = regexp.MustCompile(`\]\(([^:)]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\d _-]`)
)

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func anchorsOf(page string) (anchors []string) {
	for _, heading := range captures(headingLine, fenceInDocs.ReplaceAllString(page, "")) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return anchors
}

func TestDocsLinkToWhatExists(t *testing.T) {
	index := readText(t, "../../README.md")
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/guides/*.md"} {
		pages, _ := filepath.Glob("../../" + pattern)
		if len(pages) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, page := range pages {
			name := strings.TrimPrefix(filepath.ToSlash(page), "../../")
			if name != "README.md" && !strings.Contains(index, "]("+name+")") {
				t.Errorf("the README does not list %s", name)
			}
			for _, link := range captures(linkInDocs, codeInDocs.ReplaceAllString(readText(t, page), "")) {
				file, anchor, _ := strings.Cut(link, "#")
				target := page
				if file != "" {
					target = filepath.Join(filepath.Dir(page), file)
				}
				if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(readText(t, target)), anchor) {
					t.Errorf("%s links to %s, which does not exist", name, link)
				}
			}
		}
	}
}

// What a module embeds, and what the classifier learned from, is often under terms of its own.
func TestDocsCreditWhatIsEmbedded(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f",
		"{{if and .EmbedFiles .Module (not .Module.Main)}}{{.Module.Path}}{{end}}", "awr")
	out, err := list.Output()
	modules := strings.Fields(string(out))
	manuals := captures(regexp.MustCompile(`(?m)^    "(\S+)": \["`), readText(t, "../../scripts/train/manuals.py"))
	if err != nil || len(modules) == 0 || len(manuals) == 0 {
		t.Fatalf("found the modules %v (%v) and the manuals %v", modules, err, manuals)
	}
	notice := readText(t, "../../NOTICE.md")
	for _, name := range slices.Concat(modules, manuals) {
		if !strings.Contains(notice, "`"+name+"`") {
			t.Errorf("NOTICE.md does not name %s", name)
		}
	}
}
