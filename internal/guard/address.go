// Package guard decides which addresses and paths a caller that is not trusted may reach.
package guard

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"awr/internal/weburl"
	"awr/output"
)

// Addresses lets through the public internet, and the origins that the user named.
type Addresses struct {
	// allowed holds each named origin as host:port.
	allowed []string
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// NewAddresses also allows the origins of the given URLs, wherever they are.
func NewAddresses(allowed ...string) *Addresses {
	a := &Addresses{lookup: net.DefaultResolver.LookupNetIP, dial: (&net.Dialer{}).DialContext}
	for _, address := range allowed {
		if target, ok := parseWeb(address); ok {
			a.allowed = append(a.allowed, hostPort(target))
		}
	}
	return a
}

func parseWeb(address string) (*url.URL, bool) {
	canonical, _ := weburl.Normalize(address)
	target, err := url.Parse(weburl.Origin(canonical))
	return target, err == nil && weburl.IsWeb(canonical)
}

func hostPort(target *url.URL) string {
	defaultPort := map[string]string{"http": "80", "https": "443"}[target.Scheme]
	return net.JoinHostPort(strings.ToLower(target.Hostname()), cmp.Or(target.Port(), defaultPort))
}

// Check refuses a URL that is not on the web or leads to a private address. It does not
// bind a later connection, as [Addresses.Dial] does, and passes a name that does not resolve.
func (a *Addresses) Check(ctx context.Context, address string) error {
	target, ok := parseWeb(address)
	if !ok {
		return output.Forbidden.Errorf("only http and https addresses may be opened")
	}
	return a.check(ctx, hostPort(target))
}

func (a *Addresses) check(ctx context.Context, address string) error {
	if slices.Contains(a.allowed, address) {
		return nil
	}
	if _, err := a.resolve(ctx, address); output.KindOf(err) == output.Forbidden {
		return err
	}
	return nil
}

// Dial connects to the very IP address that it checked, so a name cannot change its answer
// in between.
func (a *Addresses) Dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	if slices.Contains(a.allowed, address) {
		return a.dial(ctx, network, address)
	}
	targets, err := a.resolve(ctx, address)
	for _, target := range targets {
		if conn, err = a.dial(ctx, network, target); err == nil {
			break
		}
	}
	return conn, err
}

// resolve returns the IP addresses and port that host:port stands for, if all are public.
func (a *Addresses) resolve(ctx context.Context, address string) (targets []string, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	refusal := output.Forbidden.Errorf("refused %s, which is a loopback, private or link-local address", address).
		WithHint("To allow it, name its origin with --url or pass --allow-private.")
	if strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost") {
		return nil, refusal
	}
	ips, err := a.lookup(ctx, "ip", host)
	if err != nil {
		return nil, output.Network.Errorf("DNS lookup failed: %w", err)
	}
	for _, ip := range ips {
		if !isPublic(ip) {
			return nil, refusal
		}
		targets = append(targets, net.JoinHostPort(ip.Unmap().String(), port))
	}
	return targets, nil
}

var (
	// reserved are the ranges that netip takes for global, though no public site is there.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"),
		netip.MustParsePrefix("fec0::/10"),
	}
	// nat64 holds IPv4 addresses as an IPv6-only network sees them.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isPublic(ip netip.Addr) bool {
	if ip = ip.Unmap().WithZone(""); nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(ip) })
}
