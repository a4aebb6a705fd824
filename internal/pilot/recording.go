package pilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	formatVersion     = 1
	maxRecordingBytes = 10 << 20
	// A value shorter than shortestVariable is likely to recur by chance.
	shortestVariable = 3
)

// Recording is the steps of a run, as a file holds them.
type Recording struct {
	Version int    `json:"version"`
	Task    string `json:"task"`
	URL     string `json:"url"`
	// Variables hold what was typed or chosen. A step names one as {{name}}.
	Variables map[string]string `json:"variables"`
	Steps     []RecordedStep    `json:"steps"`

	// beforeEntry is the page as it was before each value was entered.
	beforeEntry map[string]*Observation
	// visited are the addresses so far, and visitedBefore those before each value was entered.
	visited       []string
	visitedBefore map[string][]string
	// set are the variables that were given another value.
	set []string
}

// RecordedStep is a move with the effect that it must have again.
type RecordedStep struct {
	Move
	Effect Effect `json:"effect,omitzero"`
}

func newRecording(task, address string) *Recording {
	return &Recording{
		Version: formatVersion, Task: task, URL: address, Variables: map[string]string{}, Steps: []RecordedStep{},
		beforeEntry: map[string]*Observation{}, visitedBefore: map[string][]string{},
	}
}

func (r *Recording) add(move Move, before, after *Observation, errorStatus int, writes []string) {
	r.visited = append(r.visited, before.URL)
	if move.ref() != "" && move.Target == nil { // An entry of a closed menu, which the click opened.
		if move.Path = pathTo(before.Menus, move.ref()); move.Path != nil && move.Action == "click" {
			move.Action = menuAction.Name
		}
	}
	if path, sameOrigin := strings.CutPrefix(move.URL, weburl.Origin(r.URL)+"/"); sameOrigin {
		move.URL = "/" + path
	}
	step := RecordedStep{Move: move}
	if move.Action != handOffAction.Name && !onlyMovesView(move.Action) {
		step.Effect = effectOf(move, before, after)
		step.Effect.Status, step.Effect.Writes = errorStatus, writes
	}
	own := ""
	switch value := move.Text + move.Option; {
	case value == "" || move.Secret != "" || move.Target == nil:
	case itemAt(before, move.ref()).Password:
		step.Secret = secretNameFor(move.Target.Name)
		r.Task = strings.ReplaceAll(r.Task, value, "(the secret "+step.Secret+")")
	default:
		own = r.declare(move.Target.Name, value)
		r.beforeEntry[value], r.visitedBefore[value] = before, slices.Clip(r.visited)
	}
	step = step.rewritten(func(s string) string {
		return r.generalise(s, own, func(value, upTo string) bool {
			return (value == r.Variables[own] || isDistinctive(value)) && !r.wasVisited(value, upTo)
		})
	})
	for i, target := range move.targets() {
		if kept := step.targets()[i]; target != nil {
			leadsHere := func(value, _ string) bool { return value != r.Variables[own] && r.ledTo(value, *target, before) }
			kept.Name, kept.Context = r.generalise(target.Name, "", leadsHere), r.generalise(target.Context, "", leadsHere)
		}
	}
	if step.Secret != "" {
		step.Text = ""
	}
	r.Steps = append(r.Steps, step)
}

// forgetFailed takes back the writes that have failed since their step.
func (r *Recording) forgetFailed(answered []browser.Request) {
	for i := range r.Steps {
		r.Steps[i].Effect.Writes = withoutFailed(r.Steps[i].Effect.Writes, answered)
	}
}

// isDistinctive reports whether a value that recurs in a step is likely to have come from its field.
func isDistinctive(value string) bool {
	return len(value) >= shortestVariable || strings.ContainsFunc(value, text.IsWordRune) && len(serials().FindString(value)) == 0
}

// wasVisited reports whether a text ends in the start of a path that was there before a value was
// entered, as /admin/ is before one signs in as admin.
func (r *Recording) wasVisited(value, upTo string) bool {
	path := upTo[strings.LastIndexByte(upTo, ' ')+1:]
	if weburl.IsWeb(path) {
		path = routeOf(path)
	}
	return strings.Contains(upTo, "/") && slices.ContainsFunc(r.visitedBefore[value], func(address string) bool {
		unescaped, _ := url.QueryUnescape(address) // A sign-in page may have it in its query.
		return strings.HasPrefix(routeOf(address)+"/", path+"/") || strings.Contains(unescaped+"/", "="+path+"/") || strings.HasPrefix(address, upTo)
	})
}

// ledTo reports whether entering a value is what brought a target, or thinned out its likes.
func (r *Recording) ledTo(value string, target Target, now *Observation) bool {
	contexts := func(observed *Observation) (all []string) {
		for _, item := range target.sameNamed(observed) {
			if target.Context == "" {
				item.Context = ""
			}
			all = append(all, item.Context)
		}
		return all
	}
	was := contexts(r.beforeEntry[value])
	return !slices.Equal(was, contexts(now)) && (len(was) > 0 || isDistinctive(value))
}

func nameFor(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !text.IsWordRune(r) })
	return cmp.Or(strings.Join(words[:min(len(words), 4)], "_"), "value")
}

// secretNameFor returns a name that a shell can export.
func secretNameFor(label string) string {
	if name := nameFor(label); !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToUpper(name)
	}
	return "PASSWORD"
}

