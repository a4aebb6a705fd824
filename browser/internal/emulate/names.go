package emulate

import (
	"maps"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no list of time zones.

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/text/language"

	"awr/internal/base/text"
	"awr/output"
)

// Devices are those that can be emulated, by name.
type Devices = map[string]*playwright.DeviceDescriptor

// isBlank reports whether a name asks for nothing to be looked up, and gives [None] its one spelling.
func isBlank(name *string) bool {
	if *name = strings.TrimSpace(*name); strings.EqualFold(*name, None) {
		*name = None
	}
	return *name == "" || *name == None
}

// RespellDevice finds a device whatever the letter case and the spaces in its name.
func RespellDevice(name *string, devices Devices) error {
	if isBlank(name) {
		return nil
	}
	plain := strings.NewReplacer(" ", "", "-", "", "_", "", "(", "", ")", "").Replace
	wanted, similar := plain(strings.ToLower(*name)), []string{}
	family := strings.TrimRight(strings.ToLower(strings.Fields(*name)[0]), "0123456789-_")
	for _, known := range slices.Sorted(maps.Keys(devices)) {
		if plain(strings.ToLower(known)) == wanted {
			*name = known
			return nil
		}
		if family != "" && strings.Contains(strings.ToLower(known), family) && !strings.HasSuffix(known, " landscape") {
			similar = append(similar, known)
		}
	}
	if len(similar) == 0 {
		similar = []string{"iPhone 15", "Pixel 7", "Galaxy S24", "iPad Mini", "Desktop Chrome"}
	}
	return output.Usage.Errorf("unknown device %q", text.Clip(*name, 60)).
		WithHint(`Use a name such as: %s. Add " landscape" to turn a phone or a tablet.`, strings.Join(similar, ", "))
}

// RespellLocale checks a language tag, and writes it as browsers do.
func RespellLocale(name *string) error {
	if isBlank(name) {
		return nil
	}
	tag, err := language.Parse(*name)
	if err != nil || tag == language.Und {
		return output.Usage.Errorf("unknown locale %q", text.Clip(*name, 60)).WithHint("Use a language tag such as de-DE, pt-BR or ja.")
	}
	*name = tag.String()
	return nil
}

// RespellTimezone checks the name of a time zone.
func RespellTimezone(name *string) error {
	if isBlank(name) {
		return nil
	}
	if strings.EqualFold(*name, "UTC") {
		*name = "UTC"
	}
	if _, err := time.LoadLocation(*name); err != nil || *name == "Local" {
		return output.Usage.Errorf("unknown time zone %q", text.Clip(*name, 60)).WithHint("Use an IANA name with its capitals, such as Europe/Berlin, America/New_York or UTC.")
	}
	return nil
}
