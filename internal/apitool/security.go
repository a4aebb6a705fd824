package apitool

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"awr/internal/base/schema"
	"awr/output"
)

// Credentials are those of one origin.
type Credentials []Credential

// UnmarshalJSON also reads version 1 of a collection, which has one for an origin.
func (list *Credentials) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*list = make(Credentials, 1)
		return json.Unmarshal(data, &(*list)[0])
	}
	return json.Unmarshal(data, (*[]Credential)(list))
}

// label is the name by which a person knows a scheme.
func (a Auth) label() string { return cmp.Or(a.Scheme, a.Name, a.Kind) }

// Place is the same for two schemes that would overwrite each other in a request.
func (a Auth) Place() string {
	if a.Kind == "bearer" || a.Kind == "basic" {
		return "header authorization"
	}
	return strings.ToLower(a.In + " " + a.Name)
}

// isPlaced reports whether a credential says which scheme it is for.
func (c Credential) isPlaced() bool { return c.Auth != nil || c.Scheme != "" }

func (c Credential) isCookies() bool { return c.Session != "" && c.StorageKey == "" }

func (c Credential) isFor(scheme Auth) bool {
	switch {
	case c.isCookies():
		return scheme.Kind == "cookie" || scheme.In == "cookie"
	case c.Auth != nil:
		return c.Auth.Place() == scheme.Place()
	case c.Scheme != "":
		return strings.EqualFold(c.Scheme, scheme.label()) || strings.EqualFold(c.Scheme, scheme.Name)
	}
	return c.ClientID != "" && scheme.TokenURL != ""
}

// ways are the sets of credentials of which a call needs one.
func (t *Tool) ways() [][]Auth {
	switch {
	case t.HTTP == nil || t.HTTP.Auth == nil || t.HTTP.Auth.Kind == "none":
		return nil
	case t.HTTP.Security == nil:
		return [][]Auth{{*t.HTTP.Auth}}
	}
	return t.HTTP.Security
}

// Secure sets the ways in which a request takes credentials.
func (h *HTTP) Secure(ways [][]Auth) {
	if h.Auth, h.Security = nil, nil; len(ways) > 0 {
		h.Auth = &ways[0][0]
	}
	if len(ways) > 1 || len(ways) == 1 && len(ways[0]) > 1 {
		h.Security = ways
	}
}

// schemes lists the different ones of a collection's tools.
func (c *Collection) schemes() (schemes []Auth) {
	seen := map[Auth]bool{}
	for _, tool := range c.Tools() {
		for _, scheme := range slices.Concat(tool.ways()...) {
			if scheme.Scopes = ""; !seen[scheme] {
				seen[scheme], schemes = true, append(schemes, scheme)
			}
		}
	}
	return schemes
}

// Complete checks the scheme that a credential names, and gives a client the described token address.
func (c *Collection) Complete(credential *Credential, origin string) error {
	schemes := c.schemes()
	fitting := slices.DeleteFunc(slices.Clone(schemes), func(scheme Auth) bool { return !credential.isFor(scheme) })
	if credential.Scheme != "" && len(fitting) == 0 {
		return output.NotFound.Errorf("%s has no security scheme %s", c.Name, brief(credential.Scheme)).
			WithHint("It has: %s.", cmp.Or(schema.Join(schemes, ", ", Auth.label), "none"))
	}
	for _, scheme := range fitting {
		if credential.ClientID != "" && credential.TokenURL == "" {
			credential.TokenURL = scheme.TokenURL
		}
	}
	if strings.HasPrefix(credential.TokenURL, "/") {
		credential.TokenURL = origin + credential.TokenURL
	} else if credential.ClientID != "" && credential.TokenURL == "" {
		return output.Usage.Errorf("%s describes no address for client credentials", c.Name).WithHint("Give it with %s.", output.Setting("token-url"))
	}
	return nil
}

// CredentialsWith returns an origin's credentials with one more. One that names no scheme stands
// alone, and any other takes the place of those for its scheme.
func (c *Collection) CredentialsWith(origin string, added Credential) Credentials {
	schemes := c.schemes()
	needsSeveral := slices.ContainsFunc(c.Tools(), func(t *Tool) bool {
		return slices.ContainsFunc(t.ways(), func(way []Auth) bool { return len(way) > 1 })
	})
	kept := slices.DeleteFunc(slices.Clone(c.Credentials[origin]), func(old Credential) bool {
		isRival := func(scheme Auth) bool { return old.isFor(scheme) && added.isFor(scheme) }
		switch {
		case slices.ContainsFunc(schemes, isRival) || added.Auth != nil && old.isFor(*added.Auth):
			return true
		case added.isPlaced():
			return !old.isPlaced() && !needsSeveral
		}
		return !needsSeveral || !old.isPlaced() || !slices.ContainsFunc(schemes, added.isFor)
	})
	return append(kept, added)
}

// placement is a credential with the way in which it is sent.
type placement struct {
	Credential
	as Auth
}

// place picks the way that the credentials meet best. It fails if each that they begin to meet lacks one.
func (t *Tool) place(credentials Credentials, isGiven func(Auth) bool) (best []placement, _ error) {
	if t.HTTP != nil && t.HTTP.Auth != nil && t.HTTP.Auth.Kind == "none" {
		return nil, nil
	}
	var described []Auth
	if t.Collection != nil {
		described = t.Collection.schemes()
	}
	var always []placement
	var loose *Credential
	for _, c := range credentials {
		switch {
		case c.isCookies():
			always = append(always, placement{Credential: c})
		case c.Auth != nil && (len(credentials) == 1 || !slices.ContainsFunc(described, c.isFor)):
			always = append(always, placement{c, *c.Auth})
		case !c.isPlaced() && !slices.ContainsFunc(described, c.isFor):
			loose = &c
		}
	}
	bestScore, lacking := -1, ""
	for _, way := range t.ways() {
		placed, score, missing := meet(way, credentials, loose, isGiven)
		if len(missing) == 0 && score > bestScore {
			best, bestScore = placed, score
		} else if len(missing) > 0 && len(missing) < len(way) && lacking == "" {
			lacking = missing[0].label()
		}
	}
	if bestScore < 0 && lacking != "" {
		return nil, output.Usage.Errorf("%s needs several credentials, and has none for %s, so nothing was sent", t.Name, lacking).
			WithHint("Set each with '%s'.", output.Command("api auth ORIGIN %s", output.Setting("scheme NAME")))
	} else if loose != nil && bestScore < 0 && (loose.ClientID == "" || len(described) == 0) {
		best = []placement{{*loose, Auth{Kind: "bearer"}}}
	}
	return append(best, always...), nil
}

// meet gives each scheme of a way its credential. The score counts those that were meant for theirs.
func meet(way []Auth, credentials Credentials, loose *Credential, isGiven func(Auth) bool) (placed []placement, score int, missing []Auth) {
	for _, scheme := range way {
		switch at := slices.IndexFunc(credentials, func(c Credential) bool { return c.isFor(scheme) }); {
		case at >= 0:
			if c := credentials[at]; c.Auth != nil {
				placed = append(placed, placement{c, *c.Auth})
			} else if !c.isCookies() {
				placed = append(placed, placement{c, scheme})
			}
			score += 2
		case isGiven(scheme):
		case loose != nil && (loose.ClientID == "" || scheme.Kind == "bearer"):
			placed, loose, score = append(placed, placement{*loose, scheme}), nil, score+1
		default:
			missing = append(missing, scheme)
		}
	}
	return placed, score, missing
}
