package cmd

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"awr/internal/base/text"
	"awr/research"
)

// liveTree shows the researchers at the bottom of a terminal, and redraws them on each event.
// What is written to it appears above them. Where there is no terminal, only that is shown.
type liveTree struct {
	out io.Writer
	// size measures the terminal. It is nil when nothing is to be drawn.
	size func() (width, height int)

	lock    sync.Mutex
	nodes   []*treeNode // Each before its children.
	tokens  int
	calls   int
	drawn   int  // Lines now on the screen.
	midLine bool // Written text has not ended its line, so the tree waits.
}

type treeNode struct {
	id, task, doing string
	depth, tokens   int
	ended           bool
}

func newLiveTree(out io.Writer) *liveTree {
	tree := &liveTree{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		tree.size = func() (int, int) {
			width, height, _ := term.GetSize(int(file.Fd())) // Some terminals have no size.
			return cmp.Or(max(width, 0), 80), cmp.Or(max(height, 0), 24)
		}
	}
	return tree
}

func (t *liveTree) add(event research.Event) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.size == nil || event.Kind == "notice" {
		return
	}
	node := t.node(event)
	t.tokens = max(t.tokens, event.TotalTokens)
	switch event.Kind {
	case "start":
		node.task = event.Text
	case "call":
		t.calls++
		node.doing = event.Text
		if event.Usage != nil {
			node.tokens += event.Usage.TotalTokens
		}
	case "end":
		node.ended, node.doing = true, ""
	default:
		node.doing = event.Kind + " " + event.Text
	}
	_ = t.redraw(nil)
}

func (t *liveTree) node(event research.Event) *treeNode {
	i, found := slices.BinarySearchFunc(t.nodes, event.Researcher, func(node *treeNode, id string) int {
		return slices.CompareFunc(strings.Split(node.id, "."), strings.Split(id, "."), func(a, b string) int {
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		})
	})
	if !found {
		t.nodes = slices.Insert(t.nodes, i, &treeNode{id: event.Researcher, depth: event.Depth})
	}
	return t.nodes[i]
}

// Write prints above the tree.
func (t *liveTree) Write(message []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(message) > 0 {
		t.midLine = !bytes.HasSuffix(message, []byte("\n"))
	}
	if err := t.redraw(message); err != nil {
		return 0, err
	}
	return len(message), nil
}

// close leaves the tree on the screen as it stands. Later text goes below it.
func (t *liveTree) close() {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.drawn > 0 {
		fmt.Fprintln(t.out)
	}
	t.size, t.drawn = nil, 0
}

// redraw erases the tree, prints the message and draws the tree again, all in one write.
func (t *liveTree) redraw(message []byte) error {
	var frame bytes.Buffer
	if t.drawn > 0 {
		fmt.Fprintf(&frame, "\r\x1b[%dA\x1b[J", t.drawn)
	}
	frame.Write(message)
	t.drawn = 0
	if t.size != nil && !t.midLine && len(t.nodes) > 0 {
		for _, line := range t.lines(t.size()) {
			frame.WriteString(line + "\n")
			t.drawn++
		}
	}
	_, err := frame.WriteTo(t.out)
	return err
}

// lines leaves the last row and column free, since a line that wraps or scrolls away cannot
// be erased. Researchers that have ended are the first to make room.
func (t *liveTree) lines(width, height int) []string {
	shown, room := slices.Clone(t.nodes), max(height-2, 0)
	for len(shown) > room {
		i := slices.IndexFunc(shown, func(node *treeNode) bool { return node.ended && node.depth > 0 })
		if i < 0 {
			i = len(shown) - 1
		}
		shown = slices.Delete(shown, i, i+1)
	}
	var lines []string
	for _, node := range shown {
		lines = append(lines, node.line(width-1))
	}
	total := fmt.Sprintf("Tokens: %d, model calls: %d", t.tokens, t.calls)
	if hidden := len(t.nodes) - len(shown); hidden > 0 {
		total += ", not shown: " + strconv.Itoa(hidden)
	}
	return append(lines, fitWidth(total, width-1))
}

// line draws in ASCII, as terminals disagree on the width of box characters.
func (n *treeNode) line(width int) string {
	mark := ">"
	if n.ended {
		mark = "-"
	}
	head := fmt.Sprintf("%s%s %s (%d tokens) ", strings.Repeat("  ", n.depth), mark, n.id, n.tokens)
	doing := ""
	if n.doing != "" {
		doing = " | " + fitWidth(text.Line(n.doing), (width-len(head))/2)
	}
	task := fitWidth(text.Line(n.task), width-len(head)-uniseg.StringWidth(doing))
	return fitWidth(head+task+doing, width)
}

// fitWidth cuts s to a number of terminal columns, and marks the cut.
func fitWidth(s string, width int) string {
	const mark = "..."
	if uniseg.StringWidth(s) <= width {
		return s
	}
	if width < len(mark) {
		return ""
	}
	end, room := 0, width-len(mark)
	for clusters := uniseg.NewGraphemes(s); clusters.Next() && clusters.Width() <= room; room -= clusters.Width() {
		_, end = clusters.Positions()
	}
	return s[:end] + mark
}
