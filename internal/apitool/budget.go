package apitool

import (
	"bytes"

	"awr/output"
)

// A value takes far more memory than its text, so a limit on bytes alone would not bound an import.
const (
	// MostValues is how many strings, numbers, lists and objects a description may have.
	MostValues = 2_000_000
	// MostOperations is how many operations or requests it may have.
	MostOperations = 50_000
	mostToolBytes  = 100 << 20
)

// TooLarge is the error for a description that is past a limit.
func TooLarge(format string, args ...any) error {
	return output.TooLarge.Errorf(format, args...).WithHint("Split it, and import the parts into one collection.")
}

// CheckOperations refuses a count past [MostOperations].
func CheckOperations(count int) error {
	if count > MostOperations {
		return TooLarge("the description has more than %d operations or requests", MostOperations)
	}
	return nil
}

// CountJSONValues counts the values of JSON without decoding it. An empty list or object counts twice.
func CountJSONValues(data []byte) (count int) {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case ',', '[', '{':
			count++
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return count
}

// StartsAsJSON reports whether data opens an object or a list.
func StartsAsJSON(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[')
}

// Budget bounds what an import makes. Each tool gets a copy of what its description shares, so a
// small file could otherwise make huge tools.
type Budget struct{ operations, values, bytes int }

// Err reports a limit that was passed.
func (b *Budget) Err() error {
	if b.isSpent() {
		return TooLarge("the tools would hold more than %d million values or %d MB", MostValues/1_000_000, mostToolBytes>>20)
	}
	return CheckOperations(b.operations)
}

func (b *Budget) isSpent() bool { return b.values > MostValues || b.bytes > mostToolBytes }

// AddTool counts an operation with its tool, which is nil if it was skipped.
func (b *Budget) AddTool(tool *Tool) {
	if b.operations++; tool == nil {
		return
	}
	b.Add([]any{tool.Name, tool.Summary, tool.Description, tool.Input, tool.Output, tool.Path()})
	for _, tag := range tool.Tags {
		b.Add(tag)
	}
	if tool.HTTP != nil {
		b.Add(tool.HTTP.BaseURL)
		for _, parameter := range tool.HTTP.Parameters {
			b.Add([]any{parameter.Argument, parameter.Name, parameter.In})
		}
	}
}

// Add counts a decoded JSON value. It stops at the limit.
func (b *Budget) Add(value any) {
	if b.values++; b.isSpent() {
		return
	}
	switch value := value.(type) {
	case string:
		b.bytes += len(value)
	case []any:
		for i := 0; i < len(value) && !b.isSpent(); i++ {
			b.Add(value[i])
		}
	case map[string]any:
		for key, field := range value {
			if b.bytes += len(key); b.isSpent() {
				return
			}
			b.Add(field)
		}
	}
}
