package browser

import (
	"cmp"
	"context"
	"strings"

	"awr/browser/internal/emulate"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
	"awr/internal/base/text"
)

// Emulation is what a tab pretends to be. An empty field is left as it is, and "none" ends that part.
type Emulation struct {
	Device      string `json:"device,omitempty" doc:"A device by Playwright's name for it, such as iPhone 15 or Pixel 7, or none."`
	ColorScheme string `json:"colorScheme,omitempty" doc:"dark, light, no-preference or none."`
	Locale      string `json:"locale,omitempty" doc:"A language tag such as de-DE, or none."`
	Timezone    string `json:"timezone,omitempty" doc:"A time zone such as Asia/Tokyo, or none."`
}

// Validate reports what is wrong with an emulation. Only [Tab.CheckEmulation] knows the devices too.
func (e Emulation) Validate() error { return e.respell() }

func (e *Emulation) respell() error {
	return cmp.Or(live.Respell("color scheme", &e.ColorScheme, "dark", "light", "no-preference", emulate.None),
		emulate.RespellLocale(&e.Locale), emulate.RespellTimezone(&e.Timezone))
}

// String says what is emulated, in a sentence.
func (e Emulation) String() string {
	var parts []string
	for _, part := range [][2]string{{"device", e.Device}, {"color scheme", e.ColorScheme}, {"locale", e.Locale}, {"time zone", e.Timezone}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return "The tab emulates " + cmp.Or(text.Line(strings.Join(parts, ", ")), "nothing") + "."
}

// CheckEmulation reports what is wrong with an emulation, as [Tab.Emulate] would before changing anything.
func (t *Tab) CheckEmulation(e Emulation) error {
	return cmp.Or(e.respell(), emulate.RespellDevice(&e.Device, t.process.Devices()))
}

// Emulate changes what the tab pretends to be until it closes, and returns all that it now does. A
// page that has loaded may need a reload to notice.
func (t *Tab) Emulate(ctx context.Context, e Emulation) (Emulation, error) {
	if err := cmp.Or(e.respell(), emulate.RespellDevice(&e.Device, t.process.Devices())); err != nil {
		return Emulation{}, err
	}
	return takeTurn(ctx, t, page.CallLimit, func(ctx context.Context) (Emulation, error) {
		err := t.emulated.Change(ctx, t.page, emulate.Settings(e), t.process.Devices())
		return Emulation(t.emulated.Settings), err
	})
}

// restoreDevice ends each turn, since a picture or a new size drops a part of the device.
func (t *Tab) restoreDevice(ctx context.Context) {
	if t.emulated.Device == "" {
		return
	}
	patient, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	_ = t.emulated.Restore(patient, t.page) // The next turn tries again.
}

// SetOffline cuts all tabs of the tab's browser off from the network, or connects them again.
func (t *Tab) SetOffline(ctx context.Context, offline bool) error {
	return pw.Explain(pw.Do(ctx, func() error { return t.page.Context().SetOffline(offline) }))
}

// Position is a place on Earth, in degrees. Its accuracy is in metres.
type Position struct{ Latitude, Longitude, Accuracy float64 }

// SetPosition lets the pages of the tab's browser ask where they are, and gives them this answer.
// An origin that is not empty limits that leave to its pages. Nil takes both away.
func (t *Tab) SetPosition(ctx context.Context, at *Position, origin string) error {
	return emulate.SetPosition(ctx, t.page.Context(), (*emulate.Position)(at), origin)
}

// SetHeaders adds headers to the tab's requests to one origin, in place of those that were set for
// it before. The default origin is that of the tab's page, and on a blank tab that of the next page.
// It returns the origin, or "" if that is not known yet.
func (t *Tab) SetHeaders(ctx context.Context, origin string, headers map[string]string) (string, error) {
	return takeTurn(ctx, t, page.CallLimit, func(ctx context.Context) (string, error) { return t.headers.Set(ctx, t.page, origin, headers) })
}

// SetCredentials is [Tab.SetHeaders] for HTTP's Basic authentication. An empty user name ends it for all origins.
func (t *Tab) SetCredentials(ctx context.Context, origin, username, password string) (string, error) {
	return takeTurn(ctx, t, page.CallLimit, func(ctx context.Context) (string, error) {
		return t.headers.SetCredentials(ctx, t.page, origin, username, password)
	})
}
