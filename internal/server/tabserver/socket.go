// Package tabserver keeps browsers warm between shell commands. It serves the HTTP API from a
// background process, on a socket that only its user can open.
package tabserver

import (
	"context"
	"net"
	"os"
	"path/filepath"

	"awr/output"
)

const (
	socketName = "tab.sock"
	lockName   = "tab.lock"
	logName    = "tab.log"
	// longestSocketPath is what fits a socket address on every system.
	longestSocketPath = 100
	// buildHeader carries the client's build, which must be the server's too.
	buildHeader = "Awr-Build"
)

// runDir is the user's private folder for the socket, the lock and the log.
type runDir string

func openRunDir() (runDir, error) {
	home, err := output.Home()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "run")
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = os.Chmod(dir, 0o700) // It also fails for another user's folder.
	}
	if err != nil {
		return "", output.Failed.Errorf("no private folder for the browser's server: %w", err).WithHint("Set AWR_HOME to a folder of your own.")
	}
	return runDir(dir), nil
}

func (d runDir) path(name string) string { return filepath.Join(string(d), name) }

// atSocket calls use with the socket's path, by way of a short link if its own is too long.
func atSocket[T any](d runDir, use func(path string) (T, error)) (result T, err error) {
	if len(d.path(socketName)) <= longestSocketPath {
		return use(d.path(socketName))
	}
	short, err := os.MkdirTemp(shortTempDir(), "awr")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(string(d), filepath.Join(short, "run")); err != nil {
		return result, err
	}
	return use(filepath.Join(short, "run", socketName))
}

func (d runDir) dial(ctx context.Context) (net.Conn, error) {
	return atSocket(d, func(path string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", path) })
}

func (d runDir) answers(ctx context.Context) bool {
	conn, err := d.dial(ctx)
	return err == nil && conn.Close() == nil
}

// listen replaces the socket of a server that was killed. The caller holds the lock.
func (d runDir) listen() (net.Listener, error) {
	_ = os.Remove(d.path(socketName))
	listener, err := atSocket(d, func(path string) (net.Listener, error) { return net.Listen("unix", path) })
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(d.path(socketName), 0o600)
}
