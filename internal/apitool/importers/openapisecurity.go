package importers

import (
	"net/url"
	"slices"
	"strings"

	"awr/internal/apitool"
)

// security lists the requirements of an operation that credentials can meet.
func (o *openAPI) security(operation object, baseURL string) (ways [][]apitool.Auth) {
	schemes := asObject(asObject(o.root["components"])["securitySchemes"])
	if o.isSwagger {
		schemes = asObject(o.root["securityDefinitions"])
	}
	for _, requirement := range asList(inherited("security", operation, o.root)) {
		var way []apitool.Auth
		for _, name := range keysOf(asObject(requirement)) {
			o.steps += 1 + len(asList(asObject(requirement)[name]))
			scheme, _ := o.follow(schemes[name]) // One that is missing is reported below.
			auth := authOf(scheme)
			if auth == nil {
				o.warn("The security scheme %s is missing or not supported.", name)
				continue
			}
			if auth.Scheme, auth.TokenURL = name, tokenURL(scheme, baseURL); auth.TokenURL != "" {
				auth.Scopes = strings.Join(asTexts(asObject(requirement)[name]), " ")
			}
			way = append(way, *auth)
		}
		if o.steps++; way != nil {
			ways = append(ways, way)
		}
	}
	return ways
}

// tokenURL is that of a scheme's client credentials, if it has those. On the server itself it is only a path.
func tokenURL(scheme object, baseURL string) string {
	flow := asObject(asObject(scheme["flows"])["clientCredentials"])
	if scheme["flow"] == "application" {
		flow = scheme
	}
	address, err := url.Parse(asText(flow["tokenUrl"]))
	base, baseErr := url.Parse(baseURL + "/")
	switch {
	case err != nil || baseErr != nil || address.Path == "" && address.Host == "":
		return ""
	case address.Host == "":
		return base.ResolveReference(address).EscapedPath()
	}
	return bare(address)
}

// isSetByCaller reports whether a parameter is a credential or a media type, and so no argument.
func isSetByCaller(in, name string, request apitool.HTTP) bool {
	isKey := func(auth apitool.Auth) bool { return auth.In == in && strings.EqualFold(auth.Name, name) }
	return request.Auth != nil && isKey(*request.Auth) || len(request.Security) > 0 && slices.ContainsFunc(request.Security[0], isKey) ||
		in == "header" && slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(name))
}

func authOf(scheme object) *apitool.Auth {
	kind := strings.ToLower(asText(scheme["type"]))
	if kind == "http" {
		kind = strings.ToLower(asText(scheme["scheme"]))
	}
	in, name := strings.ToLower(asText(scheme["in"])), asText(scheme["name"])
	switch {
	case kind == "cookie" || scheme[apitool.LoginExtension] == true:
		return &apitool.Auth{Kind: "cookie"}
	case kind == "basic":
		return &apitool.Auth{Kind: "basic"}
	case kind == "bearer" || kind == "oauth2" || kind == "openidconnect":
		return &apitool.Auth{Kind: "bearer"}
	case kind == "apikey" && name != "" && (in == "header" || in == "query" || in == "cookie"):
		return &apitool.Auth{Kind: "apiKey", In: in, Name: name, Prefix: asText(scheme[apitool.PrefixExtension])}
	}
	return nil
}
