package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/fetch"
	"awr/reader/internal/formats"
)

// maxRefreshes is the longest chain of meta refreshes that is followed without a browser.
const maxRefreshes = 5

// maxGrace is the most time past the limit in which what a browser captured is converted.
const maxGrace = 2 * time.Second

// warmDelay spares a browser for the fetches that are over before it would have helped.
const warmDelay = 50 * time.Millisecond

// pageEndings are those of addresses that seldom lead to anything but HTML.
var pageEndings = []string{"", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp"}

// unplacedURL is where the browser shows HTML that has no address. It never resolves.
const unplacedURL = "http://awr.invalid/"

// sharedAddresses are those of carriers and VPNs, which Chromium counts as private.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

// signIn turns the credentials of an address into a header.
func (c *conversion) signIn(address string, user *url.Userinfo) {
	if user == nil {
		return
	}
	if origin := weburl.Origin(address); origin != c.headerOrigin {
		c.Header, c.headerOrigin = http.Header{}, origin
	}
	password, _ := user.Password()
	(&http.Request{Header: c.Header}).SetBasicAuth(user.Username(), password)
}

// fromLocal converts bytes that no server sent. They stay static unless told otherwise.
func (c *conversion) fromLocal(ctx context.Context, s source) (*Page, error) {
	s.url = cmp.Or(c.BaseURL, s.url)
	c.headerOrigin = weburl.Origin(s.url)
	decoded, err := c.decode(s)
	if err != nil {
		return nil, err
	}
	if c.Render == RenderAlways && decoded.Format == formats.HTML {
		page, err := c.render(ctx, cmp.Or(s.url, unplacedURL), served(s, decoded, &fetch.Response{Header: http.Header{}}), decoded.Guessed)
		if err == nil {
			page.Status = 0
		}
		return page, err
	}
	d, err := c.build(ctx, s, decoded)
	if err != nil {
		return nil, err
	}
	return d.Page, nil
}

func (c *conversion) fromWeb(ctx context.Context, address string) (page *Page, err error) {
	if len(c.Header) > 0 && weburl.Origin(address) != c.headerOrigin {
		defer func() {
			page.note(NoteWithheld.Notef("The extra headers were not sent, because the link leads to another origin."))
		}()
	}
	if c.BrowserOnly {
		if page, err = c.render(ctx, address, nil, false); !errors.Is(err, errNotHTML) {
			return page, err
		}
	}
	for range maxRefreshes {
		var refresh string
		if page, refresh, err = c.visit(ctx, address); refresh == "" {
			return page, err
		}
		address = refresh
	}
	return nil, output.Network.Errorf("redirect loop: gave up after %d refreshes", maxRefreshes)
}

// visit converts one address, or returns the one that its refresh leads to.
func (c *conversion) visit(ctx context.Context, address string) (page *Page, refresh string, err error) {
	limited, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	var peer netip.AddrPort
	limited = httptrace.WithClientTrace(limited, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		peer, _ = netip.ParseAddrPort(got.Conn.RemoteAddr().String())
	}})
	fetched := c.warmBrowser(address)
	response, err := c.get(limited, fetch.Request{
		URL: address, Header: c.Header, HeaderOrigin: c.headerOrigin, UserAgent: c.UserAgent, Proxy: c.proxy,
		Admit: c.Admit, NoRetry: c.OnBusy != nil, Conditions: c.Known.conditions(),
	})
	fetched()
	if errors.Is(err, fetch.ErrBrowserMaySucceed) && (c.Render == RenderAuto || c.Render == RenderAlways) {
		if page, failed := c.render(ctx, address, nil, false); failed == nil || errors.As(failed, new(StatusError)) {
			return page, "", failed
		}
	}
	if err != nil {
		return nil, "", err
	}
	if response.Status == http.StatusNotModified && c.Known != (Version{}) {
		if response.URL == c.Known.URL {
			return nil, "", ErrUnchanged
		}
		c.Known = Version{} // Another page has answered the question.
		return nil, address, nil
	}
	if response.IsPart {
		defer func() { page.note(NoteUnread.Notef("The server sent only a part of the page.")) }()
	}
	s := source{
		body: response.Body, contentType: response.Header.Get("Content-Type"), name: pathOf(response.URL),
		url: cmp.Or(c.BaseURL, response.URL), status: response.Status, refresh: response.Header.Get("Refresh"),
	}
	if response.Status >= http.StatusBadRequest {
		c.reportBusy(response.Status, response.Header)
		if err := c.checkLogin(address, c.sightOfResponse(ctx, s, response)); err != nil {
			return nil, "", err
		}
		page, err := c.afterRefusal(ctx, s, response)
		return page, "", err
	}
	version := versionOf(response)
	if version.URL == c.Known.URL && version.Sum == c.Known.Sum {
		return nil, "", ErrUnchanged
	} else if c.OnFetched != nil {
		if err := c.OnFetched(version); err != nil {
			return nil, "", err
		}
	}
	defer func() {
		if page != nil {
			page.Visit.Version, page.Visit.HasMoved = version, response.HasMoved
			page.Visit.readRobots(response.Header.Values("X-Robots-Tag")...)
		}
	}()
	return c.convertResponse(ctx, s, response, peer.Addr())
}

