package pdfium

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"awr/internal/base/text"
	"awr/reader/internal/formats/pdffile/drawn"
	"awr/reader/internal/formats/unpack"
)

// maxLinks is the most links that are read on one page.
const maxLinks = 2000

// Page is what one draws, and what that lacks.
type Page struct {
	drawn.Page
	// IsScanned is set if it has next to no text but a picture or drawing, and IsGarbled if its
	// fonts do not say which characters they draw.
	IsScanned, IsGarbled, HasMoreLinks bool
	// Size is about how many bytes its text and its links come to.
	Size int
}

// reading is a page on its way out of PDFium, whose y grows upward.
type reading struct {
	*Document
	*Page
	page, textPage handle
	fonts          map[handle]*drawn.Font
	headings       map[int]int
	// pictured is the area of its pictures, and shapes counts its objects.
	pictured float32
	shapes   int
}

// Read returns a page by its number from 1, or nil if it is damaged.
func (d *Document) Read(page int) *Page {
	r := &reading{Document: d, Page: &Page{}, page: d.get("FPDF_LoadPage", d.document, number(page-1)), fonts: map[handle]*drawn.Font{}}
	if r.page == 0 {
		return nil
	}
	links := r.links()
	// Flattening draws filled-in form fields as text, on the page as it is next loaded. It drops the links.
	if d.count("FPDFPage_GetAnnotCount", r.page) > links.count {
		d.call("FPDFPage_Flatten", r.page, 0)
		d.call("FPDF_ClosePage", r.page)
		if r.page = d.get("FPDF_LoadPage", d.document, number(page-1)); r.page == 0 {
			return nil
		}
	}
	defer d.call("FPDF_ClosePage", r.page)
	d.call("FPDF_GetPageBoundingBox", r.page, d.scratch)
	r.Box = d.rectangle()
	r.readTags()
	r.readShapes(r.page, "FPDFPage_CountObjects", "FPDFPage_GetObject", identity, 0)
	glyphs, unknown := r.glyphs()
	const mostInStamp = 80
	r.IsGarbled = unknown > len(glyphs)/4
	r.IsScanned = len(glyphs)+unknown == 0 && (r.pictured > 0 || r.shapes > 20) || len(glyphs) < mostInStamp && r.pictured > 0.7*r.Width()*r.Height()
	r.place(links.all, glyphs)
	if r.Arrange(glyphs); d.err != nil {
		return nil
	}
	for _, run := range r.Runs {
		for i, word := range run.Words {
			if r.Size += len(word.Text) + 1; i == 0 || word.Link != run.Words[i-1].Link {
				r.Size += len(word.Link)
			}
		}
	}
	return r.Page
}

// rectangle reads an FS_RECTF.
func (in *instance) rectangle() drawn.Box {
	return drawn.Between(in.float(0), -in.float(1), in.float(2), -in.float(3))
}

// glyphs returns a page's characters as they were drawn, and counts those that have no meaning.
func (r *reading) glyphs() (glyphs []drawn.Glyph, unknown int) {
	if r.textPage = r.get("FPDFText_LoadPage", r.page); r.textPage == 0 {
		return nil, 0
	}
	defer r.call("FPDFText_ClosePage", r.textPage)
	pens, chars := map[handle]*drawn.Pen{}, r.characters()
	glyphs = make([]drawn.Glyph, 0, len(chars))
	// Each call costs as much as reading a glyph, so none is made that can be spared.
	spacesCount := slices.ContainsFunc(chars, drawn.IsRightToLeft)
	for i, char := range chars {
		last := len(glyphs) - 1
		if r.err != nil {
			break
		}
		if char == '\r' || char == '\n' || unicode.IsSpace(char) && last < 0 {
			continue // PDFium's guess at a line's end. Positions tell better.
		} else if utf16.IsSurrogate(char) && last >= 0 && utf16.IsSurrogate(glyphs[last].Char) {
			glyphs[last].Char = utf16.DecodeRune(glyphs[last].Char, char)
			continue
		}
		g := drawn.Glyph{Char: ' '}
		if spacesCount || !unicode.IsSpace(char) {
			r.call("FPDFText_GetLooseCharBox", r.textPage, number(i), r.scratch)
			g.Box = r.rectangle()
		}
		switch {
		case unicode.IsSpace(char):
			g.Pen = glyphs[last].Pen
		case last >= 0 && isSmall(char) && glyphs[last].Char == chars[i-1] && text.JoinsWords(chars[i-1]) && g.Top == glyphs[last].Top && g.Bottom == glyphs[last].Bottom:
			g.Pen, g.Char = glyphs[last].Pen, char
		default:
			object := r.get("FPDFText_GetTextObject", r.textPage, number(i))
			if pens[object] == nil {
				pens[object] = r.pen(object, number(i))
			}
			g.Pen, g.Char = pens[object], meaningOf(char, pens[object].Font)
		}
		if g.Char == unicode.ReplacementChar {
			unknown++
		} else if g.Char != 0 {
			glyphs = append(glyphs, g)
		}
	}
	return glyphs, unknown
}

