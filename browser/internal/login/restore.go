package login

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/output"
)

// seedSessionStorage gives each new tab what the login holds for the origin that it shows.
const seedSessionStorage = `try {
	if (sessionStorage.length === 0) for (const {name, value} of (%s)[location.origin] ?? []) sessionStorage.setItem(name, value);
} catch {}`

// restore puts a login into a context that has shown no page yet, and returns it as the browser
// now has it, so that later differences are the site's doing.
func restore(ctx context.Context, into playwright.BrowserContext, saved *logins.Login) (*logins.Login, error) {
	restored := *saved
	err := pw.Do(ctx, func() error { return cmp.Or(restoreCookies(into, saved), restoreStorage(ctx, into, saved)) })
	if err == nil {
		err = readCookies(ctx, into, &restored)
	}
	return &restored, pw.Explain(err)
}

func restoreCookies(into playwright.BrowserContext, saved *logins.Login) error {
	fresh := slices.DeleteFunc(slices.Clone(saved.Cookies), func(c logins.Cookie) bool { return c.ExpiredAt(time.Now()) })
	cookies, err := pw.Recode[[]playwright.OptionalCookie](fresh)
	if err != nil {
		return err
	}
	for i := range cookies {
		if cookies[i].Path = new(cmp.Or(fresh[i].Path, "/")); fresh[i].Expires == 0 {
			cookies[i].Expires = nil
		}
	}
	if len(cookies) > 0 && into.AddCookies(cookies) != nil {
		return output.Failed.Errorf("the browser refused a cookie of the saved login").WithHint("Forget the login, and sign in again.")
	}
	return nil
}

func restoreStorage(ctx context.Context, into playwright.BrowserContext, saved *logins.Login) error {
	sessionStorage := map[string][]logins.Item{}
	for _, origin := range saved.Origins {
		if len(origin.SessionStorage) > 0 {
			sessionStorage[origin.Origin] = origin.SessionStorage
		}
	}
	if len(sessionStorage) > 0 {
		encoded, _ := json.Marshal(sessionStorage) // Strings always encode.
		if err := into.AddInitScript(playwright.Script{Content: new(fmt.Sprintf(seedSessionStorage, encoded))}); err != nil {
			return err
		}
	}
	return restoreLocalStorage(ctx, into, slices.DeleteFunc(slices.Clone(saved.Origins), func(o logins.Origin) bool { return len(o.LocalStorage) == 0 }))
}

// restoreLocalStorage visits each origin in a page whose requests never leave the browser.
func restoreLocalStorage(ctx context.Context, into playwright.BrowserContext, origins []logins.Origin) error {
	if len(origins) == 0 {
		return nil
	}
	visitor, err := into.NewPage()
	if err != nil {
		return err
	}
	defer visitor.Close()
	err = visitor.Route("**", func(route playwright.Route) {
		_ = route.Fulfill(playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: "<link rel=icon href=data:,>"})
	})
	for _, origin := range origins {
		items := map[string]string{}
		for _, item := range origin.LocalStorage {
			items[item.Name] = item.Value
		}
		if err == nil && weburl.IsWeb(origin.Origin) {
			if _, err = visitor.Goto(origin.Origin); err == nil {
				_, err = script.Call[any](ctx, visitor.MainFrame(), "storage", script.Storage{Kind: "local", Set: items})
			}
		}
	}
	return err
}
