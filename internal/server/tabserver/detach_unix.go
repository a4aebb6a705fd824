//go:build unix

package tabserver

import "syscall"

// detached keeps the server from its terminal's Ctrl-C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func shortTempDir() string { return "/tmp" }
