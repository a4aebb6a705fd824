//go:build !unix

package apitool

import "os/exec"

// endWithChildren has no process groups to use here: the process ends with its context.
func endWithChildren(*exec.Cmd) (end func()) { return func() {} }
