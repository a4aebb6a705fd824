package pilot

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

const (
	noRecords = "no record has been extracted"
	// mostFaults is how many of one extract's are told to the model.
	mostFaults = 10
)

// Flag is a value of the data that was not on its page. Path is its JSON Pointer.
type Flag struct {
	Path  string `json:"path"`
	Value any    `json:"value"`
	URL   string `json:"url"`
}

// store is what a run knows of its records, which are in [Outcome.Data].
type store struct {
	// pageStart is the first record of the page that was last extracted from.
	pageStart int
	// lastStart and lastFlag are where the last extract began, in the records and in the flags.
	lastStart, lastFlag int
	lastHasFault        bool
	// wasReminded is set once a done has gone back for its data.
	wasReminded bool
}

// extract stores the records that fit the schema, and says what was wrong with any.
func (r *run) extract(written string, replacesLast bool) (result string, ok bool, err error) {
	parsed, err := schema.Parse([]byte(written))
	records, isList := parsed.([]any)
	if _, isOne := parsed.(map[string]any); isOne {
		records = []any{parsed}
	} else if err != nil || !isList {
		return "", false, output.Usage.Errorf("nothing was stored, since records is not a JSON list")
	}
	s, shown := &r.store, r.shownText()
	if replacesLast {
		r.Data, r.Flagged = r.Data[:s.lastStart], r.Flagged[:s.lastFlag]
	}
	s.lastStart, s.lastFlag = len(r.Data), len(r.Flagged)
	if r.wasTurned(shown) {
		s.pageStart = len(r.Data)
	}
	known, repeats := map[string]int{}, 0
	for _, record := range r.Data[s.pageStart:] {
		known[schema.JSON(record)]++
	}
	var faults []string
	for i, record := range records {
		if problems := r.problemsOf(record); len(problems) > 0 {
			faults = append(faults, fmt.Sprintf("Record %d was NOT stored: %s.", i+1, strings.Join(problems, "; ")))
		} else if known[schema.JSON(record)]--; known[schema.JSON(record)] >= 0 {
			repeats++
		} else {
			for _, flag := range shown.lacks("/"+strconv.Itoa(len(r.Data)), record) {
				flag.URL = r.observed.URL
				r.Flagged = append(r.Flagged, flag)
				faults = append(faults, fmt.Sprintf("In record %d, %s is not on the page, and is flagged.", i+1, schema.Brief(flag.Value)))
			}
			r.Data = append(r.Data, record)
		}
	}
	added := len(r.Data) - s.lastStart
	if result = fmt.Sprintf("Stored %d records, %d in all.", added, len(r.Data)); repeats > 0 {
		result += fmt.Sprintf(" %d were there already.", repeats)
	}
	s.lastHasFault = len(faults) > 0
	if result = strings.Join(append([]string{result}, faults[:min(len(faults), mostFaults)]...), " "); added > 0 {
		result += " The last: " + text.Clip(schema.JSON(r.Data[len(r.Data)-1]), 200)
	}
	return result, added > 0 || replacesLast, nil
}

func (r *run) problemsOf(record any) []string {
	if r.Schema == nil {
		return nil
	}
	return r.Schema.Item().Problems(record)
}

// wasTurned reports whether a control has replaced the records that were stored last. An equal
// record is then another, while on a page that only grew or scrolled it is the same.
func (r *run) wasTurned(shown pageText) bool {
	for _, step := range slices.Backward(r.Steps) {
		if step.Action == extractAction.Name {
			break
		} else if step.Action == readAction.Name || step.Action == "wait" || onlyMovesView(step.Action) {
			continue
		}
		for i := r.store.pageStart; i < len(r.Data); i++ {
			for _, lacked := range shown.lacks("/"+strconv.Itoa(i), r.Data[i]) {
				if !slices.ContainsFunc(r.Flagged, func(f Flag) bool { return f.Path == lacked.Path }) {
					return true
				}
			}
		}
		break
	}
	return false
}

// dataFault says why the records are not yet what a schema asks for, or returns "".
func (r *run) dataFault() string {
	if r.Schema == nil {
		return ""
	}
	if problems := r.Schema.Problems(r.Data); r.Schema.Item() != r.Schema && len(problems) > 0 {
		return "the list does not fit the schema: " + problems[0]
	} else if len(r.Data) == 0 {
		return noRecords
	}
	return ""
}

