package reader

import (
	"context"
	"time"

	"awr/internal/base/text"
	"awr/reader/internal/decode"
	"awr/reader/internal/pdf"
)

// fromPDF converts a PDF by way of HTML, so that it gets the same IDs and escapes as any page.
func (c *conversion) fromPDF(ctx context.Context, s source) (*Page, error) {
	started := time.Now()
	if err := pdf.Prepare(ctx); err != nil {
		return nil, err
	}
	c.deadline = c.deadline.Add(time.Since(started))
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	document, err := pdf.Convert(ctx, s.body)
	if err != nil {
		return nil, err
	}
	d, err := c.build(ctx, s, &decode.Text{Format: decode.PDF, UTF8: document.HTML, Charset: "utf-8"})
	if err != nil {
		return nil, err
	}
	for _, loss := range []struct {
		pages []int
		note  string
	}{
		{document.Scanned, "No text on %s of the PDF: it is scanned or drawn, and awr reads no text in pictures."},
		{document.Garbled, "Text is missing on %s of the PDF, whose fonts do not say which characters they draw."},
		{document.Damaged, "The PDF is damaged: %s could not be read."},
		{document.Crowded, "Some links on %s of the PDF were not read, as there are too many."},
	} {
		if len(loss.pages) > 0 {
			d.note(NoteUnread.Notef(loss.note, text.ListNumbers("page", loss.pages)))
		}
	}
	return d.Page, nil
}
