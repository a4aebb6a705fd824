package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"awr/internal/base/text"
)

const thinkOpen, thinkClose = "<think>", "</think>"

// withoutThinking drops the thoughts with which some open models begin.
func withoutThinking(reply string) string {
	if !strings.HasPrefix(strings.TrimSpace(reply), thinkOpen) {
		return reply
	}
	_, answer, _ := strings.Cut(reply, thinkClose)
	return strings.TrimLeftFunc(answer, unicode.IsSpace)
}

// decide checks a reply against the actions. It forgives what leaves the meaning clear.
func decide(reply string, actions []Action) (Decision, error) {
	object, err := findDecision(reply)
	if err != nil {
		return Decision{}, err
	}
	name, _ := lookup(object, "action").(string)
	i := slices.IndexFunc(actions, func(a Action) bool { return sameName(a.Name, name) })
	if i < 0 {
		names := join(actions, ", ", func(a Action) string { return a.Name })
		if name == "" {
			return Decision{}, badReply(`The decision has no "action". Choose one of: %s.`, names)
		}
		return Decision{}, badReply("The action %s is not available now. Choose one of: %s.", brief(name), names)
	}
	action := actions[i]
	args, err := action.branch().check(object, "")
	if err != nil {
		return Decision{}, badReply(`%v. The shape is {"decision": %s}.`, err, action.branch().shape())
	}
	return Decision{Action: action.Name, Args: json.RawMessage(args)}, nil
}

// findDecision returns the first decision in a reply, whatever fences, prose or copies surround it.
func findDecision(reply string) (map[string]any, error) {
	// Some chat templates open the thoughts themselves, so that only their end is in the reply.
	if _, answer, ok := strings.Cut(reply, "\n"+thinkClose); ok && !strings.HasPrefix(strings.TrimSpace(reply), "{") {
		reply = answer
	}
	problem := "holds no JSON object"
	for start := strings.IndexByte(reply, '{'); start >= 0; start = strings.IndexByte(reply, '{') {
		reply = reply[start:]
		decoder := json.NewDecoder(strings.NewReader(reply))
		decoder.UseNumber()
		var object map[string]any
		err := decoder.Decode(&object)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			problem, reply = "is not valid JSON ("+syntax.Error()+")", reply[max(1, syntax.Offset-1):]
			continue
		}
		if err != nil {
			problem = "is not valid JSON (it ends before its brackets close)"
			break
		}
		if decision, ok := lookup(object, "decision").(map[string]any); ok {
			return decision, nil
		}
		if lookup(object, "action") != nil {
			return object, nil
		}
		if reply = reply[decoder.InputOffset():]; !strings.HasPrefix(problem, "is not") {
			problem = `has no "decision" object`
		}
	}
	return nil, badReply(`Your reply %s. Send one object, {"decision": {"action": ...}}, and nothing else.`, problem)
}

// check returns a value as JSON of exactly this type. A missing value is nil.
func (t Type) check(value any, path string) (string, error) {
	switch {
	case value == nil && t.nullable:
		return "null", nil
	case t.kind == "array":
		return t.checkList(value, path)
	case value == nil:
		return "", fmt.Errorf("%q is missing", path)
	}
	switch value := value.(type) {
	case map[string]any:
		if t.kind == "object" {
			return t.checkObject(value, path)
		}
	case string, json.Number, bool:
		if scalar, ok := t.scalar(fmt.Sprint(value)); ok {
			return scalar, nil
		}
		if t.nullable && (value == "" || value == "null") {
			return "null", nil
		}
	}
	return "", fmt.Errorf("%q must be %s, not %s", path, t.shape(), brief(value))
}

func (t Type) checkList(value any, path string) (_ string, err error) {
	items, ok := value.([]any)
	if !ok && value != nil && value != "" {
		items = []any{value}
	}
	checked := make([]string, len(items))
	for i, item := range items {
		if checked[i], err = t.item.check(item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(checked, ",") + "]", nil
}

func (t Type) checkObject(object map[string]any, path string) (string, error) {
	members := make([]string, len(t.fields))
	for i, field := range t.fields {
		value, err := field.Type.check(lookup(object, field.Name), strings.TrimPrefix(path+"."+field.Name, "."))
		if err != nil {
			return "", err
		}
		members[i] = encode(field.Name) + ":" + value
	}
	return "{" + strings.Join(members, ",") + "}", nil
}

// maxExactInteger is where float64, and so JSON, stops telling whole numbers apart.
const maxExactInteger = 1 << 53

func (t Type) scalar(written string) (string, bool) {
	switch {
	case len(t.values) > 0:
		i := slices.Index(t.values, written)
		if i < 0 {
			i = slices.IndexFunc(t.values, func(value string) bool { return sameName(value, written) })
		}
		return encode(t.values[max(i, 0)]), i >= 0
	case t.kind == "integer":
		number, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
		return strconv.FormatInt(int64(number), 10), err == nil && number == math.Trunc(number) && math.Abs(number) < maxExactInteger
	case t.kind == "boolean":
		truth, err := strconv.ParseBool(strings.TrimSpace(written))
		return strconv.FormatBool(truth), err == nil
	}
	return encode(written), t.kind == "string"
}

func lookup(object map[string]any, name string) any {
	if value, ok := object[name]; ok {
		return value
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if sameName(key, name) {
			return object[key]
		}
	}
	return nil
}

// sameName takes "read_sections", "readSections" and "Read Sections" for one name.
func sameName(a, b string) bool {
	plain := func(r rune) rune {
		if r == '_' || r == ' ' {
			return -1
		}
		return r
	}
	return strings.EqualFold(strings.Map(plain, a), strings.Map(plain, b))
}

// brief shows a value to the model that wrote it. A long one is left out, not cut, so that
// redaction never meets half a key.
func brief(value any) string {
	if shown := text.Line(encode(value)); len(shown) <= 80 {
		return shown
	}
	return "that value"
}
