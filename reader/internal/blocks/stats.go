package blocks

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// Stats counts what a block holds. Lengths are in Latin letters; see [text.Length].
type Stats struct {
	Length, LinkLength, BoldLength float32
	Links, Images, Controls        int
	// Anchors counts the links within the page, and Items the list items and table rows.
	Anchors, Items int
	// Stops and Commas count punctuation, and Prices currency signs.
	Stops, Commas, Digits, Prices int
	// EndsSentence is set if the last mark of the text is a stop.
	EndsSentence bool
	Copyright    bool
	// Hash is the same for blocks with the same text.
	Hash uint64

	afterDigit bool
}

func (s *Stats) isEmpty() bool { return s.Length == 0 && s.Links+s.Images+s.Controls == 0 }

func measure(n *html.Node, linked bool) Stats {
	var s Stats
	s.add(n, linked, false)
	return s
}

func (s *Stats) add(n *html.Node, linked, bold bool) {
	if n.Type == html.TextNode {
		length := s.read(n.Data)
		if s.Length += length; linked {
			s.LinkLength += length
		}
		if bold {
			s.BoldLength += length
		}
		return
	}
	switch n.DataAtom {
	case atom.A:
		if s.Links++; strings.HasPrefix(dom.Attr(n, "href"), "#") {
			s.Anchors++
		}
	case atom.Img:
		s.Images++
	case atom.Input:
		s.Controls++
	case atom.Data:
		s.Length++
	case atom.Li, atom.Tr, atom.Dt:
		s.Items++
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		s.add(child, linked || n.DataAtom == atom.A || n.Data == "a", bold || n.DataAtom == atom.B)
	}
}

// read counts the marks in a text, and returns its length.
func (s *Stats) read(content string) (length float32) {
	const hashPrime = 1099511628211
	for _, r := range content {
		if r <= ' ' {
			continue
		}
		s.Hash = (s.Hash ^ uint64(r)) * hashPrime
		if r|0x20 >= 'a' && r|0x20 <= 'z' {
			length++
			s.EndsSentence = false
			continue
		}
		length += text.Weight(r)
		s.countMark(r)
	}
	return length
}

func (s *Stats) countMark(r rune) {
	switch r {
	case '.', '!', '?', '。', '．', '！', '？', '।', '؟':
		s.Stops++
		s.EndsSentence = true
		return
	case '"', '\'', ')', '”', '’', '」', '』', '）':
		return // A closing mark may follow the stop.
	case ',', ';', '、', '，', '；', '،':
		s.Commas++
	case '©':
		s.Copyright = true
	case '$':
		s.Prices++
	case '원', '円', '元':
		if s.afterDigit {
			s.Prices++
		}
	default:
		if r >= '0' && r <= '9' {
			s.Digits++
		} else if r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) {
			s.Prices++
		}
	}
	s.EndsSentence, s.afterDigit = false, r >= '0' && r <= '9'
}
