package support

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"awr/internal/base/text"
)

// amount is a number as it is written, with each value that it may mean, and its unit if that is known.
type amount struct {
	written, unit string
	values        []float64
	// isRough is set after a word such as "about".
	isRough bool
}

var (
	numeral   = text.Pattern(`(?i)(^|[^\p{Latin}\d_])([-$€£¥₩]{0,2})(\d{1,3}(?: \d{3})+\b|\d+(?:[.,:]\d+)*)(?:st|nd|rd|th)?(?:[ -]?(thousand|million|billion|trillion|천|만|万|억|亿|億))?(?:[ -]?(%|°[CF]|[€$£]|[a-zµ]+\b))?`)
	scales    = map[string]float64{"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "천": 1e3, "만": 1e4, "万": 1e4, "억": 1e8, "亿": 1e8, "億": 1e8}
	countings = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens      = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// units has the spellings of each, with the usual one first.
var units = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for group := range strings.SplitSeq("byte,bit,kb kib kilobyte,mb mib megabyte,gb gib gigabyte,tb tib terabyte,pb pib petabyte,eb eib exabyte,"+
		"ms millisecond,second sec,minute min,hour hr,day,week,month,year,mm millimetre millimeter,cm centimetre centimeter,metre meter m,"+
		"km kilometre kilometer,mile,foot feet ft,inch inche,gram g,kg kilogram,tonne ton,lb,litre liter,ml,% percent,€ euro eur,$ dollar usd,£ gbp,¥ yen,₩ won,"+
		"°c,°f,hz,khz,mhz,ghz,kw,mw,knot,mph,am,pm", ",") {
		for spelling := range strings.FieldsSeq(group) {
			all[spelling] = strings.Fields(group)[0]
		}
	}
	return all
})

func unitOf(word string) string {
	word = strings.ToLower(word)
	if unit := units()[word]; unit != "" {
		return unit
	}
	return units()[strings.TrimSuffix(word, "s")]
}

func amountsIn(s string) (amounts []amount) {
	for s != "" {
		at := numeral().FindStringSubmatchIndex(s)
		if at == nil {
			break
		}
		part := func(group int) string { return s[max(at[2*group], 0):max(at[2*group+1], 0)] }
		a := amount{written: strings.TrimLeft(part(2), "-") + part(3), unit: unitOf(strings.Trim(part(2), "-")), values: valuesOf(part(3))}
		if unit := unitOf(part(5)); unit != "" {
			a.unit, a.written = unit, a.written+" "+part(5)
		}
		// A hyphen after a word or a number is no sign.
		isNegative := strings.Contains(part(2), "-") && (part(1) == "" && len(amounts) == 0 || strings.ContainsAny(part(1), " \n(|=[`'\"“‘"))
		a.isRough = roughly().MatchString(s[max(at[4]-16, 0):at[4]])
		for i := range a.values {
			if a.values[i] *= max(scales[strings.ToLower(part(4))], 1); isNegative {
				a.values[i] = -a.values[i]
			}
		}
		amounts, s = append(amounts, a), s[at[7]:]
	}
	return amounts
}

var roughly = text.Pattern(`(?i)(?:\b(?:about|around|roughly|approximately|nearly|almost|over) |[~≈] ?)$`)

var grouped = text.Pattern(`^[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?$|^\d+(?:\.\d+)?$`)

// valuesOf reads a numeral with a point and with a comma for its decimals. A time or a version has no value.
func valuesOf(written string) (values []float64) {
	for _, form := range []string{written, strings.NewReplacer(".", ",", ",", ".").Replace(written)} {
		if value, err := strconv.ParseFloat(strings.NewReplacer(",", "", " ", "").Replace(form), 64); err == nil && grouped().MatchString(form) {
			values = append(values, value)
		}
	}
	if len(values) == 2 && strings.HasSuffix(written, "0") && strings.Contains(written, ",") { // Few write 1.6 as 1,600.
		return values[:1]
	}
	return values
}

func (a amount) equals(o amount) bool {
	if len(a.values) == 0 || len(o.values) == 0 {
		digits := func(a amount) string { return strings.TrimLeft(strings.Fields(a.written)[0], "0") }
		return digits(a) == digits(o)
	}
	if digits := strings.NewReplacer(",", "", " ", "").Replace; len(digits(a.written)) > 15 && len(digits(o.written)) > 15 && a.unit+o.unit == "" {
		return digits(a.written) == digits(o.written) // A float has too few places.
	}
	// 1.500 is not 1,500 unless the languages differ, which the judge can see.
	return slices.ContainsFunc(a.values, func(value float64) bool {
		return slices.ContainsFunc(o.values, func(other float64) bool { return math.Abs(value-other) <= 1e-12*math.Abs(value) })
	})
}

