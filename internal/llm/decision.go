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

	"awr/internal/base/schema"
)

const mostProblems = 5

// decide checks a reply against the actions. It forgives what leaves the meaning clear.
func decide(reply string, actions []Action) (Decision, error) {
	object, err := findDecision(reply)
	if err != nil {
		return Decision{}, err
	}
	name, _ := lookup(object, "action").(string)
	i := slices.IndexFunc(actions, func(a Action) bool { return sameName(a.Name, name) })
	if i < 0 {
		names := schema.Join(actions, ", ", func(a Action) string { return a.Name })
		if name == "" {
			return Decision{}, badReply(`The decision has no "action". Choose one of: %s.`, names)
		}
		return Decision{}, badReply("The action %s is not available now. Choose one of: %s.", schema.Brief(name), names)
	}
	branch := actions[i].branch()
	args := mend(branch, object)
	var described map[string]any
	_ = json.Unmarshal([]byte(schema.JSON(branch)), &described)
	if problems := schema.Problems(described, nil, args); len(problems) > 0 {
		return Decision{}, badReply(`%s. The shape is {"decision": %s}.`, strings.Join(problems[:min(len(problems), mostProblems)], "; "), shape(branch))
	}
	return Decision{Action: actions[i].Name, Args: json.RawMessage(schema.JSON(args))}, nil
}

// findDecision returns the first decision in a reply, whatever fences, prose or copies surround it.
func findDecision(reply string) (map[string]any, error) {
	// Some chat templates open the thoughts themselves, so that only their end is in the reply.
	if _, answer, ok := strings.Cut(reply, "\n</think>"); ok && !strings.HasPrefix(strings.TrimSpace(reply), "{") {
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

// mend gives a value the type that was plainly meant, and leaves any other as it is. A missing value is nil.
func mend(t Type, value any) any {
	switch {
	case t.Default != nil && (value == nil || t.Type != "string" && isBlank(value)):
		value, _ = schema.Parse(t.Default) // It was encoded here.
		return value
	case t.AnyOf != nil:
		if isText := t.AnyOf[0].Type == "string" && t.AnyOf[0].Enum == nil; value == nil || !isText && isBlank(value) {
			return nil
		}
		return mend(t.AnyOf[0], value)
	case t.Items != nil:
		items, isList := value.([]any)
		if !isList && value != nil && value != "" {
			items = []any{value}
		}
		mended := []any{}
		for _, item := range items {
			mended = append(mended, mend(t.Items, item))
		}
		return mended
	}
	switch given := value.(type) {
	case map[string]any:
		if t.Properties != nil {
			mended := map[string]any{}
			for name, property := range t.Properties {
				if field := mend(property, lookup(given, name)); field != nil || property.AnyOf != nil {
					mended[name] = field
				}
			}
			return mended
		}
	case string, json.Number, bool:
		return mendScalar(t, value)
	}
	return value
}

func isBlank(value any) bool { return value == nil || value == "" || value == "null" }

// maxExactInteger is where float64, and so JSON, stops telling whole numbers apart.
const maxExactInteger = 1 << 53

func mendScalar(t Type, value any) any {
	written := fmt.Sprint(value)
	switch t.Type {
	case "string":
		i := slices.IndexFunc(t.Enum, func(choice any) bool { return sameName(fmt.Sprint(choice), written) })
		if i >= 0 && !slices.Contains(t.Enum, any(written)) {
			return t.Enum[i]
		}
		return written
	case "integer":
		if number, err := strconv.ParseFloat(strings.TrimSpace(written), 64); err == nil && math.Abs(number) < maxExactInteger {
			return number
		}
		return written // As a string, it is refused however whole it is.
	case "boolean":
		if truth, err := strconv.ParseBool(strings.TrimSpace(written)); err == nil {
			return truth
		}
	}
	return value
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
