package sockowner

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"net/netip"
	"os"

	"github.com/mdlayher/netlink"
	"golang.org/x/sys/unix"
)

// socketID, diagRequest and diagReply are the structures of sock_diag(7).
type socketID struct {
	SourcePort, DestinationPort [2]byte
	Source, Destination         [16]byte
	Interface                   uint32
	Cookie                      uint64
}

type diagRequest struct {
	Family, Protocol, _, _ uint8
	States                 uint32
	ID                     socketID
}

type diagReply struct {
	_          [4]uint8
	ID         socketID
	_          [3]uint32
	UID, Inode uint32
}

// isOwn asks the kernel for the one socket, so the cost does not grow with the machine's others.
func isOwn(client, server netip.AddrPort) (bool, error) {
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: math.MaxUint32, ID: socketID{Cookie: math.MaxUint64}}
	if client.Addr().Is4() {
		request.Family = unix.AF_INET // This also finds an IPv6 socket with a mapped address.
	}
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], client.Port())
	binary.BigEndian.PutUint16(request.ID.DestinationPort[:], server.Port())
	copy(request.ID.Source[:], client.Addr().AsSlice())
	copy(request.ID.Destination[:], server.Addr().AsSlice())
	data, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return false, err
	}
	kernel, err := netlink.Dial(unix.NETLINK_SOCK_DIAG, nil)
	if err != nil {
		return false, err
	}
	defer kernel.Close()
	replies, err := kernel.Execute(netlink.Message{Header: netlink.Header{Type: unix.SOCK_DIAG_BY_FAMILY, Flags: netlink.Request}, Data: data})
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil || len(replies) != 1 {
		return false, err
	}
	var found diagReply
	if _, err := binary.Decode(replies[0].Data, binary.NativeEndian, &found); err != nil {
		return false, err
	}
	// A socket that its process has closed has no inode, and may show as root's. Once it is
	// gone, the kernel answers with a listener on its port, which has no destination.
	isLive := found.Inode != 0 && found.ID.DestinationPort == request.ID.DestinationPort
	return isLive && int(found.UID) == os.Geteuid(), nil
}
