package text

import (
	"strconv"
	"strings"
)

// maxNumbers keeps a mistyped range from filling memory.
const maxNumbers = 100_000

// Numbers reads a list of numbers and ranges, as "3,5" or "2-4".
func Numbers(list string) (numbers []int, ok bool) {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || last < first || last-first > maxNumbers-len(numbers) {
			return nil, false
		}
		for i := range last - first + 1 {
			numbers = append(numbers, first+i)
		}
	}
	return numbers, true
}
