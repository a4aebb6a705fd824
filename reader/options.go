package reader

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/formats"
	"awr/reader/internal/formats/ocr"
)

// RenderMode says when a page goes through a browser.
type RenderMode string

// The render modes.
const (
	// RenderAuto renders a web page that has a script, a frame or a refresh, or that plain
	// HTTP cannot get or parse. Without a browser it converts the HTML as served.
	RenderAuto RenderMode = "auto"
	// RenderIfEmpty renders only when the served HTML has no real main content.
	RenderIfEmpty RenderMode = "if-empty"
	RenderAlways  RenderMode = "always"
	RenderNever   RenderMode = "never"
)

// Options tune a conversion. The zero value is ready to use.
type Options struct {
	// PageID names the page. The default is "P1".
	PageID string
	// BaseURL stands in for the source's own address.
	BaseURL string
	// Charset overrides the charset that the source declares.
	Charset string
	// Timeout limits the whole conversion. The default is 30 seconds, and more for each page of a PDF.
	Timeout time.Duration
	// OCRLanguages are those of the text in scans and pictures, as in "kor+eng". The default is English.
	OCRLanguages string
	// OnProgress counts the pages of a PDF as they are read.
	OnProgress func(done, total int)

	// Header is sent to the origin of the address, and to no other.
	Header    http.Header
	UserAgent string
	// Session names a saved login, whose cookies go with plain requests and are kept up to date.
	// Give the Renderer the same one. If it has expired, the error is [output.LoginExpired].
	Session string
	// Proxy is the address of an HTTP or SOCKS5 proxy. The default is the environment's.
	Proxy string
	// PublicOnly refuses loopback, private and link-local addresses, also behind a name, after
	// a redirect and in the browser, except the private ones at the origins of AllowedOrigins.
	PublicOnly     bool
	AllowedOrigins []string
	// Guarded is the milder guard for an address that a model or a client chose. It refuses awr's
	// own ports and, without AllowPrivate, link-local addresses and the private ones that a
	// public page leads to.
	Guarded, AllowPrivate bool
	// Admit comes before each plain HTTP request, redirects too, and stops it with an error.
	Admit func(address string) error
	// OnBusy gets the header of a 429 or 503, and takes over the waiting: awr does not retry.
	OnBusy func(header http.Header)

	// Known is the version of the page that the caller has. If it is current, the error is [ErrUnchanged].
	Known Version
	// OnFetched comes between a plain request and its conversion, and stops that with an error.
	OnFetched func(Version) error
	// Triage, if it is set, spares pages the browser in RenderAuto.
	Triage Triage

	// Render defaults to RenderAuto. WaitFor and Screenshot imply RenderAlways.
	Render RenderMode
	// Renderer is the browser. Nil means that there is none.
	Renderer Renderer
	// BrowserOnly leaves the page's own request to the browser too, for its cookies or its
	// fingerprint. It implies RenderAlways.
	BrowserOnly bool
	// WaitFor is a CSS selector that must match a visible element before the page is read.
	WaitFor string
	// Screenshot asks for [Page.Screenshot].
	Screenshot bool
	Scroll     Scroll
}

// Scroll says how far a rendered page is scrolled to make it load more.
type Scroll struct {
	Off bool
	// Max is the most scrolls that wait for new content. The default is 15.
	Max int
	// Wait is the longest wait for new content after a scroll. The default is 800 ms.
	Wait time.Duration
	// StableRounds is how many scrolls must bring nothing new. The default is 2.
	StableRounds int
}

// Renderer loads a page in a browser and returns what a visitor sees.
type Renderer interface {
	// Install fetches whatever Render needs and lacks. Its time does not count toward
	// [Options.Timeout].
	Install(ctx context.Context) error
	// Render, like Install, fails with [output.NoBrowser] if there is no browser to be had.
	Render(ctx context.Context, request RenderRequest) (*Rendering, error)
}

// Warmer is a [Renderer] that can start its browser while a page is still being fetched.
type Warmer interface {
	// Warm returns once the browser runs, or cannot be started. It downloads nothing.
	Warm()
}

// RenderRequest is a page for a [Renderer] to load.
type RenderRequest struct {
	URL string
	// Served is the response to URL if it is at hand, which saves requesting it again.
	Served *Served
	// Header goes to HeaderOrigin alone.
	Header       http.Header
	HeaderOrigin string
	UserAgent    string
	Proxy        *url.URL
	WaitFor      string
	Screenshot   bool
	// Scroll has its defaults filled in.
	Scroll Scroll
	// NoRetry leaves a busy server to the caller.
	NoRetry bool
}

// Served is a successful HTTP response.
type Served struct {
	Header http.Header
	Body   []byte
	// Cookies are those set on the way to the response, in order, with all their attributes.
	// Domain starts with a dot unless the cookie is for that host alone, and one that has
	// expired deletes an earlier one.
	Cookies []*http.Cookie
}

