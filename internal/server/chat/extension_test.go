package chat

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"awr/browser"
	"awr/internal/base/liveview/viewtest"
	"awr/internal/service"
)

// devTools reaches an extension's own pages, which package browser keeps away from.
type devTools struct {
	*testing.T
	port int
}

func startChromeWith(t *testing.T, extension string, port int) devTools {
	profile := must(os.MkdirTemp("", "awr-chrome")) //nolint:usetesting // Chrome may still be writing there as the test ends, which would fail it.
	chrome := exec.Command("chromium", "--headless", "--no-sandbox", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile,
		fmt.Sprint("--remote-debugging-port=", port), "--remote-allow-origins=http://localhost", "--load-extension="+extension, "about:blank")
	if err := chrome.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = chrome.Process.Signal(os.Interrupt)
		_ = chrome.Wait()
		_ = os.RemoveAll(profile) // Its children may still be writing there.
	})
	return devTools{t, port}
}

// until evaluates an expression in the target whose address has an ending, until it is true.
func (d devTools) until(ending, expression string) {
	d.Helper()
	var last string
	for deadline := time.Now().Add(time.Minute); last != "true"; time.Sleep(100 * time.Millisecond) {
		if last = d.evaluate(ending, expression); time.Now().After(deadline) {
			d.Fatalf("%s in %s is %s", expression, ending, last)
		}
	}
}

func (d devTools) evaluate(ending, expression string) string {
	var targets []struct{ URL, WebSocketDebuggerURL string }
	if response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json/list", d.port)); err == nil {
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&targets)
	}
	for _, target := range targets {
		if !strings.HasSuffix(target.URL, ending) {
			continue
		}
		socket, err := websocket.Dial(target.WebSocketDebuggerURL, "", "http://localhost")
		if err != nil {
			return err.Error()
		}
		defer socket.Close()
		_ = socket.SetDeadline(time.Now().Add(20 * time.Second))
		var reply struct {
			ID     int
			Result struct {
				Result struct {
					Value       json.RawMessage
					Description string
				}
			}
		}
		_ = websocket.JSON.Send(socket, fields{"id": 1, "method": "Runtime.evaluate", "params": fields{"expression": expression, "awaitPromise": true, "userGesture": true}})
		for reply.ID == 0 && err == nil { // Events may come first.
			err = websocket.JSON.Receive(socket, &reply)
		}
		return string(reply.Result.Result.Value) + reply.Result.Result.Description
	}
	return fmt.Sprint("in none of ", targets)
}

func TestSidePanelAimsAtTheActiveTab(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	o, extension := newOffice(t, service.Config{AttachOnly: true, CDPPort: port}, clerk("Friday is off.", true)), t.TempDir()
	if err := WriteExtension(extension, o.url); err != nil {
		t.Fatal(err)
	}
	chrome := startChromeWith(t, extension, port)
	chrome.until("/worker.js", `chrome.sidePanel.getPanelBehavior().then((behavior) => behavior.openPanelOnActionClick)`)
	// No test can press the toolbar's icon, so a page of the extension opens the panel.
	chrome.until("/worker.js", `chrome.tabs.create({url: "manifest.json"}).then(Boolean)`)
	chrome.until("/manifest.json", `chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id})).then(() => true)`)

	active, twin := o.openSite(), o.openSite()
	if err := active.Focus(t.Context()); err != nil {
		t.Fatal(err)
	}
	must(must(o.api.Service.Profile("")).Tab(t.Context(), twin.ID())) // The server's current tab is the other.
	chrome.until("/chat", fmt.Sprintf(`document.getElementById("tab").value.endsWith(%q)`, active.ID()))
	chrome.until("/chat", `(message.value = "Cancel Friday", composer.requestSubmit(), true)`)
	chrome.until("/chat", `document.querySelector(".target img")?.naturalWidth > 0 && (document.querySelector(".question .primary").click(), true)`)
	chrome.until("/chat", `log.textContent.includes("Friday is off.")`)
	chrome.until("/chat", `document.body.classList.contains("shows-page") ? document.getElementById("screen").naturalWidth > 0 : document.getElementById("switch").click()`)
	chrome.until("/chat", "("+viewtest.Faults(t)+")().then((faults) => faults.length === 0 || faults.join())")
	chrome.until("/chat", `(window.isOld = true, location.reload(), true)`)
	chrome.until("/chat", `!window.isOld && log.textContent.includes("Friday is off.")`)
	for tab, isCancelled := range map[*browser.Tab]bool{active: true, twin: false} {
		if page := must(tab.Read(t.Context())).Markdown(); strings.Contains(page, "cancelled") != isCancelled {
			t.Errorf("the tab that is active: %v, shows:\n%s", isCancelled, page)
		}
	}
}
