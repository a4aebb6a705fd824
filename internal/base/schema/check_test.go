package schema

import (
	"encoding/json"
	"strings"
	"testing"
)

func decoded[T any](t *testing.T, written string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(written))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestProblems(t *testing.T) {
	defs := decoded[map[string]map[string]any](t, `{"Loop": {"allOf": [{"$ref": "#/$defs/Loop"}], "maxItems": 1}, "ID": {"readOnly": true}}`)
	for _, c := range []struct{ schema, value, want string }{
		{`{"type": ["integer", "null"]}`, `1.5`, `must be of type integer or null, not 1.5`},
		{`{"type": "string"}`, `7`, `must be of type string, not 7`},
		{`{"type": "integer"}`, `"` + strings.Repeat("k", 90) + `"`, `must be of type integer, not that long string`},
		{`{"enum": [2, "a"], "minLength": 9, "pattern": "x"}`, `2.0`, ``},
		{`{"const": null}`, `0`, `must be null, not 0`},
		{`{"maximum": 1000000}`, `1e999`, `must be at most 1000000`},
		{`{"pattern": "^\\d+$", "minLength": 2}`, `"é"`, `must match ^\d+$; must have at least 2 characters`},
		{`{"$ref": "#/$defs/Loop"}`, `[1, 2]`, `must have at most 1 items`},
		{`{"anyOf": [{"type": "string"}, {"minimum": 2}, {"type": "null"}]}`, `1`, `no allowed form fits (must be of type string, not 1 | must be at least 2)`},
		// What real descriptions get wrong costs only its own keyword.
		{`{"pattern": "^(?!a)", "enum": [], "exclusiveMinimum": true, "maxLength": 1}`, `"ab"`, `must have at most 1 characters`},
		{`{"oneOf": [{}, {}], "required": ["id"], "properties": {"id": {"$ref": "#/$defs/ID"}}}`, `{}`, ``},
		{`{"type": ["string", "null"], "enum": ["a"]}`, `null`, ``},
	} {
		if got := strings.Join(Problems(decoded[map[string]any](t, c.schema), defs, decoded[any](t, c.value)), "; "); got != c.want {
			t.Errorf("%s against %s: got %q, want %q", c.value, c.schema, got, c.want)
		}
	}
}
