// Package ocr reads the text in pictures with Tesseract, if that is installed.
package ocr

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"awr/internal/base/text"
	"awr/output"
)

// TimePerPage is added to a conversion's limit for each page that is recognised.
const TimePerPage = 30 * time.Second

// HowToInstall is the advice where there is no Tesseract.
const HowToInstall = "Install Tesseract to read it, as with 'apt install tesseract-ocr' or 'brew install tesseract'."

// slots keeps a batch from starting more programs than there are cores.
var slots = sync.OnceValue(func() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) })

var languageList = text.Pattern(`^[A-Za-z][\w/]*(?:[+, ]+[A-Za-z][\w/]*)*$`)

// IsLanguageList reports whether a setting has the form of "eng" or "kor+eng".
func IsLanguageList(s string) bool { return languageList().MatchString(s) }

// Engine is a Tesseract that has some languages.
type Engine struct {
	Path      string
	Languages []string
}

// Find returns the installed Tesseract with all its languages, or nil.
func Find(ctx context.Context) *Engine {
	path, err := exec.LookPath("tesseract")
	if err != nil {
		return nil
	}
	listed, err := exec.CommandContext(ctx, path, "--list-langs").Output()
	if err != nil {
		return nil
	}
	_, list, _ := strings.Cut(string(listed), "\n")
	return &Engine{path, slices.DeleteFunc(strings.Fields(list), func(name string) bool { return name == "osd" })}
}

// For returns a Tesseract that reads the listed languages, or by default English. It is nil if none is installed.
func For(ctx context.Context, languages string) (*Engine, error) {
	installed := Find(ctx)
	if installed == nil {
		return nil, ctx.Err()
	}
	e := &Engine{Path: installed.Path}
	for _, name := range strings.FieldsFunc(cmp.Or(languages, "eng"), func(r rune) bool { return strings.ContainsRune("+, ", r) }) {
		at := slices.IndexFunc(installed.Languages, func(own string) bool { return strings.EqualFold(own, name) })
		if at < 0 {
			return nil, output.Unsupported.Errorf("the text is in pictures, and Tesseract lacks the language %q: it has %s", name, cmp.Or(strings.Join(installed.Languages, ", "), "none")).
				WithHint("Install it by its code of three letters, as with 'apt install tesseract-ocr-kor'«, or name another with %s».", output.Setting("ocr-lang"))
		}
		e.Languages = append(e.Languages, installed.Languages[at])
	}
	return e, nil
}

// Advice says what to do if the text is wrong.
func (e *Engine) Advice() output.Hint {
	return output.Hintf("It was read as %s«: if it is in another language, set %s».", strings.Join(e.Languages, "+"), output.Setting("ocr-lang"))
}

// Word is one that was recognised. Its height is that of its line, in pixels from the top.
type Word struct {
	Text                     string
	Page, Paragraph, Line    int
	Left, Right, Top, Bottom int
}

// Read returns the words of a picture in reading order. The caller must know it to be a picture,
// since Tesseract takes anything else for a list of files to open.
func (e *Engine) Read(ctx context.Context, picture []byte) ([]Word, error) {
	select {
	case slots() <- struct{}{}:
		defer func() { <-slots() }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	command := exec.CommandContext(ctx, e.Path, "stdin", "stdout", "-l", strings.Join(e.Languages, "+"), "--psm", "1", "-c", "tessedit_create_tsv=1") //nolint:gosec // Tesseract listed them.
	// Its own threads cost more than they gain.
	command.Stdin, command.Env = bytes.NewReader(picture), append(os.Environ(), "OMP_THREAD_LIMIT=1")
	table, err := command.Output()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(output.Failed.Errorf("Tesseract could not read the picture: %w", err)))
	}
	return parse(string(table)), nil
}

// parse reads Tesseract's table, which has a row for each page, block, paragraph, line and word.
func parse(table string) (words []Word) {
	const paragraphLevel, lineLevel, wordLevel = 3, 4, 5
	var open Word
	for row := range strings.Lines(table) {
		fields := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(fields) < 12 {
			continue
		}
		number := func(at int) int {
			value, _ := strconv.Atoi(fields[at])
			return value
		}
		switch number(0) {
		case paragraphLevel:
			open.Page, open.Paragraph = number(1), open.Paragraph+1
		case lineLevel:
			open.Line, open.Top, open.Bottom = open.Line+1, number(7), number(7)+number(9)
		case wordLevel:
			if open.Text, open.Left, open.Right = strings.TrimSpace(fields[11]), number(6), number(6)+number(8); open.Text != "" {
				words = append(words, open)
			}
		}
	}
	return words
}
