// Package pdffile turns a PDF into plain HTML, with its text in reading order. PDFium, run as
// WebAssembly with no access to files, says where each character is; the layout is ours.
package pdffile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/budget"
)

// maxLinks is the most links that are read on one page.
const maxLinks = 2000

// maxText is the most bytes of HTML that a PDF may unpack to.
const maxText = 50 << 20

// Unpack returns a PDF as HTML, with its title, its author and a section for each page, and says
// what that lacks. It is safe for concurrent use.
func Unpack(ctx context.Context, data []byte) (page []byte, losses []string, err error) {
	r := &reading{}
	err = withInstance(ctx, func(instance pdfium.Pdfium) error {
		return budget.Run(ctx, len(data), func(b *budget.Budget) error {
			r.Pdfium, r.budget = instance, b
			return r.read(data)
		})
	})
	for _, loss := range []struct {
		pages []int
		note  string
	}{
		{r.scanned, "No text on %s of the PDF: it is scanned or drawn, and awr reads no text in pictures."},
		{r.garbled, "Text is missing on %s of the PDF, whose fonts do not say which characters they draw."},
		{r.damaged, "The PDF is damaged: %s could not be read."},
		{r.crowded, "Some links on %s of the PDF were not read, as there are too many."},
	} {
		if len(loss.pages) > 0 {
			losses = append(losses, fmt.Sprintf(loss.note, text.ListNumbers("page", loss.pages)))
		}
	}
	return r.out.Bytes(), losses, err
}

// reading is one document on its way through PDFium.
type reading struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	budget   *budget.Budget
	out      bytes.Buffer
	// The pages, counted from 1, that lost something.
	scanned, garbled, damaged, crowded []int
}

var errDamaged = output.Failed.Errorf("the PDF is damaged or cut short").WithHint("Get the file again, or repair it with a tool such as qpdf.")

func (r *reading) read(data []byte) error {
	opened, err := r.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return output.Unsupported.Errorf("the PDF is encrypted and needs a password").
			WithHint("Decrypt it first, as with 'qpdf --password=PASSWORD --decrypt in.pdf out.pdf'.")
	} else if err != nil {
		return errDamaged
	}
	r.document = opened.Document
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil {
		return errDamaged
	}
	fmt.Fprintf(&r.out, `<title>%s</title><meta name="author" content="%s"><body>`, r.metadata("Title"), r.metadata("Author"))
	for number := 1; number <= count.PageCount; number++ {
		r.budget.Check()
		fmt.Fprintf(&r.out, `<h2 id="page=%d">Page %[1]d</h2>`, number)
		if err := r.readPage(number); err != nil {
			r.damaged = append(r.damaged, number)
		}
		if r.out.Len() > maxText {
			return output.TooLarge.Errorf("the text of the PDF is larger than the limit of %d MB", maxText>>20)
		}
	}
	if len(r.damaged) == count.PageCount {
		return errDamaged
	}
	return nil
}

// placeholders are what PDF libraries write when they are given no title or author.
var placeholders = []string{"untitled", "anonymous", "unknown", "unspecified"}

func (r *reading) metadata(tag string) string {
	found, err := r.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: tag})
	if err != nil || slices.Contains(placeholders, strings.ToLower(strings.Trim(found.Value, "() "))) {
		return ""
	}
	return html.EscapeString(text.Line(found.Value))
}

func (r *reading) readPage(number int) error {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: number - 1}}
	links := r.links(page)
	// Flattening draws filled-in form fields as text, on the page as it is next loaded. It drops the links.
	if annotations, err := r.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page}); err == nil && annotations.Count > len(links) {
		_, _ = r.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
		flat, err := r.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: r.document, Index: number - 1})
		if err != nil {
			return err
		}
		defer func() { _, _ = r.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: flat.Page}) }()
		page = requests.Page{ByReference: &flat.Page}
	}
	glyphs, unknown, err := r.glyphs(page)
	if err != nil {
		return err
	}
	if unknown > len(glyphs)/4 {
		r.garbled = append(r.garbled, number)
	} else if len(glyphs) == 0 {
		if objects, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page}); err == nil && objects.Count > 0 {
			r.scanned = append(r.scanned, number)
		}
	}
	if len(links) > maxLinks {
		links, r.crowded = links[:maxLinks], append(r.crowded, number)
	}
	unplaced := placeLinks(r.budget, glyphs, links)
	for i, g := range glyphs {
		if i == 0 || g.link != glyphs[i-1].link || !g.level(glyphs[i-1].box) || g.gap(glyphs[i-1].box) > runGap*g.height() {
			r.budget.Spend(len(g.link), "the addresses of its links")
		}
	}
	writePage(&r.out, glyphs)
	for _, target := range unplaced {
		fmt.Fprintf(&r.out, `<p><a href="%s">Link</a></p>`, html.EscapeString(target))
	}
	return nil
}

