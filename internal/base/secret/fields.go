package secret

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"awr/internal/base/text"
)

// shortestEcho is the least length of a field's value that is also looked for elsewhere. A shorter
// one would blank out innocent text.
const shortestEcho = 8

var (
	// secretPart is found anywhere in a name, and secretWord only as a word of it.
	secretPart = text.Pattern(`passw|passphrase|passcode|secret|token(?:$|[^si]|s$|id)|credential|authorization|cookie|[cx]srf|jwt|signature|sess(?:ion)?(?:id|key|$)` +
		`|(?:api|access|private|auth|license|subscription)key|(?:auth|security|verification|recovery|backup|mfa|2fa)code|codeverifier|cardnumber|saml(?:response|request)`)
	secretWord = text.Pattern(`(?:^|[^a-z])(?:pass|pwd?|pin|t?otp|auth|sid|sig|cv[cv]|ssn)\d*(?:$|[^a-z\d])`)
	wordStart  = text.Pattern(`([a-z])([A-Z])`)

	formBody      = text.Pattern(`^[^\s=&{<"]+=\S*$`)
	quotedPair    = text.Pattern(`([\w.-]+)\\?["']?\s*[:=]\s*(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|\\"(.*?)\\")`)
	namedValue    = text.Pattern(`"name"\s*:\s*"([^"]+)"\s*,\s*"value"\s*:\s*"((?:[^"\\]|\\.)*)"`)
	queryPair     = text.Pattern(`[?&#;]([\w.%\[\]-]+)=([^\s&#"'<>\\]+)`)
	multipartPart = text.Pattern(`(?s)(?i:content-disposition):[^\n]*?\bname="([^"]*)"[^\n]*\n(?:[^\r\n]+\r?\n)*\r?\n(.*?)\r?\n--`)
	xmlElement    = text.Pattern(`<([\w:.-]+)(?:\s[^<>]*)?>([^<]+)</`)
	htmlField     = text.Pattern(`(?i)<(?:input|meta)\s[^<>]*>`)
	htmlName      = text.Pattern(`(?i)\s(?:name|id|type)\s*=\s*["']?([^\s"'>]+)`)
	htmlValue     = text.Pattern(`(?i)\s(value|content)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))`)
	userPassword  = text.Pattern(`^(\w+://[^/?#:@]*):([^/?#]*)@`)
)

// IsName reports whether a field or a header of this name is likely to hold a password or a token.
func IsName(name string) bool {
	return secretPart().MatchString(strings.ToLower(text.Letters(name))) ||
		secretWord().MatchString(strings.ToLower(wordStart().ReplaceAllString(name, "$1 $2")))
}

// Fields hides the values of a request's fields by their names, and changes nothing else in a text.
// It remembers them, so that [Fields.Echoes] can hide them where they have no such name.
type Fields struct {
	found []string
	// depth counts the bodies that the one in hand lies in, as JSON may in a form's field.
	depth int
}

// Echoes hides the values that were hidden so far, wherever they stand.
func (f *Fields) Echoes(shown string) string {
	for _, value := range f.found {
		shown = strings.ReplaceAll(shown, value, Hidden)
	}
	return shown
}

func (f *Fields) hide(value string) string {
	const mostRemembered = 200
	if len(value) >= shortestEcho && len(f.found) < mostRemembered && !strings.Contains(value, Hidden) && !slices.Contains(f.found, value) {
		f.found = append(f.found, value)
	}
	if text.IsBlank(value) { // That a field was sent empty is worth seeing.
		return value
	}
	return Hidden
}

// Header returns a header's value as it may be shown. Cookies keep their names and attributes, and
// a credential its scheme.
func (f *Fields) Header(name, value string) string {
	switch name = strings.ToLower(name); {
	case name == "cookie" || name == "set-cookie":
		pairs := strings.Split(value, ";")
		for i := range pairs {
			if key, content, isPair := strings.Cut(pairs[i], "="); i > 0 && name == "set-cookie" {
				break
			} else if isPair {
				pairs[i] = key + "=" + f.hide(content)
			} else {
				pairs[i] = f.hide(key)
			}
		}
		return strings.Join(pairs, ";")
	case strings.HasPrefix(name, "access-control-"): // These only name headers and credentials.
		return value
	case strings.HasSuffix(name, "authorization"):
		if scheme, credential, ok := strings.Cut(value, " "); ok && len(scheme) < 20 {
			return scheme + " " + f.hide(credential)
		}
		return f.hide(value)
	case IsName(name) || strings.HasSuffix(name, "-key"):
		return f.hide(value)
	}
	return f.Address(value)
}

