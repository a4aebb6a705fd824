package risk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"awr/internal/base/live"
	"awr/internal/base/schema"
	"awr/internal/base/text"
)

// mostValues bounds the work on one request.
const mostValues = 500

type pair struct{ name, value string }

// address is a URL in the parts that say what it does.
type address struct {
	isWeb bool
	host  string
	// segments are those of the path, without IDs.
	segments []phrase
	hasID    bool
	query    []pair
}

var ids = text.Pattern(`^[\pL_-]{0,4}\d[\w-]*$|^[0-9a-fA-F-]{16,}$`)

func parseAddress(raw string) (a address) {
	parsed, err := url.Parse(raw)
	if err != nil {
		return a
	}
	a.isWeb, a.host, a.query = parsed.Scheme != "mailto" && parsed.Scheme != "tel", parsed.Hostname(), pairsOf(parsed.Query())
	for segment := range strings.SplitSeq(parsed.Path, "/") {
		if ids().MatchString(segment) {
			a.hasID = true
		} else if extension := path.Ext(segment); segment != "" && slices.Contains([]string{".php", ".do", ".jsp", ".asp", ".aspx", ".cgi", ".json", ".html", ".htm", ""}, extension) {
			a.segments = append(a.segments, identifier(strings.TrimSuffix(segment, extension)))
		} else if segment != "" {
			a.segments = append(a.segments, identifier(segment))
		}
	}
	return a
}

func pairsOf(values url.Values) (pairs []pair) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			pairs = append(pairs, pair{name, value})
		}
	}
	return pairs[:min(len(pairs), mostValues)]
}

// fromEnd returns a segment, where 0 is the last.
func (a address) fromEnd(n int) phrase {
	if n >= len(a.segments) {
		return phraseOf("")
	}
	return a.segments[len(a.segments)-1-n]
}

func (a address) last() phrase { return a.fromEnd(0) }

func (a address) whole() phrase {
	var words []string
	for _, segment := range a.segments {
		words = append(words, segment.words()...)
	}
	return phraseOf(strings.Join(words, " "))
}

func (a address) isIn(list string) bool {
	label, _, _ := strings.Cut(a.host, ".")
	return phraseOf(label).is(list) || slices.ContainsFunc(a.segments, func(segment phrase) bool { return segment.is(list) })
}

// isProse reports whether it is that of an article or a manual, whatever that is about.
func (a address) isProse() bool { return a.isIn("prose") || a.last().length() > 3 }

// names reports whether it has a stake's verb, and something to apply it to.
func (a address) names(stake Stake) bool {
	return (a.hasID || slices.ContainsFunc(a.query, func(p pair) bool { return identifier(p.name).has("id") })) && !a.last().is("nouns") && a.last().length() == 1 && a.last().stake() == stake
}

type request struct {
	method string
	address
	values []pair
	// reads is set if the step plainly only reads, so that a mere noun in the address says nothing.
	reads bool
}

func requestOf(held live.Held) request {
	return request{method: held.Method, address: parseAddress(held.URL), values: valuesIn(held.Body)}
}

// Address judges a visit to an address.
func Address(raw string) Stake {
	return request{method: http.MethodGet, address: parseAddress(raw)}.stake()
}

// Request judges a request that a step with this verdict has made.
func Request(held live.Held, verdict Verdict) Stake {
	r := requestOf(held)
	r.reads = verdict.Reads
	if stake := r.stake(); stake != None || !r.writes() {
		return stake
	}
	return verdict.Doubt
}

// Writes reports whether a request may change something that a person cares about.
func Writes(held live.Held) bool { return requestOf(held).writes() }

func (r request) isGet() bool {
	return r.method == http.MethodGet || r.method == http.MethodHead || r.method == http.MethodOptions
}

func (r request) writes() bool {
	return !r.isGet() && !r.isIn("telemetry") && !r.isQuery()
}

// isQuery reports whether it only reads, although it may be a POST.
func (r request) isQuery() bool {
	last := r.last().words()
	return len(last) > 0 && (phraseOf(last[0]).is("reads") || phraseOf(last[len(last)-1]).is("reads")) ||
		slices.ContainsFunc(r.values, func(p pair) bool { return p.name == "query" && graphQuery().MatchString(p.value) })
}

var (
	graphQuery    = text.Pattern(`^\s*(query\b|\{)`)
	graphMutation = text.Pattern(`^\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)`)
)

func (r request) stake() Stake {
	isTrifle := r.whole().has("trifle") || r.last().has("signs in")
	switch {
	case r.method == http.MethodDelete && !isTrifle:
		return Deletes
	case r.isGet():
		return r.visitStake()
	case slices.ContainsFunc(r.values, func(p pair) bool { return identifier(p.name).has("card", "number") && hasCardNumber(p.value) }):
		return Pays
	case !isTrifle && onlyLosses(r.last()) != None:
		return onlyLosses(r.last())
	case r.isIn("telemetry"), isTrifle && r.last().stake() != Pays && r.last().stake() != Orders:
		return r.operationStake(false)
	}
	stake := r.operationStake(true)
	if stake != None || r.isQuery() {
		return stake
	}
	isPaged := slices.ContainsFunc(slices.Concat(r.values, r.query), func(p pair) bool { return identifier(p.name).is("pages") })
	return routeStake(r.last(), r.fromEnd(1), r.method == http.MethodPost && !r.reads && !isPaged)
}

