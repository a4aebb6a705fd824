package postman

import (
	"encoding/json"
	"strings"

	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
	"awr/output"
)

// A variable may be made of others, up to these limits.
const deepestVariable, longestValue = 8, 64 << 10

var variablePattern = text.Pattern(`\{\{\s*([^{}]*?)\s*\}\}`)

func (r *reader) readEnvironment(data []byte) error {
	if data == nil {
		return nil
	}
	var file struct {
		Values      pairs
		Environment struct{ Values pairs }
	}
	if json.Unmarshal(data, &file) != nil || file.Values == nil && file.Environment.Values == nil {
		return output.Usage.Errorf("the environment is no JSON with a list of values").WithHint("Export it from Postman again.")
	}
	r.environment = r.declare(append(file.Values, file.Environment.Values...))
	return nil
}

func (p pair) isSecret() bool { return p.Type == "secret" || isSecretName(p.Key) }

func (r *reader) declare(variables pairs) map[string]pair {
	declared := map[string]pair{}
	for _, variable := range variables {
		if variable.isSecret() {
			r.prose.Hide(variable.text())
		}
		if variable.isOn() {
			declared[variable.Key] = variable
		}
	}
	return declared
}

func (r *reader) lookUp(name string, in *folder) (found pair, isSet bool) {
	found, isSet = r.environment[name]
	for ; in != nil && !isSet; in = in.outer {
		found, isSet = in.variables[name]
	}
	return found, isSet
}

// resolved is a text with its variables filled in.
type resolved struct {
	text string
	// names are those of its variables. isOpen is set if one has no value, and isSecret if one is a secret.
	names            []string
	isOpen, isSecret bool
}

func (r *reader) resolve(written string, in *folder) resolved {
	value := resolved{text: written}
	for round := 0; round < deepestVariable && strings.Contains(value.text, "{{") && !value.isOpen; round++ {
		room := longestValue
		value.text = variablePattern().ReplaceAllStringFunc(value.text, func(use string) string {
			name := strings.Trim(use, "{} ")
			variable, _ := r.lookUp(name, in)
			own := variable.text()
			value.names, value.isSecret = append(value.names, name), value.isSecret || variable.isSecret() || isSecretName(name)
			if room -= len(own); own == "" || room < 0 || r.checkLimits() != nil {
				value.isOpen = true
				return use
			}
			r.bytes += len(own)
			return own
		})
	}
	value.isOpen = value.isOpen || variablePattern().MatchString(value.text)
	return value
}

// isSecretName leaves out the keys and tokens that only say which request or page is meant.
func isSecretName(name string) bool {
	for _, word := range lexicon.Words(name) {
		if lexicon.Among(" idempotency page next continuation pagination sync cursor partition row sort cache routing project issue ", word) {
			return lexicon.CredentialIn(name)
		}
	}
	return lexicon.IsSecretName(name)
}
