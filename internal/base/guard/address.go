// Package guard decides which addresses and paths a caller that is not trusted may reach.
package guard

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

// attemptDelay is the head start of a connection over one to the name's next address (RFC 8305).
const attemptDelay = 250 * time.Millisecond

// Addresses holds requests to a [Rule].
type Addresses struct {
	rule   Rule
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// NewAddresses returns the guard of a rule. Nil admits public and private addresses.
func NewAddresses(rule Rule) *Addresses {
	if rule == nil {
		rule = UpTo(Private)
	}
	return &Addresses{rule: rule, lookup: net.DefaultResolver.LookupNetIP, dial: (&net.Dialer{}).DialContext}
}

// HostPort returns the host:port of an http, https, ws or wss URL, or else "".
func HostPort(address string) string {
	if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
		address = "http" + rest
	}
	canonical, _ := weburl.Normalize(address)
	target, err := url.Parse(weburl.Origin(canonical))
	if err != nil || !weburl.IsWeb(canonical) {
		return ""
	}
	return hostPort(target)
}

func hostPort(target *url.URL) string {
	defaultPort := map[string]string{"http": "80", "https": "443"}[target.Scheme]
	return net.JoinHostPort(strings.ToLower(target.Hostname()), cmp.Or(target.Port(), defaultPort))
}

// Check refuses a URL that is not on the web, or that the rule does not admit. It binds no later
// connection, and passes a name that does not resolve.
func (a *Addresses) Check(ctx context.Context, address string) error {
	request := Request{HostPort: HostPort(address)}
	if request.HostPort == "" || strings.HasPrefix(address, "ws") {
		return output.Forbidden.Errorf("only http and https addresses may be opened")
	}
	if _, err := a.admit(ctx, request, false); errors.Is(err, output.Forbidden) {
		return err
	}
	return nil
}

// destination is the addresses of a name that lie in its least guarded zone.
type destination struct {
	// farthest is the most guarded zone among all of the name's addresses.
	zone, farthest Zone
	targets        []netip.AddrPort
	// changed is set if the name was public before.
	changed bool
}

// admit looks a request's name up, and asks the rule. Unless the guard itself will connect, any
// of the name's addresses may be the one.
func (a *Addresses) admit(ctx context.Context, request Request, willConnect bool) (destination, error) {
	to, err := a.resolve(ctx, request.HostPort)
	if !willConnect && to.zone == Public {
		to.zone = to.farthest
	}
	if request.Zone = to.zone; a.rule(ctx, request) {
		return to, err
	}
	return to, to.refusal(request.HostPort)
}

func (d destination) refusal(address string) error {
	switch {
	case d.zone == Own:
		return output.Forbidden.Errorf("refused %s, which is one of awr's own ports", address).WithHint("No page or model may use those. Open it in a browser of your own.")
	case d.changed:
		return output.Forbidden.Errorf("refused %s, whose name was public and now leads to a private address", address).WithHint("If your network has changed, start awr again.")
	case d.zone == Restricted:
		return output.Forbidden.Errorf("refused %s, which is a link-local or metadata address", address).WithHint("Only the user can allow it«, with %s».", output.Setting("allow-private"))
	}
	return output.Forbidden.Errorf("refused %s, which is a loopback or private address", address).WithHint("To allow it, name its origin« or pass %s».", output.Setting("allow-private"))
}

func (a *Addresses) resolve(ctx context.Context, address string) (destination, error) {
	host, written, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(written, 10, 16)
	if err != nil {
		return destination{}, output.Network.Errorf("%q is no host and port", address)
	}
	// Browsers keep these names on loopback, whatever a resolver says.
	ips := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	if !isLocalhost(hostName(host)) {
		if ips, err = a.lookup(ctx, "ip", host); err != nil {
			return destination{}, output.Network.Errorf("DNS lookup failed: %w", err)
		}
	}
	to, isOwn := destination{zone: Own}, isOwnPort(int(port))
	for _, ip := range ips {
		zone := zoneOf(ip)
		if isOwn && isThisMachine(ip.Unmap()) {
			zone = Own
		}
		if to.farthest = max(to.farthest, zone); zone < to.zone {
			to.zone, to.targets = zone, nil
		}
		if zone == to.zone {
			to.targets = append(to.targets, netip.AddrPortFrom(ip.Unmap(), uint16(port)))
		}
	}
	if to.zone == Public {
		wasPublic.Store(hostName(host), true)
	} else if public, _ := wasPublic.LoadOrStore(hostName(host), false); public == true {
		to.zone, to.changed = max(to.zone, Restricted), true
	}
	return to, nil
}

// dialWithin connects to a name only if it still leads to the zone for which it was admitted.
func (a *Addresses) dialWithin(ctx context.Context, zone Zone, address string) (net.Conn, error) {
	to, err := a.resolve(ctx, address)
	if err != nil {
		return nil, err
	}
	if to.zone > zone {
		return nil, to.refusal(address)
	}
	return a.connect(ctx, to.targets)
}

// connect dials the very IP addresses that were checked, and returns the first to answer.
func (a *Addresses) connect(ctx context.Context, targets []netip.AddrPort) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conns, failures := make(chan net.Conn), make(chan error, len(targets))
	attempt := func(target netip.AddrPort) {
		conn, err := a.dial(ctx, "tcp", target.String())
		if err != nil {
			failures <- err
			return
		}
		select {
		case conns <- conn:
		case <-ctx.Done():
			failures <- cmp.Or(conn.Close(), ctx.Err())
		}
	}
	var first error
	for waiting, open := targets, 0; open+len(waiting) > 0; {
		var next <-chan time.Time
		if len(waiting) > 0 {
			go attempt(waiting[0])
			waiting, open, next = waiting[1:], open+1, time.After(attemptDelay)
		}
		select {
		case conn := <-conns:
			return conn, nil
		case err := <-failures:
			first, open = cmp.Or(first, err), open-1
		case <-next:
		}
	}
	return nil, cmp.Or(first, error(output.Network.Errorf("DNS lookup failed: the name has no address")))
}

// WebAddress returns the canonical form of an address as a caller typed it, unless it is not on the web.
func WebAddress(typed string) (string, error) {
	address, ok := weburl.FromTyped(typed)
	if !ok {
		address, ok = weburl.Normalize(typed)
	}
	const hint = "Give an address that starts with http:// or https://."
	switch {
	case !ok:
		return "", output.Usage.Errorf("%q is not a web address", text.Clip(typed, 200)).WithHint(hint)
	case !weburl.IsWeb(address):
		return "", output.Forbidden.Errorf("%s: addresses cannot be opened", text.Clip(weburl.Scheme(address), 40)).WithHint(hint)
	}
	return address, nil
}