// glyphs returns a page's characters as they were drawn, and counts those that have no meaning.
func (r *reading) glyphs(page requests.Page) (glyphs []glyph, unknown int, err error) {
	loaded, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, 0, err
	}
	defer func() { _, _ = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return nil, 0, err
	}
	spaced := false
	for i := range count.Count {
		r.budget.Check()
		code, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: loaded.TextPage, Index: i})
		if err != nil {
			return nil, 0, err
		}
		char, last := rune(code.Unicode), len(glyphs)-1
		switch {
		case char == '\r' || char == '\n':
			continue // PDFium's guess at a line's end. Positions tell better.
		case unicode.IsSpace(char):
			spaced = true
			continue
		case char == 2 || char == 0xfffe || char == '\u00ad':
			char = '-' // How PDFium marks a hyphen that ends a line.
		case char == '\uf0b7' || char == '\uf0a7':
			char = '•' // In the Symbol and Wingdings fonts.
		case utf16.IsSurrogate(char) && last >= 0 && utf16.IsSurrogate(glyphs[last].char):
			glyphs[last].char = utf16.DecodeRune(glyphs[last].char, char)
			continue
		case unicode.In(char, unicode.Cc, unicode.Co) || char == unicode.ReplacementChar:
			unknown++
			continue
		}
		place, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: loaded.TextPage, Index: i})
		if err != nil {
			return nil, 0, err
		}
		g := glyph{box: boxOf(place.Rect), char: char, spaced: spaced}
		if last >= 0 && g.bottom == glyphs[last].bottom && g.top == glyphs[last].top {
			g.turn = glyphs[last].turn // Asking for each glyph is slow.
		} else if angle, err := r.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: loaded.TextPage, Index: i}); err == nil && angle.CharAngle > 0 {
			g.turn = int(math.Round(float64(angle.CharAngle)*turns/(2*math.Pi))) % turns
		}
		glyphs, spaced = append(glyphs, g), false
	}
	return glyphs, unknown, nil
}

func boxOf(r structs.FPDF_FS_RECTF) box {
	return box{min(r.Left, r.Right), max(r.Left, r.Right), min(r.Bottom, r.Top), max(r.Bottom, r.Top)}
}

type link struct {
	box
	target string
}

func (r *reading) links(page requests.Page) []link {
	var links []link
	for position := 0; len(links) <= maxLinks; {
		next, err := r.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: page, StartPos: position})
		if err != nil || next.Link == nil || next.NextStartPos == nil {
			break
		}
		position = *next.NextStartPos
		area, err := r.FPDFLink_GetAnnotRect(&requests.FPDFLink_GetAnnotRect{Link: *next.Link})
		if target := r.target(*next.Link); err == nil && area.Rect != nil && target != "" {
			r.budget.Spend(len(target), "the addresses of its links")
			links = append(links, link{boxOf(*area.Rect), target})
		}
	}
	return links
}

// target returns a link's address, or "" if it neither has one nor leads to a page.
func (r *reading) target(link references.FPDF_LINK) string {
	if action, err := r.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link}); err == nil && action.Action != nil {
		uri, err := r.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: r.document, Action: *action.Action})
		if err == nil && uri.URIPath != nil {
			return *uri.URIPath
		}
		kind, err := r.FPDFAction_GetType(&requests.FPDFAction_GetType{Action: *action.Action})
		if err != nil || kind.Type != enums.FPDF_ACTION_ACTION_GOTO {
			return ""
		}
	}
	place, err := r.FPDFLink_GetDest(&requests.FPDFLink_GetDest{Document: r.document, Link: link})
	if err != nil || place.Dest == nil {
		return ""
	}
	page, err := r.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: r.document, Dest: *place.Dest})
	if err != nil || page.Index < 0 {
		return ""
	}
	return "#page=" + strconv.Itoa(page.Index+1)
}

// placeLinks marks the glyphs that each link covers, and returns the links that cover none.
func placeLinks(b *budget.Budget, glyphs []glyph, links []link) (unplaced []string) {
	for _, l := range links {
		b.Check()
		placed := false
		for i := range glyphs {
			if x, y := glyphs[i].middle(); x >= l.left && x <= l.right && y >= l.bottom && y <= l.top && (glyphs[i].link == "" || glyphs[i].link == l.target) {
				glyphs[i].link, placed = l.target, true
			}
		}
		if !placed {
			unplaced = append(unplaced, l.target)
		}
	}
	return unplaced
}
