package traffic

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/text"
)

// longestName is the length past which nothing is taken for a name.
const longestName = 48

// longestPhrase is how much of a name is split into words.
const longestPhrase = 1024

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

const (
	personalFields = " user username login handle nick nickname screen owner author assignee creator by account member customer email mail phone firstname lastname surname fullname display given family token secret password key cookie authorization session slug "
	// The values of these fields name parts of the API.
	vocabularyFields = " type typename kind object resource entity model collection table sort order orderby sortby field fields include expand select column columns action event method operation rel scope scopes permission permissions tab view icon status state "
	// commonWords are structure wherever they stand.
	commonWords = " id ids name title type kind status state data items item results result error errors message meta count total page limit offset cursor next previous " +
		"url email phone address user users account accounts profile settings me self current search list new all create update delete edit login logout signin signup register auth token session " +
		"api graphql value key text description date time price amount query sort filter content comments files orders products events groups members messages batch bulk invite export import " +
		"admin support billing info contact sales team default "
)

func (v values) learnSample(s *sample) {
	v.learn("", s.query)
	v.learn("", s.body)
	v.learn("", s.reply)
	for name, lines := range s.Header {
		if name == "Cookie" || credentialIn(name) {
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
			if key == "name" && (value["email"] != nil || isPersonal(field)) {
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
		if written == "" || len(written) > 4*longestName {
			return
		}
		if local, _, isAddress := strings.Cut(strings.ToLower(written), "@"); isPersonal(field) || isAddress && !strings.Contains(written, " ") {
			for _, word := range append(strings.Fields(local), local) {
				v[word] = asPersonal
			}
		} else if !among(vocabularyFields, last(words(field))) {
			v[written] = max(v[written], asValue)
		}
	}
}

func isPersonal(field string) bool {
	parts := words(field)
	if n := len(parts); n > 1 && among(" name id ", parts[n-1]) {
		return among(personalFields+"first last full ", parts[n-2])
	}
	return among(personalFields, singular(last(parts))) && !among(vocabularyFields+"groupby sortkey ", strings.Join(parts, ""))
}

// isPrivate reports whether a name holds a personal value, or looks like any value.
func (v values) isPrivate(name string) bool {
	isKnown := func(word string) bool { return v[word] == asPersonal && !among(commonWords, word) }
	if looksLikeData(name) || isKnown(strings.ToLower(name)) {
		return true
	}
	pieces := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("[]:$@", r) })
	return slices.ContainsFunc(append(pieces, words(name)...), func(word string) bool { return len(word) > 2 && isKnown(word) })
}

// isData is isPrivate, or true for a name that was also seen as a value.
func (v values) isData(name string) bool {
	return v.isPrivate(name) || v[name] != 0 && !among(commonWords, strings.ToLower(name))
}

// looksLikeData tells IDs, addresses, numbers and tokens from the names that programmers choose.
func looksLikeData(name string) bool {
	var digits, digitRuns, upper, lower int
	previous := ' '
	for i, r := range name {
		switch {
		case unicode.IsDigit(r):
			if digits++; !unicode.IsDigit(previous) {
				digitRuns++
			}
		case unicode.IsUpper(r):
			upper++
		case text.IsWordRune(r):
			lower++
		case !strings.ContainsRune("_-.$[]:", r) && (r != '@' || i > 0):
			return true
		}
		previous = r
	}
	isRandom := lower > 0 && upper >= 5 && upper*3 > lower
	return name == "" || len(name) > longestName || digits > 3 || digitRuns > 1 || digits > 0 && upper+lower <= 1 || isRandom ||
		len(name) >= 24 && len(words(name)) == 1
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
		hasCommon = hasCommon || among(commonWords, last(words(key)))
		outline = typeOf(child)
		if record, ok := child.(map[string]any); ok {
			outline += " " + strings.Join(slices.Sorted(maps.Keys(record)), " ")
		}
		outlines[outline] = true
	}
	delete(outlines, "null")
	name := words(field)
	namesMany := slices.Contains(name, "by") || slices.Contains(name, "per") || last(name) == "map" ||
		isPlural(last(name)) && !among(" settings options details attributes params variables preferences address ", last(name))
	isUniform := len(outlines) == 1
	areRecords := len(object) > 1 && strings.HasPrefix(outline, "object ")
	if isUniform && (len(keys) > 0 || !hasCommon && areRecords) || !hasCommon && namesMany || len(keys)*2 > len(object) {
		for key := range object {
			keys[key] = keys[key] || !among(commonWords, key)
		}
	}
	return keys
}

// words splits a name at punctuation and at capitals, and puts it in lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name[:min(len(name), longestPhrase)] {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !text.IsWordRune(r) })
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

func isPlural(word string) bool { return singular(word) != word }

func singular(word string) string {
	for _, rule := range [][2]string{{"people", "person"}, {"ies", "y"}, {"sses", "ss"}, {"liases", "lias"}, {"tatuses", "tatus"}, {"xes", "x"}, {"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(word, rule[0]); ok && word != "s" {
			return stem + rule[1]
		}
	}
	return word
}

func camelCase(parts []string) string {
	var name strings.Builder
	for i, part := range parts {
		if i > 0 {
			part = capitalised(part)
		}
		name.WriteString(part)
	}
	return name.String()
}

func capitalised(s string) string {
	for _, r := range s {
		return string(unicode.ToUpper(r)) + s[len(string(r)):]
	}
	return s
}
