package httpapi

import (
	"context"

	"awr/browser"
	"awr/output"
)

type emulateRequest struct {
	tabRequest
	browser.Emulation
}

func (r emulateRequest) check() error { return r.Validate() }

func emulate(ctx context.Context, tab *browser.Tab, r emulateRequest) (reply, error) {
	return emulateAs(ctx, tab, r.Emulation)
}

func emulateAs(ctx context.Context, tab *browser.Tab, as browser.Emulation) (reply, error) {
	now, err := tab.Emulate(ctx, as)
	return reply{"emulation": now, "changes": now.String()}, err
}

type deviceRequest struct {
	tabRequest
	Name string `json:"name" required:"true" doc:"Playwright's name for the device, such as iPhone 15 or Pixel 7, or none."`
}

func setDevice(ctx context.Context, tab *browser.Tab, r deviceRequest) (reply, error) {
	return emulateAs(ctx, tab, browser.Emulation{Device: r.Name})
}

type mediaRequest struct {
	tabRequest
	ColorScheme string `json:"colorScheme" required:"true" enum:"dark light no-preference none" doc:"The scheme that pages are told to prefer."`
}

func setColorScheme(ctx context.Context, tab *browser.Tab, r mediaRequest) (reply, error) {
	return emulateAs(ctx, tab, browser.Emulation{ColorScheme: r.ColorScheme})
}

type localeRequest struct {
	tabRequest
	Locale string `json:"locale" required:"true" doc:"A language tag such as de-DE, or none."`
}

func setLocale(ctx context.Context, tab *browser.Tab, r localeRequest) (reply, error) {
	return emulateAs(ctx, tab, browser.Emulation{Locale: r.Locale})
}

type timezoneRequest struct {
	tabRequest
	TimezoneID string `json:"timezoneId" required:"true" doc:"A time zone such as Asia/Tokyo, or none."`
}

func setTimezone(ctx context.Context, tab *browser.Tab, r timezoneRequest) (reply, error) {
	return emulateAs(ctx, tab, browser.Emulation{Timezone: r.TimezoneID})
}

type geolocationRequest struct {
	tabRequest
	Latitude  *float64 `json:"latitude" doc:"From -90 to 90."`
	Longitude *float64 `json:"longitude" doc:"From -180 to 180."`
	Accuracy  float64  `json:"accuracy" doc:"In metres."`
	Origin    string   `json:"origin" doc:"The one origin that may ask. Leave it out for all."`
	Clear     bool     `json:"clear" doc:"Take the position away, and the leave to ask for it."`
}

func (r geolocationRequest) check() error {
	if !r.Clear && (r.Latitude == nil || r.Longitude == nil) {
		return output.Usage.Errorf("latitude and longitude are required").WithHint("Give both, or clear=true.")
	}
	return nil
}

func setGeolocation(ctx context.Context, tab *browser.Tab, r geolocationRequest) (reply, error) {
	if r.Clear {
		return reply{}, tab.SetPosition(ctx, nil, "")
	}
	return reply{}, tab.SetPosition(ctx, &browser.Position{Latitude: *r.Latitude, Longitude: *r.Longitude, Accuracy: r.Accuracy}, r.Origin)
}

type offlineRequest struct {
	tabRequest
	Offline bool `json:"offline" required:"true" doc:"Whether requests fail as they do with no network."`
}

func setOffline(ctx context.Context, tab *browser.Tab, r offlineRequest) (reply, error) {
	return reply{}, tab.SetOffline(ctx, r.Offline)
}

type originRequest struct {
	tabRequest
	Origin string `json:"origin" doc:"The one origin that gets them. The default is that of the tab's page, and on a blank tab that of the next page."`
}

type headersRequest struct {
	originRequest
	Headers map[string]string `json:"headers" required:"true" doc:"Names and values, in place of those set before. An empty object ends them."`
}

func setHeaders(ctx context.Context, tab *browser.Tab, r headersRequest) (reply, error) {
	origin, err := tab.SetHeaders(ctx, r.Origin, r.Headers)
	return reply{"origin": orNull(origin)}, err
}

type credentialsRequest struct {
	originRequest
	Username string `json:"username" doc:"The user's name."`
	Password string `json:"password" doc:"The password."`
	Clear    bool   `json:"clear" doc:"Send credentials to no origin any more."`
}

func (r credentialsRequest) check() error {
	if r.Clear == (r.Username != "") {
		return output.Usage.Errorf("give either username or clear=true")
	}
	return nil
}

func setCredentials(ctx context.Context, tab *browser.Tab, r credentialsRequest) (reply, error) {
	origin, err := tab.SetCredentials(ctx, r.Origin, r.Username, r.Password)
	return reply{"origin": orNull(origin)}, err
}
