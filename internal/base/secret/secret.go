package secret

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	variablePrefix = "AWR_SECRET_"
	originSuffix   = "_ORIGIN"
)

// Ref names a secret: the variable AWR_SECRET_<Name>, or else an entry of the keychain.
type Ref struct {
	Name             string
	Service, Account string
}

// String is how replies speak of the secret.
func (r Ref) String() string {
	if r.Name != "" {
		return "secret: " + text.Line(r.Name)
	}
	return "keychain: " + text.Line(r.Service+"/"+r.Account)
}

// Secret is a value that may be given to one origin. It is printed and encoded as [Hidden].
type Secret struct {
	// value is a function, since fmt prints what an unexported field holds or points to.
	value  func() string
	origin string
}

// Reveal returns the value.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return s.value()
}

// Origin is the origin that the secret is bound to.
func (s Secret) Origin() string { return s.origin }

// Allows reports whether a document of this origin may be given the value.
func (s Secret) Allows(origin string) bool {
	canonical, ok := weburl.Normalize(origin)
	return ok && weburl.IsWeb(canonical) && weburl.Origin(canonical) == s.origin
}

// Format implements [fmt.Formatter].
func (Secret) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, Hidden) }

// MarshalText implements [encoding.TextMarshaler].
func (Secret) MarshalText() ([]byte, error) { return []byte(Hidden), nil }

// Lookup returns a secret with its origin. One that is bound to none is refused unread.
func Lookup(ctx context.Context, ref Ref) (Secret, error) {
	if ref.Name != "" {
		return fromEnvironment(ref.Name)
	}
	if err := checkEntry(ref.Service, ref.Account); err != nil {
		return Secret{}, err
	}
	origin, err := boundOrigin(ref.Service, ref.Account)
	if err != nil {
		return Secret{}, err
	}
	if origin == "" {
		return Secret{}, output.Forbidden.Errorf("the entry (%s) is bound to no site", ref).
			WithHint("Ask the user to run: %s", output.Command("login %s %s %s URL", output.Setting("bind"), shellWord(ref.Service), shellWord(ref.Account)))
	}
	value, err := readEntry(ctx, ref)
	if err != nil {
		return Secret{}, err
	}
	return Secret{func() string { return value }, origin}, nil
}

// shellWord keeps a name that a model chose from adding to a command that a person will run.
func shellWord(name string) string {
	if name = text.Line(name); strings.HasPrefix(name, "-") || strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) && !strings.ContainsRune("@.-+:/", r) }) {
		return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return name
}

func isNameRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func fromEnvironment(name string) (Secret, error) {
	if strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }) || strings.HasSuffix(strings.ToUpper(name), originSuffix) {
		return Secret{}, output.Usage.Errorf("a secret's name has only letters, digits and _, and does not end in %s", originSuffix).
			WithHint("Give the NAME of a variable %sNAME, not its value.", variablePrefix)
	}
	variable := variablePrefix + name
	if os.Getenv(variable) == "" {
		variable = strings.ToUpper(variable)
	}
	value, address := os.Getenv(variable), os.Getenv(variable+originSuffix)
	if value == "" {
		return Secret{}, output.NotFound.Errorf("%s is not set", variable).WithHint("Set it and %s%s where awr is started.", variable, originSuffix)
	}
	origin, err := originOf(address)
	if err != nil {
		return Secret{}, output.Forbidden.Errorf("%s is bound to no site", variable).
			WithHint("Set %s%s to one origin, such as https://example.com, where awr is started.", variable, originSuffix)
	}
	return Secret{func() string { return value }, origin}, nil
}

// IsVariable reports whether an environment variable holds a secret or its origin.
func IsVariable(variable string) bool {
	return strings.HasPrefix(strings.ToUpper(variable), variablePrefix)
}

// BoundBy returns the variable of the secret whose origin this variable holds, or "".
func BoundBy(variable string) string {
	end := len(variable) - len(originSuffix)
	if !IsVariable(variable) || !strings.EqualFold(variable[end:], originSuffix) {
		return ""
	}
	return variable[:end]
}

// Names lists the secrets of the environment that have a value and an origin. For each that lacks
// the origin, unbound says so.
func Names() (names []string, unbound map[string]error) {
	unbound = map[string]error{}
	for _, pair := range os.Environ() {
		variable, _, _ := strings.Cut(pair, "=")
		if name, ok := strings.CutPrefix(variable, variablePrefix); ok && name != "" {
			if _, err := fromEnvironment(name); err == nil {
				names = append(names, name)
			} else if errors.Is(err, output.Forbidden) {
				unbound[name] = err
			}
		}
	}
	slices.Sort(names)
	return names, unbound
}

func originOf(address string) (string, error) {
	address = strings.TrimSpace(address)
	canonical, ok := weburl.FromTyped(address)
	if !ok {
		canonical, ok = weburl.Normalize(address)
	}
	if !ok || !weburl.IsWeb(canonical) || strings.ContainsAny(weburl.Origin(canonical), "*,") {
		return "", output.Usage.Errorf("a secret is bound to one web address").WithHint("Give one such as https://example.com/login.")
	}
	return weburl.Origin(canonical), nil
}
