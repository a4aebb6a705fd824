package pilot

import (
	"path/filepath"
	"strings"
	"testing"

	"awr/internal/base/live"
)

func TestSavingReportsAStepWithNoTarget(t *testing.T) {
	r := newRecording("Go", "https://app.example/")
	r.add(Move{Action: "click", refs: []string{"B1"}}, &Observation{}, &Observation{}, 0)
	if err := r.Save(filepath.Join(t.TempDir(), "r.json")); err == nil || !strings.Contains(err.Error(), "step 1 has no target") {
		t.Errorf("got %v", err)
	}
}

func TestAPasswordsSecretHasANameThatAShellCanExport(t *testing.T) {
	r := newRecording("Go", "https://app.example/")
	page := &Observation{Survey: live.Survey{Items: []live.Item{{Ref: "I1", Role: "textbox", Name: "비밀번호", Password: true}}}}
	r.add(Move{Action: "type", Text: "tide-table-42", Target: targetOf(page, "I1"), refs: []string{"I1"}}, page, page, 0)
	if step := r.Steps[0]; step.Secret != "PASSWORD" || step.Text != "" || len(r.Variables) > 0 {
		t.Errorf("got %+v", r)
	}
}
