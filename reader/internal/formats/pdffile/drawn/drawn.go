// Package drawn describes what a PDF's page draws, and gathers its glyphs into upright words.
package drawn

// Box is an area of a page, in points from its top left.
type Box struct{ Left, Top, Right, Bottom float32 }

// Width is the box's extent across the page.
func (b Box) Width() float32 { return b.Right - b.Left }

// Height is its extent down the page.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Middle returns its centre.
func (b Box) Middle() (x, y float32) { return (b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2 }

// Union returns the box around two.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Holds reports whether the middle of another box is in b.
func (b Box) Holds(o Box) bool {
	x, y := o.Middle()
	return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom
}

// IsLevel reports whether two boxes are on one line.
func (b Box) IsLevel(o Box) bool {
	return min(b.Bottom, o.Bottom)-max(b.Top, o.Top) >= 0.55*min(b.Height(), o.Height())
}

// Gap is the distance between two boxes across the page, which is negative if they overlap.
func (b Box) Gap(o Box) float32 { return max(o.Left-b.Right, b.Left-o.Right) }

// Between returns the box that has two points for corners.
func Between(x1, y1, x2, y2 float32) Box {
	return Box{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)}
}

// Turns is how many rotations of text are told apart.
const Turns = 8

// Pen is how a piece of text is drawn.
type Pen struct {
	Font *Font
	Size float32
	// X and Y are a point of its baseline, and Turn its rotation to the left.
	X, Y float32
	Turn int
	// Heading is the level that the document's tags give it, or 0.
	Heading int
}

// Glyph is a character, or a space. The letters of a ligature share their box.
type Glyph struct {
	Box
	Char rune
	Pen  *Pen
	Link string
}

// Word is glyphs in one style with no space between them, in the order in which they are read.
type Word struct {
	Box
	Text, Link string
	*Pen
	// Order is its place among the words as they were drawn.
	Order int
	// IsSpaced is set after a space, EndsSpaced before one that ends a line, and Leads before a row of dots.
	IsSpaced, EndsSpaced, Leads bool
}

// Run is words that follow each other closely on a line.
type Run struct {
	Box
	Words []Word
}

// Page is one as it is read: upright, and mirrored if its script runs from the right.
type Page struct {
	Box
	Runs []Run
	// Aslant is text at an angle to the rest, such as a stamp in the margin.
	Aslant []Run
	// Rules are lines across or down, Shades filled rectangles, and Dots shapes that may be bullets.
	Rules, Shades, Dots []Box
	Fonts               []*Font
	// BareLinks are the addresses of links that cover no text.
	BareLinks []string
}
