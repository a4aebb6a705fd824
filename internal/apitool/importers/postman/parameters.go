package postman

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// scalar is the schema of a value in an address or a form, which cannot tell 7 from "7".
func scalar() apitool.Schema { return apitool.Schema{"type": []any{"string", "number", "boolean"}} }

// field is the pairs of one name, judged as one argument.
type field struct {
	name       string
	schema     apitool.Schema
	value      any
	of         nature
	isRequired bool
}

// fieldsOf makes a list of a name that is repeated, and an optional argument of one that is disabled.
func (d *draft) fieldsOf(given pairs) (fields []field) {
	var names []string
	byName := map[string]pairs{}
	for _, p := range given {
		if p.Key = strings.Trim(d.resolve(p.Key, d.folder).text, "{}"); p.Key == "" || strings.Index(p.Key, "@") > 0 || lexicon.LooksLikeKey(p.Key) {
			continue
		} else if byName[p.Key] == nil {
			names = append(names, p.Key)
		}
		byName[p.Key] = append(byName[p.Key], p)
	}
	d.values += len(given)
	for _, name := range names {
		f, first := field{name: name, schema: scalar(), of: blank}, byName[name][0]
		var values []any
		for _, p := range byName[name] {
			value, of := d.judge(name, p.text(), false)
			if p.Type == "file" {
				f.schema, of = apitool.Schema{"type": "string", "format": "binary"}, wanted
			}
			if p.isOn() && values == nil {
				f.of = of
			}
			if p.isOn() {
				f.of, values = max(f.of, of), append(values, value)
			}
		}
		if len(values) > 1 || strings.HasSuffix(name, "[]") {
			f.schema, f.value = apitool.Schema{"type": "array", "items": f.schema}, values
		} else if len(values) == 1 {
			f.value = values[0]
		}
		f.isRequired = d.describe(f.schema, name, f.value, f.of, string(first.Description)) && values != nil
		fields = append(fields, f)
	}
	return fields
}

func (d *draft) addInput(in string, f field) {
	if f.of == constant {
		d.constants[len(d.inputs)] = f.value
	}
	d.inputs = append(d.inputs, apitool.Input{Parameter: apitool.Parameter{Name: f.name, In: in}, Schema: f.schema, Required: f.isRequired})
}

// addHeaders returns the media type of the body, if one names it.
func (d *draft) addHeaders(headers pairs) (contentType string) {
	var others pairs
	for _, header := range headers {
		switch name := strings.ToLower(header.Key); {
		case !httpguts.ValidHeaderFieldName(name) || lexicon.Among(" content-length connection accept-encoding postman-token ", name):
		case name == "content-type":
			if value := d.resolve(header.text(), d.folder); !value.isOpen && !value.isSecret && header.isOn() && httpguts.ValidHeaderFieldValue(value.text) {
				contentType = value.text
			}
		case !d.addKey("header", header):
			others = append(others, header)
		}
	}
	for _, f := range d.fieldsOf(others) {
		d.addInput("header", f)
	}
	return contentType
}

func (d *draft) addAddress(address address) {
	written, _, _ := strings.Cut(address.written(), "#")
	written, rawQuery, _ := strings.Cut(written, "?")
	server, path, query := d.server(written)
	d.call.BaseURL = server
	d.addPath(path, address.Variable)
	if address.Query == nil {
		address.Query = pairsIn(rawQuery)
	}
	for _, p := range address.Query {
		if whole := d.resolve(p.Key, d.folder); p.Value == nil && p.isOn() && strings.Contains(whole.text, "=") && !whole.isSecret {
			query = append(query, pairsIn(whole.text)...) // One variable holds several.
		} else {
			query = append(query, p)
		}
	}
	var others pairs
	joint := "?"
	for _, p := range query {
		if p.Key = unescaped(p.Key); p.Value != nil {
			p.Value = unescaped(p.text())
		}
		if p.Value == nil && p.isOn() && switchWord().MatchString(p.Key) { // A switch, as in ?wsdl.
			d.call.Path, joint = d.call.Path+joint+p.Key, "&"
		} else if !d.addKey("query", p) {
			others = append(others, p)
		}
	}
	for _, f := range d.fieldsOf(others) {
		d.addInput("query", f)
	}
}

var switchWord = text.Pattern(`^[a-zA-Z][a-zA-Z_-]{0,23}$`)

func pairsIn(query string) (found pairs) {
	for part := range strings.SplitSeq(query, "&") {
		name, value, hasValue := strings.Cut(part, "=")
		if found = append(found, pair{Key: name}); hasValue {
			found[len(found)-1].Value = value
		}
	}
	return found
}

func unescaped(written string) string {
	if plain, err := url.QueryUnescape(written); err == nil {
		return plain
	}
	return written
}

