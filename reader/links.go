package reader

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/markdown"
)

// LinkStyle says how a view writes links.
type LinkStyle string

// The styles. The default is LinksAsIDs.
const (
	LinksAsIDs LinkStyle = "ids"
	// LinksInline writes them as markdown does, with their addresses.
	LinksInline LinkStyle = "inline"
	// LinksNone leaves only their words.
	LinksNone LinkStyle = "none"
)

func (s LinkStyle) normal() LinkStyle {
	return LinkStyle(strings.ToLower(string(cmp.Or(s, LinksAsIDs))))
}

// Validate reports a style that is unknown.
func (s LinkStyle) Validate() error {
	if !slices.Contains([]LinkStyle{LinksAsIDs, LinksInline, LinksNone}, s.normal()) {
		return output.Usage.Errorf("unknown style of links %q", string(s)).WithHint("Use ids, inline or none.")
	}
	return nil
}

// restyled returns a copy of the page with its links in a style, and without the parts that are named.
func (p *Page) restyled(style LinkStyle, without ...Part) *Page {
	if style = style.normal(); style == LinksAsIDs && len(without) == 0 {
		return p
	}
	r := restyler{style: style, without: without, links: map[string]Link{}}
	for _, link := range p.Links {
		r.links["["+link.ID+"]"] = link
	}
	copied := *p
	copied.Regions = slices.Clone(p.Regions)
	for i, region := range p.Regions {
		copied.Regions[i].Blocks, copied.Regions[i].Sections = r.content(region.Blocks, region.Sections)
	}
	return &copied
}

type restyler struct {
	style   LinkStyle
	without []Part
	links   map[string]Link
}

func (r restyler) content(blocks []Block, sections []Section) ([]Block, []Section) {
	blocks, sections = slices.Clone(blocks), slices.Clone(sections)
	for i, b := range blocks {
		blocks[i].Markdown, blocks[i].Marks = r.rewrite(b.Markdown, b.Marks)
	}
	for i, s := range sections {
		sections[i].Heading, sections[i].Marks = r.rewrite(s.Heading, s.Marks)
		sections[i].Blocks, sections[i].Sections = r.content(s.Blocks, s.Sections)
	}
	return slices.DeleteFunc(blocks, func(b Block) bool { return text.IsBlank(b.Markdown) }), sections
}

var escapeTarget = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "|", "%7C", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C")

func (r restyler) rewrite(written string, marks markdown.Marks) (string, markdown.Marks) {
	var (
		out  []byte
		kept markdown.Marks
	)
	add := func(part Part, piece string) {
		kept, out = append(kept, markdown.Mark{Part: part, From: len(out), To: len(out) + len(piece)}), append(out, piece...)
	}
	at := 0
	for _, m := range marks.Slice(0, len(written)) {
		out, at = append(out, written[at:m.From]...), m.To
		piece, end := written[m.From:m.To], 0
		if len(kept) > 0 {
			end = kept[len(kept)-1].To
		}
		isRestyled := m.Part == PartLinkID && r.style != LinksAsIDs
		if !isRestyled && !slices.Contains(r.without, m.Part) {
			add(m.Part, piece)
			continue
		}
		hadSpace := len(out) > end && out[len(out)-1] == ' '
		if hadSpace {
			out = out[:len(out)-1]
		}
		link, isKnown := r.links[piece]
		if !isRestyled || r.style == LinksNone || !isKnown {
			continue
		}
		if start := startOf(link.Text, out, kept); start < 0 {
			add(PartLinkID, strings.TrimPrefix(" [↗]("+escapeTarget.Replace(link.URL)+")", map[bool]string{false: " "}[hadSpace]))
		} else {
			first := len(kept)
			for ; first > 0 && kept[first-1].From >= start; first-- {
				kept[first-1].From, kept[first-1].To = kept[first-1].From+1, kept[first-1].To+1
			}
			out, kept = slices.Insert(out, start, '['), slices.Insert(kept, first, markdown.Mark{Part: markdown.Syntax, From: start, To: start + 1})
			add(PartLinkID, "]("+escapeTarget.Replace(link.URL)+")")
		}
	}
	return string(append(out, written[at:]...)), kept
}

// startOf returns where a link's words start, if some markdown ends with them, or else -1.
func startOf(words string, written []byte, marks markdown.Marks) int {
	at, left, closers := len(written), len(words), 0
	for at > 0 && (left > 0 || closers > 0) {
		if last := len(marks) - 1; last >= 0 && marks[last].To == at {
			syntax := string(written[marks[last].From:at])
			if marks[last].Part != markdown.Syntax || strings.Trim(syntax, "*`~\\ ") != "" {
				return -1
			} else if syntax != `\` {
				closers = 1 - closers // Emphasis and code come in pairs.
			}
			at, marks = marks[last].From, marks[:last]
		} else if left == 0 || written[at-1] != words[left-1] {
			return -1
		} else {
			at, left = at-1, left-1
		}
	}
	// After these, a bracket would be a picture or no bracket.
	if words == "" || left > 0 || closers > 0 || at > 0 && (written[at-1] == '!' || written[at-1] == '\\') {
		return -1
	}
	return at
}
