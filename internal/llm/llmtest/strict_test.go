package llmtest

import (
	"encoding/json"
	"testing"
)

func TestStrictMode(t *testing.T) {
	around := func(property string) string {
		return `{"type":"object","properties":{"a":` + property + `},"required":["a"],"additionalProperties":false}`
	}
	deep := `{"type":"string"}`
	for range maxLevels + 1 {
		deep = around(deep)
	}
	for source, valid := range map[string]bool{
		around(`{"anyOf":[{"type":"string"},{"type":"null"}]}`):                                       true,
		`{"anyOf":[` + around(`{"type":"string"}`) + `]}`:                                             false,
		around(`{"oneOf":[{"type":"string"}]}`):                                                       false,
		around(`{"type":"integer","minimum":1}`):                                                      false,
		around(`{"type":"array"}`):                                                                    false,
		around(`{"type":"object"}`):                                                                   false,
		around(`{"type":"object","properties":{"b":{"type":"string"}},"additionalProperties":false}`): false,
		deep: false,
	} {
		if _, err := checkSchema(json.RawMessage(source), true); (err == nil) != valid {
			t.Errorf("%s gave %v", source, err)
		}
	}
}
