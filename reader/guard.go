package reader

import (
	"errors"

	"awr/internal/base/guard"
	"awr/output"
)

// rule returns the addresses that the options allow, or nil for all.
func (o Options) rule() guard.Rule {
	switch {
	case o.PublicOnly:
		return guard.Named(o.AllowedOrigins...)
	case o.Guarded:
		return guard.LikeFirst().Unless(o.AllowPrivate)
	}
	return nil
}

// guarded runs a conversion with all its requests, the browser's too, held to the options' rule.
func (c *conversion) guarded(convert func(*conversion) (*Page, error)) (*Page, error) {
	rule := c.rule()
	if rule == nil {
		return convert(c)
	}
	proxy, err := guard.NewAddresses(rule).StartProxy(c.proxy)
	if err != nil {
		return nil, err
	}
	defer proxy.Close()
	c.proxy = proxy.URL
	page, err := convert(c)
	if cause := proxy.Failure(); cause != nil && errors.Is(err, output.Network) {
		return nil, cause
	}
	return page, err
}
