package cmd

import (
	"io"
	"os"

	"awr/internal/base/schema"
	"awr/output"
)

// readSchema returns the file that --schema names, or nil without one.
func readSchema(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, output.NotFound.Errorf("cannot read --schema: %w", err).WithHint("Name a file that holds a JSON Schema.")
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, schema.MaxBytes+1))
}
