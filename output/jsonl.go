package output

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
)

// ReadJSONL yields the values of a file that holds one to a line. It passes over a last
// line that a kill cut short. Any other bad line yields an error, and reading may go on.
func ReadJSONL[T any](path string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		file, err := os.Open(path)
		if err != nil {
			yield(none, err)
			return
		}
		defer file.Close()
		lines := bufio.NewReader(file)
		for number, last := 1, false; !last; number++ {
			line, err := lines.ReadBytes('\n')
			if last = errors.Is(err, io.EOF); err != nil && !last {
				yield(none, err)
				return
			}
			if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
				continue
			}
			var value T
			if err = json.Unmarshal(line, &value); err != nil {
				value, err = none, fmt.Errorf("%s, line %d: %w", path, number, err)
			}
			if err != nil && last || !yield(value, err) {
				return
			}
		}
	}
}
