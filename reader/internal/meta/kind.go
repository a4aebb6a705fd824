package meta

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

// Kind is what Open Graph, JSON-LD or microdata calls a page.
type Kind int

// The kinds that change how a page is sorted.
const (
	Other Kind = iota
	Article
	Thread
)

func kindOf(entities []map[string]any, hasThread bool, openGraphType string) Kind {
	hasArticle, hasList := false, false
	for _, entity := range entities {
		name := stringOf(entity["@type"])
		hasArticle = hasArticle || strings.HasSuffix(name, "Article") || name == "BlogPosting"
		hasList = hasList || name == "CollectionPage" || name == "ItemList"
		hasThread = hasThread || isThreadType(name)
	}
	// Sites put og:type on their threads and lists too.
	switch {
	case hasThread && !hasArticle:
		return Thread
	case !hasList && (hasArticle || strings.EqualFold(openGraphType, "article")):
		return Article
	}
	return Other
}

// holdsThread tells the microdata of a page's own thread, which has its title, from a teaser's.
func holdsThread(n *html.Node) bool {
	return isThreadType(dom.Attr(n, "itemtype")) && dom.Find(n, atom.H1) != nil
}

// isThreadType takes a type of schema.org, by its name or its address.
func isThreadType(name string) bool {
	return strings.HasSuffix(name, "DiscussionForumPosting") || strings.HasSuffix(name, "QAPage")
}
