package schema

import (
	"strings"
	"testing"
)

func TestAGivenSchemaFollowsItsReferences(t *testing.T) {
	given, err := Read([]byte("\ufeff" + `{"type": "array", "items": {"$ref": "#/definitions/row"},` + "\r\n" +
		`"definitions": {"row": {"properties": {"type": {"type": "integer"}, "parts": {"$ref": "#"}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	row := `{"type": 1, "parts": [{"type": "x"}]}`
	if got := given.Problems(decoded[any](t, "["+row+"]")); len(got) != 1 || !strings.HasPrefix(got[0], "[0].parts[0].type must") {
		t.Errorf("the list has the problems %q", got)
	}
	if got := given.Item().Problems(decoded[any](t, row)); len(got) != 1 || !strings.HasPrefix(got[0], "parts[0].type must") {
		t.Errorf("the row has the problems %q", got)
	}
}

func TestASchemaThatWouldCheckNothingIsRefused(t *testing.T) {
	for written, want := range map[string]string{
		``:                    "has no type",
		`{"name": "Ada"}`:     "has no type",
		`{"type": "object",}`: "bad JSON in line 1",
		`{"properties": {"a": {"type": ["String"]}}}`:  `unknown type "String"`,
		`{"items": {"$ref": "other.json#/$defs/row"}}`: "not in its file",
	} {
		if _, err := Read([]byte(written)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", written, err, want)
		}
	}
}
