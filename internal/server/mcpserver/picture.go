package mcpserver

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

const (
	// longestSide is far below the 8,000 pixels at which a client fails, because models shrink
	// a longer picture until its text cannot be read.
	longestSide = 2000
	// partSide bounds the parts of a side that is longer.
	partSide = 1500
	// partOverlap lets a line of text on a cut be whole in one of the two parts.
	partOverlap = 50
)

// cutIntoParts covers a picture in reading order. Parts are cut and not scaled, so text stays
// legible and a point in one is still a point of the page.
func cutIntoParts(width, height int) (parts []image.Rectangle) {
	for _, rows := range cutSide(height) {
		for _, columns := range cutSide(width) {
			parts = append(parts, image.Rect(columns[0], rows[0], columns[1], rows[1]))
		}
	}
	return parts
}

// cutSide returns the start and the end of spans that are about equal, so that none is a sliver.
func cutSide(length int) (spans [][2]int) {
	if length <= longestSide {
		return [][2]int{{0, length}}
	}
	const stride = partSide - partOverlap
	rest := length - partOverlap
	count := (rest + stride - 1) / stride
	for i := range count {
		spans = append(spans, [2]int{rest * i / count, rest*(i+1)/count + partOverlap})
	}
	return spans
}

// compressed is a part that fits in a result by itself.
type compressed struct {
	data      []byte
	mediaType string
	// shrunk is how many pixels of the page one of the picture stands for, along a side.
	shrunk int
}

// compress gives up as little as it can: first nothing, then quality, and size last.
func compress(whole image.Image, area image.Rectangle) (compressed, error) {
	part := image.NewRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(part, part.Rect, whole, area.Min, draw.Src)
	var out bytes.Buffer
	if err := png.Encode(&out, part); err != nil || fitsResult(out.Len()) {
		return compressed{out.Bytes(), "image/png", 1}, err
	}
	for shrunk := 1; ; shrunk *= 2 {
		for _, quality := range []int{85, 65, 45} {
			out.Reset()
			if err := jpeg.Encode(&out, part, &jpeg.Options{Quality: quality}); err != nil || fitsResult(out.Len()) {
				return compressed{out.Bytes(), "image/jpeg", shrunk}, err
			}
		}
		half := image.NewRGBA(image.Rect(0, 0, (part.Rect.Dx()+1)/2, (part.Rect.Dy()+1)/2))
		draw.ApproxBiLinear.Scale(half, half.Rect, part, part.Rect, draw.Src, nil)
		part = half
	}
}
