package guard

import (
	"context"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"awr/output"
)

// ownPorts has this process's ports. Those of another awr are files that it keeps locked, so a
// killed one leaves no port closed.
var ownPorts sync.Map

// ReservePort puts a port of this machine in the zone [Own], for every awr with this home, until
// release is called.
func ReservePort(port int) (release func()) {
	ownPorts.Store(port, true)
	mark := flock.New(portFile(port))
	// With no home to write in, the port is still closed to this process.
	if os.MkdirAll(filepath.Dir(mark.Path()), 0o700) == nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = mark.TryLockContext(ctx, 5*time.Millisecond)
	}
	return sync.OnceFunc(func() {
		ownPorts.Delete(port)
		_ = mark.Close()
		_ = os.Remove(mark.Path())
	})
}

// Reserve is [ReservePort] for as long as a TCP listener is open.
func Reserve(listener net.Listener) net.Listener {
	return reservedListener{listener, ReservePort(listener.Addr().(*net.TCPAddr).Port)}
}

type reservedListener struct {
	net.Listener
	release func()
}

func (l reservedListener) Close() error {
	defer l.release()
	return l.Listener.Close()
}

func portFile(port int) string {
	home, err := output.Home()
	if err != nil {
		return ""
	}
	return filepath.Join(home, "run", "port-"+strconv.Itoa(port))
}

func isOwnPort(port int) bool {
	if _, ok := ownPorts.Load(port); ok {
		return true
	}
	mark := flock.New(portFile(port), flock.SetFlag(os.O_RDONLY))
	defer mark.Close()
	isFree, err := mark.TryRLock()
	return err == nil && !isFree
}

func isThisMachine(ip netip.Addr) bool {
	if ip.IsLoopback() || ip.IsUnspecified() {
		return true
	}
	own, err := net.InterfaceAddrs()
	return err != nil || slices.ContainsFunc(own, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip.AsSlice())
	})
}
