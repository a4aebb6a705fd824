package launch

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/everyday"
	"awr/browser/internal/pw"
	"awr/internal/base/weburl"
	"awr/output"
)

// Attach connects to a running browser or a Playwright server, which is left running.
func (t *Tools) Attach(ctx context.Context, address string) (*Chromium, error) {
	if everyday.IsMeant(address) {
		return t.attachToEveryday(ctx)
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	// Only the host is ever named, since services put their keys in the rest of the address.
	canonical, _ := weburl.Normalize(address)
	host := weburl.Host(canonical)
	return t.start("", launcherOptions{}, func(c *Chromium) error {
		// An address does not tell its protocol. CDP comes first, since a hosted browser may
		// charge for each connection, or allow only one.
		err := c.connectOverCDP(address)
		if err != nil && isWebSocket(address) && pw.ConnectFailure(err, host) == pw.NoAnswer {
			err = c.connectToServer(address)
		} else if err != nil && !isWebSocket(address) && pw.ConnectFailure(err, host) == "404" {
			// The port that chrome://inspect opens has no list of its addresses.
			err = c.connectOverCDP("ws" + strings.TrimPrefix(weburl.Origin(canonical), "http") + "/devtools/browser")
		}
		if err == nil {
			return nil
		}
		cause := pw.ConnectFailure(err, host)
		if cause == pw.OtherVersion {
			return output.NoBrowser.Errorf("the Playwright server at %s is of another version", host).WithHint("Run it with Playwright %s.", t.driver.version)
		}
		return output.NoBrowser.Errorf("cannot connect to the browser at %s: %s", host, cause).
			WithHint("Start it with --remote-debugging-port and a --user-data-dir of its own, without which Chrome ignores the port."+
				"« %s takes that port's address, the ws:// address of a Playwright server, or auto for your everyday Chrome.»", output.Setting("cdp-url"))
	})
}

// attachToEveryday connects to the user's own browser, and sees none of their tabs.
func (t *Tools) attachToEveryday(ctx context.Context) (*Chromium, error) {
	relay, err := everyday.Connect(ctx, t.progress())
	if err != nil {
		return nil, err
	}
	c, err := t.start("", launcherOptions{}, func(c *Chromium) error {
		if c.release = relay.Close; c.connectOverCDP(relay.URL) != nil {
			return output.NoBrowser.Errorf("your browser broke off the connection").WithHint("Try again.")
		}
		return nil
	})
	if err != nil {
		relay.Close()
	}
	return c, err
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
