package postman

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/text"
)

// nature is what a value in a request is taken for.
type nature int

const (
	// constant is kept, and sent unless a call gives another.
	constant nature = iota
	// blank is empty, or only names its type.
	blank
	// sample is plainly an example, such as a sentence, an amount or an address.
	sample
	// doubtful may be a constant or personal.
	doubtful
	// wanted is a variable with no value, and private is a credential.
	wanted
	private
)

const (
	// settingWords end the names of values that say how an API is spoken to.
	settingWords = " version ver v revision action soapaction method op operation cmd command function procedure jsonrpc format output alt " +
		"type kind class category mode scope scopes prefer accept encoding charset language lang locale with user-agent x-amz-target control protocol service module beta "
	// shapingWords end those that shape a reply.
	shapingWords = " fields field include expand embed select sort order orderby direction limit size count page offset top skip depth view prop list projection results units "
	// textWords end those that a person types.
	textWords = " q u p pw query search term keyword keywords name title text message subject body description comment note label tag city address id ids uuid ref amount price "
)

var (
	typeName   = text.Pattern(`^<[\w -]+>$`)
	date       = text.Pattern(`(?:19|20)\d\d-?(?:0\d|1[0-2])(?:-?[0-3]\d)?`)
	longNumber = text.Pattern(`\d{5}|\d{3}[ .-]\d{3}`)
	plainWord  = text.Pattern(`^[A-Za-z][\w.:/+-]{0,63}$`)
)

// identifies recognises an email address, a long number, a key and an address that may hold one.
func identifies(value string) bool {
	runs := strings.FieldsFunc(value, func(r rune) bool { return !text.IsWordRune(r) })
	return strings.ContainsAny(value, "@?") || longNumber().MatchString(date().ReplaceAllString(value, "")) || len(value) > 300 ||
		slices.ContainsFunc(runs, lexicon.LooksLikeKey)
}

func isOrdinary(value string) bool {
	words := lexicon.Words(value)
	return len(words) > 0 && !strings.Contains(value, " ") && !slices.ContainsFunc(words, func(word string) bool {
		return !lexicon.IsOrdinary(word) && !lexicon.Among(" open closed any none asc desc on off yes no json xml csv full ", word)
	})
}

// isFixedToken recognises what some servers want in place of a token against forgery.
func isFixedToken(value string) bool {
	return lexicon.Among(" no-check nocheck fetch ", strings.ToLower(value))
}

func endsIn(name, list string) bool {
	return lexicon.Among(list, lexicon.Last(lexicon.Words(name))) || lexicon.Among(list, strings.ToLower(name))
}

// judge fills in a value's variables, and says what it is. In a record, as a JSON body is, only a
// setting is a constant: any other word there is what the call is about.
func (d *draft) judge(name, written string, inRecord bool) (string, nature) {
	value := d.resolve(written, d.folder)
	isSetting := endsIn(name, settingWords) || slices.ContainsFunc(value.names, func(name string) bool { return endsIn(name, settingWords) })
	isPersonal := lexicon.IsPersonal(name) || endsIn(name, textWords)
	isList := endsIn(name, " scope scopes accept prefer language user-agent control ")
	switch v := value.text; {
	case v == "" || typeName().MatchString(v):
		return "", blank
	case (v == "true" || v == "false") && inRecord:
		return "", doubtful
	case v == "true" || v == "false" || isFixedToken(v):
		return v, constant
	case value.isSecret || isSecretName(name):
		d.prose.Hide(v)
		return "", private
	case value.isOpen || strings.HasPrefix(v, "YOUR"):
		return "", wanted
	case identifies(v):
	case isSetting && !isPersonal && (isList || !strings.Contains(v, " ")):
		return v, constant
	case !inRecord && !isPersonal && (isOrdinary(v) || endsIn(name, shapingWords) && strings.ContainsAny(v, ",_-.:*0123456789")):
		return v, constant
	case !isPersonal && plainWord().MatchString(v) && !strings.Contains(v, "://"):
		return "", doubtful
	}
	if len(value.names) > 0 || !inRecord {
		return "", doubtful
	}
	return "", sample
}

// describe says in an argument's schema what became of its value, and reports whether a call must give it.
func (d *draft) describe(schema apitool.Schema, name string, value any, of nature, description string) (isRequired bool) {
	switch of {
	case constant:
		schema["default"] = value
	case doubtful:
		d.doubtful[cmp.Or(name, "body")], description = true, strings.TrimSpace("The collection's value was not kept, as it may be personal. "+description)
	default:
	}
	if description != "" {
		schema["description"] = d.prose.Clean(description)
	}
	return of >= doubtful || of == blank && strings.HasPrefix(strings.ToLower(description), "(required)")
}

// isData recognises a segment of a path, or a key, that stands for one record.
func isData(word string) bool {
	digits := 0
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	if digits < 4 && len(word) < 20 && numberedWord().MatchString(word) {
		return false
	}
	return strings.Index(word, "@") > 0 || strings.HasPrefix(word, "~") || digits > 0 && digits == len(word) || digits > 4 || lexicon.LooksLikeKey(word) ||
		digits > 1 && len(word) >= 8 && len(digitRun().FindAllString(word, 3)) == 3
}

var (
	digitRun = text.Pattern(`\d+`)
	// numberedWord matches the likes of v1p1beta1 and authorise3ds2.
	numberedWord = text.Pattern(`^(?:v\d|[A-Za-z][a-z]{5})[a-zA-Z\d]*$`)
)