// knownAmounts adds to a text's numerals those that it spells out, and the parts of its dates and versions.
func knownAmounts(s string) []amount {
	known, words := amountsIn(s), wordsOf(s)
	for i, word := range words {
		value := spelledCount(words, i)
		if month := slices.IndexFunc(months, func(month string) bool { return len(word) > 2 && strings.HasPrefix(strings.ToLower(month), word) }); month >= 0 {
			value = month + 1
		}
		if value >= 0 {
			known = append(known, amount{written: word, unit: unitOf(words[min(i+1, len(words)-1)]), values: []float64{float64(value)}})
		}
	}
	for _, a := range known {
		if parts := strings.FieldsFunc(a.written, func(r rune) bool { return r == '.' || r == ',' }); len(a.values) == 0 && len(parts) > 1 {
			if len(parts[len(parts)-1]) != 4 { // A version stands for its series too.
				parts = []string{parts[0], parts[0] + "." + parts[1]}
			}
			for _, part := range parts {
				known = append(known, amount{written: part, values: valuesOf(part)})
			}
		}
	}
	return known
}

var ofVersions = text.Pattern(`(?i)\b(?:version|release)`)

// isNear allows a rough amount to round another. A year or a count of a few is never rounded.
func (a amount) isNear(o amount) bool {
	return a.isRough && len(a.values) > 0 && len(o.values) > 0 && math.Abs(o.values[0]) >= 10_000 && math.Abs(a.values[0]-o.values[0]) <= 0.08*math.Abs(o.values[0])
}

func numberFault(claim, quotes string) string {
	known := knownAmounts(quotes)
	derived, fault := arithmetic(claim, known)
	if fault != "" {
		return fault
	}
	for _, a := range amountsIn(claim) {
		same := slices.DeleteFunc(slices.Concat(known, derived), func(o amount) bool {
			// 3.1 is not 3.10.
			isOtherVersion := a.unit == "" && strings.Contains(a.written, ".") && strings.Contains(o.written, ".") && a.written != o.written && ofVersions().MatchString(claim+quotes)
			return (!a.equals(o) || isOtherVersion) && !a.isNear(o)
		})
		if len(same) == 0 {
			return fmt.Sprintf("%s is not in its quotes, and no arithmetic in it leads to that", a.written)
		}
		if a.unit != "" && !slices.ContainsFunc(same, func(o amount) bool { return o.unit == a.unit || o.unit == "" && mayHaveUnit(quotes, a.unit) }) && !slices.ContainsFunc(derived, a.equals) {
			return fmt.Sprintf("its quotes have %s, not %s", same[0].written, a.written)
		}
	}
	return countFault(claim, quotes)
}

// mayHaveUnit reports whether a bare number of a text may be in a unit: the text names that, as a
// header may, or it names none.
func mayHaveUnit(s, unit string) bool {
	var named []string
	for _, word := range append(wordsOf(s), strings.Split(s, "")...) {
		if own := unitOf(word); own != "" && (len(word) > 1 || !text.HasWord(word)) && own != "am" {
			named = append(named, own)
		}
	}
	return len(named) == 0 || slices.Contains(named, unit)
}

// spelledCount returns the number below a hundred that ends in a word, or -1.
func spelledCount(words []string, at int) int {
	value, before := slices.Index(countings, words[at]), words[max(at-2, 0):at]
	if ten := slices.Index(tens, words[at]); ten >= 0 {
		value = 20 + 10*ten
	}
	if slices.Contains(before, "hundred") || slices.Contains(before, "thousand") {
		return -1
	}
	if ten := slices.Index(tens, words[max(at-1, 0)]); ten >= 0 && value > 0 && value < 10 {
		value += 20 + 10*ten
	}
	return value
}

// countFault finds a count in words that the quotes give otherwise, for the same thing.
func countFault(claim, quotes string) string {
	words, theirs := wordsOf(claim), wordsOf(quotes)
	for i := range len(words) - 1 {
		own := spelledCount(words, i)
		var counts []int
		for k := 0; k+1 < len(theirs) && own > 1; k++ {
			count, err := strconv.Atoi(theirs[k])
			if err != nil {
				count = spelledCount(theirs, k)
			}
			if count >= 0 && (theirs[k+1] == words[i+1] || unitOf(words[i+1]) != "" && unitOf(theirs[k+1]) == unitOf(words[i+1])) {
				counts = append(counts, count)
			}
		}
		if len(counts) > 0 && !slices.Contains(counts, own) {
			return fmt.Sprintf("its quotes have %d %s, not %d", counts[0], words[i+1], own)
		}
	}
	return ""
}
