package browser

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/script"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/reader"
)

// closeTimeout bounds the wait for a tab that does not want to close.
const closeTimeout = 3 * time.Second

// tab is one page of a browser, with what is known of its requests.
type tab struct {
	page    playwright.Page
	session playwright.CDPSession
	traffic *traffic
	// dispose closes the page, and its context unless that is the user's.
	dispose func() error
	// conceal, if it is set, takes pictures that show no secret.
	conceal func(context.Context, func() ([]byte, error)) ([]byte, error)
}

// openTab makes a blank tab that is set up for request.
func (i *instance) openTab(ctx context.Context, request reader.RenderRequest) (*tab, error) {
	return openAbandonable(ctx, func() (*tab, error) { return i.newTab(request) }, request, i.attached)
}

// openAbandonable opens and prepares a tab, and closes it again if ctx ends meanwhile.
func openAbandonable(ctx context.Context, open func() (*tab, error), request reader.RenderRequest, attached bool) (*tab, error) {
	opened := make(chan *tab, 1)
	t, err := await(ctx, func() (*tab, error) {
		defer close(opened)
		t, err := open()
		if err != nil {
			return nil, err
		}
		opened <- t
		return t, t.prepare(request, attached)
	})
	if err != nil {
		go func() {
			if abandoned, ok := <-opened; ok {
				abandoned.close()
			}
		}()
		return nil, err
	}
	return t, nil
}

func (i *instance) newTab(request reader.RenderRequest) (*tab, error) {
	// A running browser's own context has its user's logins, but cannot change its proxy.
	if contexts := i.browser.Contexts(); i.attached && request.Proxy == nil && len(contexts) > 0 {
		page, err := contexts[0].NewPage()
		if err != nil {
			return nil, err
		}
		return &tab{page: page, dispose: func() error { return page.Close() }}, nil
	}
	options := playwright.BrowserNewContextOptions{
		Viewport:        &playwright.Size{Width: 1280, Height: 900},
		AcceptDownloads: new(false),
		Proxy:           proxyFor(request),
	}
	if userAgent := cmp.Or(request.UserAgent, i.userAgent); userAgent != "" {
		options.UserAgent = &userAgent
	}
	isolated, err := i.browser.NewContext(options)
	if err != nil {
		return nil, err
	}
	page, err := isolated.NewPage()
	if err != nil {
		_ = isolated.Close()
		return nil, err
	}
	return &tab{page: page, dispose: func() error { return isolated.Close() }}, nil
}

// proxyFor returns the proxy that plain HTTP would use for the page.
func proxyFor(request reader.RenderRequest) *playwright.Proxy {
	target, err := url.Parse(request.URL)
	if err != nil {
		return nil
	}
	proxy, err := web.Proxy(request.Proxy, target)
	if err != nil || proxy == nil {
		return nil
	}
	scheme := proxy.Scheme
	if scheme == "socks5h" {
		scheme = "socks5" // Chromium always leaves names to the proxy.
	}
	settings := &playwright.Proxy{Server: scheme + "://" + proxy.Host}
	// Chromium would otherwise keep local addresses from a proxy that the caller chose.
	if settings.Bypass = new("<-loopback>"); request.Proxy == nil {
		settings.Bypass = new("localhost,127.0.0.1," + cmp.Or(web.ProxyEnvironment().NoProxy, "[::1]"))
	}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		settings.Username, settings.Password = new(proxy.User.Username()), &password
	}
	return settings
}

func (t *tab) prepare(request reader.RenderRequest, attached bool) error {
	t.traffic = watchTraffic(t.page, maxNavigations)
	t.page.SetDefaultTimeout(0) // Contexts set the deadlines.
	t.page.OnPopup(func(popup playwright.Page) { go popup.Close() })
	if err := t.page.AddInitScript(playwright.Script{Content: new(script.Page())}); err != nil {
		return err
	}
	session, err := t.page.Context().NewCDPSession(t.page)
	if err != nil {
		return err
	}
	t.session = session
	if attached && request.UserAgent != "" {
		if _, err := session.Send("Emulation.setUserAgentOverride", map[string]any{"userAgent": request.UserAgent}); err != nil {
			return err
		}
	}
	if request.Served != nil {
		t.standInForServer(request, attached)
	}
	return intercept(session, request)
}

// standInForServer gives the tab what it would have gained by requesting the page itself.
// Whatever the browser rejects here, it would not have given the page either.
func (t *tab) standInForServer(request reader.RenderRequest, attached bool) {
	origin := weburl.Origin(request.URL)
	for _, cookie := range request.Served.Cookies {
		_, _ = t.session.Send("Network.setCookie", cookieParameters(cookie, origin))
	}
	// Chromium takes a page that came over no connection for a public one, and keeps
	// those away from local servers.
	if isLoopback(request.URL) && !attached {
		_ = t.page.Context().GrantPermissions([]string{"local-network-access"}, playwright.BrowserContextGrantPermissionsOptions{Origin: &origin})
	}
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (strings.HasSuffix("."+parsed.Hostname(), ".localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}

func (t *tab) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = do(ctx, t.dispose) // A tab that fails to close goes with its browser.
}

func (t *tab) takePicture(ctx context.Context, picture func() ([]byte, error)) ([]byte, error) {
	if t.conceal != nil {
		return t.conceal(ctx, picture)
	}
	return await(ctx, picture)
}
