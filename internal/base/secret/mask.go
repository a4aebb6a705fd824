// Package secret keeps passwords and tokens out of everything that awr shows.
package secret

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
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
	// secrets have the patterns of the values that the caller must never learn, and anySecret joins them.
	secrets   []string
	anySecret *regexp.Regexp
}

// AddSecret hides a value from now on, in any letter case, escaped for HTML, URLs or JSON, or
// in base64. That costs more than [Mask.Add], which is for values that the caller knows anyway.
func (m *Mask) AddSecret(value string) {
	if value = strings.TrimSpace(value); value == "" {
		return
	}
	if !m.addPattern(spellings(value)) {
		m.Add(value)
	}
}

// addPattern fails only for more than a regular expression can hold.
func (m *Mask) addPattern(pattern string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.Contains(m.secrets, pattern) {
		return true
	}
	secrets := append(slices.Clone(m.secrets), pattern)
	joined, err := regexp.Compile("(?i)" + strings.Join(secrets, "|"))
	if err == nil {
		joined.Longest()
		m.secrets, m.anySecret = secrets, joined
	}
	return err == nil
}

func (m *Mask) secretPattern() *regexp.Regexp {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.anySecret
}

// HasSecrets reports whether [Mask.AddSecret] was given a value.
func (m *Mask) HasSecrets() bool { return m.secretPattern() != nil }

// ShowsSecret reports whether text has a value that [Mask.AddSecret] was given.
func (m *Mask) ShowsSecret(text string) bool {
	pattern := m.secretPattern()
	return pattern != nil && pattern.MatchString(text)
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
	replacer, secrets := m.replacer, m.anySecret
	m.mu.Unlock()
	// Secrets go first, or a password that is part of one would leave the rest of it.
	if secrets != nil {
		text = secrets.ReplaceAllLiteralString(text, Hidden)
	}
	if replacer == nil {
		return text
	}
	return replacer.Replace(text)
}
