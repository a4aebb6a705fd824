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
	// secrets are the values that the caller must never learn, and passwords those that it typed.
	secrets, passwords patterns
}

type patterns struct {
	each []string
	any  *regexp.Regexp
}

// AddSecret hides a value from now on, in any letter case, escaped for HTML, URLs or JSON, or
// in base64. That costs more than [Mask.Add], which is for values that the caller knows anyway.
func (m *Mask) AddSecret(value string) {
	if value = strings.TrimSpace(value); value != "" && !m.addPattern(&m.secrets, "(?i:"+spellings(value)+")") {
		m.Add(value)
	}
}

// AddPassword is [Mask.Add] for a value that a page holds, and may escape in any way of its own.
func (m *Mask) AddPassword(value string) {
	if m.Add(value); strings.TrimSpace(value) != "" {
		m.addPattern(&m.passwords, escapedOrNot(strings.TrimSpace(value)))
	}
}

// addPattern fails only for more than a regular expression can hold.
func (m *Mask) addPattern(to *patterns, pattern string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.Contains(to.each, pattern) {
		return true
	}
	each := append(slices.Clone(to.each), pattern)
	joined, err := regexp.Compile(strings.Join(each, "|"))
	if err == nil {
		joined.Longest()
		*to = patterns{each, joined}
	}
	return err == nil
}

func (m *Mask) secretPattern() *regexp.Regexp {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.secrets.any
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
	replacer, all := m.replacer, [...]*regexp.Regexp{m.secrets.any, m.passwords.any}
	m.mu.Unlock()
	// Secrets go first, or a password that is part of one would leave the rest of it.
	for _, pattern := range all {
		if pattern != nil {
			text = pattern.ReplaceAllLiteralString(text, Hidden)
		}
	}
	if replacer == nil {
		return text
	}
	return replacer.Replace(text)
}
