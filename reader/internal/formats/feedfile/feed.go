// Package feedfile reads RSS, Atom and JSON Feed.
package feedfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	"github.com/mmcdole/gofeed/atom"
	jsonfeed "github.com/mmcdole/gofeed/json"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/formats/htmlfile"
	"awr/reader/internal/formats/unpack"
)

var (
	xmlStart    = text.Pattern(`(?s)^(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*<(?:rss[\s>]|(?:\w+:)?feed[\s>]|rdf:RDF[^>]*purl\.org/rss)`)
	declaration = text.Pattern(`^\s*<\?xml[^>]*\?>`)
	tag         = text.Pattern(`(?i)</[a-z]\w*>|<(?:p|br|hr|img)\b[^<>]*>|&(?:[a-z]+|#\w+);`)
)

// Looks reports whether text is a feed, whatever it is called.
func Looks(source []byte) bool {
	const start = 4096
	if source = bytes.TrimLeft(source, "\ufeff \t\r\n"); bytes.HasPrefix(source, []byte("{")) {
		var top struct{ Version string }
		return bytes.Contains(source, []byte("jsonfeed.org")) && json.Unmarshal(source, &top) == nil && strings.Contains(top.Version, "jsonfeed.org")
	}
	return bytes.HasPrefix(source, []byte("<")) && xmlStart().Match(source[:min(len(source), start)])
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	job.Budget.CheckNodes(bytes.Count(job.Source, []byte("<"))+bytes.Count(job.Source, []byte("{")), "tags")
	parser := gofeed.NewParser()
	parser.AtomTranslator, parser.JSONTranslator = atomTranslator{}, jsonTranslator{}
	// The text is in UTF-8 by now, whatever it says of itself.
	feed, err := parser.Parse(bytes.NewReader(declaration().ReplaceAll(job.Source, nil)))
	if err != nil {
		return output.Failed.Errorf("the feed is damaged or cut short: %s", text.Clip(text.Line(err.Error()), 200)).WithHint("Get it again, or check it with a feed validator.")
	}
	job.Out.Head(html.UnescapeString(feed.Title), namesOf(feed.Authors), "")
	if err := writeContent(job, feed.Description, feed.Link, "about-"); err != nil {
		return err
	}
	for i, item := range feed.Items {
		if err := cmp.Or(writeItem(job, item, fmt.Sprint("item-", i+1)), job.CheckSize()); err != nil {
			return err
		}
	}
	return nil
}

func writeItem(job *unpack.Job, item *gofeed.Item, id string) error {
	if item.Link == "" && strings.HasPrefix(item.GUID, "http") {
		item.Link = item.GUID
	}
	date := cmp.Or(item.Published, item.Updated)
	if moment := cmp.Or(item.PublishedParsed, item.UpdatedParsed); moment != nil {
		date = strings.TrimSuffix(moment.UTC().Format(time.DateOnly+" 15:04 MST"), " 00:00 UTC")
	}
	var title, facts unpack.Line
	title.Write(cmp.Or(text.Line(html.UnescapeString(item.Title)), date, "Untitled"), unpack.Style{Link: item.Link})
	job.Out.Heading(1, id, title.String())
	if len(item.Authors) > 0 {
		facts.Write(strings.TrimPrefix(date+", by "+namesOf(item.Authors), ", "), unpack.Style{})
	} else {
		facts.Write(date, unpack.Style{})
	}
	job.Out.Paragraph(facts.String())
	if err := writeContent(job, cmp.Or(item.Content, item.Description), item.Link, id+"-"); err != nil {
		return err
	}
	for _, attached := range item.Enclosures {
		var line unpack.Line
		line.Write(strings.TrimSuffix("Attachment: "+attached.Type, ": "), unpack.Style{Link: attached.URL})
		job.Out.Paragraph(line.String())
	}
	return nil
}

func namesOf(people []*gofeed.Person) string {
	var names []string
	for _, person := range people {
		names = append(names, cmp.Or(person.Name, person.Email))
	}
	return strings.Join(names, ", ")
}

// writeContent takes HTML, or the plain text that RSS has as often.
func writeContent(job *unpack.Job, content, address, prefix string) error {
	if !tag().MatchString(content) {
		job.Out.Paragraph(unpack.Escape(strings.TrimSpace(content)))
		return nil
	}
	base, _ := url.Parse(address)
	link := func(address string) string {
		if fragment, isInside := strings.CutPrefix(address, "#"); isInside {
			return "#" + prefix + fragment
		} else if target, err := url.Parse(address); err == nil && base != nil && base.IsAbs() {
			return base.ResolveReference(target).String()
		}
		return address
	}
	markup, _, err := htmlfile.Embed(job.Budget, []byte("<body>"+content), htmlfile.Embedding{Prefix: prefix, Link: link, Demote: 1})
	job.Out.Block(markup)
	return err
}

// The translators make markup of content that a feed declares to be text, so that it stays text.
type (
	atomTranslator struct{}
	jsonTranslator struct{}
)

func asMarkup(plain string) string { return "<p>" + unpack.Escape(plain) + "</p>" }

func (atomTranslator) Translate(source any) (*gofeed.Feed, error) {
	if feed, ok := source.(*atom.Feed); ok {
		for _, entry := range feed.Entries {
			if content := entry.Content; content != nil && content.Value != "" && strings.HasPrefix(content.Type, "text") && content.Type != "text/html" {
				content.Value = asMarkup(content.Value)
			}
		}
	}
	return (&gofeed.DefaultAtomTranslator{}).Translate(source)
}

func (jsonTranslator) Translate(source any) (*gofeed.Feed, error) {
	if feed, ok := source.(*jsonfeed.Feed); ok {
		for i, item := range feed.Items {
			if item == nil {
				feed.Items[i] = &jsonfeed.Item{}
			} else if item.ContentHTML == "" {
				item.ContentHTML = asMarkup(cmp.Or(item.ContentText, item.Summary))
			}
		}
	}
	return (&gofeed.DefaultJSONTranslator{}).Translate(source)
}
