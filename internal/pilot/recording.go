package pilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"awr/internal/text"
	"awr/internal/weburl"
	"awr/output"
)

const (
	formatVersion     = 1
	maxRecordingBytes = 10 << 20
	// shortestVariable is the shortest value that is looked for in later targets and effects.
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
}

// RecordedStep is a move with the effect that it must have again.
type RecordedStep struct {
	Move
	Effect Effect `json:"effect,omitzero"`
}

func newRecording(task, address string) *Recording {
	return &Recording{Version: formatVersion, Task: task, URL: address, Variables: map[string]string{}, Steps: []RecordedStep{}}
}

func (r *Recording) add(move Move, before, after *Sight) {
	if move.ref != "" && move.Target == nil { // An entry of a closed menu, which the click opened.
		if move.Path = pathTo(before.Menus, move.ref); move.Path != nil && move.Action == clickAction.Name {
			move.Action = menuAction.Name
		}
	}
	if path, sameOrigin := strings.CutPrefix(move.URL, weburl.Origin(r.URL)+"/"); sameOrigin {
		move.URL = "/" + path
	}
	step := RecordedStep{Move: move}
	if move.Action != handOffAction.Name && move.Action != scrollAction.Name {
		step.Effect = effectOf(before, after)
	}
	own := ""
	if value := move.Text + move.Option; value != "" && move.Secret == "" && move.Target != nil {
		own = r.declare(move.Target.Name, value)
	}
	step = step.rewritten(func(s string) string { return r.generalise(s, own) })
	if step.Target != nil && own != "" {
		step.Target.Name = move.Target.Name // A label that happens to hold the value is still a label.
	}
	if step.Secret != "" {
		step.Text = ""
	}
	r.Steps = append(r.Steps, step)
}

// declare makes a variable of a value, named after its field.
func (r *Recording) declare(label, value string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !text.IsWordRune(r) })
	wanted := cmp.Or(strings.Join(words[:min(len(words), 4)], "_"), "value")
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

// generalise puts variables in place of their values, where those stand as whole words.
func (r *Recording) generalise(s, own string) string {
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
			return strings.HasPrefix(s[at:], value) && (len(value) >= shortestVariable || name == own) &&
				!text.SplitsWord(s, at) && !text.SplitsWord(s, at+len(value))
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
	if s.Target != nil {
		s.Target = &Target{s.Target.Role, change(s.Target.Name), change(s.Target.Context)}
	}
	s.Text, s.Option, s.URL, s.Path = change(s.Text), change(s.Option), change(s.URL), all(s.Path)
	s.Effect = Effect{change(s.Effect.Path), all(s.Effect.Appeared), all(s.Effect.Gone)}
	var arguments any
	decoder := json.NewDecoder(bytes.NewReader(s.Arguments))
	if decoder.UseNumber(); decoder.Decode(&arguments) == nil {
		s.Arguments, _ = json.Marshal(rewriteJSON(arguments, change)) // What was decoded encodes.
	}
	return s
}

func rewriteJSON(value any, change func(string) string) any {
	switch typed := value.(type) {
	case string:
		return change(typed)
	case []any:
		for i := range typed {
			typed[i] = rewriteJSON(typed[i], change)
		}
	case map[string]any:
		for key := range typed {
			typed[key] = rewriteJSON(typed[key], change)
		}
	}
	return value
}

// Set gives a variable another value.
func (r *Recording) Set(name, value string) error {
	for known := range r.Variables {
		if strings.EqualFold(known, name) {
			r.Variables[known] = value
			return nil
		}
	}
	return output.Usage.Errorf("the recording has no variable %q", name).
		WithHint("It has: %s.", cmp.Or(strings.Join(slices.Sorted(maps.Keys(r.Variables)), ", "), "none"))
}

// Save writes the recording to a file.
func (r *Recording) Save(path string) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return err
	}
	return output.WriteFiles(filepath.Dir(path), 0o666, output.File{Name: filepath.Base(path), Data: data.Bytes()})
}

// LoadRecording reads a recording, and checks all its steps before any is taken.
func LoadRecording(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, output.NotFound.Errorf("cannot read the recording: %w", err).WithHint("'awr do TASK --record FILE' makes one.")
	}
	defer file.Close()
	decoder := json.NewDecoder(transform.NewReader(io.LimitReader(file, maxRecordingBytes), unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	var r Recording
	switch err = decoder.Decode(&r); {
	case r.Version > formatVersion:
		return nil, output.Unsupported.Errorf("%s was recorded by a newer awr", path).WithHint("Upgrade awr.")
	case err == nil:
		err = r.check()
	}
	if err != nil {
		return nil, output.Usage.Errorf("%s is not a recording: %w", path, err).WithHint("Correct it, or record it again. The limit is %d MB.", maxRecordingBytes>>20)
	}
	return &r, nil
}

func (r *Recording) check() error {
	if r.Version < 1 {
		return errors.New("it has no version")
	}
	for i, step := range r.Steps {
		switch step.Action {
		case clickAction.Name, typeAction.Name, selectAction.Name, hoverAction.Name:
			if step.Target == nil {
				return fmt.Errorf("step %d has no target", i+1)
			}
		case menuAction.Name, pressAction.Name, scrollAction.Name, navigateAction.Name, backAction.Name, waitAction.Name,
			canvasAction.Name, callAction.Name, handOffAction.Name:
		default:
			return fmt.Errorf("step %d has the unknown action %q", i+1, text.Clip(step.Action, 40))
		}
	}
	return nil
}
