package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

type inner struct {
	Kind   string `json:"kind"`
	Target string `json:"ref" doc:"Hidden."`
	Secret string `json:"secret"`
	Times  *int   `json:"times,omitempty"`
}

type request struct {
	inner
	Kind    string          `json:"kind" enum:"click type" required:"true"`
	Ref     string          `json:"ref" doc:"An ID."`
	Secret  string          `json:"-"`
	Old     bool            `json:"old" unlisted:"true"`
	Points  []struct{}      `json:"points"`
	Scale   float64         `json:"scale"`
	Raw     json.RawMessage `json:"raw"`
	Untaken string
}

func TestForFollowsTheTags(t *testing.T) {
	const open = `{"type":"object","properties":{"times":{"type":"integer"},"kind":{"type":"string","enum":["click","type"]},` +
		`"ref":{"type":"string","description":"An ID."},"points":{"type":"array","items":{"type":"object","properties":{}}},` +
		`"scale":{"type":"number"},"raw":{"type":"object"}},"required":["kind"]}`
	described := For(reflect.TypeFor[*request]())
	if got, _ := json.Marshal(described); string(got) != open {
		t.Errorf("got %s", got)
	}
	if got, _ := json.Marshal(Close(described)); strings.Count(string(got), `"additionalProperties":false`) != 2 {
		t.Errorf("closed, got %s", got)
	}
}

func decode(written string) (got request, _ error) {
	object, err := ReadObject(strings.NewReader(written))
	if err == nil {
		err = Assign(reflect.ValueOf(&got).Elem(), object, "")
	}
	return got, err
}

func TestDecodingIsLenientAboutTypes(t *testing.T) {
	got, err := decode("\ufeff" + `{"KIND": "Click", "ref": 7, "times": "2", "old": "yes", "points": {}, "raw": {"id": 12345678901234567890}}`)
	if err != nil || got.Kind != "click" || got.Ref != "7" || *got.Times != 2 || !got.Old || len(got.Points) != 1 || string(got.Raw) != `{"id":12345678901234567890}` {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDecodingNamesWhatIsWrong(t *testing.T) {
	for written, want := range map[string]string{
		``:                                 "kind is required",
		`[]`:                               "not an object",
		"{\n,}":                            "bad JSON in line 2",
		`{"kind": "jump"}`:                 `unknown kind "jump"`,
		`{"secret": "x"}`:                  `unknown field "secret"`,
		`{"ref": "a", "Ref": "b"}`:         "ref is given twice",
		`{"times": 1.5}`:                   "times must be a whole number",
		`{"ref": {"password": "hunter2"}}`: "ref must be a single value, not an object",
		strings.Repeat(" ", MaxBytes+1):    "larger than 1 MB",
	} {
		if _, err := decode(written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
