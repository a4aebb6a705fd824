package sockowner

import (
	"errors"
	"net"
	"testing"
)

var loopbacks = []string{"127.0.0.1:0", "[::1]:0"}

func listen(t testing.TB, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil && address == "[::1]:0" {
		t.Skip("this machine has no IPv6 loopback")
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// opened fails the test on an error, and closes the connection when the test ends.
func opened(t testing.TB) func(net.Conn, error) net.Conn {
	return func(conn net.Conn, err error) net.Conn {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
}

func TestOwnConnectionPasses(t *testing.T) {
	for _, address := range loopbacks {
		t.Run(address, func(t *testing.T) {
			listener := listen(t, address)
			client := opened(t)(net.Dial("tcp", listener.Addr().String()))
			_ = client.(*net.TCPConn).CloseWrite()
			if err := Check(opened(t)(listener.Accept())); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestClosedConnectionHasNoOwner(t *testing.T) {
	listener := listen(t, loopbacks[0])
	_ = opened(t)(net.Dial("tcp", listener.Addr().String())).Close()
	if err := Check(opened(t)(listener.Accept())); !errors.Is(err, ErrOtherUser) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCheck(b *testing.B) {
	listener := listen(b, loopbacks[0])
	opened(b)(net.Dial("tcp", listener.Addr().String()))
	conn := opened(b)(listener.Accept())
	for b.Loop() {
		if err := Check(conn); err != nil {
			b.Fatal(err)
		}
	}
}
