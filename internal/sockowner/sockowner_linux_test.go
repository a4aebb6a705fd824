package sockowner

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"

	"awr/internal/sockowner/otheruser"
)

func TestOtherUserIsDropped(t *testing.T) {
	for _, address := range loopbacks {
		t.Run(address, func(t *testing.T) {
			listener := Listener(listen(t, address))
			client := opened(t)(otheruser.Dialer(t)(t.Context(), "tcp", listener.Addr().String()))
			_, _ = client.Write([]byte("x"))
			conn := opened(t)(listener.Accept())
			_, writeErr := conn.Write([]byte("secret"))
			if n, err := conn.Read(make([]byte, 1)); n != 0 || !errors.Is(err, ErrOtherUser) || !errors.Is(writeErr, ErrOtherUser) {
				t.Errorf("read %d bytes: %v, and %v", n, err, writeErr)
			}
			if got, _ := io.ReadAll(client); len(got) > 0 {
				t.Errorf("the other user got %q", got)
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
