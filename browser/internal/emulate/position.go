package emulate

import (
	"context"
	"math"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

// Position is a place on Earth, in degrees. Its accuracy is in metres.
type Position struct{ Latitude, Longitude, Accuracy float64 }

// SetPosition gives a browser's pages a position, or with nil takes it away. They never have leave to
// ask without one, since they would then learn the real one.
func SetPosition(ctx context.Context, all playwright.BrowserContext, at *Position, origin string) (err error) {
	var grant playwright.BrowserContextGrantPermissionsOptions
	if origin != "" {
		if origin, err = webOrigin(origin); err != nil {
			return err
		}
		grant.Origin = &origin
	}
	if at != nil && !(math.Abs(at.Latitude) <= 90 && math.Abs(at.Longitude) <= 180 && at.Accuracy >= 0) {
		return output.Usage.Errorf("that is no position").WithHint("Give a latitude from -90 to 90, a longitude from -180 to 180, and an accuracy of 0 metres or more.")
	}
	return pw.Explain(pw.Do(ctx, func() error {
		if err := all.ClearPermissions(); err != nil {
			return err
		}
		if at == nil {
			return all.SetGeolocation(nil)
		}
		if err := all.SetGeolocation(&playwright.Geolocation{Latitude: at.Latitude, Longitude: at.Longitude, Accuracy: &at.Accuracy}); err != nil {
			return err
		}
		return all.GrantPermissions([]string{"geolocation"}, grant)
	}))
}