func isSmall(char rune) bool { return char >= 'a' && char <= 'z' }

// characters reads them all in one call, unless that leaves some out.
func (r *reading) characters() []rune {
	chars := make([]rune, max(r.count("FPDFText_CountChars", r.textPage), 0))
	buffer := r.get("malloc", number(2*len(chars)+2))
	defer r.call("free", buffer)
	isWhole := buffer != 0 && r.count("FPDFText_GetText", r.textPage, 0, number(len(chars)), buffer) == len(chars)+1
	units := slices.Clone(r.bytes(buffer, 2*len(chars)))
	for i := 0; i < len(chars) && r.err == nil; i++ {
		if isWhole {
			chars[i] = rune(units[2*i]) | rune(units[2*i+1])<<8
		}
		if !isWhole || chars[i] > '~' || chars[i] < '\n' {
			chars[i] = rune(r.count("FPDFText_GetUnicode", r.textPage, number(i))) //nolint:gosec // It has 32 bits.
		}
	}
	return chars
}

// meaningOf returns the character that is meant, 0 for none, or U+FFFD if it is unknown.
func meaningOf(char rune, font *drawn.Font) rune {
	switch {
	case char == 2 || char == 0xfffe || char == '\u00ad':
		return '-' // How PDFium marks a hyphen that ends a line.
	case (char <= 0xff || char>>8 == 0xf0) && (strings.Contains(font.Name, "Wingdings") || strings.Contains(font.Name, "Dingbats")), char == 0xf0a7:
		if sign := unpack.Symbol("wingdings", byte(char)); sign != unicode.ReplacementChar && !strings.ContainsAny(font.Name, "D23") {
			return sign
		}
		return '•'
	case char >= 0xf020 && char <= 0xf0ff && strings.Contains(font.Name, "Symbol"), char == 0xf0b7:
		return unpack.Symbol("symbol", byte(char))
	case char == '\u200b' || char == '\ufeff' || char == '\u200e' || char == '\u200f':
		return 0
	case char < ' ' || char > '~' && unicode.In(char, unicode.Cc, unicode.Co) || char > unicode.MaxRune:
		return unicode.ReplacementChar
	}
	return char
}

// pen reads how a text object is drawn, at one of its characters.
func (r *reading) pen(object, char handle) *drawn.Pen {
	pen := &drawn.Pen{Font: r.font(object)}
	size := math.Float64frombits(r.call("FPDFText_GetFontSize", r.textPage, char))
	r.call("FPDFText_GetMatrix", r.textPage, char, r.scratch)
	a, b, c, d := float64(r.float(0)), float64(r.float(1)), float64(r.float(2)), float64(r.float(3))
	// Its height is at right angles to its baseline, however it is slanted.
	height := size * math.Abs(a*d-b*c) / math.Hypot(a, b)
	if size < 0 {
		a, b = -a, -b
	}
	pen.Size, pen.Turn = max(finite(float32(math.Abs(height))), 0.01), int(math.Round(math.Atan2(b, a)*drawn.Turns/(2*math.Pi))+drawn.Turns)%drawn.Turns
	r.call("FPDFText_GetCharOrigin", r.textPage, char, r.slot(0), r.slot(2))
	if pen.X, pen.Y = r.double(0), -r.double(2); len(r.headings) > 0 && object != 0 {
		pen.Heading = r.headings[r.count("FPDFPageObj_GetMarkedContentID", object)]
	}
	return pen
}

