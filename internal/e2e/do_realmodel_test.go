//go:build realmodel

package e2e

import (
	"encoding/json"
	"testing"

	"awr/internal/pilot"
)

func TestRealModelEnforcesTheAgentsSchema(t *testing.T) {
	d, app := deskWith(t, handyman), startWorkshop(t, false, "")
	d.importWorkshop(app)
	d.do(1, "Set up a lathe", "--url", app.url, "--max-steps", "1")
	if len(wantEnforced(t, d.model.Calls())) == 0 {
		t.Error("no schema was sent")
	}
}

// A model this small seldom does the task, so this asks only for a clean end.
func TestRealModelDoEnds(t *testing.T) {
	site := startWebsite(t, map[string]string{"/": `<button onclick="this.replaceWith('Booked')">Book</button>`})
	run := newDesk(t).start("do", "Press Book", "--url", site.url, "--headless", "--json", "--yes", "--max-steps", "2",
		"--provider", "llama.cpp", "--base-url", realModel(t))
	_ = run.process.Wait()
	var outcome pilot.Outcome
	err := json.Unmarshal([]byte(run.stdout.String()), &outcome)
	t.Logf("%+v", outcome)
	if code := run.process.ProcessState.ExitCode(); err != nil || outcome.Usage.Output == 0 || len(outcome.Steps) > 2 || (code == 0) != (outcome.Status == pilot.Done) {
		t.Errorf("exit %d:\n%s%s", code, &run.stdout, &run.stderr)
	}
}