// warmBrowser starts the browser during a fetch that is likely to end in it, unless the fetch ends
// first. Most pages of the web have scripts.
func (c *conversion) warmBrowser(address string) (fetched func() bool) {
	warmer, ok := c.Renderer.(Warmer)
	isLikely := c.Render == RenderAlways || c.Render == RenderAuto && c.Triage == nil
	if !ok || !isLikely || !slices.Contains(pageEndings, strings.ToLower(path.Ext(pathOf(address)))) {
		return func() bool { return false }
	}
	return time.AfterFunc(warmDelay, warmer.Warm).Stop
}

// convertResponse converts a page that its server has sent, in the browser if need be.
func (c *conversion) convertResponse(ctx context.Context, s source, response *fetch.Response, peer netip.Addr) (page *Page, refresh string, err error) {
	decoded, err := c.decode(s)
	if err != nil {
		return nil, "", err
	}
	static, parseErr := c.build(ctx, s, decoded)
	if static != nil {
		static.traits.Load = func(address string) []byte { return c.loadScript(ctx, address) }
	}
	if decoded.Format == formats.HTML && (parseErr == nil || errors.Is(parseErr, output.Unsupported)) && c.wantsBrowser(static) {
		handed := served(s, decoded, response)
		if c.Charset == "" && c.isIntranet(response.URL, peer) {
			handed = nil // Chromium lets a page reach its own network only if it saw it come from there.
		}
		page, err := c.render(ctx, response.URL, handed, decoded.Guessed)
		if led, ok := errors.AsType[ledAway](err); ok && weburl.IsWeb(led.url) && led.url != response.URL {
			return nil, led.url, nil
		}
		if static != nil && len(static.Regions) > 0 && c.stalled(ctx, page, err) {
			static.note(NoteNotRendered.Notef("Converted as served, because the page was still loading or blank in the browser."))
			return static.Page, "", nil
		}
		if err == nil && static != nil && c.usesTriage() {
			return c.choose(static, page), "", nil
		}
		if c.Render == RenderAlways || !errors.Is(err, output.NoBrowser) && !errors.Is(err, errNotHTML) {
			return page, "", err
		}
		if static != nil {
			static.note(NoteNotRendered.Notef("Converted as served, so anything that scripts add is missing: %v.", err).WithAdvice("Run 'awr doctor'."))
		}
	}
	if parseErr != nil {
		return nil, "", parseErr
	}
	if next := static.refresh; weburl.IsWeb(next) && weburl.WithoutFragment(next) != weburl.WithoutFragment(response.URL) {
		next, _ = weburl.SplitCredentials(next)
		return nil, next, nil
	}
	return static.Page, "", nil
}

// wantsBrowser decides from the page as served, which is nil if it could not be parsed.
func (c *conversion) wantsBrowser(static *draft) bool {
	switch c.Render {
	case RenderAlways:
		return true
	case RenderAuto:
		if static != nil && static.dynamic && len(static.Regions) > 0 && static.refresh == "" && c.usesTriage() {
			static.Visit.SkippedAs = c.Triage.Skip(static.traits)
			return static.Visit.SkippedAs == ""
		}
		return static == nil || static.dynamic
	case RenderIfEmpty:
		return static == nil || static.dynamic && static.empty && static.refresh == ""
	default:
		return false
	}
}

func (c *conversion) usesTriage() bool { return c.Triage != nil && c.Render == RenderAuto }

// isIntranet reports whether a page came straight from a private network. One whose address
// says that it is on this machine is the renderer's to recognise.
func (c *conversion) isIntranet(address string, peer netip.Addr) bool {
	target, err := url.Parse(address)
	if err != nil {
		return false
	}
	if proxy, _ := web.Proxy(c.proxy, target); proxy != nil {
		return false
	}
	if peer.IsLoopback() {
		return target.Hostname() != "localhost" && target.Hostname() != peer.String()
	}
	return peer.IsPrivate() || peer.IsLinkLocalUnicast() || sharedAddresses.Contains(peer)
}

// stalled reports whether the browser got nowhere, as when a script's server hangs, and
// the page as served may stand in.
func (c *conversion) stalled(ctx context.Context, page *Page, err error) bool {
	if c.Render == RenderAlways || ctx.Err() != nil {
		return false
	}
	return errors.Is(err, context.DeadlineExceeded) || err == nil && len(page.Regions) == 0
}

