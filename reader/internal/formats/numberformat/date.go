package numberformat

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// date shows a count of days. One that is no date stays a number.
func (s section) date(days float64, from1904 bool) string {
	const lastDay, leapDay, secondsPerDay = 2_958_465, 60, 24 * 60 * 60
	if days < 0 || days > lastDay {
		return general(days)
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < leapDay { // Spreadsheets take 1900 for a leap year.
		epoch = epoch.AddDate(0, 0, 1)
	}
	places := min(countDigits(s.tokens), 3)
	seconds := math.Round(days*secondsPerDay*math.Pow10(places)) / math.Pow10(places)
	moment := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(seconds*1000))).UTC()
	var out strings.Builder
	decimals := fmt.Sprintf("%03d", moment.Nanosecond()/1e6)
	for i, t := range s.tokens {
		switch {
		case strings.Trim(t.code, ".,/%") == "":
			out.WriteString(t.literal + t.code)
		case t.isDigit() && decimals != "":
			out.WriteString(decimals[:1])
			decimals = decimals[1:]
		case t.code[0] == '[':
			unit := map[byte]int64{'h': 3600, 'm': 60}[t.code[1]]
			fmt.Fprintf(&out, "%0*d", len(t.code)-2, int64(seconds)/max(unit, 1))
		default:
			out.WriteString(s.datePart(i, moment))
		}
	}
	return out.String()
}

func (s section) datePart(at int, moment time.Time) string {
	code := s.tokens[at].code
	by := func(layouts ...string) string { return moment.Format(layouts[min(len(code), len(layouts))-1]) }
	switch {
	case code == "am/pm" || code == "a/p":
		return moment.Format("PM")
	case code[0] == 'y':
		return by("06", "06", "2006")
	case code[0] == 'e':
		return by("2006")
	case code[0] == 'd' || code[0] == 'a':
		return by("2", "02", "Mon", "Monday")
	case code[0] == 's':
		return by("5", "05")
	case code[0] == 'h' && (s.has("am/pm") || s.has("a/p")):
		return by("3", "03")
	case code[0] == 'h':
		return fmt.Sprintf("%0*d", min(len(code), 2), moment.Hour())
	case code[0] == 'm' && len(code) <= 2 && (s.neighbour(at, -1) == 'h' || s.neighbour(at, 1) == 's'):
		return by("4", "04")
	case code[0] == 'm':
		return by("1", "01", "Jan", "January")
	}
	return ""
}

// neighbour returns the letter of the nearest part of a date on one side of a token.
func (s section) neighbour(at, step int) byte {
	for at += step; at >= 0 && at < len(s.tokens); at += step {
		if code := strings.TrimLeft(s.tokens[at].code, "[.,/"); code != "" {
			return code[0]
		}
	}
	return 0
}
