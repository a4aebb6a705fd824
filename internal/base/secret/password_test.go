package secret

import "testing"

func TestAPasswordIsMaskedAsABrowserEscapesIt(t *testing.T) {
	var mask Mask
	mask.AddPassword("hunter2 zebra:Q/x'")
	for _, shown := range []string{"hunter2%20zebra%3AQ%2Fx'", "hunter2%20zebra:Q/x%27", "hunter2+zebra%3AQ%2Fx%27", "hunter2 zebra_Q_x'"} {
		if got := mask.Apply("/" + shown + ".txt"); got != "/"+Hidden+".txt" {
			t.Errorf("%s gave %s", shown, got)
		}
	}
	if mask.HasSecrets() {
		t.Error("a password that the caller typed counts as a secret")
	}
}
