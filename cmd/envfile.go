package cmd

import (
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"awr/internal/base/text"
	"awr/output"
)

// envFile is a file of NAME=value lines. A ${NAME} in a value stands for an earlier line of the
// file, never for the shell's variable.
type envFile struct {
	path, content string
	values        map[string]string
}

func readEnvFile(path string) (envFile, error) {
	file := envFile{path: path}
	data, err := readStart(path, maxConfigBytes+1)
	if err != nil {
		return file, output.Usage.Errorf("cannot read the env file: %w", err).WithHint("Check the path given to --env.")
	}
	file.content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if len(data) > maxConfigBytes || expandedSize(file.content) > maxConfigBytes {
		return file, output.Usage.Errorf("the env file %s holds more than 1 MB", path).WithHint(`Name another with --env, or none with --env "".`)
	}
	file.values, err = godotenv.Unmarshal(file.content)
	if _, nameless := file.values[""]; err != nil || nameless {
		return file, file.malformed()
	}
	return file, nil
}

func readStart(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(text.NewReader(file), size))
}

var (
	envAssignment = regexp.MustCompile(`^\s*(?:export\s+)?([\w.]+)\s*[=:]`)
	envReference  = regexp.MustCompile(`\$\(?\{?([A-Z0-9_]+)`)
)

// expandedSize estimates the size of a file once its ${NAME}s are filled in, which can double
// with each line. It stops counting at the limit.
func expandedSize(content string) (total int) {
	sizes := map[string]int{}
	for line := range strings.Lines(content) {
		size := len(line)
		for _, reference := range envReference.FindAllStringSubmatch(line, -1) {
			size += sizes[reference[1]]
		}
		if assignment := envAssignment.FindStringSubmatch(line); assignment != nil {
			sizes[assignment[1]] = size
		}
		if total += size; total > maxConfigBytes {
			break
		}
	}
	return total
}

// malformed stands in for the parser's own errors, which quote the file, keys and all.
func (f envFile) malformed() error {
	return output.Usage.Errorf("the env file %s is not a list of NAME=value lines", f.path).
		WithHint("Look for a line without '=' or a quote left open, and save the file as UTF-8.")
}

// unset returns the variables that the environment leaves to the file. An empty one counts as
// unset, as it does wherever awr reads one.
func (f envFile) unset() map[string]string {
	values := maps.Clone(f.values)
	maps.DeleteFunc(values, func(name, _ string) bool { return os.Getenv(name) != "" })
	return values
}

// placeOf names the file, and the last line that sets a variable.
func (f envFile) placeOf(name string) string {
	sets := regexp.MustCompile(`(^\s*(export\s+)?|^\s*[^#\s].*["']\s*)` + regexp.QuoteMeta(name) + `\s*[=:]`)
	place := f.path
	for i, line := range strings.Split(f.content, "\n") {
		if sets.MatchString(line) {
			place = fmt.Sprintf("%s: line %d", f.path, i+1)
		}
	}
	return place
}
