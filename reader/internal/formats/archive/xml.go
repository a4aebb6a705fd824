package archive

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// The most elements in all the trees of an archive, and the deepest that they may nest.
const maxNodes, maxDepth = 5_000_000, 300

// Node is an XML element. Names have no prefix, so that the strict and the transitional
// namespaces of Office read alike. Every method takes a nil node as an empty one.
type Node struct {
	Name     string
	Children []*Node
	// text is what stands directly in it.
	text  string
	attrs []xml.Attr
}

// Tree reads an XML file.
func (a *Archive) Tree(name string) (*Node, error) { return a.Stream(name, "", nil) }

// Stream is [Archive.Tree], but hands each element of one name to visit and does not keep it.
func (a *Archive) Stream(name, each string, visit func(*Node)) (*Node, error) {
	file, err := a.Open(name)
	if err != nil {
		return nil, Damaged(err)
	}
	defer file.Close()
	decoder := xml.NewDecoder(text.NewReader(file))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	root, err := a.parse(decoder, each, visit)
	if _, isOwn := errors.AsType[*output.Error](err); err != nil && !isOwn {
		err = Damaged(fmt.Errorf("%.80q: %w", name, err))
	}
	return root, err
}

func (a *Archive) parse(decoder *xml.Decoder, each string, visit func(*Node)) (*Node, error) {
	var (
		open   []*Node
		texts  [][]byte
		before int
	)
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
		switch last := len(open) - 1; token := token.(type) {
		case xml.StartElement:
			if a.Budget.Check(); token.Name.Local == each {
				before = a.nodes
			}
			if a.nodes++; a.nodes > maxNodes || len(open) > maxDepth {
				return nil, output.TooLarge.Errorf("the document is past the limit of %d XML elements, nested %d deep", maxNodes, maxDepth).WithHint("Split the document.")
			}
			open, texts = append(open, &Node{Name: token.Name.Local, attrs: token.Attr}), append(texts, nil)
		case xml.CharData:
			if last >= 0 {
				texts[last] = append(texts[last], token...)
			}
		case xml.EndElement:
			if last < 0 {
				return nil, errors.New("an element ends before it starts")
			}
			done := open[last]
			switch done.text, open, texts = string(texts[last]), open[:last], texts[:last]; {
			case last == 0:
				return done, nil
			case done.Name == each:
				visit(done)
				a.nodes = before
			default:
				open[last-1].Children = append(open[last-1].Children, done)
			}
		}
	}
}

// Get follows a path of names, taking the first child of each.
func (n *Node) Get(path ...string) *Node {
	for _, name := range path {
		var found *Node
		for found = range n.Each(name) {
			break
		}
		n = found
	}
	return n
}

// Each yields the children of a name, or with "" all.
func (n *Node) Each(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for i := 0; n != nil && i < len(n.Children); i++ {
			if (name == "" || n.Children[i].Name == name) && !yield(n.Children[i]) {
				return
			}
		}
	}
}

// All yields the outermost elements of a name below n.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(name, yield) }
}

func (n *Node) walk(name string, yield func(*Node) bool) bool {
	for child := range n.Each("") {
		if child.Name == name && !yield(child) || child.Name != name && !child.walk(name, yield) {
			return false
		}
	}
	return true
}

// Find returns the first element of a name below n.
func (n *Node) Find(name string) *Node {
	for found := range n.All(name) {
		return found
	}
	return nil
}

// Attr returns an attribute. A name that starts with a colon is that of one with a prefix.
func (n *Node) Attr(name string) string {
	name, needsPrefix := strings.CutPrefix(name, ":")
	for i := 0; n != nil && i < len(n.attrs); i++ {
		if attr := n.attrs[i]; attr.Name.Local == name && attr.Name.Space != "xmlns" && (!needsPrefix || attr.Name.Space != "") {
			return attr.Value
		}
	}
	return ""
}

// Int returns an attribute as a number, or 0.
func (n *Node) Int(name string) int {
	number, err := strconv.ParseInt(n.Attr(name), 10, 32)
	if err != nil {
		return 0
	}
	return int(number)
}

// Is reports whether an attribute is true.
func (n *Node) Is(name string) bool { return n.Attr(name) == "1" || n.Attr(name) == "true" }

// Val returns the attribute "val" of the element at a path.
func (n *Node) Val(path ...string) string { return n.Get(path...).Attr("val") }

// Text returns what stands directly in n.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Texts joins that of all the elements of a name below n.
func (n *Node) Texts(name, separator string) string {
	var texts []string
	for found := range n.All(name) {
		texts = append(texts, found.text)
	}
	return strings.Join(texts, separator)
}
