package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Setting is something that a caller can set, with a value after a space if one is meant:
// "timeout", "render always". It is a flag in the shell and a field over HTTP, so only a
// [Dialect] spells it.
type Setting string

// Hint is a next step, in words that no front end has spelled yet.
type Hint []Phrase

// Phrase is a run of text, or a setting.
type Phrase struct {
	Text    string  `json:"text,omitempty"`
	Setting Setting `json:"setting,omitempty"`
	// Clause numbers the optional part of the hint that it belongs to, or is 0.
	Clause int `json:"clause,omitempty"`
}

// Hintf formats a hint as [fmt.Sprintf] does, but keeps each [Setting] among args as data. A clause
// of the format between « and » is left out by a front end that lacks a setting in it. One that
// lacks any other gives no hint.
func Hintf(format string, args ...any) (hint Hint) {
	mark := rand.Text() // No argument can hold it.
	args = slices.Clone(args)
	for i, arg := range args {
		if setting, ok := arg.(Setting); ok {
			args[i] = mark + "=" + string(setting) + mark + " "
		}
	}
	format = strings.NewReplacer("«", mark+"(", "»", mark+")").Replace(format)
	clause, clauses := 0, 0
	for piece := range strings.SplitSeq(" "+fmt.Sprintf(format, args...), mark) {
		switch piece[0] {
		case '=':
			hint = append(hint, Phrase{Setting: Setting(piece[1:]), Clause: clause})
			continue
		case '(':
			clauses++
			clause = clauses
		case ')':
			clause = 0
		}
		if piece = piece[1:]; piece != "" {
			hint = append(hint, Phrase{Text: piece, Clause: clause})
		}
	}
	return hint
}

// Command spells a whole command for a person to run, which is the same in every front end.
func Command(format string, args ...any) string { return "awr " + Shell.Say(Hintf(format, args...)) }

// Dialect is how one front end words hints. The zero value is the shell's.
type Dialect struct {
	// Spell returns a setting's name there, with its value if it has one, or "" if it lacks it.
	Spell func(name, value string) string
	// Usual replaces the hints that kinds of error have by default.
	Usual map[Kind]Hint
}

// Shell spells every setting as a flag.
var Shell Dialect

// Flag spells a setting as the shell does.
func Flag(name, value string) string { return strings.TrimSpace("--" + name + " " + value) }

// Say words a hint.
func (d Dialect) Say(hint Hint) string {
	spell, words, lacking := d.Spell, make([]string, len(hint)), map[int]bool{}
	if spell == nil {
		spell = Flag
	}
	for i, phrase := range hint {
		if words[i] = phrase.Text; phrase.Setting != "" {
			name, value, _ := strings.Cut(string(phrase.Setting), " ")
			words[i] = spell(name, value)
			lacking[phrase.Clause] = lacking[phrase.Clause] || words[i] == ""
		}
	}
	for i, phrase := range hint {
		if lacking[0] || lacking[phrase.Clause] {
			words[i] = ""
		}
	}
	return strings.TrimSpace(strings.Join(words, ""))
}

// HintOf returns what a user of this front end can do about an error, or "".
func (d Dialect) HintOf(err error) string {
	if own, ok := OwnHint(err); ok {
		return d.Say(own)
	}
	kind := KindOf(err)
	return cmp.Or(d.Say(d.Usual[kind]), d.Say(kinds[kind].hint))
}

// HintOf returns what the user of a shell can do about an error, or "".
func HintOf(err error) string { return Shell.HintOf(err) }

// OwnHint returns the hint that an error has in place of its kind's.
func OwnHint(err error) (_ Hint, ok bool) {
	if e, isKnown := errors.AsType[*Error](err); isKnown && e.hinted {
		return e.hint, true
	}
	return nil, false
}

// WithHint replaces the next step that the error's kind would suggest. See [Hintf].
func (e *Error) WithHint(format string, args ...any) *Error { return e.Hinting(Hintf(format, args...)) }

// Hinting is [Error.WithHint] for a hint that is made already.
func (e *Error) Hinting(hint Hint) *Error {
	return &Error{kind: e.kind, cause: e.cause, hint: hint, hinted: true}
}

// WithHintOf gives the error the next step of another, which it stands for.
func (e *Error) WithHintOf(other error) *Error {
	if own, ok := OwnHint(other); ok {
		return e.Hinting(own)
	} else if kind := KindOf(other); kind != e.kind {
		return e.Hinting(kinds[kind].hint)
	}
	return e
}
