package traffic

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"awr/internal/base/text"
)

// peopleResources are followed in a path by somebody's name.
const peopleResources = " u user users people person profile profiles member members account accounts author authors customer customers contact contacts employees patients orgs "

var (
	versionPattern     = text.Pattern(`^(v\d{1,2}(\.\d)?((alpha|beta)\d?)?|\d\.\d)$`)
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

// route is more wary of a path that was recorded than of one that an author wrote.
func (v values) route(address *url.URL, recorded bool) route {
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
		r.arguments = append(r.arguments, argument{name, value, value != "" && (afterBearer || mayBeToken(value, false))})
		return "{" + name + "}"
	}
	segments := strings.Split(strings.TrimPrefix(address.EscapedPath(), "/"), "/")
	for i, escaped := range segments {
		segment, _ := url.PathUnescape(escaped) // EscapedPath is always valid.
		ending := path.Ext(segment)
		if !among(" .json .xml .csv .pdf .html .php .txt ", ending) {
			ending = ""
		}
		stem, resource := strings.TrimSuffix(segment, ending), words(previous)
		rest := placeholderPattern().ReplaceAllString(stem, "")
		switch {
		case stem == "":
			continue
		case isPrefix(stem, previous):
			previous = "api"
			continue
		case rest != stem && (rest == "" || !v.isPrivate(rest)) && !v.isPrivate(strings.NewReplacer("{", "", "}", "").Replace(stem)):
			segments[i] = placeholderPattern().ReplaceAllStringFunc(segment, func(name string) string { return add(strings.Trim(name, "{}"), "") })
		case v.isArgument(stem, previous), mayBeToken(stem, afterBearer), recorded && mayBeChosen(stem, previous, r.endsInArgument && i+1 < len(segments) && isPlural(segments[i+1])):
			if previous == "api" {
				resource = nil
			} else if n := len(resource); n > 0 {
				resource[n-1] = singular(resource[n-1])
			}
			segments[i] = add(camelCase(append(resource, kindOfID(stem))), stem) + ending
		default:
			r.subject, r.endsInArgument, previous = append(r.subject, words(stem)...), false, stem
			afterBearer = afterBearer || bearsToken(stem)
			continue
		}
		if n := len(r.subject); n > 0 && !r.endsInArgument {
			r.subject[n-1] = singular(r.subject[n-1])
		}
		r.endsInArgument, previous = true, ""
	}
	r.template = "/" + strings.Join(segments, "/")
	r.shape = placeholderPattern().ReplaceAllString(r.template, "{}")
	return r
}

// isPrefix reports whether a segment is like "api" or "v2", which say nothing of an operation.
func isPrefix(segment, previous string) bool {
	isVersion := versionPattern().MatchString(segment) && !isPlural(previous) || previous == "api" && among(" 1 2 3 4 ", segment)
	return isVersion || among(" api apis rest ", segment)
}

func (v values) isArgument(segment, previous string) bool {
	switch {
	case among(commonWords+"oauth2 2fa s3 ec2 i18n l10n k8s ", strings.ToLower(segment)):
		return false
	case v.isPrivate(segment), segment[0] == '@', strings.ContainsFunc(segment, unicode.IsDigit):
		return true
	case previous == "api": // A resource's name may well be some field's value too.
		return v.isData(segment) && !isPlural(segment)
	}
	return v.isData(segment) || among(peopleResources, strings.ToLower(previous)) || slices.Contains(words(previous), "by") ||
		isPlural(previous) && v[capitalised(segment)] != 0
}

// routeWords are the views and actions that follow a resource in a path.
const routeWords = " active all archive archived autocomplete available check config content dashboard detail feed history latest lookup mine my overview password pending popular preview public read recent reset restore summary sync trash unread validate verify "

// mayBeChosen reports whether a segment stands where users put words of their own: after a kind
// of record or a search, or between an argument and a kind of record, as in /repos/OWNER/NAME/issues.
func mayBeChosen(segment, previous string, isBetween bool) bool {
	if among(commonWords+actionWords+routeWords, strings.ToLower(segment)) {
		return false
	}
	isForeign := strings.ContainsFunc(segment, func(r rune) bool { return r > unicode.MaxASCII })
	followsKind := isPlural(previous) || among(" search p ", previous)
	return isForeign || isBetween || followsKind && (!isPlural(segment) || previous == "search" && !among(commonWords, singular(segment)))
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
