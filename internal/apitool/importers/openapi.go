package importers

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"awr/internal/apitool"
	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

const (
	mostWarnings = 50
	mostSteps    = 5 * apitool.MostValues
)

var openAPIMethods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// openAPI converts one description. It walks the parsed document rather than a typed
// model, so that Swagger shares the code and a fault costs only its own operation.
type openAPI struct {
	*references
	schemas   *schemas
	source    *apitool.Source
	isSwagger bool
	warned    map[string]bool
}

func newOpenAPI(refs *references, kind string) *openAPI {
	source := &apitool.Source{Kind: kind, Title: asText(asObject(refs.root["info"])["title"]), Defs: map[string]apitool.Schema{}}
	return &openAPI{
		references: refs, source: source, isSwagger: kind == "swagger", warned: map[string]bool{},
		schemas: &schemas{refs: refs, defs: source.Defs, names: map[string]string{}, taken: apitool.NameSet{}},
	}
}

func fromOpenAPI(refs *references) (*apitool.Source, error) {
	kind, major := "openapi", "3"
	if refs.root[kind] == nil {
		kind, major = "swagger", "2"
	}
	if version := asText(refs.root[kind]); version != major && !strings.HasPrefix(version, major+".") {
		return nil, output.Unsupported.Errorf("%s: the version %q is not supported", kind, text.Clip(version, 20)).WithHint("Use OpenAPI 3 or Swagger 2.")
	}
	paths := asObject(refs.root["paths"])
	if paths == nil && refs.root["paths"] != nil {
		return nil, output.Failed.Errorf("paths: %w", errNoObject)
	}
	o := newOpenAPI(refs, kind)
	for _, path := range keysOf(paths) {
		if strings.HasPrefix(path, "x-") || paths[path] == nil {
			continue
		}
		item, err := o.follow(paths[path])
		if err != nil {
			o.warn("Skipped %s: %v.", path, err)
		}
		for _, method := range openAPIMethods {
			if operation, has := item[method]; has {
				o.add(strings.ToUpper(method), path, item, operation)
			}
		}
		if err := o.checkLimits(); err != nil {
			return nil, err
		}
	}
	if len(asObject(refs.root["webhooks"])) > 0 {
		o.warn("Webhooks are calls that the API makes, so they are not tools.")
	}
	return o.finish(), nil
}

// checkLimits says why the import may not go on, if it may not.
func (o *openAPI) checkLimits() error {
	if o.steps > mostSteps {
		return apitool.TooLarge("references repeat more than %d million values", mostSteps/1_000_000)
	}
	return cmp.Or(o.stopped(), o.schemas.budget.Err())
}

func (o *openAPI) finish() *apitool.Source {
	if more := len(o.warned) - mostWarnings; more > 0 {
		o.source.Warnings = append(o.source.Warnings, fmt.Sprintf("There are %d more warnings like these.", more))
	}
	pruneDefs(o.source)
	return o.source
}

func (o *openAPI) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if !o.warned[warning] && len(o.warned) < mostWarnings {
		o.source.Warnings = append(o.source.Warnings, warning)
	}
	o.warned[warning] = true
}

// add makes a tool of an operation, or says why it cannot.
func (o *openAPI) add(method, path string, item object, operation any) {
	o.schemas.faults = nil
	tool, err := o.tool(method, path, item, operation)
	o.schemas.budget.AddTool(tool)
	if err != nil {
		o.warn("Skipped %s %s: %v.", method, path, err)
		return
	}
	o.source.Tools = append(o.source.Tools, tool)
	for _, fault := range o.schemas.faults {
		o.warn("A schema takes any value: %v.", fault)
	}
}

func (o *openAPI) tool(method, path string, item object, value any) (*apitool.Tool, error) {
	operation, err := o.follow(value)
	if err != nil {
		return nil, err
	}
	// A fragment is a way to list one path twice.
	path, _, _ = strings.Cut(path, "#")
	request := apitool.HTTP{Method: method, BaseURL: o.baseURL(item, operation), Path: "/" + strings.TrimPrefix(path, "/")}
	request.Secure(o.security(operation, request.BaseURL))
	request.Defaults = asObject(operation[apitool.DefaultsExtension])
	parameters, err := o.parameters(item, operation)
	if err != nil {
		return nil, err
	}
	inputs, err := o.inputs(request, parameters)
	if err != nil {
		return nil, err
	}
	var body apitool.Schema
	if o.isSwagger {
		request.Body, body = o.swaggerBody(operation, parameters)
	} else if request.Body, body, err = o.body(operation); err != nil {
		return nil, fmt.Errorf("requestBody: %w", err)
	}
	if at := slices.IndexFunc(o.schemas.faults, func(fault error) bool { return !errors.Is(fault, errNotFetched) }); at >= 0 {
		return nil, o.schemas.faults[at]
	}
	reply, offered := o.reply(operation), o.replyTypes(operation)
	if request.Accept = acceptedType(offered); statedAccept(parameters) != "" {
		request.Accept = statedAccept(parameters)
		if !slices.Contains(offered, request.Accept) {
			offered = append(offered, request.Accept)
		}
	}
	if len(offered) > 1 {
		choice := apitool.Schema{"type": "string", "enum": schema.Enum(offered), "default": request.Accept, "description": "The media type of the reply."}
		argument := "accept"
		if fields, _ := o.source.Properties(body); fields[argument] != nil {
			argument = "header_accept"
		}
		inputs = append(inputs, apitool.Input{Parameter: apitool.Parameter{Argument: argument, Name: "Accept", In: "header"}, Schema: choice})
	}
	o.schemas.finish()

	tool := o.source.NewHTTPTool(request, inputs, body)
	tool.Name, tool.Tags, tool.Deprecated, tool.Output = asText(operation["operationId"]), asTexts(operation["tags"]), operation["deprecated"] == true, reply
	tool.Summary = strings.TrimSpace(cmp.Or(asText(operation["summary"]), asText(item["summary"])))
	tool.Description = strings.TrimSpace(cmp.Or(asText(operation["description"]), asText(item["description"])))
	return tool, nil
}

