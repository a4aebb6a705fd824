package reader

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// linkID matches an ID in page.md, where look-alikes have a backslash before them.
var linkID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^| )\[L\d+\]`) })

// Text is [Page.View] without markup and link IDs. The two count tokens and offsets alike.
func (p *Page) Text(v View) (string, error) {
	markdown, err := p.View(v)
	return plainText(markdown), err
}

// plainText returns page.md without its markup and link IDs.
func plainText(markdown string) string {
	data := []byte(markdown)
	var plain, words bytes.Buffer
	// Words gather between pieces of code, since the parser splits them at brackets.
	write := func(verbatim []byte) {
		plain.Write(util.ResolveEntityNames(util.UnescapePunctuations(linkID().ReplaceAll(words.Bytes(), nil))))
		words.Reset()
		plain.Write(verbatim)
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(mdtext.NewReader(data)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
				write([]byte("\n"))
			}
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			if node.IsRaw() {
				write(node.Value(data))
			} else {
				words.Write(node.Value(data))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte('\n')
			}
		case *ast.RawHTML: // A line break in a table's cell.
			words.WriteByte(' ')
		case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
			write(bytes.TrimRight(node.Lines().Value(data), "\n"))
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(plain.String())
}
