package importers

import (
	"encoding/json"

	"awr/internal/apitool"
	"awr/output"
)

// mostYAMLValues is lower than the limit for JSON, since YAML's parser keeps a large node for each key and value.
const mostYAMLValues = 1_000_000

func errTooManyYAMLValues() error {
	return output.TooLarge.Errorf("the YAML has more than %d million values", mostYAMLValues/1_000_000).
		WithHint("Convert it to JSON, which may have %d million, or split it and import the parts into one collection.", apitool.MostValues/1_000_000)
}

// checkSize refuses JSON with too many values before any of it is decoded. YAML is left to [parse].
func checkSize(data []byte) error {
	if apitool.CountJSONValues(data) > apitool.MostValues && json.Valid(data) {
		return apitool.TooLarge("the description has more than %d million values", apitool.MostValues/1_000_000)
	}
	return nil
}

// countYAMLValues counts the marks that can start a value or a comment. Without parsing it cannot
// tell those inside text, so it counts them too.
func countYAMLValues(data []byte) (count int) {
	others := 0 // These come in pairs, and the parser keeps a whole line of them.
	for i, mark := range data {
		switch mark {
		case '"', '\'', '&', '*', '!', ']', '}':
			others++
		case '[', '{', ',':
			count++
		case '-', '?', ':':
			if i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~' {
				count++
			}
		case '#':
			if i == 0 || data[i-1] <= ' ' {
				count++
			}
		}
	}
	return max(count, others/2)
}

func depthOf(value any) (depth int) {
	for _, entry := range asList(value) {
		depth = max(depth, 1+depthOf(entry))
	}
	for _, field := range asObject(value) {
		depth = max(depth, 1+depthOf(field))
	}
	return depth
}
