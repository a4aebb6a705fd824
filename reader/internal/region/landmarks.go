package region

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// landmark is what a box's tag, role or name, or those of the boxes around it, say of it.
type landmark struct {
	// region is Main where nothing says otherwise.
	region Region
	// inContent is set inside a main landmark or an article.
	inContent bool
}

// findLandmarks returns the landmark of each box.
func findLandmarks(layout *blocks.Layout) []landmark {
	lengths := make([]float32, len(layout.Blocks)+1)
	for i, block := range layout.Blocks {
		lengths[i+1] = lengths[i] + block.Length - block.LinkLength
	}
	landmarks := make([]landmark, len(layout.Boxes))
	mainEnd := len(layout.Blocks)
	for i, box := range layout.Boxes {
		if box.Node.DataAtom == atom.Main || dom.Attr(box.Node, "role") == "main" {
			mainEnd = box.End
		}
		mark := landmark{region: Main}
		if box.Parent != nil {
			mark = landmarks[box.Parent.Index]
		}
		// A name such as "has-sidebar" on most of the page describes the page.
		isPart := lengths[box.End]-lengths[box.First] <= lengths[len(layout.Blocks)]/2 || box.First >= mainEnd
		switch declared := declaredRegion(box.Node, mark.inContent); {
		case declared == Main && isContent(box.Node) && (mark.region == Main || box.Node.Data != "article"):
			mark = landmark{region: Main, inContent: true}
		case mark.region != Main:
		case declared != Main:
			mark.region = declared
		case isPart:
			mark.region = namedRegion(box.Node, mark.inContent)
		}
		landmarks[i] = mark
	}
	return landmarks
}

func isContent(n *html.Node) bool {
	return dom.Is(n, atom.Main, atom.Article) || dom.Attr(n, "role") == "main"
}

func declaredRegion(n *html.Node, inContent bool) Region {
	switch role := dom.Attr(n, "role"); {
	case dom.Is(n, atom.Nav, atom.Search), role == "navigation", role == "search", role == "menubar", role == "banner",
		n.DataAtom == atom.Header && !inContent:
		return Navigation
	case role == "contentinfo", n.DataAtom == atom.Footer && !inContent:
		return Footer
	case n.DataAtom == atom.Aside && !strings.HasPrefix(role, "doc-") && !strings.Contains(dom.Attr(n, "class"), "footnote"), role == "complementary", role == "dialog":
		return Aside
	}
	return Main
}

func namedRegion(n *html.Node, inContent bool) Region {
	for word := range nameWords(n) {
		switch word {
		case "nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "masthead", "topbar", "gnb", "lnb":
			return Navigation
		case "sidebar", "aside", "ad", "ads", "advert", "advertisement", "adsbygoogle", "sponsored", "promo",
			"related", "share", "social", "newsletter", "modal", "popup", "recommended":
			return Aside
		case "header":
			if !inContent {
				return Navigation
			}
		case "footer", "foot", "copyright":
			if !inContent {
				return Footer
			}
		}
	}
	return Main
}
