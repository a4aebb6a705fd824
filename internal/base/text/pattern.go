package text

import (
	"regexp"
	"sync"
)

// Pattern compiles an expression when it is first used, so that it costs other commands nothing at startup.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
