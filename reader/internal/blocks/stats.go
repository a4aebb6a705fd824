package blocks

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/text"
)

// Stats counts what a block holds. Lengths are in Latin letters; see [text.Length].
type Stats struct {
	Length, LinkLength      float32
	Links, Images, Controls int
}

func (s *Stats) isEmpty() bool { return s.Length == 0 && s.Links+s.Images+s.Controls == 0 }

func measure(n *html.Node, linked bool) Stats {
	var s Stats
	s.add(n, linked)
	return s
}

func (s *Stats) add(n *html.Node, linked bool) {
	if n.Type == html.TextNode {
		length := text.Length(n.Data)
		if s.Length += length; linked {
			s.LinkLength += length
		}
		return
	}
	switch n.DataAtom {
	case atom.A:
		s.Links++
	case atom.Img:
		s.Images++
	case atom.Input:
		s.Controls++
	case atom.Data:
		s.Length++
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		s.add(child, linked || n.DataAtom == atom.A || n.Data == "a")
	}
}
