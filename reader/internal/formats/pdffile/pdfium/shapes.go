package pdfium

import "awr/reader/internal/formats/pdffile/drawn"

const (
	// A page with more objects, or a path with more segments, is a drawing.
	maxShapes, maxSegments, maxNesting = 30_000, 4000, 8
	// thickest is the widest line, and largestDot the largest bullet, in points.
	thickest, largestDot = 3.1, 8
)

// matrix maps points as a PDF's does.
type matrix [6]float32

var identity = matrix{1, 0, 0, 1, 0, 0}

func (m matrix) apply(x, y float32) (float32, float32) {
	return finite(m[0]*x + m[2]*y + m[4]), finite(m[1]*x + m[3]*y + m[5])
}

func (m matrix) box(x1, y1, x2, y2 float32) drawn.Box {
	x1, y1 = m.apply(x1, y1)
	x2, y2 = m.apply(x2, y2)
	return drawn.Between(x1, -y1, x2, -y2)
}

// matrixOf returns an object's own, followed by outer.
func (r *reading) matrixOf(object handle, outer matrix) (m matrix) {
	r.call("FPDFPageObj_GetMatrix", object, r.scratch)
	turn := matrix{outer[0], outer[1], outer[2], outer[3]}
	m[0], m[1] = turn.apply(r.float(0), r.float(1))
	m[2], m[3] = turn.apply(r.float(2), r.float(3))
	m[4], m[5] = outer.apply(r.float(4), r.float(5))
	return m
}

// readShapes reads the objects of a page or a form, with the functions that count and get them.
func (r *reading) readShapes(parent handle, counter, getter string, outer matrix, depth int) {
	const path, picture, form = 2, 3, 5
	for i, count := 0, r.count(counter, parent); i < count && r.shapes < maxShapes && r.err == nil; i++ {
		object := r.get(getter, parent, number(i))
		switch kind := r.count("FPDFPageObj_GetType", object); {
		case kind == form && depth < maxNesting:
			r.readShapes(object, "FPDFFormObj_CountObjects", "FPDFFormObj_GetObject", r.matrixOf(object, outer), depth+1)
		case kind == path || kind == picture:
			r.shapes++
			r.call("FPDFPageObj_GetBounds", object, r.slot(0), r.slot(1), r.slot(2), r.slot(3))
			if bounds := outer.box(r.float(0), r.float(1), r.float(2), r.float(3)); kind == picture {
				r.pictured += bounds.Width() * bounds.Height()
			} else {
				r.readPath(object, bounds, outer)
			}
		}
	}
}

func (r *reading) readPath(path handle, bounds drawn.Box, outer matrix) {
	const curve, move = 1, 2
	short, long := min(bounds.Width(), bounds.Height()), max(bounds.Width(), bounds.Height())
	if long <= largestDot && short > 1.5 && short > 0.8*long {
		r.Dots = append(r.Dots, bounds)
		return
	} else if short <= thickest {
		r.addRule(bounds)
		return
	}
	count := r.count("FPDFPath_CountSegments", path)
	r.call("FPDFPath_GetDrawMode", path, r.slot(0), r.slot(1))
	isFilled, isStroked := r.word(0) != 0, r.word(1) != 0
	if r.shapes += count / 5; count > maxSegments {
		return
	}
	m := r.matrixOf(path, outer)
	var (
		x, y     float32
		outline  drawn.Box
		isSquare bool
	)
	for i := range count {
		segment := r.get("FPDFPath_GetPathSegment", path, number(i))
		kind := r.count("FPDFPathSegment_GetType", segment)
		r.call("FPDFPathSegment_GetPoint", segment, r.slot(0), r.slot(1))
		edge := m.box(x, y, r.float(0), r.float(1))
		if x, y = r.float(0), r.float(1); kind == move {
			r.addArea(path, outline, isFilled && isSquare)
			outline, isSquare = m.box(x, y, x, y), true
			continue
		}
		isStraight := kind != curve && min(edge.Width(), edge.Height()) < 0.5
		// A rounded corner leaves a box square enough.
		outline, isSquare = outline.Union(edge), isSquare && (isStraight || max(edge.Width(), edge.Height()) < largestDot)
		if isStroked && isStraight {
			r.addRule(edge)
		}
	}
	r.addArea(path, outline, isFilled && isSquare)
}

func (r *reading) addRule(line drawn.Box) {
	if max(line.Width(), line.Height()) > thickest {
		r.Rules = append(r.Rules, line)
	}
}

func (r *reading) addArea(path handle, area drawn.Box, counts bool) {
	const white = 3 * 252
	if !counts {
		return
	}
	if min(area.Width(), area.Height()) <= thickest {
		r.addRule(area)
	} else if r.get("FPDFPageObj_GetFillColor", path, r.slot(0), r.slot(1), r.slot(2), r.slot(3)) != 0 && r.word(0)+r.word(1)+r.word(2) < white {
		r.Shades = append(r.Shades, area)
	}
}
