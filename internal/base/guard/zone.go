package guard

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"awr/internal/base/weburl"
)

// Zone says how far inside an address lies. Each is harder to be let into than the one before.
type Zone int

// The zones.
const (
	Public Zone = iota
	// Private is loopback and the private networks.
	Private
	// Restricted is link-local addresses, where clouds hand out a machine's credentials, and a
	// private address behind a name that was public before.
	Restricted
	// Own is the ports on which awr itself listens.
	Own
)

var (
	// reserved are the ranges that netip takes for global, though no public site is there.
	reserved = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10")
	// metadata are the credential services of clouds that keep them outside the link-local range.
	metadata = prefixes("fd00:ec2::/64", "fd20:ce::254/128", "100.100.100.200/32", "192.0.0.192/32", "168.63.129.16/32")
	// nat64 holds IPv4 addresses as an IPv6-only network sees them.
	nat64 = prefixes("64:ff9b::/96", "64:ff9b:1::/96")
)

func prefixes(written ...string) (parsed []netip.Prefix) {
	for _, prefix := range written {
		parsed = append(parsed, netip.MustParsePrefix(prefix))
	}
	return parsed
}

func within(ranges []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func zoneOf(ip netip.Addr) Zone {
	if ip = ip.Unmap().WithZone(""); within(nat64, ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	switch {
	case ip.IsLinkLocalUnicast() || within(metadata, ip):
		return Restricted
	case !ip.IsGlobalUnicast() || ip.IsPrivate() || within(reserved, ip):
		return Private
	}
	return Public
}

// wasPublic says of each name that was looked up whether it ever led to a public address. It is
// the whole process's, since a page outlives the guard under which it was loaded.
var wasPublic sync.Map

// IsLocal reports whether a URL is known to be at a loopback or private address. It looks nothing up.
func IsLocal(address string) bool {
	parsed, err := url.Parse(weburl.Origin(address))
	if err != nil {
		return false
	}
	host := hostName(parsed.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return zoneOf(ip) != Public
	}
	public, _ := wasPublic.Load(host)
	return isLocalhost(host) || public == false
}

func hostName(written string) string { return strings.TrimSuffix(strings.ToLower(written), ".") }

func isLocalhost(host string) bool { return strings.HasSuffix("."+host, ".localhost") }
