package text

import (
	"fmt"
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

// ListNumbers names some things by their rising numbers, as in "pages 2-4,7".
func ListNumbers(noun string, numbers []int) string {
	const maxRanges = 8
	if len(numbers) == 1 {
		return noun + " " + strconv.Itoa(numbers[0])
	}
	var ranges []string
	for len(numbers) > 0 && len(ranges) < maxRanges {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		name := strconv.Itoa(numbers[0])
		if last > 0 {
			name += "-" + strconv.Itoa(numbers[last])
		}
		ranges, numbers = append(ranges, name), numbers[last+1:]
	}
	list := noun + "s " + strings.Join(ranges, ",")
	if len(numbers) > 0 {
		list += fmt.Sprintf(" and %d more", len(numbers))
	}
	return list
}