// reply is the schema of the first successful response that has one.
func (o *openAPI) reply(operation object) apitool.Schema {
	responses := asObject(operation["responses"])
	o.steps += len(responses)
	statuses := slices.DeleteFunc(keysOf(responses), func(status string) bool { return !strings.HasPrefix(status, "2") })
	if len(statuses) == 0 {
		statuses = []string{"default"}
	}
	for _, status := range statuses {
		response, err := o.follow(responses[status])
		if err != nil && !errors.Is(err, errNoObject) {
			o.schemas.faults = append(o.schemas.faults, err)
		}
		content := asObject(response["content"])
		if !o.isSwagger {
			response = asObject(content[preferredType(keysOf(content))])
		}
		if response["schema"] != nil {
			return o.schemas.convert(response["schema"])
		}
	}
	return nil
}

// replyTypes lists the media types of an operation's successful responses.
func (o *openAPI) replyTypes(operation object) (offered []string) {
	if o.isSwagger {
		offered = asTexts(inherited("produces", operation, o.root))
	}
	for status, value := range asObject(operation["responses"]) {
		if response, _ := o.follow(value); strings.HasPrefix(status, "2") { // A fault is reported with the schema.
			offered = append(offered, keysOf(asObject(response["content"]))...)
		}
	}
	if o.steps += len(offered); !o.isSwagger {
		slices.Sort(offered)
	}
	return slices.DeleteFunc(slices.Compact(offered), func(mediaType string) bool { return mediaType == "*/*" || !httpguts.ValidHeaderFieldValue(mediaType) })
}

// statedAccept is the default of a parameter for that header, which may name the API's version.
func statedAccept(parameters []object) string {
	for _, parameter := range parameters {
		stated := cmp.Or(asText(asObject(parameter["schema"])["default"]), asText(parameter["default"]))
		if parameter["in"] == "header" && strings.EqualFold(asText(parameter["name"]), "accept") && httpguts.ValidHeaderFieldValue(stated) {
			return stated
		}
	}
	return ""
}

// acceptedType is the one that a model reads best.
func acceptedType(offered []string) string {
	for _, wanted := range []string{apitool.MediaJSON, "json", "text/", "yaml", "xml", ""} {
		for _, mediaType := range offered {
			if mediaType == wanted || wanted != apitool.MediaJSON && strings.Contains(mediaType, wanted) {
				return mediaType
			}
		}
	}
	return ""
}

// baseURL is the address of an operation's server, or "" if that is unknown.
func (o *openAPI) baseURL(item, operation object) string {
	written := o.server(item, operation)
	server, err := url.Parse(written)
	if err != nil { // A host may have a variable with no value, and the path still counts.
		_, rest, _ := strings.Cut(written, "://")
		_, path, _ := strings.Cut(rest, "/")
		server = &url.URL{Path: "/" + path}
	}
	if o.options.BaseURL != "" {
		own := (&url.URL{Scheme: "http", Host: "server", Path: "/"}).ResolveReference(server)
		if isWeb(o.location) {
			own = o.location.ResolveReference(server)
		}
		return strings.TrimRight(apitool.Rebased(bare(own), o.options.BaseURL), "/")
	}
	if server = o.location.ResolveReference(server); err != nil || !isWeb(server) || strings.Contains(server.Path, "{") {
		return ""
	}
	if server.User != nil && server.User != o.location.User || server.RawQuery != "" {
		o.warn("The credentials or query of the server %s were left out.", bare(server))
	}
	return strings.TrimRight(bare(server), "/")
}

// server is the nearest server's address as the description has it, with its variables filled in.
func (o *openAPI) server(item, operation object) string {
	if o.isSwagger {
		host, path := asText(o.root["host"]), "/"+strings.TrimPrefix(asText(o.root["basePath"]), "/")
		schemes := asTexts(inherited("schemes", operation, o.root))
		switch {
		case host == "":
			return path
		case len(schemes) == 0 && isWeb(o.location):
			return "//" + host + path
		case slices.Contains(schemes, "http") && !slices.Contains(schemes, "https"):
			return "http://" + host + path
		}
		return "https://" + host + path
	}
	for _, owner := range []object{operation, item, o.root} {
		if servers := asList(owner["servers"]); len(servers) > 0 {
			var pairs []string
			o.steps += len(asObject(asObject(servers[0])["variables"]))
			for name, variable := range asObject(asObject(servers[0])["variables"]) {
				if choices := append([]any{asObject(variable)["default"]}, asList(asObject(variable)["enum"])...); len(choices) > 1 || choices[0] != nil {
					pairs = append(pairs, "{"+name+"}", cmp.Or(asTexts(choices)...))
				}
			}
			return cmp.Or(strings.NewReplacer(pairs...).Replace(asText(asObject(servers[0])["url"])), "/")
		}
	}
	return "/"
}

// inherited is an operation's field, or else the description's.
func inherited(key string, operation, root object) any {
	if operation[key] != nil {
		return operation[key]
	}
	return root[key]
}
