// Package everyday connects to the browser that the user browses with, once they have switched
// debugging on there, and shows Playwright only the tabs that awr opens in it.
package everyday

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/coder/websocket"

	"awr/output"
)

// approvalLimit is how long the user has to answer the browser's question.
const approvalLimit = 2 * time.Minute

// IsMeant reports whether an address stands for the user's own browser.
func IsMeant(address string) bool { return strings.EqualFold(address, "auto") }

// dataFolders are where the usual browsers keep their default profiles.
func dataFolders() (folders []string) {
	config, _ := os.UserConfigDir() // Without these, nothing is found.
	home, _ := os.UserHomeDir()
	add := func(root, suffix string, names ...string) {
		for _, name := range names {
			if filepath.IsAbs(root) {
				folders = append(folders, filepath.Join(root, name, suffix))
			}
		}
	}
	switch runtime.GOOS {
	case "darwin":
		add(config, "", "Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser")
	case "windows":
		add(os.Getenv("LocalAppData"), "User Data", "Google/Chrome", "Google/Chrome Beta", "Google/Chrome SxS", "Chromium", "Microsoft/Edge", "BraveSoftware/Brave-Browser")
	default:
		add(config, "", "google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser")
		add(home, "", "snap/chromium/common/chromium", ".var/app/com.google.Chrome/config/google-chrome", ".var/app/org.chromium.Chromium/config/chromium")
	}
	return folders
}

// addressIn returns the one that a browser last wrote into its folder, or "". It may have quit since.
func addressIn(folder string) string {
	written, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort"))
	var port uint16
	var path string
	if _, _ = fmt.Sscan(string(written), &port, &path); port == 0 || !strings.HasPrefix(path, "/devtools/browser") {
		return ""
	}
	return fmt.Sprintf("ws://127.0.0.1:%d%s", port, path)
}

// dial connects to the first browser that answers. It asks its user each time, and waits for them.
func dial(ctx context.Context, progress io.Writer) (*websocket.Conn, error) {
	patient, cancel := context.WithTimeout(ctx, approvalLimit)
	defer cancel()
	defer time.AfterFunc(time.Second, func() { fmt.Fprintln(progress, "Waiting for you to allow remote debugging in your browser...") }).Stop()
	for _, folder := range dataFolders() {
		address := addressIn(folder)
		if address == "" {
			continue
		}
		browser, response, err := websocket.Dial(patient, address, nil) //nolint:bodyclose // The library closes it.
		switch {
		case err == nil:
			return browser, nil
		case errors.Is(err, context.DeadlineExceeded) || response != nil && response.StatusCode == http.StatusForbidden || ctx.Err() != nil:
			return nil, cmp.Or(ctx.Err(), error(output.NoBrowser.Errorf("your browser did not allow the connection").WithHint("Try again, and choose Allow when it asks.")))
		}
	}
	return nil, output.NoBrowser.Errorf("no browser of yours is running with debugging switched on").
		WithHint("In Chrome 144 or later, open chrome://inspect/#remote-debugging and tick the box. Then try again.")
}