// Address hides a URL's password, and the secret fields of its query and fragment.
func (f *Fields) Address(address string) string {
	if !strings.ContainsAny(address, "=@") {
		return address
	}
	address = replaceValues(userPassword(), address, func(_, password string) string { return f.hide(password) })
	return replaceValues(queryPair(), address, f.encodedField)
}

// Body hides the secret fields of JSON, forms, XML, HTML and source code. It goes by the text, since
// pages often state the wrong type.
func (f *Fields) Body(body string) string {
	const deepest = 8
	if f.depth == deepest {
		return Hidden
	}
	f.depth++
	defer func() { f.depth-- }()
	if formBody().MatchString(body) {
		pairs := strings.Split(body, "&")
		for i, pair := range pairs {
			if name, value, ok := strings.Cut(pair, "="); ok {
				pairs[i] = name + "=" + f.encodedField(name, value)
			}
		}
		return strings.Join(pairs, "&")
	}
	body = replaceValues(namedValue(), body, f.field)
	if hidden, isJSON := f.json(body); isJSON {
		return hidden
	}
	body = replaceValues(multipartPart(), body, func(name, value string) string {
		if IsName(name) {
			return f.hide(value)
		}
		return f.Body(value)
	})
	body = htmlField().ReplaceAllStringFunc(body, func(tag string) string {
		if slices.ContainsFunc(htmlName().FindAllStringSubmatch(tag, -1), func(name []string) bool { return IsName(name[1]) }) {
			return replaceValues(htmlValue(), tag, func(_, value string) string { return f.hide(value) })
		}
		return tag
	})
	return f.Address(replaceValues(xmlElement(), replaceValues(quotedPair(), body, f.field), f.field))
}

func (f *Fields) field(name, value string) string {
	if IsName(name) {
		return f.hide(value)
	}
	return value
}

// encodedField is for a field of a form or a query, which may itself hold JSON or an address.
func (f *Fields) encodedField(name, value string) string {
	plainName, err := url.QueryUnescape(name)
	if err != nil {
		plainName = name
	}
	plain, _ := url.QueryUnescape(value)
	if IsName(plainName) {
		f.hide(plain)
		return f.hide(value)
	}
	if plain == value {
		return value
	}
	if hidden := f.Body(plain); hidden != plain {
		return strings.ReplaceAll(url.QueryEscape(hidden), url.QueryEscape(Hidden), Hidden)
	}
	return value
}

// json hides each string and number that lies under a secret name, in one value or a series of them.
func (f *Fields) json(body string) (_ string, isJSON bool) {
	type level struct{ isObject, isSecret, hasKey, keyIsSecret bool }
	if start := strings.TrimSpace(body); start == "" || start[0] != '{' && start[0] != '[' {
		return "", false
	}
	var shown strings.Builder
	decoder, levels, copied := json.NewDecoder(strings.NewReader(body)), []level{{}}, 0
	for decoder.UseNumber(); ; {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return shown.String() + body[copied:], len(levels) == 1 && text.IsBlank(body[start:])
		}
		in := &levels[len(levels)-1]
		content, isString := token.(string)
		if isString && in.isObject && !in.hasKey {
			in.hasKey, in.keyIsSecret = true, IsName(content)
			continue
		}
		isSecret, hidden := in.isSecret || in.keyIsSecret, content
		in.hasKey = false
		switch _, isNumber := token.(json.Number); {
		case token == json.Delim('{') || token == json.Delim('['):
			levels = append(levels, level{isObject: token == json.Delim('{'), isSecret: isSecret})
		case token == json.Delim('}') || token == json.Delim(']'):
			levels = levels[:len(levels)-1]
		case isSecret && isNumber:
			hidden = Hidden
		case isSecret && isString:
			hidden = f.hide(content)
		case strings.ContainsAny(content, `="'<`):
			hidden = f.Body(content)
		}
		if hidden != content {
			start += len(body[start:]) - len(strings.TrimLeft(body[start:], " \t\r\n:,"))
			quoted, _ := json.Marshal(hidden) // A string always encodes.
			shown.WriteString(body[copied:start] + string(quoted))
			copied = int(decoder.InputOffset())
		}
	}
}

// replaceValues rewrites the value in each match of a pattern, whose first group is a name. The
// value is whichever other group took part.
func replaceValues(pattern *regexp.Regexp, in string, rewrite func(name, value string) string) string {
	var out strings.Builder
	copied := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(in, -1) {
		for group := range slices.Chunk(at[4:], 2) {
			if group[0] >= 0 {
				out.WriteString(in[copied:group[0]] + rewrite(in[at[2]:at[3]], in[group[0]:group[1]]))
				copied = group[1]
			}
		}
	}
	return out.String() + in[copied:]
}
