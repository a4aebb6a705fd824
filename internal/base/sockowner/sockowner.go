// Package sockowner tells whether a loopback connection comes from the user who runs this
// process. Any user of a machine can connect to a loopback port.
package sockowner

import (
	"context"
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

type checkKey struct{}

// ConnContext is for an [net/http.Server]. It lets the requests of a connection share one [Check],
// which is made only if [CheckRequest] is called.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, checkKey{}, sync.OnceValue(func() error { return Check(conn) }))
}

// CheckRequest is [Check] for the context of a request to a server with [ConnContext].
func CheckRequest(ctx context.Context) error {
	if check, ok := ctx.Value(checkKey{}).(func() error); ok {
		return check()
	}
	return ErrOtherUser
}
