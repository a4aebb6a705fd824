// Package numberformat shows numbers and dates by the format codes of spreadsheets.
package numberformat

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
)

// Format is a parsed code, with a section for positive numbers, negative ones, zero and text.
type Format []section

type section struct {
	tokens []token
	// test is a condition such as ">=", and bound what it compares with.
	test   string
	bound  float64
	isDate bool
}

// token is a literal, or else a code in small letters such as "0", "%", "yyyy" or "[h]".
type token struct{ code, literal string }

// builtIn has the codes that a workbook only numbers. Dates that follow the reader's region are in ISO 8601.
var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 32: "h:mm", 33: "h:mm:ss",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: `#,##0;(#,##0);"-"`, 42: `$#,##0;$(#,##0);"$-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `$#,##0.00;$(#,##0.00);"$-"`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}

// BuiltIn returns the code of a format that needs no definition.
func BuiltIn(id int) string {
	if builtIn[id] == "" && (id >= 27 && id <= 36 || id >= 50 && id <= 58) {
		return builtIn[14]
	}
	return builtIn[id]
}

var (
	piece     = text.Pattern(`(?is)^(?:"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|e+|g+|m+|d+|a{3,}|h+|s+|.)`)
	condition = text.Pattern(`^\[(<>|[<>]=?|=)(-?[\d.]+)\]$`)
)

// Parse reads a code. One that is empty, or longer than a spreadsheet allows, is the general format.
func Parse(code string) Format {
	const longest = 255
	if code == "" || utf8.RuneCountInString(code) > longest {
		code = "General"
	}
	format := Format{{}}
	for code != "" {
		written := code[:max(len(piece().FindString(code)), 1)]
		if code = code[len(written):]; written == ";" {
			format = append(format, section{})
		} else {
			format[len(format)-1].add(written)
		}
	}
	return format
}

func (s *section) add(written string) {
	t, lower := token{}, strings.ToLower(written)
	switch first := lower[0]; {
	case first == '"':
		t.literal = strings.Trim(written, `"`)
	case first == '\\':
		t.literal = written[1:]
	case first == '_' || first == '*':
		t.literal = " "
	case strings.HasPrefix(lower, "[$"):
		t.literal, _, _ = strings.Cut(strings.TrimSuffix(written[2:], "]"), "-")
	case first == '[' && (len(lower) < 3 || strings.Trim(lower, "[]hms") != ""):
		if parts := condition().FindStringSubmatch(lower); parts != nil {
			s.test = parts[1]
			s.bound, _ = strconv.ParseFloat(parts[2], 64)
		}
	case lower == "general" || lower == "e+" || lower == "e-" || len(lower) == 1 && strings.ContainsAny(lower, "0#?.,%/@"):
		t.code = lower
	case strings.ContainsAny(lower[:1], "yegmdhs[") || first == 'a' && len(lower) > 1:
		t.code, s.isDate = lower, true
	default:
		t.literal = written
	}
	if t != (token{}) {
		s.tokens = append(s.tokens, t)
	}
}

func (s section) admits(value float64) bool {
	return strings.Contains(s.test, "<") && value < s.bound || strings.Contains(s.test, ">") && value > s.bound || strings.Contains(s.test, "=") && value == s.bound
}

// Number shows a value. from1904 is set if the workbook counts its dates from that year.
func (f Format) Number(value float64, from1904 bool) string {
	chosen, isSigned := f[0], true
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return general(value)
	case chosen.test != "" && len(f) > 1:
		for i := 1; i < min(len(f), 3) && chosen.test != "" && !chosen.admits(value); i++ {
			chosen = f[i]
		}
		isSigned = chosen.test != "<" || chosen.bound > 0
	case value < 0 && len(f) > 1 && !f[1].has("@"):
		chosen, isSigned = f[1], false
	case value == 0 && len(f) > 2:
		chosen = f[2]
	}
	if chosen.isDate {
		return strings.TrimSpace(chosen.date(value, from1904))
	}
	shown := strings.TrimSpace(chosen.number(math.Abs(value)))
	if value < 0 && isSigned && strings.ContainsAny(shown, "123456789") {
		return "-" + shown
	}
	return shown
}

func (s section) has(code string) bool { return s.index(code) >= 0 }

func (s section) index(code string) int {
	for i, t := range s.tokens {
		if t.code == code {
			return i
		}
	}
	return -1
}

// general keeps the 15 digits that a spreadsheet has, and so hides the errors of binary fractions.
func general(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	if size := math.Abs(value); size != 0 && (size < 1e-9 || size >= 1e15) {
		return strconv.FormatFloat(value, 'E', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
