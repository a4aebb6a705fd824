//go:build !linux

package sockowner

import (
	"net/netip"
	"os"
	"sync"
	"sync/atomic"

	psnet "github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// table is the latest listing of the machine's TCP sockets.
var table struct {
	// begun counts the listings that have been started.
	begun atomic.Int64

	mu      sync.Mutex
	number  int64
	sockets []psnet.ConnectionStat
	err     error
}

// listSockets returns a listing that began after the call. Listings are slow on macOS, so
// callers that wait together share the next one.
func listSockets() ([]psnet.ConnectionStat, error) {
	tooOld := table.begun.Load()
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.number <= tooOld {
		table.number = table.begun.Add(1)
		table.sockets, table.err = psnet.Connections("tcp")
	}
	return table.sockets, table.err
}

func isOwn(client, server netip.AddrPort) (bool, error) {
	sockets, err := listSockets()
	if err != nil {
		return false, err
	}
	self, err := userOf(int32(os.Getpid()))
	if err != nil {
		return false, err
	}
	for _, socket := range sockets {
		if socket.Pid != 0 && isAt(socket.Laddr, client) && isAt(socket.Raddr, server) {
			user, err := userOf(socket.Pid) // Another user's process may refuse to say.
			return err == nil && user == self, nil
		}
	}
	return false, nil
}

func isAt(listed psnet.Addr, address netip.AddrPort) bool {
	ip, err := netip.ParseAddr(listed.IP)
	return err == nil && ip.Unmap() == address.Addr() && listed.Port == uint32(address.Port())
}

func userOf(pid int32) (string, error) { return (&process.Process{Pid: pid}).Username() }
