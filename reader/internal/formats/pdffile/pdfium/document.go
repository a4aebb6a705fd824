package pdfium

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"awr/output"
)

// ErrDamaged is the error for a PDF of which nothing can be read.
var ErrDamaged = output.Failed.Errorf("the PDF is damaged or cut short").WithHint("Get the file again, or repair it with a tool such as qpdf.")

// Document is a PDF that is open in a PDFium of its own. It is for one goroutine, and must be closed.
type Document struct {
	*instance
	document handle
	Pages    int
	isTagged bool
}

// Open reads a PDF, until ctx ends.
func Open(ctx context.Context, source []byte) (*Document, error) {
	in, err := newInstance(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	d, copied := &Document{instance: in}, in.get("malloc", number(len(source)))
	if copied != 0 {
		copy(in.bytes(copied, len(source)), source)
		d.document = in.get("FPDF_LoadMemDocument", copied, number(len(source)), 0)
	}
	if d.document != 0 {
		d.Pages, d.isTagged = in.count("FPDF_GetPageCount", d.document), in.get("FPDFCatalog_IsTagged", d.document) != 0
	}
	if d.Pages > 0 {
		return d, nil
	}
	defer d.Close()
	const needsPassword, unknownScheme = 4, 5
	if cause := in.count("FPDF_GetLastError"); cause == needsPassword || cause == unknownScheme {
		return nil, output.Unsupported.Errorf("the PDF is encrypted and needs a password").
			WithHint("Decrypt it first, as with 'qpdf --password=PASSWORD --decrypt in.pdf out.pdf'.")
	}
	return nil, cmp.Or(ctx.Err(), error(ErrDamaged))
}

// Close frees the document's PDFium with all its memory.
func (d *Document) Close() { _ = d.Kill() }

// IsBroken reports whether PDFium has crashed or was stopped.
func (d *Document) IsBroken() bool { return d.err != nil }

// Fact returns one such as "Title".
func (d *Document) Fact(name string) string {
	const nameAt = scratchSize - 64
	copy(d.bytes(d.scratch+nameAt, 64), name+"\x00")
	return d.wideText("FPDF_GetMetaText", d.document, d.scratch+nameAt)
}

// Bookmark is an entry of a document's outline. Level and Page count from 1.
type Bookmark struct {
	Title       string
	Level, Page int
}

// Bookmarks returns those that lead to a page, in their order.
func (d *Document) Bookmarks() (all []Bookmark) {
	const most, deepest = 50_000, 20
	seen := map[handle]bool{}
	var walk func(parent handle, level int)
	walk = func(parent handle, level int) {
		for b := d.get("FPDFBookmark_GetFirstChild", d.document, parent); b != 0 && !seen[b] && len(seen) < most; b = d.get("FPDFBookmark_GetNextSibling", d.document, b) {
			if seen[b] = true; d.pageOf(d.get("FPDFBookmark_GetDest", d.document, b)) > 0 {
				all = append(all, Bookmark{d.wideText("FPDFBookmark_GetTitle", b), level, d.pageOf(d.get("FPDFBookmark_GetDest", d.document, b))})
			}
			if level < deepest {
				walk(b, level+1)
			}
		}
	}
	walk(0, 1)
	return all
}

func (d *Document) pageOf(destination handle) int {
	if destination == 0 {
		return 0
	}
	return d.count("FPDFDest_GetDestPageIndex", d.document, destination) + 1
}

// Picture draws a page in grey, as a PGM file, and returns how many pixels make a point.
func (d *Document) Picture(page int) (picture []byte, scale float32) {
	const usualScale, mostPixels, grey, withAnnotations = 300.0 / 72, 25e6, 1, 1
	loaded := d.get("FPDF_LoadPage", d.document, number(page-1))
	if loaded == 0 {
		return nil, 0
	}
	defer d.call("FPDF_ClosePage", loaded)
	size := func(name string) float64 {
		return max(float64(finite(math.Float32frombits(uint32(d.get(name, loaded))))), 1) //nolint:gosec // It has 32 bits.
	}
	across, down := size("FPDF_GetPageWidthF"), size("FPDF_GetPageHeightF")
	factor := min(usualScale, math.Sqrt(mostPixels/across/down))
	width, height := max(int(across*factor), 1), max(int(down*factor), 1)
	bitmap := d.get("FPDFBitmap_CreateEx", number(width), number(height), grey, 0, 0)
	if bitmap == 0 {
		return nil, 0
	}
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, number(width), number(height), math.MaxUint32)
	d.call("FPDF_RenderPageBitmap", bitmap, loaded, 0, 0, number(width), number(height), 0, withAnnotations)
	pixels, stride := d.get("FPDFBitmap_GetBuffer", bitmap), d.count("FPDFBitmap_GetStride", bitmap)
	picture = fmt.Appendf(nil, "P5\n%d %d\n255\n", width, height)
	for y := range height {
		picture = append(picture, d.bytes(pixels+number(y*stride), width)...)
	}
	if d.err != nil {
		return nil, 0
	}
	return picture, float32(factor)
}
