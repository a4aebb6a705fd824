package office

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
)

// Equation returns an oMath element as MathML, which a later stage turns into TeX.
func Equation(n *archive.Node, standsAlone bool) string {
	if standsAlone {
		return `<math display="block">` + row(n) + "</math>"
	}
	return "<math>" + row(n) + "</math>"
}

func element(tag string, content ...string) string {
	return "<" + tag + ">" + strings.Join(content, "") + "</" + tag + ">"
}

func operator(sign string) string { return element("mo", html.EscapeString(sign)) }

func row(n *archive.Node) string {
	var parts []string
	for child := range n.Each("") {
		parts = append(parts, construct(child))
	}
	return element("mrow", parts...)
}

// scripted has the constructs that MathML has too, with its tag and then their parts in its order.
var scripted = map[string]string{
	"sSup": "msup e sup", "sSub": "msub e sub", "sSubSup": "msubsup e sub sup", "limLow": "munder e lim", "limUpp": "mover e lim", "f": "mfrac num den",
}

func construct(n *archive.Node) string {
	format := n.Get(n.Name + "Pr")
	sign := func(name, usual string) string {
		if format.Get(name) == nil {
			return usual
		}
		return format.Val(name)
	}
	switch names := strings.Fields(scripted[n.Name]); {
	case n.Name == "f" && format.Val("type") == "noBar":
		return `<mfrac linethickness="0">` + row(n.Get("num")) + row(n.Get("den")) + "</mfrac>"
	case len(names) > 0:
		for i, name := range names[1:] {
			names[i+1] = row(n.Get(name))
		}
		return element(names[0], names[1:]...)
	case strings.HasSuffix(n.Name, "Pr") || n.Name == "del" || n.Name == "phant":
		return ""
	}
	switch n.Name {
	case "r":
		return tokens(n)
	case "sPre":
		return element("msubsup", "<mrow></mrow>", row(n.Get("sub")), row(n.Get("sup"))) + row(n.Get("e"))
	case "rad":
		if n.Get("deg").Find("t") == nil {
			return element("msqrt", row(n.Get("e")))
		}
		return element("mroot", row(n.Get("e")), row(n.Get("deg")))
	case "nary":
		return withLimits(operator(sign("chr", "∫")), n.Get("sub"), n.Get("sup")) + row(n.Get("e"))
	case "d":
		var parts []string
		for part := range n.Each("e") {
			parts = append(parts, row(part))
		}
		return element("mrow", operator(sign("begChr", "(")), strings.Join(parts, operator(sign("sepChr", "|"))), operator(sign("endChr", ")")))
	case "acc":
		return element("mover", row(n.Get("e")), operator(cmp.Or(accents[sign("chr", "\u0302")], sign("chr", ""))))
	case "bar", "groupChr":
		mark := operator(sign("chr", map[string]string{"bar": "¯", "groupChr": "⏟"}[n.Name]))
		return element(cmp.Or(map[string]string{"top": "mover"}[format.Val("pos")], "munder"), row(n.Get("e")), mark)
	case "m", "eqArr":
		if lines := slices.Collect(n.Each("e")); len(lines) == 1 {
			return row(lines[0])
		}
		return matrix(n)
	}
	return row(n)
}

// accents has the spacing forms of combining ones.
var accents = map[string]string{"\u0302": "^", "\u0303": "~", "\u0304": "¯", "\u0305": "¯", "\u0307": "˙"}

func withLimits(base string, lower, upper *archive.Node) string {
	switch hasLower, hasUpper := lower.Find("t") != nil, upper.Find("t") != nil; {
	case hasLower && hasUpper:
		return element("msubsup", base, row(lower), row(upper))
	case hasLower:
		return element("msub", base, row(lower))
	case hasUpper:
		return element("msup", base, row(upper))
	}
	return base
}

func matrix(n *archive.Node) string {
	var rows []string
	for line := range n.Each("") {
		switch line.Name {
		case "e":
			rows = append(rows, element("mtr", element("mtd", row(line))))
		case "mr":
			var cells []string
			for cell := range line.Each("e") {
				cells = append(cells, element("mtd", row(cell)))
			}
			rows = append(rows, element("mtr", cells...))
		}
	}
	return element("mtable", rows...)
}

// tokens writes a run. Upright letters are a name, and others each a variable.
func tokens(run *archive.Node) string {
	written, isUpright, isText := run.Texts("t", ""), false, false
	for format := range run.Each("rPr") {
		isUpright, isText = isUpright || format.Val("sty") == "p", isText || format.Get("nor") != nil
	}
	isName := !strings.ContainsFunc(written, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case strings.TrimSpace(written) == "":
		return strings.Repeat("<mspace></mspace>", min(len(written), 1))
	case isText && text.HasWord(written) && !strings.ContainsAny(written, "×=") || strings.Contains(strings.TrimSpace(written), " ") && !strings.ContainsAny(written, "=+-−<>^×"):
		return element("mtext", html.EscapeString(written))
	case isUpright && isName:
		return element("mi", html.EscapeString(written))
	}
	var out strings.Builder
	for _, r := range written {
		out.WriteString(element("mi", html.EscapeString(strings.Replace(string(r), "–", "-", 1))))
	}
	return out.String()
}
