package unpack

import (
	"html"
	"strings"
)

// Style is how some text is set.
type Style struct {
	Bold, Italic, Struck, Code, Raised, Lowered bool
	Link                                        string
}

// Line builds the markup of a paragraph. Neighbours in one style share their tags.
type Line struct {
	markup strings.Builder
	style  Style
}

// Write adds text.
func (l *Line) Write(s string, style Style) {
	if s != "" {
		l.restyle(style)
		l.markup.WriteString(strings.ReplaceAll(html.EscapeString(s), "\n", "<br>"))
	}
}

// Markup adds what is markup already, within any link.
func (l *Line) Markup(markup, link string) {
	if markup != "" {
		l.restyle(Style{Link: link})
		l.markup.WriteString(markup)
	}
}

func (l *Line) String() string {
	l.restyle(Style{})
	return l.markup.String()
}

func (s Style) tags() (tags [6]string) {
	for i, isSet := range [...]bool{s.Struck, s.Bold, s.Italic, s.Raised, s.Lowered, s.Code} {
		if isSet {
			tags[i] = [...]string{"s", "b", "i", "sup", "sub", "code"}[i]
		}
	}
	return tags
}

func (l *Line) restyle(next Style) {
	if next == l.style {
		return
	}
	was, now, shared := l.style.tags(), next.tags(), 0
	for next.Link == l.style.Link && shared < len(now) && was[shared] == now[shared] {
		shared++
	}
	for i := len(was) - 1; i >= shared; i-- {
		if was[i] != "" {
			l.markup.WriteString("</" + was[i] + ">")
		}
	}
	if next.Link != l.style.Link && l.style.Link != "" {
		l.markup.WriteString("</a>")
	}
	if next.Link != l.style.Link && next.Link != "" {
		l.markup.WriteString(`<a href="` + html.EscapeString(next.Link) + `">`)
	}
	for _, tag := range now[shared:] {
		if tag != "" {
			l.markup.WriteString("<" + tag + ">")
		}
	}
	l.style = next
}

// NoteMarker returns the markup that points to a footnote. Its label must be letters and digits.
func NoteMarker(label string) string {
	return `<sup><a href="#note-` + label + `">` + label + "</a></sup>"
}

// Footnote writes what a [NoteMarker] points to.
func (h *HTML) Footnote(label, markup string) {
	h.Block(`<ol><li id="note-` + label + `">` + markup + "</li></ol>")
}