// declare makes a variable of a value, named after its field.
func (r *Recording) declare(label, value string) string {
	wanted := nameFor(label)
	// A field that is filled again was wrong before. Its latest value gets the plain name.
	if earlier, taken := r.Variables[wanted]; taken && earlier != value {
		renamed := wanted
		for n := 1; r.Variables[renamed] != ""; n++ {
			renamed = wanted + "_" + strconv.Itoa(n)
		}
		for i, step := range r.Steps {
			r.Steps[i] = step.rewritten(func(s string) string { return strings.ReplaceAll(s, "{{"+wanted+"}}", "{{"+renamed+"}}") })
		}
		r.Variables[renamed] = earlier
	}
	r.Variables[wanted] = value
	return wanted
}

// generalise puts variables in place of their values, where those stand as whole words:
// those that count, given the text up to their end. The step's own variable comes first.
func (r *Recording) generalise(s, own string, counts func(value, upTo string) bool) string {
	names := slices.SortedFunc(maps.Keys(r.Variables), func(a, b string) int {
		return cmp.Or(len(r.Variables[b])-len(r.Variables[a]), strings.Compare(a, b))
	})
	if own != "" {
		names = append([]string{own}, names...)
	}
	var out strings.Builder
	for at := 0; at < len(s); {
		found := slices.IndexFunc(names, func(name string) bool {
			value := r.Variables[name]
			return strings.HasPrefix(s[at:], value) && !text.SplitsWord(s, at) && !text.SplitsWord(s, at+len(value)) &&
				counts(value, s[:at+len(value)])
		})
		if found < 0 {
			out.WriteByte(s[at])
			at++
			continue
		}
		out.WriteString("{{" + names[found] + "}}")
		at += len(r.Variables[names[found]])
	}
	return out.String()
}

// rewritten is a copy of a step with all its texts changed.
func (s RecordedStep) rewritten(change func(string) string) RecordedStep {
	all := func(list []string) (changed []string) {
		for _, entry := range list {
			changed = append(changed, change(entry))
		}
		return changed
	}
	targets := s.targets()
	for i, target := range targets {
		if target != nil {
			targets[i] = &Target{target.Role, change(target.Name), change(target.Context), target.Ticking}
		}
	}
	s.Target, s.OtherTargets = targets[0], targets[1:]
	s.Params, _ = rewriteJSON(s.Params, change).(map[string]any)
	s.Text, s.Option, s.URL, s.Path = change(s.Text), change(s.Option), change(s.URL), all(s.Path)
	s.Effect.Path, s.Effect.Appeared, s.Effect.Gone = change(s.Effect.Path), all(s.Effect.Appeared), all(s.Effect.Gone)
	s.Effect.Writes = all(s.Effect.Writes)
	if arguments, err := schema.Parse(s.Arguments); err == nil {
		s.Arguments, _ = json.Marshal(rewriteJSON(arguments, change)) // What was decoded encodes.
	}
	return s
}

func rewriteJSON(value any, change func(string) string) any {
	return schema.Rewrite(value, func(value any) any {
		if written, isText := value.(string); isText {
			return change(written)
		}
		return value
	})
}

// Set gives a variable another value.
func (r *Recording) Set(name, value string) error {
	for known := range r.Variables {
		if strings.EqualFold(known, name) {
			r.Variables[known], r.set = value, append(r.set, known)
			return nil
		}
	}
	return output.Usage.Errorf("the recording has no variable %q", name).
		WithHint("It has: %s.", cmp.Or(strings.Join(slices.Sorted(maps.Keys(r.Variables)), ", "), "none"))
}

// setIn returns the values that the user has set for the variables in a text.
func (r *Recording) setIn(s string) (values []string) {
	for _, name := range r.set {
		if strings.Contains(s, "{{"+name+"}}") {
			values = append(values, r.Variables[name])
		}
	}
	return values
}

// Save writes the recording to a file. One that cannot be replayed as it is is saved, and reported.
func (r *Recording) Save(path string) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return err
	}
	if err := output.WriteFiles(filepath.Dir(path), 0o666, output.File{Name: filepath.Base(path), Data: data.Bytes()}); err != nil {
		return err
	}
	if err := r.Check(); err != nil {
		return output.Failed.Errorf("the task is done, but %s cannot be replayed: %w", path, err).WithHint("Give that step a target, or remove it.")
	}
	return nil
}

// LoadRecording reads a recording, and checks all its steps before any is taken.
func LoadRecording(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, output.NotFound.Errorf("cannot read the recording: %w", err).WithHint("'%s' makes one.", output.Command("do TASK %s FILE", output.Setting("record")))
	}
	defer file.Close()
	decoder := json.NewDecoder(text.NewReader(io.LimitReader(file, maxRecordingBytes)))
	decoder.DisallowUnknownFields()
	var r Recording
	switch err = decoder.Decode(&r); {
	case r.Version > formatVersion:
		return nil, output.Unsupported.Errorf("%s was recorded by a newer awr", path).WithHint("Upgrade awr.")
	case err == nil:
		err = r.Check()
	}
	if err != nil {
		return nil, output.Usage.Errorf("%s is not a recording: %w", path, err).WithHint("Correct it, or record it again. The limit is %d MB.", maxRecordingBytes>>20)
	}
	return &r, nil
}

// Check says why the recording cannot be replayed, if it cannot.
func (r *Recording) Check() error {
	if r.Version < 1 {
		return errors.New("it has no version")
	}
	for i, step := range r.Steps {
		if err := step.check(); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	return nil
}
