package meta

import (
	"strconv"
	"strings"
	"time"

	"awr/internal/base/text"
)

var (
	yearFirst = text.Pattern(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:\D|$)|^(\d{4})(\d\d)(\d\d)(?:T|\d{4}$|\d{6}$|$)`)
	timestamp = text.Pattern(`^([89]\d{8}|1\d{9})(?:\d{3}|\.\d+)?$`)
	// spelledOut has a year, or else three numbers.
	spelledOut = text.Pattern(`(?:^|\D)(?:1[5-9]|2[015])\d\d(?:\D|$)|^\d\d?[-/.]\d\d?[-/.]\d\d\b`)
)

// date returns the first of candidates that is a date. One in year-first order and a Unix time
// become YYYY-MM-DD. Others stay as written, since 03/04 has two readings.
func date(candidates ...string) string {
	for _, candidate := range candidates {
		written := field(candidate)
		if parts := timestamp().FindStringSubmatch(written); parts != nil {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64)
			return time.Unix(seconds, 0).UTC().Format(time.DateOnly)
		}
		if parts := yearFirst().FindStringSubmatch(written); parts != nil {
			day, err := time.Parse("2006 1 2", strings.TrimSpace(strings.Join(parts[1:], " ")))
			// Year 1 and the first day of Unix time are what programs write for none.
			if err == nil && day.Year() > 1000 && day.Unix() != 0 {
				return day.Format(time.DateOnly)
			}
		} else if spelledOut().MatchString(written) {
			return written
		}
	}
	return ""
}
