package importers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"awr/internal/apitool"
	"awr/internal/base/text"
	"awr/output"
)

// fromManual imports one short contract or a list of them, by way of OpenAPI's operations.
func fromManual(ctx context.Context, root any, location *url.URL, options Options) (*apitool.Source, error) {
	contracts := asList(root)
	if contracts == nil {
		contracts = asList(firstOf(asObject(root), "tools", "operations"))
	}
	if contracts == nil {
		contracts = []any{root}
	}
	if err := apitool.CheckOperations(len(contracts)); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(contracts, func(value any) bool {
		fields := lenientKeys(value)
		return fields["method"] != nil || fields["url"] != nil
	}) {
		return nil, errUnrecognised
	}
	o := newOpenAPI(newReferences(ctx, asObject(root), location, options), "manual")
	for i, contract := range contracts {
		if err := o.addContract(lenientKeys(contract)); err != nil && len(contracts) == 1 {
			return nil, output.Failed.Errorf("%w", err)
		} else if err != nil {
			o.warn("Skipped contract %d: %v.", i+1, err)
		}
		if err := o.checkLimits(); err != nil {
			return nil, err
		}
	}
	return o.finish(), nil
}

var keySeparators = strings.NewReplacer("_", "", "-", "")

// lenientKeys lets requestSchema, request_schema and Request-Schema be one key.
func lenientKeys(value any) object {
	fields := object{}
	for _, key := range keysOf(asObject(value)) {
		fields[strings.ToLower(keySeparators.Replace(key))] = asObject(value)[key]
	}
	return fields
}

func (o *openAPI) addContract(contract object) error {
	method := strings.ToUpper(cmp.Or(asText(contract["method"]), http.MethodGet))
	if !slices.Contains(openAPIMethods, strings.ToLower(method)) {
		return fmt.Errorf("method: %q is not an HTTP method", text.Clip(method, 20))
	}
	written := asText(firstOf(contract, "url", "endpoint", "path"))
	address, err := url.Parse(written)
	if err != nil || !isWeb(address) && !strings.HasPrefix(written, "/") {
		return errors.New("url: it must be an http or https address, or a path")
	} else if address.User != nil {
		return errors.New("url: it must hold no credentials")
	}
	auth, err := contractAuth(firstOf(contract, "auth", "authtype", "authkind"))
	if err != nil {
		return err
	}
	path := strings.NewReplacer("%7B", "{", "%7D", "}").Replace(address.EscapedPath())
	var parameters []any
	query := address.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		parameters = append(parameters, object{"name": name, "in": "query", "type": "string"})
		if value := query.Get(name); value != "" && !strings.HasPrefix(value, "{") {
			o.warn("The query's values in a url are not kept, so %s is an argument.", name)
		}
	}
	operation := object{
		"operationId": firstOf(contract, "operationid", "name"),
		"summary":     contract["summary"], "description": contract["description"], "tags": contract["tags"],
		"parameters": append(parameters, contractParameters(firstOf(contract, "parameters", "params"), path)...),
		"servers":    []any{object{"url": bare(&url.URL{Scheme: address.Scheme, Host: address.Host})}},
	}
	if schema := firstOf(contract, "requestschema", "request", "requestbody", "body"); schema != nil {
		mediaType := cmp.Or(asText(contract["contenttype"]), apitool.MediaJSON)
		operation["requestBody"] = object{"required": true, "content": object{mediaType: object{"schema": unwrapSchema(schema)}}}
	}
	if schema := firstOf(contract, "responseschema", "response"); schema != nil {
		operation["responses"] = object{strconv.Itoa(http.StatusOK): object{"content": object{apitool.MediaJSON: object{"schema": unwrapSchema(schema)}}}}
	}
	before := len(o.source.Tools)
	if o.add(method, path, nil, operation); len(o.source.Tools) > before {
		o.source.Tools[before].HTTP.Auth = auth
	}
	return nil
}

func unwrapSchema(value any) any {
	if inner := asObject(value)["schema"]; inner != nil {
		return inner
	}
	return value
}

// contractParameters takes a list of parameters or names, or an object of them or their types by name.
func contractParameters(value any, path string) (parameters []any) {
	add := func(name string, given any) {
		parameter := object{"name": name, "type": asText(given)}
		maps.Copy(parameter, asObject(given))
		if parameter["in"] = firstOf(parameter, "in", "location"); parameter["in"] == nil {
			if parameter["in"] = "query"; strings.Contains(path, "{"+asText(parameter["name"])+"}") {
				parameter["in"] = "path"
			}
		}
		parameters = append(parameters, parameter)
	}
	for _, entry := range asList(value) {
		add(asText(entry), asObject(entry))
	}
	for _, name := range keysOf(asObject(value)) {
		add(name, asObject(value)[name])
	}
	return parameters
}

func contractAuth(value any) (*apitool.Auth, error) {
	fields := lenientKeys(value)
	kind := cmp.Or(asText(value), asText(firstOf(fields, "kind", "type")))
	if value == nil || strings.EqualFold(kind, "none") {
		return nil, nil
	}
	auth := authOf(object{
		"type": strings.NewReplacer("_", "", "-", "", " ", "").Replace(kind), "scheme": fields["scheme"],
		"in": cmp.Or(asText(fields["in"]), "header"), "name": cmp.Or(asText(fields["name"]), "X-API-Key"),
	})
	if auth == nil {
		// The value is not repeated, since it may be the secret itself.
		return nil, errors.New("auth: it must be none, bearer, basic, apiKey or cookie")
	}
	return auth, nil
}
