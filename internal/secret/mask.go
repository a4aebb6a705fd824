// Package secret keeps passwords and tokens out of everything that awr shows.
package secret

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in for a masked value.
const Hidden = "••••••"

// Mask hides known values in text. The zero value knows none. It is safe for concurrent use.
type Mask struct {
	mu       sync.Mutex
	forms    []string
	replacer *strings.Replacer
}

// Add hides a value from now on, also as a URL or JSON would spell it.
func (m *Mask) Add(value string) {
	if value == "" {
		return
	}
	quoted, _ := json.Marshal(value) // A string always encodes.
	inForm := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(value))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, form := range []string{value, url.QueryEscape(value), inForm, url.PathEscape(value), string(quoted[1 : len(quoted)-1])} {
		if !slices.Contains(m.forms, form) {
			m.forms = append(m.forms, form)
		}
	}
	slices.SortFunc(m.forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range m.forms {
		pairs = append(pairs, form, Hidden)
	}
	m.replacer = strings.NewReplacer(pairs...)
}

// Apply returns text without the known values.
func (m *Mask) Apply(text string) string {
	m.mu.Lock()
	replacer := m.replacer
	m.mu.Unlock()
	if replacer == nil {
		return text
	}
	return replacer.Replace(text)
}
