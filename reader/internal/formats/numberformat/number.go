package numberformat

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (t token) isDigit() bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.isDigit() {
			count++
		}
	}
	return count
}

// number shows a value that is not negative.
func (s section) number(value float64) string {
	if s.has("general") || s.has("@") {
		return literals(s.tokens, general(value))
	}
	if at := s.index("/"); at > 0 && s.tokens[at-1].isDigit() {
		return fraction(s.tokens[:at], s.tokens[at+1:], value)
	}
	tokens, isGrouped := s.tokens, false
	for i, t := range tokens {
		switch {
		case t.code == "%":
			value *= 100
		case t.code != "," || countDigits(tokens[:i]) == 0:
		case i+1 < len(tokens) && tokens[i+1].isDigit():
			isGrouped = true
		default:
			value /= 1000
		}
	}
	var powerOfTen []token
	if at := max(s.index("e+"), s.index("e-")); at >= 0 {
		tokens, powerOfTen = tokens[:at], tokens[at:]
	}
	whole, decimals := tokens, []token(nil)
	if at := (section{tokens: tokens}).index("."); at >= 0 {
		whole, decimals = tokens[:at], tokens[at+1:]
	}
	suffix := ""
	if powerOfTen != nil {
		value, suffix = scientific(value, max(countDigits(whole), 1), countDigits(decimals), powerOfTen)
	}
	before, after, _ := strings.Cut(rounded(value, countDigits(decimals)), ".")
	if countDigits(tokens) == 0 {
		return literals(tokens, "")
	}
	return fillWhole(whole, before, isGrouped) + fillDecimals(decimals, after) + suffix
}

// literals returns what tokens show besides digits, with value where they ask for it whole.
func literals(tokens []token, value string) string {
	var out strings.Builder
	for _, t := range tokens {
		if out.WriteString(t.literal); t.code == "general" || t.code == "@" {
			out.WriteString(value)
		} else if t.code == "%" || t.code == "/" {
			out.WriteString(t.code)
		}
	}
	return out.String()
}

// rounded rounds a half up, by the decimal digits that a spreadsheet keeps.
func rounded(value float64, places int) string {
	scale := math.Pow10(places)
	if scaled, _ := strconv.ParseFloat(strconv.FormatFloat(value*scale, 'e', 14, 64), 64); scaled < 1e15 {
		return strconv.FormatFloat(math.Round(scaled)/scale, 'f', places, 64)
	}
	exact, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	whole, decimals, _ := strings.Cut(strconv.FormatFloat(exact, 'f', -1, 64), ".")
	return whole + "." + (decimals + strings.Repeat("0", places))[:places]
}

// fillWhole puts digits in their places from the right. The first place takes all that are left.
func fillWhole(tokens []token, digits string, isGrouped bool) string {
	var reversed []string
	digits, written := strings.TrimLeft(digits, "0"), 0
	put := func() {
		if isGrouped && written > 0 && written%3 == 0 {
			reversed = append(reversed, ",")
		}
		digit := "0"
		if last := len(digits) - 1; last >= 0 {
			digit, digits = digits[last:], digits[:last]
		}
		reversed, written = append(reversed, digit), written+1
	}
	first := slices.IndexFunc(tokens, token.isDigit)
	for first < 0 && digits != "" {
		put()
	}
	for i, t := range slices.Backward(tokens) {
		if !t.isDigit() {
			reversed = append(reversed, literals(tokens[i:i+1], ""))
		} else if digits != "" || t.code == "0" {
			put()
		}
		for i == first && digits != "" {
			put()
		}
	}
	slices.Reverse(reversed)
	return strings.Join(reversed, "")
}

func fillDecimals(tokens []token, digits string) string {
	var out strings.Builder
	point, at := ".", 0
	for i, t := range tokens {
		if !t.isDigit() {
			out.WriteString(literals(tokens[i:i+1], ""))
			continue
		}
		if at < len(digits) && (t.code == "0" || strings.Trim(digits[at:], "0") != "") {
			out.WriteString(point + digits[at:at+1])
			point = ""
		}
		at++
	}
	return out.String()
}

// scientific returns a value's mantissa, and its power of ten as that is shown.
func scientific(value float64, step, places int, tokens []token) (float64, string) {
	power := 0
	if value != 0 {
		power = int(math.Floor(math.Log10(value)/float64(step))) * step
	}
	if whole, _, _ := strings.Cut(rounded(value/math.Pow10(power), places), "."); len(whole) > step {
		power += step
	}
	sign := map[bool]string{true: "+"}[tokens[0].code == "e+"]
	if power < 0 {
		sign = "-"
	}
	return value / math.Pow10(power), fmt.Sprintf("E%s%0*d", sign, countDigits(tokens), max(power, -power)) + literals(tokens, "")
}

func fraction(before, after []token, value float64) string {
	const mostPlaces = 3
	var written strings.Builder
	for _, t := range after {
		written.WriteString(t.code + t.literal)
	}
	least, most := 1, int(math.Pow10(min(max(countDigits(after), 1), mostPlaces)))-1
	if fixed, err := strconv.Atoi(strings.TrimSpace(written.String())); err == nil && fixed > 0 && fixed < 1e6 {
		least, most = fixed, fixed
	}
	whole, part := 0.0, value
	if slices.ContainsFunc(before[slices.IndexFunc(before, token.isDigit):], func(t token) bool { return !t.isDigit() }) {
		whole, part = math.Modf(value)
	}
	miss := func(divisor int) float64 { return math.Abs(math.Round(part*float64(divisor))/float64(divisor) - part) }
	best := least
	for divisor := least; divisor <= most; divisor++ {
		if miss(divisor) < miss(best)-1e-12 {
			best = divisor
		}
	}
	parts := math.Round(part * float64(best))
	if parts == 0 || parts == float64(best) {
		return general(whole + parts/float64(best))
	}
	return strings.TrimPrefix(general(whole)+" ", "0 ") + general(parts) + "/" + strconv.Itoa(best)
}
