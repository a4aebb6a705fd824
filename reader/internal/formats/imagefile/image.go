// Package imagefile reads the text in a picture.
package imagefile

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg" // For its size.
	_ "image/png"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/formats/ocr"
	"awr/reader/internal/formats/unpack"
)

const maxPixels = 100_000_000

// Looks recognises PNG, JPEG and TIFF.
func Looks(source []byte) bool {
	for _, signature := range []string{"\x89PNG\r\n\x1a\n", "\xff\xd8\xff", "II*\x00", "MM\x00*"} {
		if bytes.HasPrefix(source, []byte(signature)) && len(source) > 32 {
			return true
		}
	}
	return false
}

// Unpack implements [unpack.Func].
func Unpack(ctx context.Context, job *unpack.Job) error {
	engine, err := ocr.For(ctx, job.Languages)
	if err != nil {
		return err
	} else if engine == nil {
		return output.Unsupported.Errorf("cannot convert a picture").WithHint("%s", ocr.HowToInstall)
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(job.Source)); err == nil && size.Width*size.Height > maxPixels {
		return output.TooLarge.Errorf("the picture is larger than the limit of %d megapixels", maxPixels/1_000_000).WithHint("Scale it down.")
	}
	job.Allow(ocr.TimePerPage)
	words, err := engine.Read(ctx, job.Source)
	if err != nil {
		return err
	}
	var paragraph strings.Builder
	for i, word := range words {
		paragraph.WriteString(word.Text)
		if i+1 == len(words) || words[i+1].Paragraph != word.Paragraph {
			job.Out.Paragraph(unpack.Escape(paragraph.String()))
			paragraph.Reset()
		} else if last, _ := utf8.DecodeLastRuneInString(word.Text); words[i+1].Line != word.Line {
			paragraph.WriteByte('\n')
		} else if !text.IsUnspaced(last) {
			paragraph.WriteByte(' ')
		}
	}
	job.Notef(unpack.Recognised, "The source is a picture. Its text was recognised, and may have errors.").Advice = engine.Advice()
	return nil
}
