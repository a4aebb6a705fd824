package launch

import (
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/internal/base/weburl"
	"awr/output"
)

// Attach connects to a running browser or a Playwright server, which is left running.
func (t *Tools) Attach(address string) (*Chromium, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	// Only the host is ever named, since services put their keys in the rest of the address.
	canonical, _ := weburl.Normalize(address)
	host := weburl.Host(canonical)
	return t.start(func(c *Chromium) error {
		// An address does not tell its protocol. CDP comes first, since a hosted browser may
		// charge for each connection, or allow only one.
		err := c.connectOverCDP(address)
		if err != nil && isWebSocket(address) && pw.ConnectFailure(err, host) == pw.NoAnswer {
			err = c.connectToServer(address)
		}
		if err == nil {
			return nil
		}
		cause := pw.ConnectFailure(err, host)
		if cause == pw.OtherVersion {
			return output.NoBrowser.Errorf("the Playwright server at %s is of another version", host).WithHint("Run it with Playwright %s.", t.driver.version)
		}
		return output.NoBrowser.Errorf("cannot connect to the browser at %s: %s", host, cause).
			WithHint("Start it with --remote-debugging-port«, and pass that port's address, or the ws:// address of a Playwright server that has Chromium, to %s».", output.Setting("cdp-url"))
	})
}

func isWebSocket(address string) bool {
	return strings.HasPrefix(address, "ws://") || strings.HasPrefix(address, "wss://")
}

func (c *Chromium) connectOverCDP(address string) (err error) {
	c.Browser, err = c.driver.Chromium.ConnectOverCDP(address, playwright.BrowserTypeConnectOverCDPOptions{NoDefaults: new(true), Timeout: new(float64(startTimeoutMS))})
	if err != nil {
		return err
	}
	if contexts := c.Browser.Contexts(); len(contexts) > 0 {
		c.Context = contexts[0]
	}
	return nil
}

// connectToServer takes none of the server's contexts, which belong to its other clients.
func (c *Chromium) connectToServer(address string) (err error) {
	c.Browser, err = c.driver.Chromium.Connect(address, playwright.BrowserTypeConnectOptions{Timeout: new(float64(startTimeoutMS))})
	return err
}
