package cmd

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"awr/research"
)

var erasure = regexp.MustCompile(`^\r\x1b\[(\d+)A\x1b\[J`)

// screen keeps what a terminal would show, given the one control sequence that the tree uses.
type screen struct{ shown string }

func (s *screen) Write(frame []byte) (int, error) {
	written := string(frame)
	if match := erasure.FindStringSubmatch(written); match != nil {
		up, _ := strconv.Atoi(match[1])
		lines := strings.SplitAfter(s.shown, "\n")
		s.shown, written = strings.Join(lines[:len(lines)-1-up], ""), written[len(match[0]):]
	}
	s.shown += written
	return len(frame), nil
}

func treeOn(terminal *screen, width, height int) *liveTree {
	return &liveTree{out: terminal, size: func() (int, int) { return width, height }}
}

func TestLiveTree(t *testing.T) {
	var terminal screen
	tree := treeOn(&terminal, 80, 24)
	for _, event := range []research.Event{
		{Kind: "start", Researcher: "0", Text: "Question"},
		{Kind: "call", Researcher: "0", Text: "delegate", Usage: &research.Usage{TotalTokens: 70}, TotalTokens: 70},
		{Kind: "start", Researcher: "10", Depth: 1, Text: "Tenth"},
		{Kind: "start", Researcher: "2", Depth: 1, Text: "Second"},
		{Kind: "start", Researcher: "2.1", Depth: 2, Text: "Its child"},
		{Kind: "call", Researcher: "10", Depth: 1, Text: "search", Usage: &research.Usage{TotalTokens: 5}, TotalTokens: 75},
		{Kind: "search", Researcher: "10", Depth: 1, Text: "ferries"},
		{Kind: "end", Researcher: "2.1", Depth: 2},
	} {
		tree.add(event)
	}
	_, _ = tree.Write([]byte("A message "))
	_, _ = tree.Write([]byte("in two parts\n"))
	tree.close()
	_, _ = tree.Write([]byte("After\n"))
	want := `A message in two parts
> 0 (70 tokens) Question | delegate
  > 2 (0 tokens) Second
    - 2.1 (0 tokens) Its child
  > 10 (5 tokens) Tenth | search ferries
Tokens: 75, model calls: 2

After
`
	if terminal.shown != want {
		t.Errorf("the screen shows\n%s\nwant\n%s", terminal.shown, want)
	}
}

func TestLiveTreeFitsTheTerminal(t *testing.T) {
	task := strings.Repeat("겨울 운항\x1b[2J\r\n\u202e👩‍👩‍👧 ", 20)
	for _, size := range [][2]int{{80, 24}, {41, 6}, {20, 3}, {2, 2}} {
		var terminal screen
		tree := treeOn(&terminal, size[0], size[1])
		for id := range 30 {
			event := research.Event{Researcher: strconv.Itoa(id), Depth: min(id, 1), Text: task}
			for _, event.Kind = range []string{"start", "open", "end"}[:3-id/29] {
				tree.add(event)
			}
		}
		lines := strings.Split(terminal.shown, "\n")
		if len(lines) > size[1] || size[1] > 3 && !strings.Contains(terminal.shown, "> 29 ") {
			t.Errorf("%v: the tree is too tall, or lacks the one researcher at work:\n%s", size, terminal.shown)
		}
		for _, line := range lines {
			if uniseg.StringWidth(line) >= size[0] || strings.ContainsAny(line, "\x1b\r\u202e") {
				t.Errorf("%v: %q is too wide or holds a control code", size, line)
			}
		}
	}
}
