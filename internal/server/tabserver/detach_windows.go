package tabserver

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps the server from its console's Ctrl-C and closing.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func shortTempDir() string { return os.TempDir() }
