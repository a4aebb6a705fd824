package emulate

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/output"
)

// nextPage stands for the origin of the page that a blank tab loads next.
const nextPage = ""

// reserved matches the headers that only the browser may set. The address guard goes by some of them.
var reserved = text.Pattern(`(?i)^(origin|referer|host|cookie|connection|content-length|keep-alive|te|trailer|transfer-encoding|upgrade|sec-.*|proxy-.*)$`)

// Headers are added to a page's requests. Each goes to one origin alone, and follows no redirect to
// another, since it may be a credential. The zero value adds none. Calls must not overlap.
type Headers struct {
	isListening bool

	mu sync.Mutex
	// extra and credentials are by origin.
	extra       map[string]map[string]string
	credentials map[string]string
}

// Set replaces the headers for an origin, and returns that origin. No headers and no origin end them all.
func (h *Headers) Set(ctx context.Context, p *page.Page, origin string, headers map[string]string) (string, error) {
	canonical := map[string]string{}
	for name, value := range headers {
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return "", output.Usage.Errorf("the header %q is not valid", text.Clip(name, 60)).WithHint("A name has no spaces or colons, and a value no line breaks.")
		case reserved().MatchString(name):
			return "", output.Forbidden.Errorf("only the browser sets the header %s", name).WithHint("Leave it out. A cookie can be set as a cookie.")
		}
		canonical[http.CanonicalHeaderKey(name)] = value
	}
	endsAll := len(headers) == 0 && origin == ""
	return h.change(ctx, p, origin, func(origin string) {
		if h.extra[origin] = canonical; endsAll {
			clear(h.extra)
		}
		for name, value := range canonical {
			if secret.IsName(name) {
				hideCredential(p, value[strings.LastIndex(value, " ")+1:])
			}
		}
	})
}

// SetCredentials has Basic authentication sent to an origin, and returns that origin. An empty user
// name ends it for all.
func (h *Headers) SetCredentials(ctx context.Context, p *page.Page, origin, username, password string) (string, error) {
	if strings.Contains(username, ":") {
		return "", output.Usage.Errorf("a user name for Basic authentication cannot hold a colon").WithHint("Give the password in its own field.")
	}
	return h.change(ctx, p, origin, func(origin string) {
		encoded := base64.StdEncoding.EncodeToString([]byte(username + ":" + password))
		if h.credentials[origin] = "Basic " + encoded; username == "" {
			clear(h.credentials)
		}
		hideCredential(p, password)
		hideCredential(p, encoded)
	})
}

// hideCredential leaves a short one alone, which would blank out innocent text.
func hideCredential(p *page.Page, value string) {
	if len(value) >= 8 {
		p.Mask.Add(value)
	}
}

func (h *Headers) change(ctx context.Context, p *page.Page, written string, apply func(origin string)) (origin string, err error) {
	if origin = page.OriginOf(p.URL()); written != "" {
		origin, err = webOrigin(written)
	}
	if err == nil && !h.isListening {
		if err = p.Ready(ctx); err == nil {
			h.locked(func() { h.extra, h.credentials = map[string]map[string]string{}, map[string]string{} })
			err = pw.Intercept(ctx, p.Session, []map[string]any{{"urlPattern": "http*"}}, func(paused pw.Paused) { h.add(p, paused) })
			h.isListening = err == nil
		}
	}
	if err != nil {
		return "", err
	}
	h.locked(func() { apply(origin) })
	return origin, nil
}

func (h *Headers) locked(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *Headers) add(p *page.Page, paused pw.Paused) {
	added := h.forOrigin(page.OriginOf(paused.Request.URL), paused.ResourceType == "Document" && paused.FrameID == p.ID)
	if len(added) == 0 {
		paused.Resolve(true)
		return
	}
	var lines []map[string]string
	for name, value := range paused.Request.Headers {
		if _, isReplaced := added[http.CanonicalHeaderKey(name)]; !isReplaced {
			added[name] = value
		}
	}
	for name, value := range added {
		lines = append(lines, map[string]string{"name": name, "value": value})
	}
	paused.Answer("Fetch.continueRequest", map[string]any{"headers": lines})
}

// forOrigin returns a copy of the headers for a request. That for the tab's own page also takes those that were waiting for one.
func (h *Headers) forOrigin(origin string, isPage bool) map[string]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if origin == nextPage {
		return nil
	}
	if isPage {
		bind(h.extra, origin)
		bind(h.credentials, origin)
	}
	added := map[string]string{}
	if maps.Copy(added, h.extra[origin]); h.credentials[origin] != "" {
		added["Authorization"] = h.credentials[origin]
	}
	return added
}

func bind[T any](byOrigin map[string]T, origin string) {
	if waiting, ok := byOrigin[nextPage]; ok {
		byOrigin[origin] = waiting
		delete(byOrigin, nextPage)
	}
}

func webOrigin(written string) (string, error) {
	address, err := guard.WebAddress(written)
	return page.OriginOf(address), err
}