// server parts an address into its server, if the collection tells that, and its path. A server that is
// a variable keeps its own path, unless that has an argument.
func (d *draft) server(written string) (server, path string, query pairs) {
	scheme, rest, hasScheme := strings.Cut(written, "://")
	if !hasScheme {
		rest = written
	}
	if server, path, _ = strings.Cut(rest, "/"); hasScheme {
		server = scheme + "://" + server
	}
	path = strings.TrimSuffix("/"+path, "/") + rest[len(strings.TrimSuffix(rest, "/")):]
	value := d.resolve(server, d.folder)
	server, ownQuery, _ := strings.Cut(value.text, "?")
	if !value.isSecret {
		query = pairsIn(ownQuery)
	}
	if !strings.Contains(server, "://") {
		typed, _ := weburl.FromTyped(strings.Split(server, "/")[0])
		server = map[bool]string{true: "http://", false: "https://"}[strings.HasPrefix(typed, "http:")] + server
	}
	if value.isOpen {
		d.openServers[variablePattern().FindString(value.text)] = true
	}
	host, base, _ := strings.Cut(server[strings.Index(server, "://")+3:], "/")
	origin := ""
	if parsed, err := url.Parse(server[:strings.Index(server, "://")+3] + host); err == nil && parsed.Host != "" && strings.HasPrefix(parsed.Scheme, "http") {
		if origin = parsed.Scheme + "://" + parsed.Host; parsed.User != nil {
			password, _ := parsed.User.Password()
			d.prose.Hide(cmp.Or(password, parsed.User.Username()))
			d.addScheme(apitool.Auth{Kind: "basic"})
		}
	}
	segments := strings.Split(strings.TrimRight(base, "/"), "/")
	if base = strings.TrimRight("/"+base, "/"); value.isSecret && base != "" {
		return origin, "/{{" + value.names[0] + "}}" + path, nil // All of it is the secret, as a webhook's is.
	} else if value.isSecret && !strings.Contains(host, "@") {
		origin = ""
	}
	for i := range segments {
		if origin == "" || strings.ContainsAny(segments[i], "{:") || d.isArgument(segments, i) {
			return origin, base + path, query
		}
	}
	return origin + base, path, query
}

var (
	pathVariable = text.Pattern(`^:([\w-]+)|\{\{\s*\$?([^{}]*?)\s*\}\}|\{([\w.-]+)\}`)
	fileEnding   = text.Pattern(`\.(?:json|xml|csv|pdf|html|php|txt)$`)
)

// addPath keeps each literal segment but those that stand for one record or may be a secret.
func (d *draft) addPath(path string, variables pairs) {
	segments, taken := strings.Split(strings.Replace(path, "//", "/", strings.Count(path[:min(2, len(path))], "//")), "/"), apitool.NameSet{}
	filled := slices.Clone(segments)
	d.values += len(segments)
	argument := func(f field) string {
		f.name = taken.Claim(f.name)
		d.addInput("path", f)
		return "{" + f.name + "}"
	}
	for i, segment := range segments {
		if d.isArgument(segments, i) {
			ending, resource := fileEnding().FindString(segment), lexicon.Words(segments[max(i-1, 0)])
			if len(resource) > 0 && !pathVariable().MatchString(segments[i-1]) && !d.isArgument(segments, i-1) {
				resource[len(resource)-1] = lexicon.Singular(lexicon.Last(resource))
			} else {
				resource = nil
			}
			f := field{name: lexicon.CamelCase(append(resource, "id")), schema: scalar(), of: doubtful}
			if id := strings.TrimSuffix(segment, ending); len(id) < 3 || strings.Trim(id, "0123456789") != "" {
				d.describe(f.schema, f.name, nil, doubtful, "")
				d.prose.Hide(strings.TrimSuffix(segment, ending))
			}
			filled[i] = argument(f) + ending
			continue
		}
		filled[i] = pathVariable().ReplaceAllStringFunc(segment, func(use string) string {
			parts := pathVariable().FindStringSubmatch(use)
			f, own := field{name: strings.ReplaceAll(parts[1]+parts[2]+parts[3], " ", "_"), schema: scalar()}, pair{Value: use}
			if at := slices.IndexFunc(variables, func(p pair) bool { return p.Key == parts[1] }); at >= 0 || parts[2] == "" {
				own = append(variables[max(at, 0):at+1:at+1], pair{})[0]
			}
			// An ordinary word in a path is as often an example as a constant.
			value, of := d.judge(f.name, own.text(), parts[2] == "")
			if of == constant && parts[2] != "" {
				return strings.Trim(value, "/")
			}
			if of == constant && !endsIn(f.name, " version ver v ") {
				value, of = "", doubtful
			}
			f.value, f.of = value, of
			d.describe(f.schema, f.name, value, of, string(own.Description))
			return argument(f)
		})
	}
	d.call.Path = strings.Join(filled, "/")
}

// isArgument judges a literal segment of a path.
func (d *draft) isArgument(segments []string, at int) bool {
	segment, previous := fileEnding().ReplaceAllString(unescaped(segments[at]), ""), ""
	if at > 0 {
		previous = segments[at-1]
	}
	isPrefix := previous == "" || lexicon.Among(" api rest ws ", strings.ToLower(previous)) || !lexicon.IsPlural(previous) && date().FindString(segment) == segment && strings.Contains(segment, "-")
	switch {
	case segment == "" || pathVariable().MatchString(segment):
		return false
	case isPrefix && (len(segment) <= 2 || date().FindString(segment) == segment), lexicon.IsVersion(segment):
		return false
	case isData(segment):
		return true
	}
	words, named := lexicon.Words(segment), strings.ToLower(strings.ReplaceAll(d.title, " ", ""))
	if len(words) == 0 || strings.Contains(named, words[0][:min(len(words[0]), 6)]) || len(words) > 1 && len(words) < 4 && lexicon.IsOrdinary(words[0]) {
		return false
	}
	// A person's name follows the kind of record, and a secret a word such as "invite".
	isLast := at == len(segments)-1 || !pathVariable().MatchString(segments[at+1])
	followsKind := lexicon.Among(" u users people profiles members accounts customers employees patients repos ", strings.ToLower(previous)) ||
		lexicon.Among(" invite invitation reset verify confirm activate unsubscribe magic share hook webhook join redeem ", lexicon.Singular(strings.ToLower(previous)))
	return followsKind && isLast && lexicon.MayBeToken(segment, true) || len(words) == 1 && len(segment) >= 20 && lexicon.MayBeToken(segment, false)
}
