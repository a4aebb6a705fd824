package postman

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
)

// auth has the settings of each type that was ever chosen, under that type's name.
type auth struct {
	kind     string
	settings map[string]pairs
}

func (a *auth) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	a.settings = map[string]pairs{}
	for name, value := range fields {
		var settings pairs
		if name == "type" {
			_ = json.Unmarshal(value, &a.kind) // One of another type is inherited.
		} else if json.Unmarshal(value, &settings) == nil {
			a.settings[name] = settings
		}
	}
	return nil
}

// or returns the auth that applies, given that of the folder around.
func (a *auth) or(inherited *auth) *auth {
	if a == nil || a.kind == "" || a.kind == "inherit" {
		return inherited
	}
	return a
}

// hideAuth keeps an auth's values out of names and descriptions.
func (r *reader) hideAuth(a *auth, in *folder) {
	for kind, settings := range cmp.Or(a, &auth{}).settings {
		for _, setting := range settings {
			if kind == "apikey" && setting.Key == "value" || kind != "apikey" && lexicon.IsSecretName(setting.Key) {
				r.prose.Hide(r.resolve(setting.text(), in).text)
			}
		}
	}
}

func (d *draft) addScheme(scheme apitool.Auth) {
	if !slices.ContainsFunc(d.keys, func(known apitool.Auth) bool { return known.Place() == scheme.Place() }) {
		d.keys = append(d.keys, scheme)
	}
}

func (d *draft) addAuth(a *auth) {
	if a == nil {
		return
	}
	settings := map[string]string{}
	for _, setting := range a.settings[a.kind] {
		settings[setting.Key] = d.resolve(setting.text(), d.folder).text
	}
	switch a.kind {
	case "noauth":
	case "basic":
		d.addScheme(apitool.Auth{Kind: "basic"})
	case "bearer", "jwt", "oauth2":
		scheme := apitool.Auth{Kind: "bearer"}
		if prefix := strings.TrimSpace(settings["headerPrefix"]); settings["addTokenTo"] == "queryParams" {
			scheme = apitool.Auth{Kind: "apiKey", In: "query", Name: "access_token"}
		} else if isScheme(prefix) && !strings.EqualFold(prefix, "bearer") {
			scheme = apitool.Auth{Kind: "apiKey", In: "header", Name: "Authorization", Prefix: prefix + " "}
		}
		if address, err := url.Parse(settings["accessTokenUrl"]); err == nil && address.Host != "" && settings["grant_type"] == "client_credentials" {
			address.User, address.RawQuery = nil, ""
			scheme.TokenURL, scheme.Scopes = address.String(), settings["scope"]
		}
		d.addScheme(scheme)
	case "apikey":
		scheme := apitool.Auth{Kind: "apiKey", In: cmp.Or(settings["in"], "header"), Name: cmp.Or(settings["key"], "X-API-Key")}
		if prefix, _, hasPrefix := strings.Cut(settings["value"], " "); hasPrefix && scheme.In == "header" && isScheme(prefix) {
			scheme.Prefix = prefix + " "
		}
		d.addScheme(scheme)
	default:
		if warning := "Requests are not signed with " + d.prose.Clean(a.kind) + ", which awr does not support."; !slices.Contains(d.source.Warnings, warning) {
			d.warn("%s", warning)
		}
	}
}

var keyLabel = text.Pattern(`^(?i:token|key|apikey)=`)

// isScheme recognises the word before a key, as in "Token 1234".
func isScheme(word string) bool {
	return len(word) < 20 && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz-") == "" && word != ""
}

// addKey makes a scheme of a header or a query parameter that holds a credential, and reports whether it does.
func (d *draft) addKey(in string, p pair) bool {
	value, name := d.resolve(p.text(), d.folder), strings.ToLower(p.Key)
	isKey := lexicon.CredentialIn(name) || in == "header" && (isSecretName(p.Key) || value.isSecret) ||
		lexicon.Among(" key token appid ", name) && (value.isSecret || lexicon.LooksLikeKey(value.text))
	if !isKey || isFixedToken(value.text) {
		return false
	}
	if d.prose.Hide(value.text); !p.isOn() {
		return true // Only 'api auth' should send one.
	}
	scheme := apitool.Auth{Kind: "apiKey", In: in, Name: p.Key}
	prefix, _, hasPrefix := strings.Cut(value.text, " ")
	switch lower := strings.ToLower(prefix); {
	case name == "cookie":
		for cookie := range strings.SplitSeq(value.text, ";") {
			d.prose.Hide(cookie[strings.Index(cookie, "=")+1:])
		}
		scheme = apitool.Auth{Kind: "cookie"}
	case name == "authorization" && (lower == "bearer" || lower == "basic"):
		scheme = apitool.Auth{Kind: lower}
	case name == "authorization" && !hasPrefix && (value.text == "" || value.isOpen): // A blank to fill in shows no scheme.
		scheme = apitool.Auth{Kind: "bearer"}
	case hasPrefix && in == "header" && isScheme(prefix):
		scheme.Prefix = prefix + " " + keyLabel().FindString(value.text[len(prefix)+1:])
	}
	d.addScheme(scheme)
	return true
}
