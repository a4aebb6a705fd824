package traffic

import (
	"maps"
	"slices"
	"strings"

	"awr/internal/apitool/lexicon"
)

// values are the words that a recording shows to be data, which must not be kept even where
// they stand as a key or in a path.
type values map[string]sighting

type sighting int

const (
	// asValue is a value as it was written. asPersonal is one, or a word of one, in lower case,
	// from a field that identifies or authenticates somebody.
	asValue sighting = iota + 1
	asPersonal
)

func (v values) learnSample(s *sample) {
	v.learn("", s.query)
	v.learn("", s.body)
	v.learn("", s.reply)
	for name, lines := range s.Header {
		if name == "Cookie" || lexicon.CredentialIn(name) {
			for pair := range strings.SplitSeq(strings.Join(lines, ";"), ";") {
				_, value, isPair := strings.Cut(pair, "=")
				if name != "Cookie" || !isPair {
					value = pair[strings.LastIndex(pair, " ")+1:]
				}
				v[strings.ToLower(value)] = asPersonal
			}
		}
	}
}

func (v values) learn(field string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if key == "name" && (value["email"] != nil || lexicon.IsPersonal(field)) {
				key = "fullname"
			}
			v.learn(key, child)
		}
	case []any:
		for _, child := range value {
			v.learn(field, child)
		}
	default:
		written, _ := scalar(value)
		if written == "" || len(written) > 4*lexicon.LongestName {
			return
		}
		if local, _, isAddress := strings.Cut(strings.ToLower(written), "@"); lexicon.IsPersonal(field) || isAddress && !strings.Contains(written, " ") {
			for _, word := range append(strings.Fields(local), local) {
				v[word] = asPersonal
			}
		} else if !lexicon.Among(lexicon.VocabularyFields, lexicon.Last(lexicon.Words(field))) {
			v[written] = max(v[written], asValue)
		}
	}
}

// isPrivate reports whether a name holds a personal value, or looks like any value.
func (v values) isPrivate(name string) bool {
	isKnown := func(word string) bool { return v[word] == asPersonal && !lexicon.Among(lexicon.CommonWords, word) }
	if lexicon.LooksLikeData(name) || isKnown(strings.ToLower(name)) {
		return true
	}
	pieces := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("[]:$@", r) })
	return slices.ContainsFunc(append(pieces, lexicon.Words(name)...), func(word string) bool { return len(word) > 2 && isKnown(word) })
}

// isData is isPrivate, or true for a name that was also seen as a value.
func (v values) isData(name string) bool {
	return v.isPrivate(name) || v[name] != 0 && !lexicon.Among(lexicon.CommonWords, strings.ToLower(name))
}

// dataKeys picks the keys of an object that are not the names of fields. If in doubt whether
// an object is a record or a map, it takes it for a map, which loses a name and leaks none.
func (v values) dataKeys(field string, object map[string]any) map[string]bool {
	keys, outlines := map[string]bool{}, map[string]bool{}
	var outline string
	hasCommon := false
	for key, child := range object {
		if v.isData(key) {
			keys[key] = true
		}
		hasCommon = hasCommon || lexicon.Among(lexicon.CommonWords, lexicon.Last(lexicon.Words(key)))
		outline = typeOf(child)
		if record, ok := child.(map[string]any); ok {
			outline += " " + strings.Join(slices.Sorted(maps.Keys(record)), " ")
		}
		outlines[outline] = true
	}
	delete(outlines, "null")
	name := lexicon.Words(field)
	namesMany := slices.Contains(name, "by") || slices.Contains(name, "per") || lexicon.Last(name) == "map" ||
		lexicon.IsPlural(lexicon.Last(name)) && !lexicon.Among(" settings options details attributes params variables preferences address ", lexicon.Last(name))
	isUniform := len(outlines) == 1
	areRecords := len(object) > 1 && strings.HasPrefix(outline, "object ")
	if isUniform && (len(keys) > 0 || !hasCommon && areRecords) || !hasCommon && namesMany || len(keys)*2 > len(object) {
		for key := range object {
			keys[key] = keys[key] || !lexicon.Among(lexicon.CommonWords, key)
		}
	}
	return keys
}
