// Package otheruser lets tests connect as a second user of the machine.
package otheruser

import (
	"context"
	"net"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

const nobody = 65534

// Dialer returns a dial function whose sockets belong to the user nobody. Only root can act as
// another user, so the test is skipped for anyone else. Addresses must be numeric.
func Dialer(t *testing.T) func(ctx context.Context, network, address string) (net.Conn, error) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("only root can connect as a second user")
	}
	return func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			runtime.LockOSThread() // It stays locked, so the thread and its user end with the goroutine.
			if _, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, nobody, nobody, nobody); errno != 0 {
				err = errno
				return
			}
			conn, err = new(net.Dialer).DialContext(ctx, network, address)
		}()
		<-done
		return conn, err
	}
}
