package browser_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	bt "awr/browser/internal/browsertest"
)

// processesWith finds those whose file in /proc, such as "cmdline", holds text.
func processesWith(file, text string) (ids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/" + file)
	for _, path := range paths {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			ids = append(ids, id)
		}
	}
	return ids
}

func TestNothingIsLeftBehind(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(child int, browsers []int) error{
		"Ctrl-C":          func(child int, _ []int) error { return syscall.Kill(-child, syscall.SIGINT) },
		"kill":            func(child int, _ []int) error { return syscall.Kill(child, syscall.SIGKILL) },
		"kill of a group": func(child int, _ []int) error { return syscall.Kill(-child, syscall.SIGKILL) },
		"browser crash": func(_ int, browsers []int) error {
			leader, err := syscall.Getpgid(browsers[0])
			if err != nil {
				return err
			}
			return syscall.Kill(-leader, syscall.SIGKILL)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, temp := bt.Serve(t, bt.Routes{"/": bt.Hang}), t.TempDir()
			child := exec.CommandContext(t.Context(), os.Args[0])
			child.Env = append(os.Environ(), childVariable+"="+s.URL, "TMPDIR="+temp)
			child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := child.Start(); err != nil {
				t.Fatal(err)
			}
			bt.Eventually(t, "the page is asked for", func() bool { return len(s.Asked("/")) > 0 })
			if err := end(child.Process.Pid, processesWith("cmdline", temp)); err != nil {
				t.Fatal(err)
			}
			if child.Wait() == nil {
				t.Error("the conversion succeeded")
			}
			bt.Eventually(t, "the driver and the browser are gone", func() bool {
				return len(processesWith("environ", temp))+len(processesWith("cmdline", temp)) == 0
			})
			// A driver that is killed too cannot tidy up.
			if left, _ := os.ReadDir(temp); len(left) > 0 && name != "kill of a group" {
				t.Errorf("left in the temporary folder: %v", left)
			}
		})
	}
}