func (r *reading) font(object handle) *drawn.Font {
	const forcesBold = 1 << 18
	font := r.get("FPDFTextObj_GetFont", object)
	if r.fonts[font] == nil {
		r.fonts[font] = drawn.NewFont(r.text("FPDFFont_GetBaseFontName", font), max(r.count("FPDFFont_GetFlags", font), 0)&forcesBold != 0)
		r.Fonts = append(r.Fonts, r.fonts[font])
	}
	return r.fonts[font]
}

// readTags finds the marked content that the document calls headings.
func (r *reading) readTags() {
	const deepest, most = 40, 50_000
	if !r.isTagged {
		return
	}
	tree, left := r.get("FPDF_StructTree_GetForPage", r.page), most
	if tree == 0 {
		return
	}
	defer r.call("FPDF_StructTree_Close", tree)
	r.headings = map[int]int{}
	var walk func(element handle, level, depth int)
	walk = func(element handle, level, depth int) {
		if element == 0 || depth > deepest {
			return
		}
		kind := r.wideText("FPDF_StructElement_GetType", element)
		if own, err := strconv.Atoi(strings.TrimPrefix(kind, "H")); err == nil && own > 0 && kind[0] == 'H' {
			level = own
		}
		for i, count := 0, r.count("FPDF_StructElement_CountChildren", element); i < count && left > 0; i, left = i+1, left-1 {
			if child := r.get("FPDF_StructElement_GetChildAtIndex", element, number(i)); child != 0 {
				walk(child, level, depth+1)
			} else if level > 0 {
				r.headings[r.count("FPDF_StructElement_GetChildMarkedContentID", element, number(i))] = level
			}
		}
	}
	for i := range r.count("FPDF_StructTree_CountChildren", tree) {
		walk(r.get("FPDF_StructTree_GetChildAtIndex", tree, number(i)), 0, 0)
	}
	delete(r.headings, -1)
}

type link struct {
	drawn.Box
	target string
}

type links struct {
	all []link
	// count has those without a target too.
	count int
}

func (r *reading) links() (found links) {
	const position, next = scratchSize/4 - 2, scratchSize/4 - 1
	clear(r.bytes(r.slot(position), 4))
	for ; r.get("FPDFLink_Enumerate", r.page, r.slot(position), r.slot(next)) != 0; found.count++ {
		if r.HasMoreLinks = found.count == maxLinks; r.HasMoreLinks {
			break
		}
		annotation := handle(r.word(next))
		if target := r.target(annotation); target != "" && r.get("FPDFLink_GetAnnotRect", annotation, r.scratch) != 0 {
			found.all = append(found.all, link{r.rectangle(), target})
		}
	}
	return found
}

// target returns a link's address, or "" if it neither has one nor leads to a page.
func (r *reading) target(link handle) string {
	const toPage = 1
	if action := r.get("FPDFLink_GetAction", link); action != 0 && r.count("FPDFAction_GetType", action) != toPage {
		return r.text("FPDFAction_GetURIPath", r.document, action)
	}
	if page := r.pageOf(r.get("FPDFLink_GetDest", r.document, link)); page > 0 {
		return "#page=" + strconv.Itoa(page)
	}
	return ""
}

// place marks the glyphs that each link covers.
func (r *reading) place(links []link, glyphs []drawn.Glyph) {
	for _, l := range links {
		isPlaced := false
		for i := 0; i < len(glyphs) && (i > 0 || r.ctx.Err() == nil); i++ {
			if g := &glyphs[i]; l.Holds(g.Box) && g.Char != ' ' && (g.Link == "" || g.Link == l.target) {
				g.Link, isPlaced = l.target, true
			}
		}
		if !isPlaced && l.target[0] != '#' {
			r.BareLinks, r.Size = append(r.BareLinks, l.target), r.Size+len(l.target)
		}
	}
}
