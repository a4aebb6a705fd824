package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/internal/base/steps"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

// stepKinds are the routes that a list may have among its actions, by their paths without the slash.
var stepKinds = []string{"read", "snapshot", "screenshot", "pdf", "console", "errors", "requests", "emulate"}

// step is an entry of a list: an action, or a call of a route.
type step interface {
	steps.Step
	// emulation is the change that it makes to the tab's, if any.
	emulation() browser.Emulation
	run(context.Context, *Server, service.Tab) (any, error)
}

// listedAction has the fields of an action in a list.
type listedAction struct {
	readingAction
	browser.Emulation
}

// routeStep calls a route in the list's tab.
type routeStep struct {
	route
	profile string
	fields  map[string]any
}

func (r routeStep) decode(tabID string) (request any, err error) {
	request, r.fields["profile"], r.fields["targetId"] = reflect.New(r.request).Interface(), r.profile, tabID
	return request, schema.Assign(reflect.ValueOf(request).Elem(), r.fields, "")
}

func (r routeStep) Label() string { return "[" + r.path[1:] + "]" }

func (r routeStep) Validate() error {
	request, err := r.decode("")
	return cmp.Or(err, validate(request))
}

func (r routeStep) emulation() (as browser.Emulation) {
	if request, _ := r.decode(""); r.request == reflect.TypeFor[emulateRequest]() {
		as = request.(*emulateRequest).Emulation
	}
	return as
}

func (r routeStep) run(ctx context.Context, s *Server, tab service.Tab) (any, error) {
	request, err := r.decode(tab.ID())
	if err != nil {
		return nil, err
	}
	return r.operate(s, ctx, request)
}

func routeOfStep(kind string) (_ route, ok bool) {
	if kind = strings.ToLower(kind); slices.Contains(stepKinds, kind) {
		all := routes()
		return all[slices.IndexFunc(all, func(r route) bool { return r.path == "/"+kind })], true
	}
	return route{}, false
}

func readStep(written json.RawMessage, profile string) (step, error) {
	fields, err := schema.ReadObject(bytes.NewReader(written))
	if err != nil {
		return nil, err
	}
	for name := range fields {
		if strings.EqualFold(name, "profile") || strings.EqualFold(name, "targetId") {
			return nil, output.Usage.Errorf("a step takes no %s", name).WithHint("Give it beside actions: all steps work in one tab.")
		}
	}
	kind, _ := fields["kind"].(string)
	if route, ok := routeOfStep(kind); ok {
		delete(fields, "kind")
		return routeStep{route, profile, fields}, nil
	}
	var listed listedAction
	err = schema.Assign(reflect.ValueOf(&listed).Elem(), fields, "")
	return actionStep{listed.translate(), listed.Emulation, listed.thenRead}, err
}

// describeStep joins the fields of all kinds, since some models' APIs take no union.
func describeStep() *jsonschema.Schema {
	described := schema.For(reflect.TypeFor[listedAction]())
	wire.OfferChoices(described, "kind")
	kind := described.Properties["kind"]
	kind.Description = "A kind of action, or one of " + strings.Join(stepKinds, ", ") + ", which take the fields of the route of that name."
	for _, name := range stepKinds {
		route, _ := routeOfStep(name)
		fields := schema.For(route.request)
		for _, field := range fields.PropertyOrder {
			if described.Properties[field] == nil && field != "profile" && field != "targetId" {
				schema.Add(described, field, fields.Properties[field], false)
			}
		}
		kind.Enum = append(kind.Enum, name)
	}
	return described
}

// doneAll is the reply to a list.
type doneAll struct {
	OK      bool              `json:"ok"`
	Results []json.RawMessage `json:"results"`
	*pageShown
}

// cutShort is the failure of a list, with the replies of the steps that were done before it.
type cutShort struct {
	error
	results []json.RawMessage
}

func (c cutShort) Unwrap() error { return c.error }

func (s *Server) doAll(ctx context.Context, request actRequest) (any, error) {
	list := make([]step, len(request.Actions))
	for i, written := range request.Actions {
		var err error
		if list[i], err = readStep(written, request.Profile); err != nil {
			return nil, &steps.Error{Index: i, Err: err}
		}
	}
	if err := cmp.Or(steps.Check(list), request.validate()); err != nil {
		return nil, err
	}
	first, _ := list[0].(actionStep)
	tab, err := s.tabFor(ctx, request.tabRequest, first.Action)
	if err != nil {
		return nil, err
	}
	for i, step := range list { // Only a running browser knows the devices.
		if err := tab.CheckEmulation(step.emulation()); err != nil {
			return nil, &steps.Error{Index: i, Err: err}
		}
	}
	results, err := steps.Run(list, func(step step) (json.RawMessage, error) {
		answer, err := step.run(ctx, s, tab)
		return json.RawMessage(schema.JSON(answer)), err
	})
	if err != nil {
		return nil, cutShort{err, results}
	}
	return doneAll{true, results, s.readAfter(ctx, tab, request.thenRead)}, nil
}
