// Package keyringtest gives a test a real Secret Service of its own.
package keyringtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// busConfig names no services, so that the bus starts no prompter and no other keyring.
const busConfig = `<busconfig><type>session</type><listen>unix:runtime=yes</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// session prints the bus's address once the keyring answers, and ends with its standard input,
// so that even a killed test leaves nothing running.
const session = `printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
daemon=$!
trap 'kill $daemon; wait' EXIT
tries=0
until dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets/collection/login \
	org.freedesktop.DBus.Properties.Get string:org.freedesktop.Secret.Collection string:Locked 2>/dev/null | grep -q false; do
	[ $((tries += 1)) -lt 600 ] && kill -0 $daemon || exit 1
	sleep 0.05
done
echo "$DBUS_SESSION_BUS_ADDRESS"
cat >/dev/null`

// Start runs an empty, unlocked gnome-keyring on a private D-Bus until the test ends. It returns
// the variables, as NAME=value, that lead a process there: add them to the rest of its environment.
func Start(t testing.TB) []string {
	t.Helper()
	dir, err := os.MkdirTemp("", "keyring-") //nolint:usetesting // A test's own folder can be too long for a socket's path.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config := filepath.Join(dir, "bus.conf")
	if err := os.WriteFile(config, []byte(busConfig), 0o600); err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	command := exec.Command("dbus-run-session", "--config-file="+config, "--", "sh", "-c", session)
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}, &complaints
	input, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	printed, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatalf("%v: install the packages in scripts/debian-test-packages.txt", err)
	}
	stop := func() {
		_ = input.Close()
		_ = command.Wait()
	}
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("gnome-keyring did not start: %s", complaints.String())
	}
	t.Cleanup(stop)
	return []string{"DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(address)}
}
