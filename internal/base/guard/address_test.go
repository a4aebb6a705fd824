package guard

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"testing"

	"awr/output"
)

// offline makes a guard whose names come from a table, and whose connections all end at
// one loopback address.
func offline(names map[string][]string, server string, dialed *[]string, allowed ...string) *Addresses {
	a := NewAddresses(Named(allowed...))
	a.lookup = func(_ context.Context, _, host string) (ips []netip.Addr, _ error) {
		if ip, err := netip.ParseAddr(host); err == nil {
			return []netip.Addr{ip}, nil
		}
		for _, ip := range names[host] {
			ips = append(ips, netip.MustParseAddr(ip))
		}
		if ips == nil {
			return nil, errors.New("no such host")
		}
		return ips, nil
	}
	a.dial = func(_ context.Context, network, address string) (net.Conn, error) {
		*dialed = append(*dialed, address)
		return net.Dial(network, server)
	}
	return a
}

func TestOnlyPublicAddressesAndNamedOriginsPass(t *testing.T) {
	names := map[string][]string{"public.example": {"203.0.113.7"}, "inner.example": {"10.0.0.1"}, "both.example": {"203.0.113.7", "127.0.0.1"}}
	guard := offline(names, "", nil, "http://inner.example:8080/start")
	for _, address := range []string{"https://public.example/", "http://INNER.example:8080/other", "http://[64:ff9b::cb00:7107]/"} {
		if err := guard.Check(t.Context(), address); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
	for _, address := range []string{
		"file:///etc/hosts", "http://inner.example/", "http://both.example/", "http://localhost./", "http://a.localhost/", "http://0x7f.1/",
		"http://0/", "http://169.254.1.1/", "http://192.168.0.1/", "http://100.100.0.1/", "http://[::1]/", "http://[::ffff:10.0.0.1]/",
		"http://[fd00::1]/", "http://[fe80::1]/", "http://[64:ff9b::a00:1]/", "http://[2002:a00:1::]/",
	} {
		if err := guard.Check(t.Context(), address); !errors.Is(err, output.Forbidden) {
			t.Errorf("%s: got %v, want a refusal", address, err)
		}
	}
}

func get(t *testing.T, client *http.Client, through *Proxy, address string) (string, error) {
	t.Helper()
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(through.URL)
	response, err := client.Get(address)
	if err != nil {
		return "", through.Failure()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func startProxy(t *testing.T, guard *Addresses, upstream *url.URL) *Proxy {
	t.Helper()
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		t.Setenv(name, "")
	}
	started, err := guard.StartProxy(upstream)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.Close)
	return started
}

func TestTheProxyConnectsToTheAddressThatItChecked(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.RawQuery) })
	for scheme, server := range map[string]*httptest.Server{"http": httptest.NewServer(handler), "https": httptest.NewTLSServer(handler)} {
		defer server.Close()
		var dialed []string
		names := map[string][]string{"example.com": {"203.0.113.7"}, "inner.example": {"10.0.0.1"}}
		direct := startProxy(t, offline(names, server.Listener.Addr().String(), &dialed), nil)
		chained := startProxy(t, offline(names, "", nil), direct.URL)
		for _, through := range []*Proxy{direct, chained} {
			if body, err := get(t, server.Client(), through, scheme+"://example.com:81/?a;b"); body != "a;b" {
				t.Errorf("%s: got %q, %v", scheme, body, err)
			}
			if _, err := get(t, server.Client(), through, scheme+"://inner.example/"); !errors.Is(err, output.Forbidden) {
				t.Errorf("%s: got %v, want a refusal", scheme, err)
			}
		}
		if dialed = slices.Compact(dialed); !slices.Equal(dialed, []string{"203.0.113.7:81"}) {
			t.Errorf("%s: dialed %q", scheme, dialed)
		}
	}
}

