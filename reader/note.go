package reader

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"awr/output"
)

// NoteKind says what sort of loss a [Note] reports.
type NoteKind string

// The kinds of note. One that was saved as a bare sentence has none.
const (
	NoteBotWall      NoteKind = "bot_wall"
	NoteCharset      NoteKind = "charset"
	NoteEmpty        NoteKind = "empty"
	NoteHTTPStatus   NoteKind = "http_status"
	NoteLoadFailed   NoteKind = "load_failed"
	NoteStillLoading NoteKind = "still_loading"
	NoteHung         NoteKind = "hung"
	NoteMoreOnScroll NoteKind = "more_on_scroll"
	// NoteNotRendered is on a page that needed a browser, but was converted as served.
	NoteNotRendered NoteKind = "not_rendered"
	// NoteUnread is for a frame, or a part of a document, that could not be read.
	NoteUnread NoteKind = "unread"
	// NoteRecognised is for text that was read from a picture.
	NoteRecognised NoteKind = "recognised"
	// NoteRevised says how a document differs from what its program shows, as with tracked changes.
	NoteRevised NoteKind = "revised"
	// NoteLinkedData is on a page whose main content comes from its JSON-LD.
	NoteLinkedData NoteKind = "linked_data"
	// NoteWithheld is for headers that were not sent.
	NoteWithheld NoteKind = "withheld"
	// NoteFragment names the section that the address's fragment leads to.
	NoteFragment NoteKind = "fragment"
	// NoteView says what a view leaves out.
	NoteView NoteKind = "view"
)

// Note says what is missing from a page, and why.
type Note struct {
	Kind NoteKind `json:"kind,omitempty"`
	Text string   `json:"text"`
	// Advice is the next step, if there is one.
	Advice output.Hint `json:"advice,omitempty"`
}

// Notef formats a note of this kind, as [fmt.Sprintf] does.
func (k NoteKind) Notef(format string, args ...any) Note {
	return Note{Kind: k, Text: fmt.Sprintf(format, args...)}
}

// WithAdvice returns the note with a next step. See [output.Hintf].
func (n Note) WithAdvice(format string, args ...any) Note {
	n.Advice = output.Hintf(format, args...)
	return n
}

// Say words the note and its advice for a front end.
func (n Note) Say(dialect output.Dialect) string {
	return strings.TrimSpace(n.Text + " " + dialect.Say(n.Advice))
}

// String words the note as page.md does.
func (n Note) String() string { return n.Say(output.Shell) }

// UnmarshalJSON also takes a bare sentence, which is how [Notes] are written.
func (n *Note) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &n.Text)
	}
	type fields Note
	return json.Unmarshal(data, (*fields)(n))
}

// Notes are those of one page. In JSON they are sentences.
type Notes []Note

// Has reports whether there is a note of a kind.
func (notes Notes) Has(kind NoteKind) bool {
	return slices.ContainsFunc(notes, func(n Note) bool { return n.Kind == kind })
}

// Say words each note for a front end. The result is never nil.
func (notes Notes) Say(dialect output.Dialect) []string {
	said := make([]string, len(notes))
	for i, note := range notes {
		said[i] = note.Say(dialect)
	}
	return said
}

// MarshalJSON writes the notes as page.md words them.
func (notes Notes) MarshalJSON() ([]byte, error) { return json.Marshal(notes.Say(output.Shell)) }

// note records a loss. A page that failed to convert has none to record.
func (p *Page) note(n Note) {
	if p != nil {
		p.Notes = append(p.Notes, n)
	}
}
