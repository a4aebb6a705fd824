// Package render loads a page once, lets it settle, scrolls it and captures what a visitor sees.
package render

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/launch"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/internal/base/weburl"
	"awr/reader"
)

// Tab is a page that is loaded, read and closed, or else left to [Spares].
type Tab struct {
	*page.Page
	// Conceal takes a picture. A browser that was given secrets sets one that hides them.
	Conceal func(context.Context, func() ([]byte, error)) ([]byte, error)
	// OwnProxy, if it is set, is closed with the tab.
	OwnProxy *guard.Proxy
	// isolated is the tab's own context, or nil.
	isolated playwright.BrowserContext
	opened   time.Time
	traces   *traces
	// served is the document that is yet to be handed to the browser.
	served atomic.Pointer[reader.Served]
	// wasStopped is set once its scripts have been switched off.
	wasStopped bool
}

// Open makes a blank tab that is set up for request. It is in a context of its own, unless the
// browser has one with its user's logins, which cannot change its proxy.
func Open(ctx context.Context, in *launch.Chromium, request reader.RenderRequest) (*Tab, error) {
	opened := make(chan *Tab, 1)
	t, err := pw.Await(ctx, func() (*Tab, error) {
		defer close(opened)
		t, err := newTab(in, request)
		if err != nil {
			return nil, err
		}
		opened <- t
		return t, t.prepare(ctx, request, t.isolated == nil || in.IsAttached)
	})
	if err != nil {
		go func() { // ctx may have ended before the tab was there.
			if abandoned, ok := <-opened; ok {
				abandoned.Discard()
			}
		}()
		return nil, err
	}
	return t, nil
}

func newTab(in *launch.Chromium, request reader.RenderRequest) (_ *Tab, err error) {
	t, home := &Tab{Conceal: pw.Await[[]byte], opened: time.Now()}, in.Context
	if home == nil || request.Proxy != nil {
		options := playwright.BrowserNewContextOptions{
			Viewport: &playwright.Size{Width: 1280, Height: 900}, AcceptDownloads: new(false), Proxy: launch.ProxyFor(request.URL, request.Proxy),
		}
		if userAgent := cmp.Or(request.UserAgent, in.UserAgent); userAgent != "" {
			options.UserAgent = &userAgent
		}
		if home, err = in.Browser.NewContext(options); err != nil {
			return nil, err
		}
		t.isolated = home
	}
	raw, err := home.NewPage()
	if err != nil {
		t.Discard()
		return nil, err
	}
	t.Page, t.traces = page.New(raw, &secret.Mask{}, nil, maxNavigations), watchTraces(raw)
	return t, nil
}

// Discard closes the tab, and its context unless that is the user's.
func (t *Tab) Discard() {
	defer t.closeProxy()
	if t.isolated != nil {
		_ = pw.Within(pw.CloseTimeout, func() error { return t.isolated.Close() }) // At worst, it goes with the browser.
	} else if t.Page != nil {
		t.Page.Discard()
	}
}

func (t *Tab) closeProxy() {
	if t.OwnProxy != nil {
		t.OwnProxy.Close()
	}
}

func (t *Tab) prepare(ctx context.Context, request reader.RenderRequest, isShared bool) (err error) {
	t.SetDefaultTimeout(0) // Contexts set the deadlines.
	t.OnPopup(func(popup playwright.Page) { go popup.Close() })
	if err := t.AddInitScript(playwright.Script{Content: new(`window === top && location.href === "about:blank" || ` + script.Page())}); err != nil {
		return err
	}
	if t.Session, err = t.Context().NewCDPSession(t.Page.Page); err != nil {
		return err
	}
	if isShared && request.UserAgent != "" {
		if _, err := t.Session.Send("Emulation.setUserAgentOverride", map[string]any{"userAgent": request.UserAgent}); err != nil {
			return err
		}
	}
	// Chromium takes a page that came over no connection for a public one, and keeps
	// those away from local servers.
	if origin := weburl.Origin(request.URL); request.Served != nil && isLoopback(request.URL) && !isShared {
		_ = t.Context().GrantPermissions([]string{"local-network-access"}, playwright.BrowserContextGrantPermissionsOptions{Origin: &origin})
	}
	t.serve(request)
	return t.intercept(ctx, request)
}

// serve gives the tab what it would have gained by requesting the page itself.
// Whatever the browser rejects here, it would not have given the page either.
func (t *Tab) serve(request reader.RenderRequest) {
	if t.served.Store(request.Served); request.Served != nil {
		for _, cookie := range request.Served.Cookies {
			_, _ = t.Session.Send("Network.setCookie", cookieParameters(cookie, weburl.Origin(request.URL)))
		}
	}
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (strings.HasSuffix("."+parsed.Hostname(), ".localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}

var sameSiteNames = map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}

// cookieParameters describes a cookie to Network.setCookie. One with no domain is for origin.
func cookieParameters(cookie *http.Cookie, origin string) map[string]any {
	parameters := map[string]any{"name": cookie.Name, "value": cookie.Value, "path": cookie.Path, "httpOnly": cookie.HttpOnly, "secure": cookie.Secure}
	if cookie.Domain == "" {
		parameters["url"] = origin
	} else {
		parameters["domain"] = cookie.Domain
	}
	if name, ok := sameSiteNames[cookie.SameSite]; ok {
		parameters["sameSite"] = name
	}
	if !cookie.Expires.IsZero() {
		parameters["expires"] = max(1, cookie.Expires.Unix())
	}
	if cookie.Partitioned {
		parameters["partitionKey"] = map[string]any{"topLevelSite": "https://" + strings.TrimPrefix(cookie.Domain, "."), "hasCrossSiteAncestor": false}
	}
	return parameters
}
