package weburl

import (
	"net/netip"
	"net/url"

	"golang.org/x/net/publicsuffix"
)

// Site is an address's registered domain or, where it has none, its host and port.
func Site(address string) string {
	parsed, err := url.Parse(Origin(address))
	if err != nil {
		return address
	}
	if _, err := netip.ParseAddr(parsed.Hostname()); err != nil {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
			return domain
		}
	}
	return parsed.Host
}
