package reader

import (
	"errors"

	"awr/internal/guard"
	"awr/output"
)

// guarded runs a conversion with all its requests, the browser's too, held to public addresses.
func (c *conversion) guarded(convert func(*conversion) (*Page, error)) (*Page, error) {
	proxy, err := guard.NewAddresses(guard.Named(c.AllowedOrigins...)).StartProxy(c.proxy)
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
