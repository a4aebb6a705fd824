package reader

import (
	"fmt"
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
	Status  int      `json:"status,omitempty"`
	Notes   Notes    `json:"notes"`
	Regions []Region `json:"regions"`

	// Links and Elements are in the order of their first appearance.
	Links    []Link    `json:"-"`
	Elements []Element `json:"-"`
	// Screenshot is a PNG of the whole page, if one was asked for.
	Screenshot []byte `json:"-"`
	// BotWall names the bot check that stands in place of the page, if one does.
	BotWall string `json:"-"`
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
	// Level is the number of those marks, from 3 to 6.
	Level    int       `json:"level"`
	Blocks   []Block   `json:"blocks,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Block is a piece of markdown.
type Block struct {
	// Type is "paragraph", "list", "table", "code", "quote" or "controls".
	Type     string `json:"type"`
	Markdown string `json:"markdown"`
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
	p.writeHeader(&out, p.Notes.Say(dialect))
	for _, region := range p.Regions {
		out.WriteString("\n## " + region.Name + "\n")
		writeContent(&out, region.Blocks, region.Sections)
	}
	return out.String()
}

func (p *Page) writeHeader(out *strings.Builder, notes []string) {
	host := weburl.Host(p.SourceURL)
	if host == "" {
		host = "local"
	}
	fmt.Fprintf(out, "# %s\n\n- Page ID: %s\n- Host: %s\n- Links: %d\n- Elements: %d\n",
		markdown.Escape(p.Title), p.ID, host, len(p.Links), len(p.Elements))
	writeField(out, "Author", p.Author)
	writeField(out, "Published", p.Published)
	for _, note := range notes {
		writeField(out, "Note", note)
	}
}

func writeField(out *strings.Builder, name, value string) {
	if value != "" {
		out.WriteString("- " + name + ": " + markdown.Escape(text.Printable(value)) + "\n")
	}
}

func writeContent(out *strings.Builder, content []Block, sections []Section) {
	for i, block := range content {
		if i == 0 || block.Type != string(blocks.Controls) || content[i-1].Type != block.Type {
			out.WriteByte('\n')
		}
		out.WriteString(block.Markdown)
		out.WriteByte('\n')
	}
	for _, section := range sections {
		out.WriteString("\n" + strings.Repeat("#", section.Level) + " " + section.Heading + "\n")
		writeContent(out, section.Blocks, section.Sections)
	}
}
