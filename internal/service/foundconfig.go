package service

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// ErrNotNamed marks a setting that was refused because awr merely found its file.
var ErrNotNamed = errors.New("you did not name this file")

// checkFound refuses the settings that a file may give only if the user named it. c holds
// nothing else yet, and content is the file's.
func (c *Config) checkFound(content []byte) error {
	refuse := func(effect string, keys ...string) error {
		return output.Usage.Errorf("line %d: %s %s, and %w", lineOf(content, keys), text.Clip(text.Line(strings.Join(keys, ".")), 100), effect, ErrNotNamed).
			WithHint("Pass %s %s to trust the file, or remove the setting.", output.Setting("config"), defaultConfigName)
	}
	const attaches = "chooses a browser that awr did not start"
	switch {
	case c.ExecutablePath != "":
		return refuse("chooses a program", "executablePath")
	case c.FileDir != "":
		return refuse("chooses a folder", "fileDir")
	case c.BindAddress != "" && !IsLoopback(c.BindAddress):
		return refuse("opens awr to other machines", "bindAddress")
	case c.AttachOnly:
		return refuse(attaches, "attachOnly")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		switch profile := c.Profiles[name]; {
		case profile.CDPURL != "":
			return refuse(attaches, "profiles", name, "cdpUrl")
		case profile.AttachOnly:
			return refuse(attaches, "profiles", name, "attachOnly")
		}
	}
	return nil
}

// lineOf finds the last line of valid JSON that has a nested key, in any letter case.
func lineOf(content []byte, keys []string) int {
	content, _ = text.Decode(content)
	tokens := json.NewDecoder(bytes.NewReader(content))
	var offset int64
	var find func(keys []string)
	find = func(keys []string) {
		if start, _ := tokens.Token(); start != json.Delim('{') {
			return
		}
		for tokens.More() {
			token, err := tokens.Token()
			if err != nil {
				return
			}
			key, _ := token.(string)
			matches := strings.EqualFold(key, keys[0])
			if matches && len(keys) > 1 {
				find(keys[1:])
				continue
			}
			if matches {
				offset = tokens.InputOffset()
			}
			_ = tokens.Decode(new(json.RawMessage))
		}
		_, _ = tokens.Token()
	}
	find(keys)
	return 1 + bytes.Count(content[:offset], []byte("\n"))
}
