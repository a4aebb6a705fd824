package launch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/web"
	"awr/output"
)

const (
	noSandboxVariable = "BROWSER_NO_SANDBOX"
	startTimeoutMS    = 20_000
	// keepFrames has a tab reuse its frame from page to page within a site, which loads faster.
	// Only the last such switch counts, so it repeats Playwright's own.
	keepFrames = "--enable-features=CDPScreenshotNewSurface,RenderDocument:level/crashed-frame"
)

// commonArguments also keep WebRTC from getting around a proxy.
func commonArguments() []string {
	return []string{keepFrames, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp"}
}

// UsesSandbox is false for root, as whom Chromium refuses to run its sandbox.
func UsesSandbox() bool {
	noSandbox, _ := strconv.ParseBool(os.Getenv(noSandboxVariable))
	return os.Geteuid() != 0 && !noSandbox
}

// Chromium is a driver with its one browser. It must be stopped.
type Chromium struct {
	Browser playwright.Browser
	// Context is the one that keeps cookies. A browser for isolated pages has none.
	Context    playwright.BrowserContext
	Executable string
	IsAttached bool
	// IsConfined is set for a snap, which cannot open awr's files.
	IsConfined bool
	// UserAgent replaces the browser's own, if it is set.
	UserAgent string
	// Profile is nil for a browser that keeps nothing.
	Profile *Profile

	driver *playwright.Playwright
	// release frees what was set up for the browser.
	release  func()
	stopping sync.Once
}

// start runs the driver, and has open give it a browser.
func (t *Tools) start(program string, o launcherOptions, open func(*Chromium) error) (c *Chromium, err error) {
	if o.scratch = snapFolder(program); o.scratch != "" {
		if err := os.MkdirAll(o.scratch, 0o700); err != nil {
			return nil, err
		}
	}
	c = &Chromium{Executable: program, IsAttached: t.Attaches, IsConfined: o.scratch != "", release: func() {}}
	if c.driver, err = t.driver.start(o); err != nil {
		return nil, err
	}
	if err := open(c); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// firstThatStarts goes on to the next browser for as long as one fails by its own fault.
func (t *Tools) firstThatStarts(start func(program string) (*Chromium, error)) (*Chromium, error) {
	var failures []startFailure
	for _, program := range t.Programs {
		c, err := start(program)
		failure, isOwn := errors.AsType[startFailure](err)
		if !isOwn {
			return c, err
		}
		failures = append(failures, failure)
	}
	return nil, t.noneStarts(failures)
}

// Stop ends the driver, which closes a browser that it started, and waits until they are gone.
func (c *Chromium) Stop() {
	c.stopping.Do(func() {
		_ = c.driver.Stop() // It fails only if the driver is gone.
		c.release()
		c.Profile.close()
	})
}

// Isolated starts a headless browser, whose pages get contexts of their own.
func (t *Tools) Isolated(stealth bool) (*Chromium, error) {
	options := playwright.BrowserTypeLaunchOptions{
		ChromiumSandbox: new(UsesSandbox()), Timeout: new(float64(startTimeoutMS)), Args: commonArguments(),
		HandleSIGINT: new(false), // awr decides when to stop.
	}
	if stealth {
		options.Args = append(options.Args, "--disable-blink-features=AutomationControlled")
		options.IgnoreDefaultArgs = []string{"--enable-automation"}
	}
	return t.firstThatStarts(func(program string) (*Chromium, error) {
		options.ExecutablePath = &program
		way := sha256.Sum256(fmt.Append(nil, program, options.Args, UsesSandbox()))
		return t.start(program, launcherOptions{disposable: hex.EncodeToString(way[:8])}, func(c *Chromium) (err error) {
			if c.Browser, err = c.driver.Chromium.Launch(options); err != nil || !stealth {
				return t.driver.explain(program, err)
			}
			version, err := askBrowser[struct{ UserAgent string }](c, "Browser.getVersion")
			c.UserAgent = strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
			return err
		})
	})
}

// Persistent says how to start a browser whose pages share their cookies.
type Persistent struct {
	Headless, AcceptsDownloads bool
	// Dir is the profile's folder, or "" to keep nothing.
	Dir     string
	CDPPort int
	Proxy   *url.URL
}

// Persistent starts a browser with one context.
func (t *Tools) Persistent(o Persistent) (*Chromium, error) {
	return t.firstThatStarts(func(program string) (*Chromium, error) {
		return t.start(program, launcherOptions{}, func(c *Chromium) error { return t.launchPersistent(c, o) })
	})
}

func (t *Tools) launchPersistent(c *Chromium, o Persistent) (err error) {
	options := playwright.BrowserTypeLaunchPersistentContextOptions{
		ExecutablePath: &c.Executable, ChromiumSandbox: new(UsesSandbox()), Timeout: new(float64(startTimeoutMS)), Args: commonArguments(),
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false), // awr decides when to stop.
		Headless: &o.Headless, AcceptDownloads: &o.AcceptsDownloads, Proxy: ProxyFor("http://any", o.Proxy),
	}
	if o.Headless {
		options.Viewport = &playwright.Size{Width: 1280, Height: 900}
	} else {
		options.IgnoreDefaultArgs = []string{"--disable-extensions"} // A person may load the chat's side panel.
		options.NoViewport, options.Args = new(true), append(options.Args, "--window-size=1280,1000")
	}
	if o.CDPPort != 0 {
		probe, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.CDPPort)))
		if err != nil {
			return output.Conflict.Errorf("the CDP port %d is in use", o.CDPPort).WithHint("Choose another, or set attachOnly to use the browser that is there.")
		}
		_ = probe.Close()
		options.Args, c.release = append(options.Args, "--remote-debugging-port="+strconv.Itoa(o.CDPPort)), guard.ReservePort(o.CDPPort)
	}
	if c.Profile, err = openProfile(o.Dir, c.IsConfined); err != nil {
		return err
	} else if c.Profile != nil {
		o.Dir = c.Profile.dir
	}
	if c.Context, err = c.driver.Chromium.LaunchPersistentContext(o.Dir, options); err == nil {
		c.Browser = c.Context.Browser()
	}
	return t.driver.explain(c.Executable, err)
}

