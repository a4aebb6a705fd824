package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/text"
)

const (
	personalFields = " user username login handle nick nickname screen owner author assignee creator by account member customer email mail phone firstname lastname surname fullname display given family token secret password key cookie authorization session slug "
	// VocabularyFields have values that name parts of the API.
	VocabularyFields = " type typename kind object resource entity model collection table sort order orderby sortby field fields include expand select column columns action event method operation rel scope scopes permission permissions tab view icon status state "
	// CommonWords are structure wherever they stand.
	CommonWords = " id ids name title type kind status state data items item results result error errors message meta count total page limit offset cursor next previous " +
		"url email phone address user users account accounts profile settings me self current search list new all create update delete edit login logout signin signup register auth token session " +
		"api graphql value key text description date time price amount query sort filter content comments files orders products events groups members messages batch bulk invite export import " +
		"admin support billing info contact sales team default "
)

// LongestName is the length past which nothing is taken for a name.
const LongestName = 48

// longestPhrase is how much of a name is split into words.
const longestPhrase = 1024

// ActionWords end paths that name their own verb.
const ActionWords = " search login logout signin signup register create update delete cancel send submit upload download export import add remove approve copy move refresh "

// RouteWords are the views and actions that follow a resource in a path.
const RouteWords = " active all archive archived autocomplete available check config content dashboard detail feed history latest lookup mine my overview password pending popular preview public read recent reset restore summary sync trash unread validate verify "

// PeopleResources are followed in a path by somebody's name.
const PeopleResources = " u user users people person profile profiles member members account accounts author authors customer customers contact contacts employees patients orgs "

var version = text.Pattern(`^(v\d{1,2}(\.\d)?((alpha|beta)\d?)?|\d\.\d)$`)

// IsVersion recognises one in a path.
func IsVersion(segment string) bool { return version().MatchString(segment) }

// LooksLikeData tells IDs, addresses, numbers and tokens from the names that programmers choose.
func LooksLikeData(name string) bool {
	var digits, digitRuns, upper, lower int
	previous := ' '
	for i, r := range name {
		switch {
		case unicode.IsDigit(r):
			if digits++; !unicode.IsDigit(previous) {
				digitRuns++
			}
		case unicode.IsUpper(r):
			upper++
		case text.IsWordRune(r):
			lower++
		case !strings.ContainsRune("_-.$[]:", r) && (r != '@' || i > 0):
			return true
		}
		previous = r
	}
	isRandom := lower > 0 && upper >= 5 && upper*3 > lower
	return name == "" || len(name) > LongestName || digits > 3 || digitRuns > 1 || digits > 0 && upper+lower <= 1 || isRandom ||
		len(name) >= 24 && len(Words(name)) == 1
}

// IsPersonal reports whether a field of this name identifies or authenticates somebody.
func IsPersonal(field string) bool {
	parts := Words(field)
	if n := len(parts); n > 1 && Among(" name id ", parts[n-1]) {
		return Among(personalFields+"first last full ", parts[n-2])
	}
	return Among(personalFields, Singular(Last(parts))) && !Among(VocabularyFields+"groupby sortkey ", strings.Join(parts, ""))
}

// CredentialIn reports whether a header or a query parameter of this name holds a credential.
func CredentialIn(name string) bool {
	joined := strings.Join(Words(name), "")
	return slices.ContainsFunc([]string{"authorization", "apikey", "apitoken", "accesstoken", "accesskey", "authtoken", "privatetoken", "sessiontoken", "subscriptionkey"},
		func(ending string) bool { return strings.HasSuffix(joined, ending) })
}
