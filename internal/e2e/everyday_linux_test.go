package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
)

func runTool(t *testing.T, dir string, env []string, line ...string) {
	tool := exec.CommandContext(t.Context(), line[0], line[1:]...)
	tool.Dir, tool.Env = dir, env
	if out, err := tool.CombinedOutput(); err != nil && t.Context().Err() == nil {
		t.Errorf("%s: %v: %s", line[0], err, out)
	}
}

// startEverydayChrome runs Chromium as its user would, with the box at chrome://inspect ticked.
func (d *desk) startEverydayChrome(address string) {
	profile := filepath.Join(d.dir, "config", "chromium")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		d.Fatal(err)
	}
	d.write("config/chromium/Local State", `{"devtools": {"remote_debugging": {"user-enabled": true}}}`)
	// It takes the port that it had last, or else 9222, which the machine may be using.
	last := fmt.Sprintf("%d\n/devtools/browser/old", unusedPort(d.T))
	d.write("config/chromium/DevToolsActivePort", last)
	chrome := exec.CommandContext(context.WithoutCancel(d.Context()), "chromium", "--no-sandbox", "--test-type", "--no-first-run", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--window-position=0,0", "--window-size=1200,900", address)
	chrome.Env, chrome.SysProcAttr = slices.Concat(d.env, []string{"TMPDIR=" + d.dir, "HOME=" + d.dir}), &syscall.SysProcAttr{Setpgid: true}
	if err := chrome.Start(); err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() {
		_ = syscall.Kill(-chrome.Process.Pid, syscall.SIGKILL)
		_ = chrome.Wait()
	})
	waitUntil(d.T, "Chromium listens", func() bool { return d.read("config/chromium/DevToolsActivePort") != last })
}

func TestTheEverydayChrome(t *testing.T) {
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		return llmtest.Decide("done", map[string]any{"answer": fmt.Sprint("Signed in: ", strings.Contains(call.Text(), "user=Mina"))})
	})
	var beats, intrusions atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/mail":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "Mina"})
			fmt.Fprint(w, `<title>Private mail</title><script>setInterval(() => fetch(Symbol.for("awr") in window || document.hidden ? "/intrusion" : "/beat"), 200)</script>`)
		case "/beat":
			beats.Add(1)
		case "/intrusion":
			intrusions.Add(1)
		default:
			fmt.Fprint(w, `<title>Account</title><p id=m></p><button onclick="m.textContent = 'Saved'">Save</button><a href="data:text/plain,7" download=fares.txt>Fares</a><script>m.textContent = "Signed in as " + document.cookie</script>`)
		}
	}))
	defer site.Close()
	d.env = append(d.env, "XDG_CONFIG_HOME="+filepath.Join(d.dir, "config"), startDisplay(t))
	convert := []string{"convert", site.URL + "/account", "--cdp-url", "auto", "--out", "-"}
	wantAll(t, d.start(convert...).exits(1).stderr.String(), "chrome://inspect")

	d.startEverydayChrome(site.URL + "/mail")
	waitUntil(t, "the user's tab has loaded", func() bool { return beats.Load() > 0 })
	var person sync.WaitGroup
	t.Cleanup(person.Wait)
	person.Go(func() {
		// How far down Allow is depends on the fonts. Nothing else that takes a click is that far right.
		for try := 0; t.Context().Err() == nil; try++ {
			time.Sleep(time.Second)
			runTool(t, d.dir, d.env, strings.Fields(fmt.Sprintf("xdotool mousemove 775 %d click 1", []int{306, 280, 306, 332}[try%4]))...)
		}
	})
	wantAll(t, d.start(convert...).exits(0).stdout.String(), "Signed in as user=Mina")

	tab := func(args ...string) string {
		return d.start(append([]string{"tab", "--cdp-url", "auto"}, args...)...).exits(0).stdout.String()
	}
	defer func() { d.start("tab", "stop").exits(0) }()
	wantAll(t, tab("open", "--read", site.URL+"/account"), "user=Mina")
	wantAll(t, tab("click", "B1"), "Saved")
	wantAll(t, tab("click", "a"), `took "fares.txt" into its own downloads`)
	wantAll(t, tab("screenshot"), ".png")
	wantNone(t, tab("list"), "Private mail")
	tab("stop")

	wantAll(t, d.start("do", "Who am I?", "--url", site.URL+"/account", "--cdp-url", "auto").exits(0).stdout.String(), "Signed in: true")

	c := d.connectMCP("--cdp-url", "auto")
	wantAll(t, c.says("browse_action", `{"url": "%s/account", "actions": []}`, site.URL), "user=Mina")
	_ = c.stdin.Close()
	c.ended()

	before := beats.Load()
	waitUntil(t, "the user's tab shows that it lives", func() bool { return beats.Load() > before })
	if intrusions.Load() > 0 {
		t.Error("the user's tab was hidden, or given awr's script")
	}
}
