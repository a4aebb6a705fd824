package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

// action is a [browser.Action], with the other names that clients have for its fields.
type action struct {
	browser.Action
	Fields    []fieldToFill `json:"fields"`
	Element   string        `json:"element" doc:"Another name for selector."`
	Condition string        `json:"condition" doc:"Another name for loadState."`
	Code      string        `json:"code" doc:"Another name for fn."`
}

type fieldToFill struct {
	browser.Field
	Type string `json:"type" doc:"The control's type. It may be left out."`
}

func (a action) translate() browser.Action {
	own := a.Action
	own.Selector, own.LoadState, own.Fn = cmp.Or(a.Selector, a.Element), cmp.Or(a.LoadState, a.Condition), cmp.Or(a.Fn, a.Code)
	for _, field := range a.Fields {
		if checked, ok := schema.ParseBool(cmp.Or(field.Value, "false")); ok && (field.Type == "checkbox" || field.Type == "radio") {
			field.Value = strconv.FormatBool(checked)
		}
		own.Fields = append(own.Fields, field.Field)
	}
	return own
}

// readingAction is an action, after which the page may be asked for.
type readingAction struct {
	action
	thenRead
}

type actRequest struct {
	tabRequest
	readingAction
	Actions []json.RawMessage `json:"actions" doc:"In place of one action, a list of steps. All are checked, and then done in order until one fails."`
}

// Amend describes the fields from the table of actions.
func (actRequest) Amend(request *jsonschema.Schema) {
	request.Properties["kind"].Description = "What to do. Each other field says which kinds use it."
	wire.ExplainFields(request)
	wire.OfferChoices(request, "kind")
	request.Properties["actions"].Items = describeStep()
}

// done is the reply to an action.
type done struct {
	OK bool `json:"ok"`
	service.Result
	*pageShown
}

func (s *Server) act(ctx context.Context, request actRequest) (any, error) {
	if request.Actions == nil {
		return s.doAndRead(ctx, request.tabRequest, actionStep{Action: request.translate(), then: request.thenRead})
	}
	if len(request.Actions) == 0 || !reflect.ValueOf(request.action).IsZero() {
		return nil, output.Usage.Errorf("give either the fields of one action, or actions with at least one")
	}
	return s.doAll(ctx, request)
}

// actionStep is an action with what comes before and after it.
type actionStep struct {
	browser.Action
	as   browser.Emulation
	then thenRead
}

func (a actionStep) Validate() error {
	if a.as != (browser.Emulation{}) && !strings.EqualFold(a.Kind, "navigate") {
		return output.Usage.Errorf("of the actions, only navigate takes an emulation").WithHint("Put a step of the kind emulate before it.")
	}
	return cmp.Or(a.Action.Validate(), a.as.Validate(), a.then.validate())
}

func (a actionStep) emulation() browser.Emulation { return a.as }

func (a actionStep) run(ctx context.Context, s *Server, tab service.Tab) (any, error) {
	result, err := tab.ActAs(ctx, a.Action, a.as)
	if err != nil {
		return nil, err
	}
	return done{true, result, s.readAfter(ctx, tab, a.then)}, nil
}

func (s *Server) do(ctx context.Context, request tabRequest, action browser.Action) (any, error) {
	return s.doAndRead(ctx, request, actionStep{Action: action})
}

func (s *Server) doAndRead(ctx context.Context, request tabRequest, step actionStep) (any, error) {
	if err := step.Validate(); err != nil {
		return nil, err
	}
	tab, err := s.tabFor(ctx, request, step.Action)
	if err != nil {
		return nil, err
	}
	return step.run(ctx, s, tab)
}

// tabFor overlooks a crash if the page that was lost was to be left anyway.
func (s *Server) tabFor(ctx context.Context, request tabRequest, first browser.Action) (service.Tab, error) {
	tab, err := s.tab(ctx, request)
	if errors.Is(err, output.Crashed) && strings.EqualFold(first.Kind, "navigate") && request.TargetID == "" {
		return s.tab(ctx, request)
	}
	return tab, err
}

type timedRequest struct {
	tabRequest
	TimeoutMS int `json:"timeoutMs" doc:"The time limit in milliseconds."`
}

type navigateRequest struct {
	timedRequest
	URL string `json:"url" required:"true" doc:"The web address to load."`
	browser.Emulation
	thenRead
}

func (s *Server) navigate(ctx context.Context, r navigateRequest) (any, error) {
	return s.doAndRead(ctx, r.tabRequest, actionStep{browser.Action{Kind: "navigate", URL: r.URL, TimeoutMS: r.TimeoutMS}, r.Emulation, r.thenRead})
}

type dialogRequest struct {
	timedRequest
	Accept     bool   `json:"accept" required:"true" doc:"Whether to accept the dialog or to dismiss it."`
	PromptText string `json:"promptText" doc:"The answer to a prompt."`
}

func (s *Server) armDialog(ctx context.Context, r dialogRequest) (any, error) {
	action := browser.Action{Kind: "dialog", Dialog: "dismiss", PromptText: r.PromptText, TimeoutMS: r.TimeoutMS}
	if r.Accept {
		action.Dialog = "accept"
	}
	return s.do(ctx, r.tabRequest, action)
}

// elementRequest names one element, or none.
type elementRequest struct {
	Ref      string `json:"ref" doc:"An element's ID from /read, or its ref from /snapshot."`
	Selector string `json:"selector" doc:"A CSS selector, in place of ref."`
	Element  string `json:"element" doc:"Another name for selector."`
}

func (r elementRequest) selector() string { return cmp.Or(r.Selector, r.Element) }

type uploadRequest struct {
	timedRequest
	elementRequest
	InputRef string   `json:"inputRef" doc:"Another name for ref."`
	Paths    []string `json:"paths" required:"true" doc:"Files in the server's file folder."`
}

func (s *Server) upload(ctx context.Context, r uploadRequest) (any, error) {
	return s.do(ctx, r.tabRequest, browser.Action{
		Kind: "upload", Ref: cmp.Or(r.Ref, r.InputRef), Selector: r.selector(), Paths: r.Paths, TimeoutMS: r.TimeoutMS,
	})
}

type awaitDownloadRequest struct {
	timedRequest
	Path string `json:"path" doc:"Where in the server's file folder to save the file. The default is the name that the page suggests."`
}

func (s *Server) awaitDownload(ctx context.Context, r awaitDownloadRequest) (any, error) {
	return s.do(ctx, r.tabRequest, browser.Action{Kind: "download", Path: r.Path, TimeoutMS: r.TimeoutMS})
}

type downloadRequest struct {
	awaitDownloadRequest
	elementRequest
}

func (s *Server) download(ctx context.Context, r downloadRequest) (any, error) {
	if r.Ref == "" && r.selector() == "" {
		return nil, output.Usage.Errorf("ref or selector is required").WithHint("Name what to click, or use /wait/download.")
	}
	return s.do(ctx, r.tabRequest, browser.Action{Kind: "download", Ref: r.Ref, Selector: r.selector(), Path: r.Path, TimeoutMS: r.TimeoutMS})
}
