// Package sockowner tells whether a loopback connection comes from the user who runs this
// process. Any user of a machine can connect to a loopback port.
package sockowner

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
)

// ErrOtherUser means that no process of this user holds the other end of a connection.
var ErrOtherUser = errors.New("the connection is not from the user who started awr")

// Check returns nil only if this user holds the other end of an accepted TCP connection.
// Any error but [ErrOtherUser] means that the system would not say.
func Check(conn net.Conn) error {
	client, clientOK := conn.RemoteAddr().(*net.TCPAddr)
	server, serverOK := conn.LocalAddr().(*net.TCPAddr)
	if !clientOK || !serverOK {
		return ErrOtherUser
	}
	own, err := isOwn(unmapped(client.AddrPort()), unmapped(server.AddrPort()))
	if err != nil {
		return fmt.Errorf("cannot tell which user made the connection: %w", err)
	}
	if !own {
		return ErrOtherUser
	}
	return nil
}

func unmapped(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// Listener wraps a TCP listener. A connection that fails [Check] is closed before a byte
// passes either way. The check runs at the first read or write, so it holds up no other.
func Listener(inner net.Listener) net.Listener { return listener{inner} }

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &checkedConn{conn, sync.OnceValue(func() error {
		err := Check(conn)
		if err == nil {
			return nil
		}
		_ = conn.Close()
		return &net.OpError{Op: "read", Net: "tcp", Source: conn.LocalAddr(), Addr: conn.RemoteAddr(), Err: err}
	})}, nil
}

type checkedConn struct {
	net.Conn
	check func() error
}

func (c *checkedConn) Read(p []byte) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c *checkedConn) Write(p []byte) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

// CloseWrite lets a tunnel pass on the end of one direction.
func (c *checkedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}
