package drawn

import (
	"strings"

	"awr/internal/base/text"
)

// Font is one of a page.
type Font struct {
	Name           string
	IsBold, IsMono bool
	// narrow and wide sum the widths of such letters, in the font's size, and count them.
	narrow, wide struct{ sum, count float32 }
	hasCJK       bool
	tallest      float32
}

var (
	boldName = text.Pattern(`(?i)bold|black|heavy|demi|-medi\b|-mediital|-bd|^(cm|ec|sf)(bx|b\d|ssbx|sx)|[a-z]{3}TB\b|T[BZ]I?$`)
	monoName = text.Pattern(`(?i)mono($|[^t])|courier|consol|typewriter|menlo|monaco|sourcecode|firacode|^(cm|ec|sf|t1x|tx)(sl|i)?tt|nimbusmon|lettergothic`)
)

// NewFont takes what a font's name and flags say of it.
func NewFont(name string, isBold bool) *Font {
	if _, rest, isSubset := strings.Cut(name, "+"); isSubset {
		name = rest
	}
	return &Font{Name: name, IsBold: isBold || boldName().MatchString(name), IsMono: monoName().MatchString(name)}
}

func (f *Font) measure(g Glyph) {
	f.tallest = max(f.tallest, g.Height()/g.Pen.Size)
	switch g.Char {
	case 'i', 'l', 't', 'r':
		f.narrow.sum, f.narrow.count = f.narrow.sum+g.Width()/g.Pen.Size, f.narrow.count+1
	case 'a', 'e', 'n', 'o', 'm', 'u':
		f.wide.sum, f.wide.count = f.wide.sum+g.Width()/g.Pen.Size, f.wide.count+1
	default:
		f.hasCJK = f.hasCJK || text.IsCJK(g.Char)
	}
}

// SettleFonts decides which fonts are for code, by the widths of their letters on all pages. One
// that also has CJK characters is not, though its Latin letters are all of one width.
func SettleFonts(pages []*Page) {
	sums := map[string]*Font{}
	for _, page := range pages {
		for _, f := range page.Fonts {
			if sum := sums[f.Name]; sum == nil {
				sums[f.Name] = new(*f)
			} else {
				sum.narrow.sum, sum.narrow.count = sum.narrow.sum+f.narrow.sum, sum.narrow.count+f.narrow.count
				sum.wide.sum, sum.wide.count, sum.hasCJK = sum.wide.sum+f.wide.sum, sum.wide.count+f.wide.count, sum.hasCJK || f.hasCJK
			}
		}
	}
	for _, page := range pages {
		for _, f := range page.Fonts {
			sum := sums[f.Name]
			if f.Name == "" {
				sum = f
			}
			const leastSeen, leastShare = 3, 0.88
			isEven := min(sum.narrow.count, sum.wide.count) >= leastSeen && sum.narrow.sum/sum.narrow.count > leastShare*sum.wide.sum/sum.wide.count
			f.IsMono = f.IsMono || isEven && !sum.hasCJK
		}
	}
}
