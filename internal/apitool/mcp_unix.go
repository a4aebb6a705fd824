//go:build unix

package apitool

import (
	"os/exec"
	"syscall"
)

// endWithChildren gives a process a group of its own, since launchers such as npx run the server
// as a child. The returned function ends what is left of it.
func endWithChildren(process *exec.Cmd) (end func()) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	return func() {
		if process.Process != nil {
			_ = process.Cancel() // It fails if nothing is left.
		}
	}
}
