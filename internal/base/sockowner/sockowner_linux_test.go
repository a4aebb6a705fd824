package sockowner

import (
	"errors"
	"net"
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"

	"awr/internal/base/sockowner/otheruser"
)

func TestOtherUserIsTold(t *testing.T) {
	for _, address := range loopbacks {
		t.Run(address, func(t *testing.T) {
			listener := listen(t, address)
			opened(t)(otheruser.Dialer(t)(t.Context(), "tcp", listener.Addr().String()))
			if err := Check(opened(t)(listener.Accept())); !errors.Is(err, ErrOtherUser) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// Java, for one, reaches 127.0.0.1 from an IPv6 socket.
func TestMappedAddressPasses(t *testing.T) {
	listener := listen(t, loopbacks[0])
	socket, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Skip("this machine has no IPv6")
	}
	defer unix.Close(socket)
	if err := unix.Connect(socket, &unix.SockaddrInet6{Addr: netip.MustParseAddr("127.0.0.1").As16(), Port: listener.Addr().(*net.TCPAddr).Port}); err != nil {
		t.Fatal(err)
	}
	if err := Check(opened(t)(listener.Accept())); err != nil {
		t.Error(err)
	}
}

func TestListenerIsNotTakenForAClient(t *testing.T) {
	own := listen(t, loopbacks[0]).Addr().(*net.TCPAddr).AddrPort()
	if found, err := isOwn(unmapped(own), netip.MustParseAddrPort("127.0.0.1:9")); found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}
