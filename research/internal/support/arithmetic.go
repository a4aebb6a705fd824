package support

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"awr/internal/base/text"
)

const operand = `[$€£¥₩]?\d+(?:[.,]\d+)*(?: (?:million|billion))?(?: ?(?:%|[\pL€$£]{1,12}))?`

var (
	equation = text.Pattern(`(\(?` + operand + `\)?(?:(?: ?[+×*/÷^] ?| [-x–] )\(?` + operand + `\)?)+) ?([=≈]) ?(?:about )?(-?` + operand + `)`)
	term     = text.Pattern(`\d+(?:[.,]\d+)*(?: (?:million|billion))?|[+×*/÷^()]| [-x–] `)
	perUnit  = text.Pattern(`(\pL)/\pL+`)
	// factors convert between units, and need no source.
	factors = []float64{1, 2, 7, 8, 10, 12, 24, 52, 60, 100, 365, 1000, 1024, 3600}
)

// arithmetic checks the sums that a claim shows, and returns their results and factors.
func arithmetic(claim string, known []amount) (derived []amount, fault string) {
	known = slices.Clip(known)
	for _, parts := range equation().FindAllStringSubmatch(perUnit().ReplaceAllString(claim, "$1"), -1) {
		var terms []string
		isSourced := false
		for _, written := range term().FindAllString(parts[1], -1) {
			terms = append(terms, strings.TrimSpace(written))
			for _, a := range amountsIn(written) {
				switch {
				case slices.ContainsFunc(known, a.equals):
					isSourced = true
				case len(a.values) == 0 || !slices.Contains(factors, a.values[0]):
					return nil, fmt.Sprintf("%s is not in its quotes", a.written)
				default:
					derived = append(derived, a)
				}
			}
		}
		value, result := (&calculator{terms}).sum(), amountsIn(parts[3])[0]
		if !isSourced || !result.rounds(value, parts[2] == "≈") && (result.unit != "%" || !result.rounds(100*value, parts[2] == "≈")) {
			return nil, fmt.Sprintf("%s is not %s by its quotes", parts[1], result.written)
		}
		derived, known = append(derived, result), append(known, result)
	}
	return derived, ""
}

// rounds reports whether an amount is a value to as many places as it shows, or roughly.
func (a amount) rounds(value float64, roughly bool) bool {
	_, decimals, _ := strings.Cut(strings.Fields(a.written)[0], ".")
	return slices.ContainsFunc(a.values, func(own float64) bool {
		return math.Abs(own-value) <= 0.5001*math.Pow10(-len(decimals)) || roughly && math.Abs(own-value) <= 0.03*math.Abs(value)
	})
}

// calculator works out terms by the usual precedence. What is malformed gives NaN.
type calculator struct{ terms []string }

func (c *calculator) takes(signs ...string) bool {
	if len(c.terms) == 0 || !slices.Contains(signs, c.terms[0]) {
		return false
	}
	c.terms = c.terms[1:]
	return true
}

func (c *calculator) sum() float64 {
	for value := c.product(); ; {
		switch {
		case c.takes("+"):
			value += c.product()
		case c.takes("-", "–"):
			value -= c.product()
		default:
			return value
		}
	}
}

func (c *calculator) product() float64 {
	for value := c.factor(); ; {
		switch {
		case c.takes("×", "*", "x"):
			value *= c.factor()
		case c.takes("/", "÷"):
			value /= c.factor()
		default:
			return value
		}
	}
}

func (c *calculator) factor() (value float64) {
	if value = math.NaN(); c.takes("(") {
		value = c.sum()
		c.takes(")")
	} else if len(c.terms) > 0 {
		if found := amountsIn(c.terms[0]); len(found) > 0 && len(found[0].values) > 0 {
			value = found[0].values[0]
		}
		c.terms = c.terms[1:]
	}
	if c.takes("^") {
		return math.Pow(value, c.factor())
	}
	return value
}
