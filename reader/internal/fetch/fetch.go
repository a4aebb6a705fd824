// Package fetch gets a page over plain HTTP.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
)

// MaxBytes is the size limit of a source, after decompression.
const MaxBytes = 50 << 20

const (
	maxRedirects     = 20
	maxAddress       = 32 << 10
	defaultUserAgent = "Mozilla/5.0 (compatible; awr)"
)

// Request asks for a page.
type Request struct {
	URL string
	// Header is sent to HeaderOrigin and to nobody else.
	Header       http.Header
	HeaderOrigin string
	UserAgent    string
	// Proxy overrides the proxy variables of the environment.
	Proxy *url.URL
	// Jar holds the cookies to start with.
	Jar http.CookieJar
	// Admit, if set, can stop each hop with an error.
	Admit func(address string) error
	// NoRetry leaves a busy server to the caller.
	NoRetry bool
	// Conditions are headers such as If-None-Match.
	Conditions http.Header
}

// Response is what the last server in a chain of redirects said, whatever its status.
type Response struct {
	URL    string
	Status int
	Header http.Header
	Body   []byte
	// IsPart is set if the server sent only a part of the body, and would not send the rest.
	IsPart bool
	// HasMoved is set if redirects led here, and all of them were permanent.
	HasMoved bool
	// Cookies are those that any hop set or deleted, in order, with Domain, Path and Expires filled in.
	Cookies []*http.Cookie
}

// Get fetches a page, following redirects and briefly retrying a busy server.
func Get(ctx context.Context, r Request) (*Response, error) {
	request, err := http.NewRequestWithContext(context.WithValue(ctx, proxyKey{}, r.Proxy), http.MethodGet, parsable(r.URL), nil)
	if err != nil {
		return nil, output.Network.Errorf("cannot request the address: %w", errors.Unwrap(err))
	}
	request.Header.Set("User-Agent", cmp.Or(r.UserAgent, defaultUserAgent))
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Encoding", acceptedEncodings)
	web.AddHeaders(request.Header, r.Conditions)
	jar := &cookieLog{CookieJar: r.Jar}
	client := &http.Client{Transport: web.WithCookies(jar, hops{retrying(!r.NoRetry), r}), CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, explain(ctx, err)
	}
	defer response.Body.Close()
	if response.ContentLength > MaxBytes {
		return nil, errTooLarge
	}
	isPart := false
	if response.StatusCode == http.StatusPartialContent {
		if isPart, err = complete(client, request, response); err != nil {
			return nil, explainBody(ctx, err)
		}
	}
	body, err := readBody(response)
	if err != nil && (response.StatusCode < http.StatusBadRequest || ctx.Err() != nil) { // A refusal says more than its broken body.
		return nil, explainBody(ctx, err)
	}
	final := response.Request.URL
	address, _ := weburl.Normalize(final.String())
	address, _ = weburl.SplitCredentials(address)
	hasMoved := response.Request.Response != nil
	for hop := response.Request.Response; hop != nil; hop = hop.Request.Response {
		hasMoved = hasMoved && (hop.StatusCode == http.StatusMovedPermanently || hop.StatusCode == http.StatusPermanentRedirect)
	}
	return &Response{URL: address, Status: response.StatusCode, Header: response.Header, Body: body, IsPart: isPart, HasMoved: hasMoved, Cookies: jar.set}, nil
}

var errTooLarge = output.TooLarge.Errorf("the source is larger than the limit of %d MB", MaxBytes>>20)

// ReadAll reads a whole source, refusing one past [MaxBytes].
func ReadAll(source io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	if len(body) > MaxBytes {
		return nil, errTooLarge
	}
	return body, err
}

// ErrRedirectLoop reports a chain of redirects that does not end.
var ErrRedirectLoop = output.Network.Errorf("redirect loop: gave up after %d redirects", maxRedirects).
	WithHint("The site may need a login or a browser«: try %s or %s».", output.Setting("header"), output.Setting("stealth"))

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return ErrRedirectLoop
	}
	if next.URL.Scheme != "http" && next.URL.Scheme != "https" {
		return output.Forbidden.Errorf("refused a redirect to a %s: address", next.URL.Scheme)
	}
	if len(next.URL.String()) > maxAddress {
		return output.TooLarge.Errorf("refused a redirect to an address longer than the limit of %d KB", maxAddress>>10).WithHint("Check the address.")
	}
	if next.URL.Fragment == "" { // A browser carries it over.
		next.URL.Fragment = earlier[len(earlier)-1].URL.Fragment
	}
	next.Header.Del("Referer") // The address may hold a token.
	return nil
}
