package httpapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"awr/internal/base/steps"
	"awr/internal/base/text"
	"awr/internal/server/wire"
	"awr/output"
)

var (
	noFields = reflect.TypeFor[struct{}]()

	usualHints = map[output.Kind]output.Hint{
		output.Timeout:   output.Hintf("Try again«, allow more time with %s,» or close the tab if its page hangs.", output.Setting("timeout")),
		output.NoBrowser: output.Hintf("Run 'awr doctor --install' where the server runs."),
	}
)

// Answer adds a route that replies with what work returns, as JSON.
func (s *Server) Answer(pattern string, work func(*http.Request) (any, error)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if value, err := work(r); err != nil {
			s.WriteError(w, err)
		} else {
			writeJSON(w, http.StatusOK, value)
		}
	})
}

// WriteError replies with {error, code, hint} and the status of the error's kind.
func (s *Server) WriteError(w http.ResponseWriter, err error) {
	s.writeFailure(w, output.KindOf(err).StatusCode(), err, noFields)
}

// Failure is an error as a private server sends it, for its client to spell the hint.
type Failure struct {
	Error string
	Code  output.Kind
	Hint  *output.Hint
	// Step is the index of the step that ended a list, and Results are the replies of those before it.
	Step    *int
	Results []json.RawMessage
}

// StepFailure is the error of a step of a list, as a private server's client gets it.
type StepFailure struct {
	error
	Step    int
	Results []json.RawMessage
}

// Unwrap returns the step's own error.
func (f StepFailure) Unwrap() error { return f.error }

// Err returns the error that was sent.
func (f Failure) Err() error {
	err := f.Code.Errorf("%s", f.Error)
	if f.Hint != nil {
		err = err.Hinting(*f.Hint)
	}
	if f.Step != nil {
		return StepFailure{err, *f.Step, f.Results}
	}
	return err
}

// writeFailure ends the error with its hint too, since clients of browser-controller show nothing else.
func (s *Server) writeFailure(w http.ResponseWriter, status int, err error, request reflect.Type) {
	message, kind := text.Printable(strings.TrimSpace(err.Error())), output.KindOf(err)
	step, isStep := errors.AsType[*steps.Error](err)
	list, _ := errors.AsType[cutShort](err)
	if s.config.Private {
		failure := Failure{Error: message, Code: kind, Results: list.results}
		if isStep { // The shell names it by its line.
			failure.Step, failure.Error = &step.Index, text.Printable(strings.TrimSpace(step.Err.Error()))
		}
		if own, ok := output.OwnHint(err); ok {
			failure.Hint = new(append(output.Hint{}, own...)) // An empty one stands in for the kind's too.
		} else if usual, ok := usualHints[kind]; ok {
			failure.Hint = &usual
		}
		writeJSON(w, status, failure)
		return
	}
	dialect := wire.Dialect(request)
	dialect.Usual = usualHints
	hint := text.Printable(dialect.HintOf(err))
	if hint != "" && strings.Contains(message, "\n") {
		message += "\n" + hint
	} else if hint != "" {
		message = strings.TrimSuffix(message, ".") + ". " + hint
	}
	failure := reply{"error": message, "code": kind, "hint": hint}
	if isStep {
		failure["step"] = step.Index
	}
	if list.results != nil {
		failure["results"] = list.results
	}
	writeJSON(w, status, failure)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only if the client is gone.
}
