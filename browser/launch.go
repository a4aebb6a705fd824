package browser

import (
	"os"
	"strconv"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/weburl"
	"awr/output"
)

const (
	noSandboxVariable = "BROWSER_NO_SANDBOX"
	startTimeoutMS    = 20_000
)

// launchArguments keep WebRTC from getting around a proxy.
func launchArguments() []string {
	return []string{"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp"}
}

// usesSandbox is false for root, as whom Chromium refuses to run its sandbox.
func usesSandbox() bool {
	noSandbox, _ := strconv.ParseBool(os.Getenv(noSandboxVariable))
	return os.Geteuid() != 0 && !noSandbox
}

func explainLaunch(executable string, err error) error {
	failure := output.NoBrowser.Errorf("%s did not start: %s", executable, firstLine(err))
	if strings.Contains(err.Error(), "sandboxing failed") {
		return failure.WithHint("This system allows Chromium no sandbox. If you accept the risk, set %s=1.", noSandboxVariable)
	}
	return failure
}

func (i *instance) launch(executable string, stealth bool) (err error) {
	options := playwright.BrowserTypeLaunchOptions{
		ExecutablePath:  &executable,
		ChromiumSandbox: new(usesSandbox()),
		HandleSIGINT:    new(false), // awr decides when to stop.
		Timeout:         new(float64(startTimeoutMS)),
		Args:            launchArguments(),
	}
	if stealth {
		options.Args = append(options.Args, "--disable-blink-features=AutomationControlled")
		options.IgnoreDefaultArgs = []string{"--enable-automation"}
	}
	if i.browser, err = i.pw.Chromium.Launch(options); err != nil {
		return explainLaunch(executable, err)
	}
	if stealth {
		return i.hideHeadless()
	}
	return nil
}

func (i *instance) hideHeadless() error {
	session, err := i.browser.NewBrowserCDPSession()
	if err != nil {
		return err
	}
	defer func() { _ = session.Detach() }()
	reply, err := session.Send("Browser.getVersion", nil)
	version, _ := reply.(map[string]any)
	userAgent, _ := version["userAgent"].(string)
	i.userAgent = strings.Replace(userAgent, "HeadlessChrome", "Chrome", 1)
	return err
}

func (i *instance) attach(address string) (err error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	i.browser, err = i.pw.Chromium.ConnectOverCDP(address, playwright.BrowserTypeConnectOverCDPOptions{
		NoDefaults: new(true), Timeout: new(float64(startTimeoutMS)),
	})
	if err == nil {
		return nil
	}
	// Only the host is named, since services put their keys in the rest of the address.
	canonical, _ := weburl.Normalize(address)
	cause := "it gave no answer that a browser would"
	for _, known := range []string{"ECONNREFUSED", "ENOTFOUND", "ECONNRESET", "Timeout", "401", "403", "404"} {
		if strings.Contains(strings.ReplaceAll(firstLine(err), weburl.Host(canonical), ""), known) {
			cause = known
			break
		}
	}
	return output.NoBrowser.Errorf("cannot connect to the browser at %s: %s", weburl.Host(canonical), cause).
		WithHint("Start it with --remote-debugging-port, and pass that port's address to %s.", output.Setting("cdp-url"))
}
