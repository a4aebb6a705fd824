package websearch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"awr/internal/base/text"
	"awr/output"
)

// chain asks its members in turn until one answers. A named engine is a chain of one.
type chain struct {
	members []*backend
	notify  func(string)

	mu        sync.Mutex
	announced bool
	// current is the first member that has not been given up on. The last never is.
	current int
}

func (c *chain) Search(ctx context.Context, query, cursor string) (Results, error) {
	if query = text.Line(query); query == "" {
		return Results{}, ErrNoQuery
	}
	if cursor != "" {
		return c.resume(ctx, query, cursor)
	}
	var failures []error
	for at := c.start(); ; at = c.giveUp(at, failures[len(failures)-1]) {
		results, err := c.members[at].search(ctx, query, "")
		if err == nil || ctx.Err() != nil {
			return results, err
		}
		if failures = append(failures, err); at == len(c.members)-1 {
			return Results{}, summarize(failures)
		}
	}
}

// resume asks the member that wrote the cursor, as no other knows what came before.
func (c *chain) resume(ctx context.Context, query, cursor string) (Results, error) {
	for _, member := range c.members {
		if position, ok := strings.CutPrefix(cursor, member.name+":"); ok && position != "" {
			return member.search(ctx, query, position)
		}
	}
	return Results{}, ErrBadCursor
}

// start returns the member to ask first.
func (c *chain) start() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.announced {
		c.announced = true
		var spares []string
		for _, member := range c.members[1:] {
			spares = append(spares, member.name)
		}
		if len(spares) == 0 {
			c.say("Search queries go to %s.", c.members[0])
		} else {
			c.say("Search queries go to %s, or if that fails to %s.", c.members[0], strings.Join(spares, ", then "))
		}
	}
	return c.current
}

// giveUp drops a member, unless a parallel search just did, and returns the next to ask.
func (c *chain) giveUp(at int, cause error) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == at {
		c.current++
		c.say("%v. Search queries now go to %s.", cause, c.members[c.current])
	}
	return c.current
}

func (c *chain) say(format string, args ...any) {
	if c.notify != nil {
		c.notify(text.Line(fmt.Sprintf(format, args...)))
	}
}

// summarize makes one error of several, which is a block only if all of them are.
func summarize(failures []error) error {
	if len(failures) == 1 {
		return failures[0]
	}
	kind := output.Blocked
	var causes []string
	for _, err := range failures {
		if causes = append(causes, err.Error()); !errors.Is(err, output.Blocked) {
			kind = output.Failed
		}
	}
	return kind.Errorf("no search engine answered: %s", strings.Join(causes, "; ")).
		WithHint("Check the connection, or set a working BRAVE_SEARCH_API_KEY, TAVILY_API_KEY, SERPER_API_KEY, EXA_API_KEY or SEARXNG_URL.")
}
