package reader

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/blocks"
	"awr/reader/internal/markdown"
)

// Page is a converted page. Its JSON form is that of page.json.
type Page struct {
	ID    string `json:"pageId"`
	Title string `json:"title"`
	// SourceURL is the page's address after redirects. It is empty if the page has none.
	SourceURL   string `json:"sourceUrl"`
	Author      string `json:"author,omitempty"`
	Published   string `json:"published,omitempty"`
	Description string `json:"description,omitempty"`
	Language    string `json:"language,omitempty"`
	// StartOrigin is the origin that the user named, if links or redirects led from it to
	// another. It is "search" for a page that a search led to.
	StartOrigin string `json:"startOrigin,omitempty"`
	// Status is the HTTP status that the page came with, or 0 if no server sent it.
	Status int `json:"status,omitempty"`
	// Pages counts those of a PDF, or the slides of a presentation.
	Pages   int      `json:"pages,omitempty"`
	Notes   Notes    `json:"notes"`
	Regions []Region `json:"regions"`

	// Links and Elements are in the order of their first appearance.
	Links    []Link    `json:"-"`
	Elements []Element `json:"-"`
	// Screenshot is a PNG of the whole page, if one was asked for.
	Screenshot []byte `json:"-"`
	// BotWall names the bot check that stands in place of the page, if one does.
	BotWall string `json:"-"`
	Visit   Visit  `json:"-"`
}

// Region is a part of a page, such as "Navigation" or "Main Content".
type Region struct {
	Name string `json:"name"`
	// Blocks are those before the region's first heading.
	Blocks   []Block   `json:"blocks,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Section is a heading with what comes under it.
type Section struct {
	// Heading is markdown, without the leading "#" marks.
	Heading string `json:"heading"`
	// Marks and Anchor are the heading's, as in a [Block].
	Marks  markdown.Marks `json:"marks,omitempty"`
	Anchor string         `json:"anchor,omitempty"`
	// Level is the number of "#" marks, from 3 to 6.
	Level    int       `json:"level"`
	Blocks   []Block   `json:"blocks,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Link is where a link ID leads.
type Link struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	URL  string `json:"url"`
	// Kind is "internal", "external", "anchor", "asset" or "contact".
	Kind       string `json:"kind"`
	SourcePath string `json:"sourcePath"`
}

// Element is a control.
type Element struct {
	ID string `json:"id"`
	// Type is "input", "select" or "button".
	Type string `json:"type"`
	// Text is the control's label.
	Text string `json:"text"`
	// InputType is an input's HTML type, or "textarea".
	InputType string `json:"inputType,omitempty"`
	Name      string `json:"name,omitempty"`
	// Value is what the control holds or has selected. It is never a password.
	Value    string   `json:"value,omitempty"`
	Options  []string `json:"options,omitempty"`
	Checked  bool     `json:"checked,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	Required bool     `json:"required,omitempty"`
	ReadOnly bool     `json:"readOnly,omitempty"`
}

// Markdown returns the text of page.md.
func (p *Page) Markdown() string { return p.markdown(output.Shell) }

func (p *Page) markdown(dialect output.Dialect) string {
	var out strings.Builder
	p.writeHeader(&out, p.Notes.Say(dialect), false)
	marker := p.marker()
	for _, region := range p.Regions {
		out.WriteString("\n## " + region.Name + "\n")
		writeContent(&out, marker, region.Blocks, region.Sections)
	}
	return out.String()
}

func (p *Page) writeHeader(out *strings.Builder, notes []string, plain bool) {
	format, bullet, escape := "# %s\n\n", "- ", markdown.Escape
	if plain {
		format, bullet, escape = "%s\n", "", text.Line
	}
	field := func(name, value string) {
		if value != "" {
			out.WriteString(bullet + name + ": " + value + "\n")
		}
	}
	fmt.Fprintf(out, format, escape(p.Title))
	field("Page ID", p.ID)
	field("Host", cmp.Or(weburl.Host(p.SourceURL), "local"))
	field("Links", strconv.Itoa(len(p.Links)))
	field("Elements", strconv.Itoa(len(p.Elements)))
	field("Author", escape(text.Printable(p.Author)))
	field("Published", escape(text.Printable(p.Published)))
	for _, note := range notes {
		field("Note", escape(text.Printable(note)))
	}
}

func writeContent(out *strings.Builder, marker *pageMarker, content []Block, sections []Section) {
	for i, block := range content {
		out.WriteString(marker.mark(block.Anchor))
		if i == 0 || block.Type != string(blocks.Controls) || content[i-1].Type != block.Type {
			out.WriteByte('\n')
		}
		out.WriteString(block.Markdown)
		out.WriteByte('\n')
	}
	for _, section := range sections {
		out.WriteString(marker.mark(section.Anchor) + "\n" + strings.Repeat("#", section.Level) + " " + section.Heading + "\n")
		writeContent(out, marker, section.Blocks, section.Sections)
	}
}