// Rendering is a page as a browser showed it.
type Rendering struct {
	// URL, Status and Header are those of the document that the browser ended up at.
	URL    string
	Status int
	Header http.Header
	// HTML is the flattened page, in UTF-8. It is empty if the document is of another type.
	HTML    string
	Charset string
	// Notes say what the HTML lacks.
	Notes      []Note
	Screenshot []byte
}

// conversion is one call's options, checked and with defaults filled in.
type conversion struct {
	Options
	proxy         *url.URL
	headerOrigin  string
	deadline      time.Time
	hasOwnTimeout bool
	// login is that of Session, as it was last read.
	login *logins.Login
	// jar and cookies hold what servers have set so far, if there is no login.
	jar     http.CookieJar
	cookies []*http.Cookie
}

// Validate reports the first option that has a bad value, as every conversion does.
func (o Options) Validate() error {
	_, err := newConversion(o)
	return err
}

func newConversion(o Options) (*conversion, error) {
	c := &conversion{Options: o, hasOwnTimeout: o.Timeout != 0}
	c.Timeout = cmp.Or(o.Timeout, 30*time.Second)
	c.Scroll = Scroll{o.Scroll.Off, cmp.Or(o.Scroll.Max, 15), cmp.Or(o.Scroll.Wait, 800*time.Millisecond), cmp.Or(o.Scroll.StableRounds, 2)}
	if min(c.Timeout, c.Scroll.Wait) < 0 || min(c.Scroll.Max, c.Scroll.StableRounds) < 0 {
		return nil, output.Usage.Errorf("a timeout or a scroll limit is negative")
	}
	if o.Charset != "" && !formats.KnownCharset(o.Charset) {
		return nil, output.Usage.Errorf("unknown charset %q", o.Charset).WithHint("Use a name such as utf-8, euc-kr, shift_jis, gbk or windows-1252.")
	}
	if o.OCRLanguages != "" && !ocr.IsLanguageList(o.OCRLanguages) {
		return nil, output.Usage.Errorf("%q names no languages", o.OCRLanguages).WithHint("Use Tesseract's codes, as in eng or kor+eng.")
	}
	var err error
	if c.PageID, err = parsePageID(cmp.Or(o.PageID, "P1")); err != nil {
		return nil, err
	}
	for _, check := range []func() error{c.checkRender, c.checkAddresses, c.checkHeaders} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *conversion) checkRender() error {
	switch c.Render = RenderMode(strings.ToLower(string(cmp.Or(c.Render, RenderAuto)))); c.Render {
	case RenderAuto, RenderIfEmpty, RenderAlways, RenderNever:
	default:
		return output.Usage.Errorf("unknown render mode %q", string(c.Render)).WithHint("Use auto, if-empty, always or never.")
	}
	if c.BrowserOnly || c.WaitFor != "" || c.Screenshot {
		if c.Render == RenderNever {
			return output.Usage.Errorf("rendering is off, but another setting needs the browser").
				WithHint("%s rules out %s«, %s»«, %s and %s».", output.Setting("render never"), output.Setting("wait-for"), output.Setting("screenshot"), output.Setting("stealth"), output.Setting("cdp-url"))
		}
		c.Render = RenderAlways
	}
	return nil
}

func (c *conversion) checkAddresses() error {
	if c.BaseURL != "" {
		canonical, ok := weburl.Normalize(c.BaseURL)
		if !ok || weburl.Origin(canonical) == "" {
			return output.Usage.Errorf("the base URL is not an absolute address").WithHint("Write it as https://example.com/page.")
		}
		c.BaseURL, _ = weburl.SplitCredentials(canonical)
	}
	if c.Proxy == "" {
		return nil
	}
	if !strings.Contains(c.Proxy, "://") {
		c.Proxy = "http://" + c.Proxy
	}
	proxy, err := url.Parse(c.Proxy)
	if err != nil || proxy.Host == "" || !weburl.IsWeb(proxy.String()) && !strings.HasPrefix(proxy.Scheme, "socks5") {
		// The value is not repeated, since it may hold a password.
		return output.Usage.Errorf("the proxy is not a valid address").WithHint("Write it as http://host:port or socks5://host:port.")
	}
	c.proxy = proxy
	return nil
}

func (c *conversion) checkHeaders() error {
	header := http.Header{}
	for name, values := range c.Header {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return output.Usage.Errorf("a header holds characters that HTTP does not allow").WithHint(`Write it as "Name: value" on one line.`)
			}
			header.Add(name, value)
		}
	}
	c.Header = header
	if !httpguts.ValidHeaderFieldValue(c.UserAgent) {
		return output.Usage.Errorf("the user agent holds characters that HTTP does not allow")
	}
	return nil
}

var (
	pageIDPattern     = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)
	numberedIDPattern = regexp.MustCompile(`^[Pp]\d+$`)
)

// parsePageID checks an ID that will also name a folder.
func parsePageID(id string) (string, error) {
	if len(id) > 64 || !pageIDPattern.MatchString(id) {
		return "", output.Usage.Errorf("%q is not a page ID", id).WithHint("Use up to 64 letters, digits, - and _, as in P1.")
	}
	if numberedIDPattern.MatchString(id) {
		return strings.ToUpper(id), nil
	}
	return id, nil
}
