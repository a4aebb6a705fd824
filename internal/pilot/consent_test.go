package pilot

import (
	"testing"

	"awr/internal/base/live"
	"awr/internal/pilot/risk"
)

func TestAYesCoversOneKindOfRequest(t *testing.T) {
	message := live.Held{Method: "POST", URL: "https://shop.example/api/messages"}
	removal := live.Held{Method: "DELETE", URL: "https://shop.example/api/account"}
	for name, watch := range map[string]Watch{"to the step": {Agreed: true}, "to a request": {Agreed: true, Allowed: []risk.Stake{risk.Sends}}} {
		waits := watch.gate()
		if first, second, third := waits(message), waits(message), waits(removal); first || second || !third {
			t.Errorf("after a yes %s, these wait: %t, %t, %t", name, first, second, third)
		}
	}
}
