package browser

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/output"
)

// Cookie is a cookie as Playwright's storageState files hold it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL may stand in for Domain and Path in a cookie to set.
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
	// Expires is in seconds since 1970, or -1 for a cookie that ends with the browser.
	Expires  float64 `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// Cookies returns all the cookies of the tab's browser.
func (t *Tab) Cookies(ctx context.Context) ([]Cookie, error) {
	cookies, err := pw.Cookies[Cookie](ctx, t.page.Context())
	for i := range cookies {
		t.page.Hide(&cookies[i].Name, &cookies[i].Value)
	}
	return append([]Cookie{}, cookies...), pw.Explain(err)
}

// SetCookie adds a cookie. One that names no URL or domain is for the tab's address.
func (t *Tab) SetCookie(ctx context.Context, cookie Cookie) error {
	switch {
	case cookie.Name == "":
		return output.Usage.Errorf("the cookie has no name")
	case cookie.URL == "" && cookie.Domain == "":
		cookie.URL, cookie.Path = t.page.URL(), ""
	case cookie.URL == "" && cookie.Path == "":
		cookie.Path = "/"
	}
	converted, err := pw.Recode[[]playwright.OptionalCookie]([]Cookie{cookie})
	if err == nil {
		err = pw.Do(ctx, func() error { return t.page.Context().AddCookies(converted) })
	}
	if err != nil && ctx.Err() == nil && !pw.IsGone(err) {
		return output.Usage.Errorf("the cookie was refused: %s", pw.FirstLine(err)).WithHint("Give it a name, a value, and a url or a domain.")
	}
	return pw.Explain(err)
}

// ClearCookies removes all the cookies of the tab's browser.
func (t *Tab) ClearCookies(ctx context.Context) error {
	return pw.Explain(pw.Do(ctx, func() error { return t.page.Context().ClearCookies() }))
}

// Storage returns the page's "local" or "session" storage.
func (t *Tab) Storage(ctx context.Context, kind string) (map[string]string, error) {
	return t.useStorage(ctx, script.Storage{Kind: kind})
}

// SetStorage sets a key of the page's "local" or "session" storage.
func (t *Tab) SetStorage(ctx context.Context, kind, key, value string) error {
	_, err := t.useStorage(ctx, script.Storage{Kind: kind, Set: map[string]string{key: value}})
	return err
}

// ClearStorage empties the page's "local" or "session" storage.
func (t *Tab) ClearStorage(ctx context.Context, kind string) error {
	_, err := t.useStorage(ctx, script.Storage{Kind: kind, Clear: true})
	return err
}

func (t *Tab) useStorage(ctx context.Context, request script.Storage) (map[string]string, error) {
	if request.Kind != "local" && request.Kind != "session" {
		return nil, output.Usage.Errorf("unknown storage %q", request.Kind).WithHint("Use local or session.")
	}
	return inTurn(ctx, t, page.CallLimit, func(ctx context.Context) (map[string]string, error) {
		reply, err := script.Call[struct {
			Values  map[string]string
			Refusal string
		}](ctx, t.page.MainFrame(), "storage", request)
		if reply.Refusal != "" {
			return nil, output.Conflict.Errorf("the page's storage cannot be used (%s)", reply.Refusal).WithHint("Open a web page first, and keep within its quota.")
		}
		shown := make(map[string]string, len(reply.Values))
		for key, value := range reply.Values {
			shown[t.page.Mask.Apply(key)] = t.page.Mask.Apply(value)
		}
		return shown, err
	})
}
