package cmd

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pb33f/go-yaml"
)

func TestSkillIsTheGuideUnderValidFrontMatter(t *testing.T) {
	var out strings.Builder
	root := newRoot()
	root.SetOut(&out)
	root.SetArgs([]string{"help", "agents", "--skill"})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	parts := strings.SplitN(out.String(), "---\n", 3)
	if len(parts) != 3 || parts[0] != "" || !strings.HasSuffix(parts[2], agentsGuide) {
		t.Fatalf("want front matter and then the guide, got:\n%s", &out)
	}
	var fields map[string]string
	if err := yaml.Unmarshal([]byte(parts[1]), &fields); err != nil {
		t.Fatal(err)
	}
	longest := map[string]int{"name": 64, "description": 1024, "compatibility": 500}
	for name, value := range fields {
		if len(value) > longest[name] || strings.ContainsAny(value, "<>") {
			t.Errorf("%s is unknown, too long or holds a tag: %q", name, value)
		}
	}
	if fields["name"] != "awr" || fields["description"] == "" {
		t.Errorf("the skill lacks its name or a description: %v", fields)
	}
}

func TestGuideForAgentsNamesRealCommandsAndFlags(t *testing.T) {
	lines := regexp.MustCompile(`(?m)^  awr (\S+(?: \S+)*)`).FindAllStringSubmatch(agentsGuide, -1)
	if len(lines) == 0 {
		t.Fatal("the guide shows no commands")
	}
	for _, line := range lines {
		command, rest, err := newRoot().Find(strings.Fields(line[1]))
		if err != nil || command.HasSubCommands() {
			t.Errorf("%q is no command: %v", line[1], err)
			continue
		}
		for _, word := range rest {
			if name, ok := strings.CutPrefix(word, "--"); ok && command.Flag(name) == nil {
				t.Errorf("%s has no %s", command.CommandPath(), word)
			}
		}
	}
	for _, command := range newRoot().Commands() {
		forAgents := command.IsAvailableCommand() && command.Name() != "completion"
		if forAgents && !strings.Contains(agentsGuide, command.CommandPath()) {
			t.Errorf("the guide does not name %s", command.CommandPath())
		}
	}
}