// routeStake judges the name of an endpoint, and with byNoun takes a POST to "orders" for an order.
func routeStake(last, before phrase, byNoun bool) Stake {
	if last.has("code", "signs in") || before.has("signs in") || last.length() > 4 {
		return None
	}
	if last.is("stop") && (before.is("collection") || before.has("holding")) {
		return Ends
	}
	if last.is("creates") || last.is("stop") || last.is("holding") && before.stake() != None {
		last = phraseOf(strings.Join(slices.Concat(last.words(), before.words()), " "))
	}
	noun := phraseOf(string(last.without("creates")))
	if last.length() > 1 && last.has("writes text") && last.has("collection") && !last.has("reads") && !last.has("deletes") {
		return Sends
	}
	if last.is("collection") || last.is("nouns") {
		if !byNoun || !last.is("collection") {
			return None
		}
	} else if stake := last.stake(); stake != None {
		return stake
	}
	switch {
	case !byNoun || !noun.is("collection"):
		return onlyLosses(before)
	case noun.has("deal"), noun.has("money"):
		return Orders
	case noun.has("stop", "holding"):
		return Ends
	}
	return Sends
}

// onlyLosses judges a segment that is a bare verb of deleting or closing.
func onlyLosses(segment phrase) Stake {
	if stake := segment.stake(); segment.length() == 1 && (stake == Deletes || stake == Ends) && !segment.is("nouns") {
		return stake
	}
	return None
}

// visitStake judges a GET, which does harm only on a careless site.
func (r request) visitStake() Stake {
	if r.isIn("telemetry") || r.whole().has("trifle", "signs in") {
		return None
	}
	if stake := r.operationStake(false); stake != None || r.isProse() && !r.hasID || r.last().length() > 3 {
		return stake
	}
	last := r.last()
	if last.is("stop") || last.is("finish") {
		last = phraseOf(strings.Join(slices.Concat(last.words(), r.fromEnd(1).words()), " "))
		if r.last().is("stop") && r.hasID {
			return Ends
		}
	}
	switch stake := last.stake(); {
	case last.is("nouns"), last.has("looks", "reads"):
		return None
	case stake == Deletes, stake == Ends:
		return stake
	case stake == Orders && last.has("finish") && !last.has("landing"):
		return stake
	case (r.hasID || len(r.query) > 0) && last.is("commits"):
		return stake
	}
	return onlyLosses(r.fromEnd(1))
}

// operationStake finds a verb among the values, as in action=delete or a GraphQL mutation.
func (r request) operationStake(isWrite bool) Stake {
	for _, p := range slices.Concat(r.query, r.values) {
		if match := graphMutation().FindStringSubmatch(p.value); match != nil && !identifier(match[1]).has("trifle") {
			if stake := routeStake(identifier(match[1]), phraseOf(""), true); stake != None {
				return stake
			}
		}
		name, value := identifier(p.name), identifier(p.value[:min(len(p.value), 200)])
		switch {
		case r.isIn("telemetry") || r.whole().has("trifle") || value.has("trifle", "code"):
		case name.is("operation") && value.length() <= 4 && !value.is("nouns") && !value.is("collection") && !value.has("reads"):
			isFilter := name.is("filters")
			if stake := value.stake(); stake != None && (isWrite && (!isFilter || !r.reads) || !isFilter && (stake == Deletes || stake == Ends || value.is("commits"))) {
				return stake
			}
		case onlyLosses(name) != None && !slices.Contains([]string{"", "0", "false", "no", "null"}, p.value):
			return onlyLosses(name)
		}
	}
	return None
}

var multipartValue = text.Pattern(`(?s); name="([^"]*)"\r\n\r\n(.*?)\r\n--`)

// valuesIn reads a body as JSON or a form.
func valuesIn(body string) (values []pair) {
	decoded, err := schema.Parse([]byte(body))
	switch {
	case body == "":
	case strings.ContainsAny(body[:1], "{[") && err == nil:
		schema.Walk("", decoded, func(name string, value any) {
			switch value.(type) {
			case string, json.Number, bool, nil:
				if len(values) < mostValues {
					values = append(values, pair{name, fmt.Sprint(cmp.Or(value, any("null")))})
				}
			}
		})
	case strings.HasPrefix(body, "--"):
		for _, match := range multipartValue().FindAllStringSubmatch(body, mostValues) {
			values = append(values, pair{match[1], match[2]})
		}
	case strings.Contains(body, "="):
		form, _ := url.ParseQuery(body) // It keeps the pairs that are well formed.
		values = pairsOf(form)
	default:
		values = []pair{{"body", body}}
	}
	return values
}