func TestEachRuleStopsAtItsZone(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	defer ReservePort(4000)()
	names := map[string][]string{"printer.test": {"fe80::1", "192.168.0.9"}, "cloud.test": {"169.254.0.9"}}
	zones := map[string]Zone{
		"http://203.0.113.7/": Public, "http://203.0.113.7:4000/": Public, "http://10.0.0.1:4000/": Private, "http://printer.test/": Private,
		"http://cloud.test/": Restricted, "http://[::ffff:169.254.0.9]/": Restricted, "http://[64:ff9b::a9fe:9]/": Restricted,
		"http://[fd00:ec2::9]/": Restricted, "http://127.0.0.2:4000/": Own, "http://a.localhost:4000/": Own, "http://0:4000/": Own,
	}
	for address, zone := range zones {
		for farthest, rule := range []Rule{Named(), Named(address), Named().Unless(true)} {
			guard := offline(names, "", nil)
			guard.rule = rule
			if err := guard.Check(t.Context(), address); (err == nil) != (zone <= Zone(farthest)) {
				t.Errorf("%s, up to zone %d: %v", address, farthest, err)
			}
		}
	}
}

func TestAPortIsOwnWhileAnyAwrHoldsIt(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	release := ReservePort(4001)
	if ownPorts.Delete(4001); !isOwnPort(4001) {
		t.Error("another process would not see the port")
	}
	release()
	if err := os.WriteFile(portFile(4001), nil, 0o600); err != nil || isOwnPort(4001) {
		t.Errorf("the file of a killed awr keeps its port closed (%v)", err)
	}
}

func TestANamedSiteCannotTurnPrivate(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	var dialed []string
	names := map[string][]string{"turns.test": {"203.0.113.7"}}
	for _, want := range []error{nil, output.Forbidden} {
		through := startProxy(t, offline(names, server.Listener.Addr().String(), &dialed, "http://turns.test"), nil)
		if _, err := get(t, server.Client(), through, "http://turns.test/"); !errors.Is(err, want) {
			t.Errorf("at %v: got %v, want %v", names, err, want)
		}
		names["turns.test"] = []string{"127.0.0.1"}
	}
	if !slices.Equal(dialed, []string{"203.0.113.7:80"}) || IsLocal("http://turns.test") {
		t.Errorf("dialed %q", dialed)
	}
}

func TestOnlyAPrivatePageReachesPrivateAddresses(t *testing.T) {
	for first, want := range map[string]error{"http://10.0.0.1/": nil, "http://203.0.113.7/": output.Forbidden, "http://unknown.test/": output.Forbidden} {
		guard := offline(nil, "", nil)
		guard.rule = LikeFirst()
		if err := cmp.Or(guard.Check(t.Context(), first), guard.Check(t.Context(), "http://10.0.0.2/")); !errors.Is(err, want) {
			t.Errorf("after %s: got %v, want %v", first, err, want)
		}
	}
}

func TestASilentAddressGivesWayToTheNext(t *testing.T) {
	guard := NewAddresses(Named())
	guard.dial = func(ctx context.Context, _, address string) (net.Conn, error) {
		if address == "203.0.113.7:80" {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		near, _ := net.Pipe()
		return near, nil
	}
	if _, err := guard.connect(t.Context(), []netip.AddrPort{netip.MustParseAddrPort("203.0.113.7:80"), netip.MustParseAddrPort("203.0.113.8:80")}); err != nil {
		t.Error(err)
	}
}

func TestTheProxyPassesOnWhatBrowsersAndOldServersWrite(t *testing.T) {
	const (
		request = " HTTP/1.1\r\nHost: old.test\r\nx-myKey: 1\r\nX-Forwarded-For: 192.0.2.1\r\nContent-Length: 2\r\n\r\nhi"
		reply   = "HTTP/1.1 422 Name is taken\r\nno colon\r\nContent-Length: 0\r\n\r\n"
	)
	near, far := net.Pipe()
	guard := offline(map[string][]string{"old.test": {"203.0.113.7"}}, "", nil)
	guard.dial = func(context.Context, string, string) (net.Conn, error) { return near, nil }
	browser, err := net.Dial("tcp", startProxy(t, guard, nil).URL.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	pass := func(from io.Writer, sent string, to io.Reader, want string) {
		t.Helper()
		_, _ = io.WriteString(from, sent)
		got := make([]byte, len(want))
		if _, err := io.ReadFull(to, got); string(got) != want {
			t.Fatalf("got %q (%v), want %q", got, err, want)
		}
	}
	for range 2 {
		pass(browser, "POST http://old.test/sale-100%"+request, far, "POST /sale-100%"+request)
		pass(far, reply, browser, reply)
	}
}
