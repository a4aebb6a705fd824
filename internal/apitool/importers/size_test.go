package importers

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"awr/internal/apitool"
	"awr/output"
)

// numbered joins count copies of a format, each with its number.
func numbered(format string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestDescriptionsPastALimitAreRefused(t *testing.T) {
	zeros, long := strings.Repeat("0,", apitool.MostValues)+"0", strings.Repeat("x", 1<<20)
	for name, description := range map[string]string{
		"YAML list":         strings.Repeat("- a\n", mostYAMLValues+1),
		"YAML flow":         "a: [" + zeros + "]",
		"YAML quotes":       strings.Repeat(`"" `, mostYAMLValues+1),
		"YAML aliases":      "pad: " + long + long + "\na: &a [" + zeros[:2000] + "0]\nb: [" + strings.Repeat("*a,", 2100) + "]",
		"JSON list":         "[" + zeros + "]",
		"contracts":         "[" + numbered(`{"url":"/%d"}`, apitool.MostOperations+1) + "]",
		"references":        `{"openapi":"3.0.0","x":{"get":{"description":"` + long + `"}},"paths":{` + numbered(`"/%d":{"$ref":"#/x"}`, 101) + "}}",
		"HAR entries":       `{"log":{"entries":[` + zeros[:2*apitool.MostOperations] + `0]}}`,
		"HAR reply":         `{"log":{"entries":[{"response":{"content":{"text":"[` + zeros + `]"}}}]}}`,
		"Postman items":     `{"item":[` + zeros[:2*apitool.MostOperations] + `0]}`,
		"Postman reply":     `{"item":[{"request":"/a","response":[{"body":"[` + zeros + `]"}]}]}`,
		"Postman variables": `{"variable":[{"key":"v","value":"` + long[:60_000] + `"}],"item":[` + numbered(`{"request":"/%d?a={{v}}"}`, 2000) + "]}",
		"GraphQL enums": `{"__schema":{"queryType":{"name":"Q"},"types":[{"kind":"ENUM","name":"E","enumValues":[` + numbered(`{"name":"V%d"}`, 10_000) +
			`]},{"kind":"OBJECT","name":"Q","fields":[` + numbered(`{"name":"f%d","type":{"name":"E"}}`, 201) + "]}]}}",
	} {
		if _, err := FromBytes(t.Context(), name, []byte(description), Options{}); !errors.Is(err, output.TooLarge) {
			t.Errorf("%s gave %.200v", name, err)
		}
	}
}
