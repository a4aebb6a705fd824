// Package meta reads what a page says about itself, before cleaning removes it.
package meta

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// maxField is the most characters kept of a title, an author or a date.
const maxField = 300

// maxRefreshDelay is the longest wait, in seconds, of a refresh that is a redirect.
const maxRefreshDelay = 3

// Info is a page's metadata.
type Info struct {
	Title, Author, Published string
	Description, Language    string
	Kind                     Kind
	// Base is the href of the page's base element.
	Base string
	// Redirect is where a prompt refresh leads, as the page wrote it.
	Redirect string
	// Dynamic is set when a browser might show more than the HTML holds.
	Dynamic bool
	// Canonical is the address that the page calls its own, as written, and Robots its rules for crawlers.
	Canonical string
	Robots    []string
	// Challenge names the bot check that the page embeds, if any.
	Challenge string

	entities []map[string]any
}

// Read gathers the metadata of a parsed page.
func Read(root *html.Node) Info {
	var (
		info      Info
		title     *html.Node
		linked    linkedData
		hasThread bool
	)
	tags := map[string]string{}
	for n := range dom.Elements(root) {
		switch n.DataAtom {
		case atom.Html:
			info.Language = dom.Attr(n, "lang")
		case atom.Title:
			if title == nil && n.Namespace == "" {
				title = n
			}
		case atom.Base:
			info.Base = cmp.Or(info.Base, dom.Attr(n, "href"))
		case atom.Meta:
			if name := dom.Keyword(n, "name"); name == "robots" || name == "awr" {
				info.Robots = append(info.Robots, dom.Attr(n, "content"))
			}
			info.readMeta(n, tags)
		case atom.Link:
			if dom.Keyword(n, "rel") == "canonical" {
				info.Canonical = cmp.Or(info.Canonical, dom.Attr(n, "href"))
			}
		case atom.Time:
			if dom.Attr(n, "itemprop") == "datePublished" || dom.Has(n, "pubdate") {
				tags["time"] = cmp.Or(tags["time"], dom.Attr(n, "datetime"))
			}
		case atom.Script:
			if kind := dom.Keyword(n, "type"); kind == "application/ld+json" {
				linked.read(dom.Text(n))
			} else if kind == "" || kind == "module" || strings.Contains(kind, "javascript") || strings.Contains(kind, "ecmascript") {
				info.Dynamic = true
			}
		case atom.Iframe, atom.Frame:
			info.Dynamic = true
		case atom.Body:
			info.Dynamic = info.Dynamic || dom.Has(n, "onload")
		}
		hasThread = hasThread || holdsThread(n)
		if info.Challenge == "" {
			info.Challenge = challengeOf(n)
		}
	}
	info.Title = field(textOf(title), tags["og:title"], tags["twitter:title"], linked.headline)
	info.Author = field(linked.author(), tags["author"], notURL(tags["article:author"]), tags["citation_author"], tags["dc.creator"], tags["byl"])
	info.Published = date(linked.published, tags["article:published_time"], tags["datepublished"], tags["citation_publication_date"],
		tags["citation_date"], tags["dc.date"], tags["dcterms.issued"], tags["date"], tags["pubdate"], tags["time"])
	info.Description = field(tags["description"], tags["og:description"])
	info.Language, info.entities = field(info.Language), linked.entities
	info.Kind = kindOf(linked.entities, hasThread, tags["og:type"])
	return info
}

var refresh = regexp.MustCompile(`(?is)^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

// ReadRefresh takes the value of a Refresh header, or of its meta element.
func (info *Info) ReadRefresh(content string) {
	if parts := refresh.FindStringSubmatch(content); parts != nil {
		if delay, err := strconv.Atoi(parts[1]); err == nil && delay <= maxRefreshDelay {
			info.Dynamic, info.Redirect = true, strings.TrimSpace(parts[2])
		}
	}
}

func (info *Info) readMeta(n *html.Node, tags map[string]string) {
	content := dom.Attr(n, "content")
	if dom.Keyword(n, "http-equiv") == "refresh" && n.Parent.DataAtom != atom.Noscript {
		info.Dynamic = true
		info.ReadRefresh(content)
	}
	for _, attribute := range [...]string{"name", "property", "itemprop"} {
		if key := dom.Keyword(n, attribute); key != "" && tags[key] == "" {
			tags[key] = content
		}
	}
}

func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return dom.Text(n)
}

// field returns the first of candidates that says anything, as one line.
func field(candidates ...string) string {
	for _, candidate := range candidates {
		if line := text.Line(candidate); line != "" {
			return text.Clip(line, maxField)
		}
	}
	return ""
}

func notURL(name string) string {
	if strings.Contains(name, "://") {
		return ""
	}
	return name
}
