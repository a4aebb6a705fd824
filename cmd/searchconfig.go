package cmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
	"awr/research"
)

const (
	maxConfigBytes = 1 << 20
	configExample  = `A config file looks like {"limits": {"maxRounds": 60}}.`
)

// readLimits lays the limits of a config file over the defaults. Only a file that the user
// named has to exist.
func readLimits(path string, named bool) (research.Limits, error) {
	file, err := os.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && named:
		return research.Limits{}, output.NotFound.Errorf("--config %s: no such file", path).WithHint("Leave --config out to use the default limits.")
	case errors.Is(err, fs.ErrNotExist):
		return research.DefaultLimits(), nil
	case err != nil:
		return research.Limits{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(text.NewReader(file), maxConfigBytes+1))
	if err != nil {
		return research.Limits{}, err
	}
	if len(data) > maxConfigBytes {
		return research.Limits{}, output.Usage.Errorf("%s is larger than 1 MB", path).WithHint(configExample)
	}
	return configFile{path, data, json.NewDecoder(bytes.NewReader(data))}.limits()
}

// configFile is read token by token, so that every fault has a line and a column.
type configFile struct {
	path   string
	data   []byte
	tokens *json.Decoder
}

func (c configFile) limits() (research.Limits, error) {
	limits := research.DefaultLimits()
	if text.IsBlank(string(c.data)) {
		return limits, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(c.data, new(json.RawMessage))); ok {
		return limits, c.faultAt(syntax.Offset-1, "%v", syntax).WithHint("JSON allows no comments or trailing commas. %s", configExample)
	}
	var defaults map[string]int
	encoded, _ := json.Marshal(limits) // Its JSON tags name the keys.
	_ = json.Unmarshal(encoded, &defaults)
	err := c.members("the file", []string{"limits"}, func(section string) error {
		return c.members(section, slices.Sorted(maps.Keys(defaults)), func(key string) error { return c.setLimit(&limits, key) })
	})
	return limits, err
}

// members reads an object, and calls readValue with the proper spelling of each key.
func (c configFile) members(name string, known []string, readValue func(key string) error) error {
	start := c.next()
	if token, _ := c.tokens.Token(); token != json.Delim('{') {
		return c.faultAt(start, "%s must hold an object", name).WithHint(configExample)
	}
	seen := map[string]bool{}
	for c.tokens.More() {
		start = c.next()
		token, _ := c.tokens.Token()
		key := fmt.Sprint(token)
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			return c.faultAt(start, "unknown key %q", text.Clip(key, 60)).WithHint("The keys of %s are: %s.", name, strings.Join(known, ", "))
		}
		if seen[known[i]] {
			return c.faultAt(start, "%s is set twice", known[i]).WithHint("Remove one of them.")
		}
		seen[known[i]] = true
		if err := readValue(known[i]); err != nil {
			return err
		}
	}
	_, err := c.tokens.Token()
	return err
}

func (c configFile) setLimit(limits *research.Limits, key string) error {
	start := c.next()
	var (
		raw   json.RawMessage
		value *float64 // 2e5 and 60.0 are whole numbers too.
	)
	_ = c.tokens.Decode(&raw)
	if json.Unmarshal(raw, &value) != nil || value == nil || *value != math.Trunc(*value) || math.Abs(*value) > 1e9 {
		return c.faultAt(start, "%s must be a whole number up to a billion, not %s", key, text.Clip(text.Line(string(raw)), 60)).
			WithHint("Correct it, or remove it to use the default.")
	}
	_ = json.Unmarshal(fmt.Appendf(nil, `{%q: %d}`, key, int(*value)), limits)
	if err := limits.Validate(); err != nil {
		return c.faultAt(start, "%v", err).WithHintOf(err)
	}
	return nil
}

// next is the offset at which the next key or value starts.
func (c configFile) next() int64 {
	return int64(len(c.data) - len(bytes.TrimLeft(c.data[c.tokens.InputOffset():], " \t\r\n,:")))
}

func (c configFile) faultAt(offset int64, format string, args ...any) *output.Error {
	before := c.data[:max(offset, 0)]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return output.Usage.Errorf("%s, line %d, column %d: %s", c.path, line, column, fmt.Sprintf(format, args...))
}
