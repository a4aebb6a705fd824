package importers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/traffic"
)

// postmanItem is a collection, a folder or a request. Many of its parts have a short form too.
type postmanItem struct {
	Name        string
	Description postmanText
	Item        []json.RawMessage
	Variable    postmanPairs
	Auth        *postmanAuth
	Request     postmanRequest
	Response    []struct {
		Code int
		Body string
	}
}

type postmanRequest struct {
	Method          string
	URL             postmanURL
	Description     postmanText
	Header, Headers postmanPairs
	Auth            *postmanAuth
	Body            *postmanBody
}

func (r *postmanRequest) UnmarshalJSON(data []byte) error {
	type long postmanRequest
	if data[0] == '"' {
		return json.Unmarshal(data, &r.URL)
	}
	return json.Unmarshal(data, (*long)(r))
}

type postmanURL struct {
	Raw, Protocol string
	Port          json.Number
	Host, Path    any
	Query         postmanPairs
}

func (u *postmanURL) UnmarshalJSON(data []byte) error {
	type long postmanURL
	if data[0] == '"' {
		return json.Unmarshal(data, &u.Raw)
	}
	return json.Unmarshal(data, (*long)(u))
}

func (u *postmanURL) address() string {
	if u.Raw != "" || u.Host == nil && u.Path == nil {
		return strings.TrimSpace(u.Raw)
	}
	join := func(value any, separator string) string {
		var parts []string
		for _, part := range asList(value) {
			parts = append(parts, fmt.Sprint(part))
		}
		return strings.TrimPrefix(asText(value)+strings.Join(parts, separator), separator)
	}
	server := strings.TrimSuffix(join(u.Host, ".")+":"+u.Port.String(), ":")
	return strings.TrimPrefix(u.Protocol+"://", "://") + server + "/" + join(u.Path, "/")
}

type postmanBody struct {
	Mode, Raw            string
	URLEncoded, FormData postmanPairs
	Options              struct{ Raw struct{ Language string } }
	GraphQL              struct {
		Query     string
		Variables any
	}
}

type postmanText string

func (t *postmanText) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Content *postmanText }{t})
	}
	return json.Unmarshal(data, (*string)(t))
}

type postmanPair struct {
	Key, Type string
	Value     any
	Disabled  bool
}

func (p postmanPair) text() string {
	if p.Value == nil {
		return ""
	}
	return fmt.Sprint(p.Value)
}

const mostPostmanLines = 1000

// postmanPairs are written as a list, as an object or as lines of "key: value".
type postmanPairs []postmanPair

func (p *postmanPairs) UnmarshalJSON(data []byte) error {
	var short any
	if data[0] == '[' || json.Unmarshal(data, &short) != nil {
		return json.Unmarshal(data, (*[]postmanPair)(p))
	}
	object, _ := short.(map[string]any)
	for key, value := range object {
		*p = append(*p, postmanPair{Key: key, Value: value})
	}
	lines, _ := short.(string)
	for line := range strings.Lines(lines) {
		if len(*p) == mostPostmanLines {
			return errors.New("too many lines")
		}
		key, value, _ := strings.Cut(line, ":")
		*p = append(*p, postmanPair{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)})
	}
	return nil
}

type postmanAuth struct {
	Type   string
	APIKey postmanPairs
	// These are read only to keep their values out of names and descriptions.
	Bearer, Basic, Digest, OAuth1, OAuth2, JWT, AWSv4 json.RawMessage
}

func (a *postmanAuth) hide(prose *traffic.Prose) {
	if a == nil {
		return
	}
	for _, pair := range a.APIKey {
		if pair.Key == "value" {
			prose.Hide(pair.text())
		}
	}
	for _, settings := range []json.RawMessage{a.Bearer, a.Basic, a.Digest, a.OAuth1, a.OAuth2, a.JWT, a.AWSv4} {
		var pairs postmanPairs
		_ = json.Unmarshal(settings, &pairs) // Most are absent.
		for _, pair := range pairs {
			if traffic.IsSecretName(pair.Key) {
				prose.Hide(pair.text())
			}
		}
	}
}

// or returns the auth that applies, given that of the folder around.
func (a *postmanAuth) or(inherited *postmanAuth) *postmanAuth {
	if a == nil || a.Type == "" || a.Type == "inherit" {
		return inherited
	}
	return a
}

func (a *postmanAuth) kind() *apitool.Auth {
	if a == nil {
		return nil
	}
	switch a.Type {
	case "bearer", "oauth2", "jwt":
		return &apitool.Auth{Kind: "bearer"}
	case "basic":
		return &apitool.Auth{Kind: "basic"}
	case "apikey":
		settings := map[string]string{}
		for _, pair := range a.APIKey {
			settings[pair.Key] = pair.text()
		}
		return &apitool.Auth{Kind: "apiKey", In: cmp.Or(settings["in"], "header"), Name: cmp.Or(settings["key"], "X-API-Key")}
	}
	return nil
}
