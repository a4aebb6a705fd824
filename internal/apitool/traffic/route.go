package traffic

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
)

var (
	placeholderPattern = text.Pattern(`\{[\pL\d_.-]+\}`)
)

// route is a path with its values taken out.
type route struct {
	// template has a {name} for each argument, and shape only the braces.
	template, shape string
	arguments       []argument
	// subject is the words that say what the path is about.
	subject        []string
	endsInArgument bool
}

// argument is a value that a request sent, with its name there.
type argument struct {
	name, value string
	mayBeSecret bool
}

func (v values) route(address *url.URL) route {
	var (
		r        route
		previous string
		// afterBearer is set once the path has had a word such as "invite".
		afterBearer bool
		taken       = map[string]int{}
	)
	add := func(name, value string) string {
		if taken[name]++; taken[name] > 1 {
			name += strconv.Itoa(taken[name])
		}
		r.arguments = append(r.arguments, argument{name, value, value != "" && (afterBearer || lexicon.MayBeToken(value, false))})
		return "{" + name + "}"
	}
	segments := strings.Split(strings.TrimPrefix(address.EscapedPath(), "/"), "/")
	for i, escaped := range segments {
		segment, _ := url.PathUnescape(escaped) // EscapedPath is always valid.
		ending := path.Ext(segment)
		if !lexicon.Among(" .json .xml .csv .pdf .html .php .txt ", ending) {
			ending = ""
		}
		stem, resource := strings.TrimSuffix(segment, ending), lexicon.Words(previous)
		rest := placeholderPattern().ReplaceAllString(stem, "")
		switch {
		case stem == "":
			continue
		case isPrefix(stem, previous):
			previous = "api"
			continue
		case rest != stem && (rest == "" || !v.isPrivate(rest)) && !v.isPrivate(strings.NewReplacer("{", "", "}", "").Replace(stem)):
			segments[i] = placeholderPattern().ReplaceAllStringFunc(segment, func(name string) string { return add(strings.Trim(name, "{}"), "") })
		case v.isArgument(stem, previous), lexicon.MayBeToken(stem, afterBearer), mayBeChosen(stem, previous, r.endsInArgument && i+1 < len(segments) && lexicon.IsPlural(segments[i+1])):
			if previous == "api" {
				resource = nil
			} else if n := len(resource); n > 0 {
				resource[n-1] = lexicon.Singular(resource[n-1])
			}
			segments[i] = add(lexicon.CamelCase(append(resource, kindOfID(stem))), stem) + ending
		default:
			r.subject, r.endsInArgument, previous = append(r.subject, lexicon.Words(stem)...), false, stem
			afterBearer = afterBearer || lexicon.BearsToken(stem)
			continue
		}
		if n := len(r.subject); n > 0 && !r.endsInArgument {
			r.subject[n-1] = lexicon.Singular(r.subject[n-1])
		}
		r.endsInArgument, previous = true, ""
	}
	r.template = "/" + strings.Join(segments, "/")
	r.shape = placeholderPattern().ReplaceAllString(r.template, "{}")
	return r
}

// isPrefix reports whether a segment is like "api" or "v2", which say nothing of an operation.
func isPrefix(segment, previous string) bool {
	isNumbered := lexicon.IsVersion(segment) && !lexicon.IsPlural(previous) || previous == "api" && lexicon.Among(" 1 2 3 4 ", segment)
	return isNumbered || lexicon.Among(" api apis rest ", segment)
}

func (v values) isArgument(segment, previous string) bool {
	switch {
	case lexicon.Among(lexicon.CommonWords+"oauth2 2fa s3 ec2 i18n l10n k8s ", strings.ToLower(segment)):
		return false
	case v.isPrivate(segment), segment[0] == '@', strings.ContainsFunc(segment, unicode.IsDigit):
		return true
	case previous == "api": // A resource's name may well be some field's value too.
		return v.isData(segment) && !lexicon.IsPlural(segment)
	}
	return v.isData(segment) || lexicon.Among(lexicon.PeopleResources, strings.ToLower(previous)) || slices.Contains(lexicon.Words(previous), "by") ||
		lexicon.IsPlural(previous) && v[lexicon.Capitalised(segment)] != 0
}

// mayBeChosen reports whether a segment stands where users put words of their own: after a kind
// of record or a search, or between an argument and a kind of record, as in /repos/OWNER/NAME/issues.
func mayBeChosen(segment, previous string, isBetween bool) bool {
	if lexicon.Among(lexicon.CommonWords+lexicon.ActionWords+lexicon.RouteWords, strings.ToLower(segment)) {
		return false
	}
	isForeign := strings.ContainsFunc(segment, func(r rune) bool { return r > unicode.MaxASCII })
	followsKind := lexicon.IsPlural(previous) || lexicon.Among(" search p ", previous)
	return isForeign || isBetween || followsKind && (!lexicon.IsPlural(segment) || previous == "search" && !lexicon.Among(lexicon.CommonWords, lexicon.Singular(segment)))
}

func kindOfID(value string) string {
	switch {
	case strings.Index(value, "@") > 0:
		return "email"
	case strings.HasPrefix(value, "+"):
		return "phone"
	}
	return "id"
}
