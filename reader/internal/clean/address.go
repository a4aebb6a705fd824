package clean

import (
	"strings"

	"awr/reader/internal/budget"
)

const (
	// freeBase is the length of a base address that any number of links may repeat.
	freeBase = 256
	// freeAddress is the length up to which parsing an address costs nothing.
	freeAddress = 2 << 10
	// cheapSteps is how many steps of parsing an address take the time that a byte is converted in.
	cheapSteps = 200
)

func (c *cleaner) resolve(ref string) (string, bool) {
	for _, scheme := range [...]string{"data:", "javascript:"} {
		if strings.HasPrefix(ref, scheme) {
			return scheme, true // It is never a link, and may be huge.
		}
	}
	c.Budget.Spend(len(c.Base)-freeBase, "its base address in each link")
	ChargeAddress(c.Budget, c.Base)
	ChargeAddress(c.Budget, ref)
	return c.Resolver.Resolve(ref)
}

// ChargeAddress spends what it takes to parse a long address, which is quadratic in its host,
// its user and the steps of its path.
func ChargeAddress(b *budget.Budget, ref string) {
	if len(ref) <= freeAddress {
		return
	}
	ref, _, _ = strings.Cut(ref, "#")
	ref, _, _ = strings.Cut(ref, "?")
	b.Spend((len(ref)-freeAddress)*len(ref)/cheapSteps, "work on a very long address")
}
