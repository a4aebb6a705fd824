// Package websearch finds pages for a query through a search service.
package websearch

import (
	"context"
	"strings"

	"awr/output"
	"awr/reader"
)

// Result is one page that was found. Its text is plain, on one line and clipped.
type Result struct {
	Title string
	// URL is a canonical http or https address, except in a folder of saved pages.
	URL     string
	Snippet string
	// Date is as the engine words it, or "".
	Date string
}

// Results is one page of results, in which no URL repeats.
type Results struct {
	// Engine names the one that answered.
	Engine string
	Items  []Result
	// Next is the cursor of the next page, or "" if there is none.
	Next string
}

// Engine searches. It is safe for concurrent use.
type Engine interface {
	// Search returns the first page for an empty cursor, and otherwise the one that
	// [Results.Next] of the same query named. An engine that turns the caller away gives an
	// error of kind [output.Blocked]. One that finds nothing gives no items and no error.
	Search(ctx context.Context, query, cursor string) (Results, error)
}

// Config chooses an engine. Keys and addresses come from the environment.
type Config struct {
	// Name is one of [Names], or "" or "auto" for the default chain.
	Name string
	// Reader gives every engine its proxy, timeout and user agent, and some their browser.
	Reader reader.Options
	// Notify, if set, is told at the first search where queries go, and of each fall-back.
	// Its calls never overlap.
	Notify func(message string)
}

// Names lists the engines.
func Names() []string {
	var names []string
	for _, s := range services() {
		names = append(names, s.name)
	}
	return names
}

// New sets up an engine, and sends nothing.
func New(config Config) (Engine, error) {
	if err := config.Reader.Validate(); err != nil {
		return nil, err
	}
	chosen, err := choose(strings.ToLower(strings.TrimSpace(config.Name)))
	if err != nil {
		return nil, err
	}
	c := &chain{notify: config.Notify}
	for _, s := range chosen {
		member, err := s.connect(config.Reader)
		if err != nil {
			return nil, err
		}
		c.members = append(c.members, member)
	}
	return c, nil
}

// choose returns the services that a name stands for, in the order to try them.
func choose(name string) ([]service, error) {
	var configured, keyless []service
	for _, s := range services() {
		switch {
		case s.name == name:
			return []service{s}, nil
		case s.isConfigured():
			configured = append(configured, s)
		case s.access == open:
			keyless = append(keyless, s)
		}
	}
	if name != "" && name != "auto" {
		return nil, output.Usage.Errorf("unknown search engine %q", name).WithHint("Use auto, %s.", strings.Join(Names(), ", "))
	}
	return append(configured, keyless...), nil
}
