package pdffile

import (
	"context"
	"slices"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/reader/internal/formats/ocr"
	"awr/reader/internal/formats/pdffile/drawn"
	"awr/reader/internal/formats/pdffile/pdfium"
)

// prepareToRecognise draws a page that has no text to read. It returns what fills the page from that
// picture and reports whether it did, or nil if there is no need or no Tesseract.
func (r *reading) prepareToRecognise(document *pdfium.Document, page *pdfium.Page, number int, fail func(error)) func(context.Context) bool {
	if page == nil || !page.IsScanned && !page.IsGarbled {
		return nil
	}
	engine, err := r.recogniser()
	if err != nil {
		fail(err)
	}
	if engine == nil {
		return nil
	}
	r.job.Allow(ocr.TimePerPage)
	picture, scale := document.Picture(number)
	if picture == nil {
		return nil
	}
	return func(ctx context.Context) bool {
		words, err := engine.Read(ctx, picture)
		runs, known := runsOf(words, scale), 0
		for _, run := range page.Runs {
			known += len(run.Words)
		}
		if err != nil || len(words) <= known && !page.IsGarbled || len(words) == 0 {
			page.IsScanned = page.IsScanned && known == 0 // It is a picture with a caption.
			return false
		}
		width, height := page.Width(), page.Height()
		page.Page = drawn.Page{Box: drawn.Box{Right: width, Bottom: height}, Runs: runs, BareLinks: page.BareLinks}
		return true
	}
}

// runsOf gives most lines the usual size, as their heights depend on the letters that they have.
func runsOf(words []ocr.Word, scale float32) (runs []drawn.Run) {
	if len(words) == 0 {
		return nil
	}
	const larger, cellGap = 1.3, 1.2
	heights, font := make([]int, len(words)), &drawn.Font{}
	for i, w := range words {
		heights[i] = max(w.Bottom-w.Top, 1)
	}
	slices.Sort(heights)
	usual := float32(heights[len(heights)/2]) / scale
	for i, w := range words {
		size, middle := float32(w.Bottom-w.Top)/scale, float32(w.Top+w.Bottom)/2/scale
		if size < larger*usual {
			size = usual
		}
		word := drawn.Word{
			Box:  drawn.Box{Left: float32(w.Left) / scale, Top: middle - size/2, Right: float32(w.Right) / scale, Bottom: middle + size/2},
			Text: w.Text, Pen: &drawn.Pen{Font: font, Size: size, Y: middle}, Order: i, IsSpaced: true,
		}
		last := len(runs) - 1
		if i == 0 || w.Line != words[i-1].Line || word.Gap(runs[last].Box) > cellGap*size {
			runs = append(runs, drawn.Run{Box: word.Box, Words: []drawn.Word{word}})
			continue
		}
		// Tesseract parts Chinese, Japanese and Korean into single signs.
		first, _ := utf8.DecodeRuneInString(w.Text)
		word.IsSpaced = !text.IsUnspaced(first) && (!text.IsCJK(first) || word.Gap(runs[last].Box) > size/3)
		runs[last] = drawn.Run{Box: runs[last].Union(word.Box), Words: append(runs[last].Words, word)}
	}
	return runs
}
