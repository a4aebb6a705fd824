package cmd

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write docs/flags.md")

const referenceIntroduction = `# Flags

<!-- Written by 'make docs' from the commands' help. Edit the flags in cmd/, not this page. -->

Every command and flag, as ` + "`--help`" + ` gives them beside its examples. [Commands](commands.md) says how they behave.
`

// leastShared is the number of flags from which a link to another command's table beats repeating them.
const leastShared = 3

func TestFlagReference(t *testing.T) {
	const path = "../docs/flags.md"
	r := reference{firstSeen: map[row]string{}}
	r.WriteString(referenceIntroduction)
	// The flags that others share are to be listed under convert.
	commands := slices.Clone(newRoot().Commands())
	slices.SortStableFunc(commands, func(a, b *cobra.Command) int { return placeOf(a) - placeOf(b) })
	for _, command := range commands {
		switch {
		case command.HasAvailableSubCommands():
			r.addGroup(command)
		case command.Runnable():
			r.addCommand(command)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(r.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(saved), "\r\n", "\n") != r.String() {
		t.Errorf("docs/flags.md is not current (%v): run 'make docs'", err)
	}
}

func TestDocsNameOnlyFlagsThatExist(t *testing.T) {
	// These are awr's own, which the reference has no row for, and those of other programs.
	known := "`--help` `--version` `--label` `--remote-debugging-port` `--user-data-dir`"
	pages, _ := filepath.Glob("../docs/*.md")
	guides, _ := filepath.Glob("../docs/guides/*.md")
	for _, page := range slices.Concat([]string{"../docs/flags.md", "../README.md"}, pages, guides) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if page == "../docs/flags.md" {
			known += string(text)
		}
		for _, name := range regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(string(text), -1) {
			if !strings.Contains(known, "`"+name+"`") && !strings.Contains(known, "`"+name+" ") {
				t.Errorf("%s names %s, which no command has", page, name)
			}
		}
	}
}

// placeOf orders the commands from the first that a reader needs. A new one comes last.
func placeOf(command *cobra.Command) int {
	order := strings.Fields("convert resolve open show crawl find export search do serve tab login api doctor")
	return slices.Index(append(order, command.Name()), command.Name())
}

type reference struct {
	strings.Builder
	// firstSeen maps a flag's row to the first command whose table has it.
	firstSeen map[row]string
}

type row struct{ flag, name, meaning string }

var escapeCell = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)

func rowsOf(command *cobra.Command) (rows []row) {
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, meaning := pflag.UnquoteUsage(f)
		name := "`" + strings.TrimSpace("--"+f.Name+" "+value) + "`"
		if f.Shorthand != "" {
			name = "`-" + f.Shorthand + "`, " + name
		}
		meaning = escapeCell.Replace(meaning)
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			meaning += " (default: `" + f.DefValue + "`)"
		}
		if !f.Hidden {
			rows = append(rows, row{"`--" + f.Name + "`", name, meaning})
		}
	})
	return rows
}

func (r *reference) addCommand(command *cobra.Command) {
	fmt.Fprintf(r, "\n## %s\n\n`awr %s`: %s.\n\n| Flag | Meaning |\n|---|---|\n", command.Name(), command.Use, command.Short)
	rows, shared := rowsOf(command), map[string][]string{}
	for _, row := range rows {
		shared[r.firstSeen[row]] = append(shared[r.firstSeen[row]], row.flag)
	}
	var others []string
	for _, row := range rows {
		other := r.firstSeen[row]
		if other == "" {
			r.firstSeen[row] = command.Name()
		}
		if other == "" || len(shared[other]) < leastShared {
			fmt.Fprintf(r, "| %s | %s |\n", row.name, row.meaning)
		} else if !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	for _, other := range others {
		fmt.Fprintf(r, "| %s | as for [%s](#%[2]s) |\n", strings.Join(shared[other], ", "), other)
	}
}

// addGroup lists a group's commands, and then each of their flags once.
func (r *reference) addGroup(group *cobra.Command) {
	fmt.Fprintf(r, "\n## %s\n\n%s.\n\n| Command | Does |\n|---|---|\n", group.Name(), group.Short)
	var rows []row
	takers := map[row][]string{}
	var add func(command *cobra.Command, parents string)
	add = func(command *cobra.Command, parents string) {
		taker := "all"
		if command != group {
			fmt.Fprintf(r, "| `%s` | %s |\n", strings.ReplaceAll(parents+command.Use, "|", `\|`), escapeCell.Replace(command.Short))
			taker = parents + command.Name()
			parents = taker + " "
		}
		for _, row := range rowsOf(command) {
			if takers[row] = append(takers[row], taker); len(takers[row]) == 1 {
				rows = append(rows, row)
			}
		}
		for _, below := range command.Commands() {
			if below.IsAvailableCommand() {
				add(below, parents)
			}
		}
	}
	add(group, "")
	r.WriteString("\n| Flag | Of | Meaning |\n|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(r, "| %s | %s | %s |\n", row.name, strings.Join(takers[row], ", "), row.meaning)
	}
}