// pageText is the words of a page, folded, and the values of its numerals.
type pageText struct {
	words   string
	numbers map[float64]bool
}

var numeral = text.Pattern(`(?:^|[^\pL\d#]|[^\p{Latin}\d#])([-−]?)[$€£¥₩]?(\d+(?:[.,']\d+)*)((?: \d{3}\b)*(?:,\d+)?)`)

func folded(s string) string { return strings.ToLower(text.Line(norm.NFKC.String(s))) }

// shownText has all of the page, not only the part in the prompt, and the last reply of a tool.
func (r *run) shownText() pageText {
	parts := []string{r.observed.URL, r.observed.Title}
	for _, item := range r.observed.Items {
		parts = append(parts, item.Name, item.Value)
	}
	parts = append(parts, markup().ReplaceAllString(r.observed.Markdown, "$1"))
	for _, step := range r.Steps[max(len(r.Steps)-recentSteps, 0):] {
		if step.Action == callAction.Name || step.Action == canvasCommand {
			parts = append(parts, step.Result)
		}
	}
	shown := pageText{folded(strings.Join(parts, " ")), map[float64]bool{}}
	for _, match := range numeral().FindAllStringSubmatch(shown.words, -1) {
		for _, digits := range slices.Concat([]string{match[2], match[2] + match[3]}, strings.Fields(match[3])) {
			for _, reading := range readings {
				if value, err := strconv.ParseFloat(reading.Replace(digits), 64); err == nil && isGrouped(digits, value) {
					if match[1] != "" {
						value = -value
					}
					shown.numbers[value] = true
				}
			}
		}
	}
	return shown
}

var (
	markup = text.Pattern(`\\(.)| ?\[[A-Z]\d+\]|\*\*|` + "`")
	// readings take a point or a comma for the decimals.
	readings = []*strings.Replacer{strings.NewReplacer(",", "", "'", "", " ", ""), strings.NewReplacer(".", "", "'", "", " ", "", ",", ".")}
)

// isGrouped keeps 12.50 from being read as 1250.
func isGrouped(digits string, value float64) bool {
	last := strings.LastIndexAny(digits, ".,")
	whole, _ := strconv.ParseFloat(strings.NewReplacer(",", "", ".", "", "'", "", " ", "").Replace(digits), 64)
	return last < 0 || len(digits)-last == 4 || value != whole || value == 0
}

// lacks flags each text and number of a value that the page does not have.
func (p pageText) lacks(path string, value any) (flags []Flag) {
	isShown := true
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			flags = append(flags, p.lacks(path+"/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(name), value[name])...)
		}
	case []any:
		for i, item := range value {
			flags = append(flags, p.lacks(path+"/"+strconv.Itoa(i), item)...)
		}
	case json.Number:
		number, _ := value.Float64()
		isShown = p.numbers[number]
	case string:
		isShown = p.has(folded(value)) || p.hasDate(value)
	}
	if !isShown {
		flags = append(flags, Flag{Path: path, Value: value})
	}
	return flags
}

// hasDate looks for a day that is written as JSON Schema wants it in the ways that pages write it.
func (p pageText) hasDate(written string) bool {
	day, err := time.Parse(time.DateOnly, written)
	if err != nil {
		return false
	}
	ways := strings.NewReplacer("Y", day.Format("2006"), "M", "(?:0?"+day.Format("1")+"|"+strings.ToLower(day.Format("Jan"))+`\pL*)`, "D", "0?"+day.Format("2")+"(?:st|nd|rd|th)?", "_", `[ ./,年月년월-]{1,2}`)
	return regexp.MustCompile(ways.Replace(`\b(?:M_D_Y|D_M_Y|Y_M_D)\b`)).MatchString(p.words)
}

func (p pageText) has(words string) bool {
	for from := 0; words != ""; from++ {
		at := strings.Index(p.words[from:], words)
		if at < 0 {
			return false
		} else if from += at; !text.SplitsWord(p.words, from) && !text.SplitsWord(p.words, from+len(words)) {
			break
		}
	}
	return true
}