// afterRefusal tries the browser where a server may have turned away only programs.
func (c *conversion) afterRefusal(ctx context.Context, s source, response *fetch.Response) (*Page, error) {
	var wall string
	if decoded, err := c.decode(s); err == nil && decoded.Format == formats.HTML {
		if d, err := c.build(ctx, s, decoded); err == nil {
			wall = d.BotWall
		}
	}
	screened := wall != "" || response.Status == http.StatusForbidden || response.Status == http.StatusNotAcceptable
	if screened && c.Render != RenderNever {
		if page, err := c.render(ctx, response.URL, nil, false); !errors.Is(err, output.NoBrowser) && !errors.Is(err, errNotHTML) {
			return page, err
		}
	}
	return nil, statusError(response.Status, response.Header, wall)
}

var errNotHTML = output.Unsupported.Errorf("the browser was led to something other than HTML")

// ledAway is [errNotHTML] with the address of what the browser found, for plain HTTP to get.
type ledAway struct {
	error
	url string
}

func (l ledAway) Unwrap() error { return l.error }

// render converts what the browser shows. guessed says that the page is known to name no charset.
func (c *conversion) render(ctx context.Context, address string, served *Served, guessed bool) (*Page, error) {
	if c.Renderer == nil {
		return nil, output.NoBrowser.Errorf("no browser is set up")
	}
	if err := c.untimed(ctx, c.Renderer.Install); err != nil {
		return nil, err
	}
	limited, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	shown, err := c.Renderer.Render(limited, RenderRequest{
		URL: address, Served: served, Header: c.Header, HeaderOrigin: c.headerOrigin, UserAgent: c.UserAgent,
		Proxy: c.proxy, WaitFor: c.WaitFor, Screenshot: c.Screenshot, Scroll: c.Scroll, NoRetry: c.OnBusy != nil,
	})
	if err != nil {
		return nil, err
	}
	switch c.reportBusy(shown.Status, shown.Header); {
	case shown.HTML == "" && shown.Status >= http.StatusBadRequest:
		return nil, statusError(shown.Status, shown.Header, "")
	case shown.HTML == "":
		found, _ := weburl.SplitCredentials(shown.URL)
		return nil, ledAway{errNotHTML, found}
	case len(shown.HTML) > fetch.MaxBytes:
		return nil, output.TooLarge.Errorf("the rendered page is larger than the limit of %d MB", fetch.MaxBytes>>20)
	}
	s := source{url: cmp.Or(c.BaseURL, shown.URL), status: shown.Status, rendered: true}
	if s.url, _ = weburl.SplitCredentials(s.url); s.url == unplacedURL {
		s.url = ""
	}
	// A browser may wait for a page until the time is almost up.
	if least := time.Now().Add(min(c.Timeout/4, maxGrace)); least.After(c.deadline) {
		c.deadline = least
	}
	d, err := c.build(ctx, s, &formats.Document{Format: formats.HTML, Body: []byte(shown.HTML), Charset: shown.Charset, Guessed: guessed})
	if err != nil {
		return nil, err
	}
	if shown.Status >= http.StatusBadRequest {
		return nil, statusError(shown.Status, shown.Header, d.BotWall)
	}
	d.Visit.Rendered, d.Visit.FromBrowser = true, true
	d.Visit.readRobots(shown.Header.Values("X-Robots-Tag")...)
	d.Notes, d.Screenshot = append(d.Notes, shown.Notes...), shown.Screenshot
	return d.Page, nil
}

// served hands a response to the browser, naming the charset unless the browser's own
// guess would be the better one.
func served(s source, decoded *formats.Document, response *fetch.Response) *Served {
	header := response.Header.Clone()
	header.Set("Content-Type", "text/html")
	if decoded.Declared || !decoded.Garbled && !decoded.Guessed {
		header.Set("Content-Type", "text/html; charset="+decoded.Charset)
	}
	for _, name := range [...]string{"Content-Encoding", "Content-Length", "Content-Range", "Content-Disposition", "Transfer-Encoding"} {
		header.Del(name)
	}
	return &Served{Header: header, Body: s.body, Cookies: response.Cookies}
}

func (c *conversion) reportBusy(status int, header http.Header) {
	if c.OnBusy != nil && web.IsBusy(status) {
		c.OnBusy(header)
	}
}

// StatusError is the HTTP status of a page that failed. Find it in an error with [errors.As].
type StatusError struct{ Status int }

func (e StatusError) Error() string {
	return fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))
}

func statusError(status int, header http.Header, wall string) error {
	said := StatusError{status}
	if wall != "" {
		return output.Blocked.Errorf("%w: blocked by a bot wall (%s)", said, wall)
	}
	if delay, ok := web.RetryAfter(header); ok {
		return output.HTTPStatus.Errorf("%w: the server asks for a pause of %s", said, delay.Round(time.Second)).WithHint("Try again after that.")
	}
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return output.HTTPStatus.Errorf("%w", said).WithHint("If the page needs a login, pass it with %s«, or use %s with a browser that is signed in».", output.Setting("header"), output.Setting("cdp-url"))
	}
	return output.HTTPStatus.Errorf("%w", said)
}

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Path
	}
	return ""
}
