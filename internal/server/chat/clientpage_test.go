package chat

import (
	"errors"
	"testing"

	"awr/browser"
	"awr/output"
)

func TestAClientsPageScrollsOnlyUpOrDown(t *testing.T) {
	page := &clientPage{context: &pageContext{}}
	for direction, down := range map[string]bool{"": true, "down": true, "up": false} {
		_, params, err := page.commandFor(browser.Action{Kind: "scroll", Direction: direction})
		if sent, _ := params.(fields); err != nil || sent["down"] != down {
			t.Errorf("%q: sent %v, %v", direction, params, err)
		}
	}
	for _, direction := range []string{"left", "right", "top", "bottom"} {
		if _, params, err := page.commandFor(browser.Action{Kind: "scroll", Direction: direction}); !errors.Is(err, output.Usage) {
			t.Errorf("%s: sent %v, %v", direction, params, err)
		}
	}
}
