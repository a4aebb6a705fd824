// Package emulate makes a page pretend: another device, language, time zone or place, and headers
// that it would not send by itself.
package emulate

import (
	"cmp"
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/output"
)

// None is the value that ends a part of an emulation.
const None = "none"

// Settings are the parts of an emulation, by their names. An empty one is not emulated.
type Settings struct{ Device, ColorScheme, Locale, Timezone string }

// Tab is what one page emulates. Its zero value is nothing. Calls must not overlap.
type Tab struct {
	Settings
	device *playwright.DeviceDescriptor
	// ownSize is the viewport from before there was a device.
	ownSize *playwright.Size
}

// Change applies the settings that are not empty, which must have been respelled.
func (t *Tab) Change(ctx context.Context, p *page.Page, to Settings, devices Devices) error {
	if err := p.Ready(ctx); err != nil {
		return err
	}
	for _, part := range []struct {
		now    *string
		wanted string
		apply  func(string) error
	}{
		{&t.Timezone, to.Timezone, func(zone string) error { return override(ctx, p, "Emulation.setTimezoneOverride", "timezoneId", zone) }},
		{&t.Locale, to.Locale, func(locale string) error { return override(ctx, p, "Emulation.setLocaleOverride", "locale", locale) }},
		{&t.ColorScheme, to.ColorScheme, func(scheme string) error { return setColorScheme(ctx, p, scheme) }},
		{&t.Device, to.Device, func(name string) error { return t.setDevice(ctx, p, devices[name]) }},
	} {
		value := part.wanted
		if value == None {
			value = ""
		}
		if part.wanted == "" || value == "" && *part.now == "" {
			continue
		}
		if err := part.apply(value); err != nil {
			return cmp.Or(t.setAgent(ctx, p), err)
		}
		*part.now = value
	}
	if to.Device+to.Locale == "" {
		return nil
	}
	return t.setAgent(ctx, p)
}

// override sets what Chromium keeps for a whole process, which tabs that opened each other share.
func override(ctx context.Context, p *page.Page, method, parameter, value string) error {
	err := pw.Tell(ctx, p.Session, method, map[string]any{parameter: value})
	if err != nil && ctx.Err() == nil && !pw.IsGone(err) {
		return output.Conflict.Errorf("the browser refused %q: %s", value, pw.FirstLine(err)).
			WithHint("If another tab of this site emulates one, close that or use a new tab.")
	}
	return err
}

func setColorScheme(ctx context.Context, p *page.Page, scheme string) error {
	return pw.Do(ctx, func() error {
		return p.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: new(playwright.ColorScheme(cmp.Or(scheme, "no-override")))})
	})
}

// setAgent sets the user agent and the languages, which one call holds together.
func (t *Tab) setAgent(ctx context.Context, p *page.Page) error {
	agent := map[string]any{"userAgent": ""}
	if t.Locale != "" {
		language, _, hasRegion := strings.Cut(t.Locale, "-")
		if agent["acceptLanguage"] = t.Locale; hasRegion {
			agent["acceptLanguage"] = t.Locale + "," + language
		}
	}
	if t.device != nil {
		agent["userAgent"] = t.device.UserAgent
		describePlatform(agent, t.device)
	}
	return pw.Tell(ctx, p.Session, "Emulation.setUserAgentOverride", agent)
}