// Devices are the phones, tablets and desktops that Playwright knows, by name.
func (c *Chromium) Devices() map[string]*playwright.DeviceDescriptor { return c.driver.Devices }

// PID asks the browser for its process's ID, and is zero if it does not tell.
func (c *Chromium) PID() int {
	reply, _ := askBrowser[struct {
		ProcessInfo []struct {
			Type string
			ID   int
		}
	}](c, "SystemInfo.getProcessInfo")
	for _, process := range reply.ProcessInfo {
		if process.Type == "browser" {
			return process.ID
		}
	}
	return 0
}

func askBrowser[T any](c *Chromium, method string) (none T, _ error) {
	session, err := c.Browser.NewBrowserCDPSession()
	if err != nil {
		return none, err
	}
	defer pw.Detach(session)
	return pw.Send[T](context.Background(), session, method, nil)
}

// ProxyFor returns the proxy that plain HTTP would use for an address, or nil.
func ProxyFor(address string, chosen *url.URL) *playwright.Proxy {
	target, err := url.Parse(address)
	if err != nil {
		return nil
	}
	proxy, err := web.Proxy(chosen, target)
	if err != nil || proxy == nil {
		return nil
	}
	scheme := proxy.Scheme
	if scheme == "socks5h" {
		scheme = "socks5" // Chromium always leaves names to the proxy.
	}
	settings := &playwright.Proxy{Server: scheme + "://" + proxy.Host}
	// Chromium would otherwise keep local addresses from a proxy that the caller chose.
	if settings.Bypass = new("<-loopback>"); chosen == nil {
		settings.Bypass = new("localhost,127.0.0.1," + cmp.Or(web.ProxyEnvironment().NoProxy, "[::1]"))
	}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		settings.Username, settings.Password = new(proxy.User.Username()), &password
	}
	return settings
}
