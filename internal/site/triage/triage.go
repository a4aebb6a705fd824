// Package triage learns which pages of a site gain nothing from a browser.
//
// A script or an empty container is cleared once a page that has it was rendered, and came out the
// same. A page whose traits are all cleared skips the browser, but for a sample.
package triage

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"awr/reader"
)

const (
	// Of the pages of a kind that could skip the browser, these are rendered all the same.
	firstSample, secondSample, samplePeriod = 5, 25, 100
	// mostRemembered bounds the traits and the pages that are kept. Past it, more pages are rendered.
	mostRemembered = 20_000
)

// Triage is a [reader.Triage].
type Triage struct {
	mu      sync.Mutex
	cleared map[string]bool
	// grown has the traits of each page that a browser changed, with its kind.
	grown map[string]page
	// skips counts by kind, and misjudged has the kinds whose traits do not tell which pages grow.
	skips     map[string]int
	misjudged map[string]bool
	// named has what each script names, by its address.
	named map[string]func() []string
}

type page struct {
	kind   string
	traits []string
}

// New returns a triage that knows nothing.
func New() *Triage {
	return &Triage{cleared: map[string]bool{}, grown: map[string]page{}, skips: map[string]int{}, misjudged: map[string]bool{}, named: map[string]func() []string{}}
}

// pageOf takes the pages of a site that run the same scripts for one kind.
func (t *Triage) pageOf(traits reader.Traits) page {
	p := page{kind: digest(append([]string{traits.Origin}, traits.Scripts...))}
	for _, trait := range slices.Concat([]string{""}, traits.Scripts, traits.Hooks, t.sought(traits)) {
		p.traits = append(p.traits, traits.Origin+" "+trait)
	}
	return p
}

func digest(parts []string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\n"))))
}

func (t *Triage) isCleared(p page) bool {
	return !slices.ContainsFunc(p.traits, func(trait string) bool { return !t.cleared[trait] })
}

// Skip implements [reader.Triage].
func (t *Triage) Skip(traits reader.Traits) string {
	p := t.pageOf(traits)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.misjudged[p.kind] || !t.isCleared(p) {
		return ""
	}
	t.skips[p.kind]++
	if count := t.skips[p.kind]; count == firstSample || count == secondSample || count%samplePeriod == 0 {
		return ""
	}
	return p.kind
}

// Learn implements [reader.Triage].
func (t *Triage) Learn(traits reader.Traits, differed bool) {
	p := t.pageOf(traits)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case len(t.grown)+len(t.cleared) > mostRemembered:
		if differed && t.isCleared(p) {
			t.misjudged[p.kind] = true
		}
		return
	case differed:
		t.grown[digest(p.traits)] = p
	default:
		for _, trait := range p.traits {
			t.cleared[trait] = true
		}
	}
	// A page that grew must have a trait that no other has cleared, or nothing tells it from them.
	for _, grown := range t.grown {
		if t.isCleared(grown) {
			t.misjudged[grown.kind] = true
		}
	}
}

// Misjudged lists the kinds whose pages all need the browser, those that skipped it too.
func (t *Triage) Misjudged() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Sorted(maps.Keys(t.misjudged))
}

// Distrust adds to [Triage.Misjudged] what an earlier run found.
func (t *Triage) Distrust(kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.misjudged[kind] = true
}
