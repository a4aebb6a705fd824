package site

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// ReadList reads one source a line, leaving out blank lines and those that start with #.
// The list is UTF-8, or UTF-16 with a byte order mark.
func ReadList(list io.Reader) ([]string, error) {
	lines := bufio.NewScanner(text.NewReader(list))
	var sources []string
	number := 1
	for ; lines.Scan(); number++ {
		for line := range strings.SplitSeq(lines.Text(), "\r") {
			// Lists that were joined end to end have marks in the middle.
			line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
			if line == "" || line[0] == '#' {
				continue
			}
			if strings.ContainsAny(line, "\x00\ufffd") {
				return nil, output.Usage.Errorf("line %d of the list is not UTF-8 text", number).WithHint("Save the list as UTF-8.")
			}
			sources = append(sources, line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, output.Usage.Errorf("line %d of the list is longer than 64 KB", number).WithHint("Put one URL or path on each line.")
	}
	return sources, lines.Err()
}
