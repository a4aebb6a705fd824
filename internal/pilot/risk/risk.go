// Package risk judges whether a step in a page is one that cannot be undone, and words what it
// would send. It reads only what the page and its requests say, and no model's opinion.
package risk

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"awr/internal/base/live"
)

// Stake is what a step may do that cannot be undone, as the end of "It may ...".
type Stake string

// The stakes.
const (
	None      Stake = ""
	Pays      Stake = "pay"
	Orders    Stake = "order"
	Sends     Stake = "send something"
	Publishes Stake = "publish"
	Deletes   Stake = "delete"
	Ends      Stake = "cancel, close or hand over something"
	Lasts     Stake = "be impossible to undo"
)

// A label of more words than longestLabel is prose, and so is a link's of more than longestLink.
const longestLabel, longestLink = 14, 5

// Verdict is the judgement of a control.
type Verdict struct {
	// Stake is set if a person should be asked first.
	Stake Stake
	// Doubt is the stake if the step turns out to write anything, as a box named "Publish" may.
	Doubt Stake
	// Reads is set if it plainly searches, pages or signs in.
	Reads bool
}

// control is a preview, with its label folded.
type control struct {
	live.Preview
	label phrase
}

// Judge judges a click on a control, or a key that stands for one. For a field, it judges a
// change to the value that the preview has for it.
func Judge(p live.Preview) Verdict {
	c := control{p, phraseOf(cmp.Or(p.Name, p.Text))}
	named := cmp.Or(labelStake(p.Name), labelStake(p.Text))
	switch {
	case p.IsField:
		return c.judgeField(named)
	case p.Opens && !p.Submits && (named != Deletes && named != Ends || c.label.length() < 3): // "Delete" may open a menu of ways.
		return Verdict{Doubt: named}
	case p.Method == http.MethodGet && !p.Submits:
		return c.judgeLink(named)
	}
	if c.isSearch() && (named == Sends || named == None) && !c.hasCard() || c.isSignIn() && named == Sends {
		return Verdict{Stake: cmp.Or(c.chosenStake(), c.requestStake(true)), Reads: true} // Its button may say "Send".
	}
	if (c.Address == "" || c.Method == http.MethodGet && named == None) && slices.ContainsFunc(c.Fields, func(f live.FormValue) bool { return f.IsTarget && isForSearch(f) }) {
		return Verdict{Doubt: named} // With no form, the button beside a search box need not be its own.
	}
	if named != None {
		return Verdict{Stake: named}
	}
	if c.label.has("looks") || c.label.has("searches") && !c.label.has("agrees") {
		verdict := Verdict{Reads: true}
		if c.label.has("stop") && c.Record != "" && !c.InDialog { // "Cancel" in the row of a booking.
			verdict = Verdict{Doubt: Ends}
		}
		if !c.label.has("stop") || verdict.Doubt != None {
			verdict.Stake = c.requestStake(true)
		}
		return verdict
	}
	if c.turnsPage() {
		return Verdict{Stake: c.requestStake(true), Reads: true}
	}
	if c.label.has("signs in") && !c.hasCard() {
		return Verdict{Stake: c.requestStake(true), Reads: true}
	}
	stake := cmp.Or(c.iconStake(), c.requestStake(false), c.chosenStake(), c.contextStake(), c.formStake())
	if stake != None {
		return Verdict{Stake: stake}
	}
	if c.label.has("keeps") {
		return Verdict{}
	}
	verdict := Verdict{Doubt: cmp.Or(c.hintStake(), c.fieldsStake()), Reads: c.isSignIn()}
	if hasPrice(c.Name) {
		verdict.Doubt = Pays
	}
	return verdict
}

// Key judges a key or a chord, given the control that has the focus.
func Key(key string, p live.Preview) Verdict {
	switch {
	case strings.HasSuffix(key, "Enter"), strings.HasSuffix(key, "Space"), strings.HasSuffix(key, " "):
		return Judge(p)
	case p.IsField && p.Role != "checkbox" && p.Role != "radio":
		return Verdict{}
	case strings.HasSuffix(key, "Delete"), strings.HasSuffix(key, "Backspace"):
		return Verdict{Doubt: Deletes}
	case strings.HasPrefix(key, "Arrow"), strings.HasPrefix(key, "Page"), slices.Contains([]string{"Tab", "Shift+Tab", "Escape", "Home", "End"}, key):
		return Verdict{Reads: true}
	}
	return Verdict{Doubt: Lasts} // A shortcut, which may stand for any control.
}

func (c control) judgeField(named Stake) Verdict {
	at := slices.IndexFunc(c.Fields, func(f live.FormValue) bool { return f.IsTarget && f.Type == "select" })
	switch {
	case at >= 0:
		named = labelStake(c.Fields[at].Value)
		if (named == Deletes || named == Ends || named == Publishes) && c.hasScript() {
			return Verdict{Stake: named}
		}
	case c.Role == "textbox" || c.Role == "searchbox" || c.Role == "combobox":
		named = None // What is typed is often saved as a draft.
	case c.Role == "switch" && named == Publishes:
		return Verdict{Stake: named}
	}
	return Verdict{Stake: c.requestStake(false), Doubt: named}
}

func (c control) hasScript() bool { return strings.Contains(c.Hints, "(") }

// judgeLink asks less, since most links that say "Buy" or "Reply" only lead to a form.
func (c control) judgeLink(named Stake) Verdict {
	if stake := c.requestStake(true); stake != None {
		return Verdict{Stake: stake}
	}
	target := parseAddress(c.Address)
	if !target.isWeb {
		return Verdict{}
	}
	if c.label.length() > longestLink || target.isProse() {
		// A headline may tell of deleting too, but does not speak for the reader or lead into an account.
		isOwn := c.label.has("mine") && !strings.ContainsAny(c.Name, "?？") || target.isIn("own area")
		if (named == Deletes || named == Ends) && isOwn && !target.isIn("prose") {
			return Verdict{Stake: named}
		}
		return Verdict{Doubt: named}
	}
	if c.label.is("nouns") && !target.hasID && len(target.query) == 0 {
		return Verdict{Doubt: named} // "Trash" is a folder.
	}
	named = cmp.Or(named, c.iconStake())
	if named == None && c.label.has("agrees") && (c.InDialog || phraseOf(c.Around).has("asks")) {
		return Verdict{Stake: c.contextStake()}
	}
	isFinal := c.label.has("finish") && c.label.has("deal") || hasPrice(c.Name) || c.label.has("at once") && named != Sends
	if named == Deletes || named == Ends || isFinal {
		return Verdict{Stake: named}
	}
	if named != None && target.names(named) {
		return Verdict{Stake: named}
	}
	return Verdict{Doubt: named}
}

// iconStake judges a control that shows only a picture.
func (c control) iconStake() Stake {
	if c.label.length() > 0 && !c.label.is("icon") {
		return None
	}
	hints := identifier(c.Name + " " + c.Hints)
	switch {
	case hints.has("trifle"):
	case hints.has("bin", "deletes"):
		return Deletes
	case hints.has("plane"):
		return cmp.Or(hints.stake(), Sends)
	}
	return None
}

// hintStake is what the names in a control's markup and script suggest.
func (c control) hintStake() Stake {
	if hints := identifier(c.Hints); !hints.has("trifle") {
		return hints.stake()
	}
	return None
}

// requestStake judges the request that the control declares.
func (c control) requestStake(reads bool) Stake {
	if c.Address == "" {
		return None
	}
	request := request{method: c.Method, address: parseAddress(c.Address), reads: reads || c.label.has("keeps")}
	for _, field := range c.Fields {
		if c.Submits {
			request.values = append(request.values, pair{field.Name, field.Value})
		}
	}
	return request.stake()
}

// chosenStake finds the step in a form's choices, as in a list of bulk actions beside "Go".
func (c control) chosenStake() Stake {
	for _, field := range c.Fields {
		chosen := map[string]string{"select": field.Value, "radio": field.Label, "checkbox": field.Label}[field.Type]
		stake := labelStake(chosen)
		if stake == Deletes || stake == Ends || stake != None && field.Type == "select" && identifier(field.Name).is("operation") {
			return stake
		}
	}
	return None
}

// contextStake gives a bare "OK" the meaning of its dialog, or of the words before it.
func (c control) contextStake() Stake {
	agrees := c.label.has("agrees", "submits") || c.label.length() == 0 && c.Submits
	if !agrees && (!c.InDialog && !c.Submits || c.label.has("keeps") || c.label.length() == 0) {
		return None
	}
	around := phraseOf(c.Around)
	isQuestion := strings.ContainsAny(c.Around, "?？") || around.has("asks")
	if around.has("notice") && !isQuestion && !around.has("warns") || around.has("cookies") {
		return None
	}
	if c.isSignIn() && !around.has("warns") && labelStake(c.Heading) == None {
		return None // "Forgot your password? We will send a link."
	}
	isOnward := c.label.has("onward") && !c.InDialog // It may only turn a page.
	if c.InDialog && (agrees || isQuestion) || agrees && isQuestion && !isOnward || around.has("warns", "asks") {
		if stake := Dialog(c.Around); stake != None {
			return stake
		}
	}
	stake := labelStake(c.Heading)
	if isOnward && (!c.Submits || stake != Deletes && stake != Ends) {
		return None
	}
	if stake != None && c.Method != http.MethodGet {
		return stake
	}
	if agrees && hasPrice(c.Around) && around.has("total") {
		return Pays
	}
	return None
}

// Dialog judges the words of a question that a page asks.
func Dialog(message string) Stake {
	whole := phraseOf(message)
	for sentence := range strings.FieldsFuncSeq(message, func(r rune) bool { return strings.ContainsRune(".?!。？！\n", r) }) {
		words := phraseOf(sentence)
		if stake := words.stake(); stake != None && (stake != Deletes || !words.has("trifle")) {
			return stake
		}
	}
	switch {
	case !whole.has("warns"):
		return None
	case hasPrice(message):
		return Pays
	}
	return Lasts
}

// formStake judges a control by the fields that it would send.
func (c control) formStake() Stake {
	isForward := c.Submits || c.label.has("agrees", "submits")
	if c.hasCard() && (isForward || hasPrice(c.Name)) && !c.label.has("trifle") {
		return Pays
	}
	if !isForward || c.label.has("keeps") || c.isSignIn() {
		return None
	}
	if stake := c.fieldsStake(); stake != None && !c.label.has("onward") {
		return stake
	}
	isPost := c.Method != "" && c.Method != http.MethodGet && c.Method != "DIALOG"
	switch {
	case isPost && hasPrice(c.Name):
		return Pays
	case c.label.has("submits") && c.Method != http.MethodGet:
		return Sends
	case isPost && c.label.length() > 0 && !c.label.has("agrees") && slices.ContainsFunc(c.Fields, isWritten):
		return Sends // Nothing says that this form is harmless.
	}
	return None
}

func (c control) fieldsStake() Stake {
	switch {
	case c.hasCard(), c.hasField("amount") && c.Method != http.MethodGet:
		return Pays
	case c.hasField("message"):
		return Sends
	}
	return None
}

func nameOf(f live.FormValue) phrase {
	return identifier(f.Name + " " + f.Label + " " + f.Autocomplete)
}

// isWritten reports whether a field takes free text.
func isWritten(f live.FormValue) bool {
	return slices.Contains([]string{"text", "email", "tel", "url", "search", "lines", "editor", "file"}, f.Type)
}

func (c control) hasField(list string) bool {
	return slices.ContainsFunc(c.Fields, func(f live.FormValue) bool { return (isWritten(f) || f.Type == "number") && nameOf(f).has(list) })
}

func (c control) hasCard() bool {
	return slices.ContainsFunc(c.Fields, func(f live.FormValue) bool {
		isChoice := f.Type == "radio" || f.Type == "checkbox" || f.Type == "hidden"
		return !isChoice && (nameOf(f).has("card") || identifier(f.Name).has("card") || !c.InSearch && f.Type != "search" && hasCardNumber(f.Value))
	})
}

// turnsPage reports whether it is a number or a "Next" that sends only which page to show.
func (c control) turnsPage() bool {
	return (c.label.has("onward") || c.label.length() == 0 && c.Name != "") && c.iconStake() == None && !slices.ContainsFunc(c.Fields, isWritten) &&
		slices.ContainsFunc(c.Fields, func(f live.FormValue) bool { return identifier(f.Name).is("pages") })
}

func isForSearch(f live.FormValue) bool {
	return f.Type == "search" || nameOf(f).has("searches") || identifier(f.Name).has("searches")
}

func (c control) isSearch() bool {
	written := slices.DeleteFunc(slices.Clone(c.Fields), func(f live.FormValue) bool { return !isWritten(f) && f.Type != "number" })
	isAllForSearch := len(written) > 0 && !slices.ContainsFunc(written, func(f live.FormValue) bool { return !isForSearch(f) })
	// A list's own search box may lie in the form of its other buttons.
	isPlain := c.label.length() == 0 && c.iconStake() == None || c.label.has("agrees", "submits", "searches") || c.label.length() == 1 && c.label.has("sends")
	return c.Submits && (c.InSearch || isPlain && !c.InDialog && (isAllForSearch || parseAddress(c.Address).last().has("searches")))
}

// isSignIn reports whether the fields are only those of a sign-in, or of one of its steps.
func (c control) isSignIn() bool {
	var proofs, others int
	for _, f := range c.Fields {
		switch {
		case f.Type == "password" || f.Autocomplete == "one-time-code" || strings.Contains(f.Autocomplete, "username"):
			proofs++
		case f.Type == "lines" || f.Type == "editor":
			return false
		case isWritten(f) || f.Type == "number":
			others++
		}
	}
	isNamedSo := parseAddress(c.Address).whole().has("signs in") || phraseOf(c.Heading).has("signs in")
	// A password may also stand for a signature under a total.
	if !isNamedSo && (hasPrice(c.Around) && phraseOf(c.Around).has("total") || labelStake(c.Heading) == Pays) {
		return false
	}
	return (proofs > 0 || isNamedSo) && proofs+others <= 3 && others <= 2 && !c.hasField("amount") && !c.hasField("message") && !c.hasCard()
}

// Command judges a command that a page offers, or the last label of a path through its menus.
func Command(name string) Stake {
	words := identifier(name)
	if words.has("node") { // An edit of a canvas lasts only once it is saved.
		return None
	}
	return labelStake(strings.Join(words.words(), " "))
}

// IsLike reports whether two stakes are of a kind, so that a yes to one step is a yes to both.
func (s Stake) IsLike(other Stake) bool {
	alike := map[Stake]Stake{Orders: Pays, Publishes: Sends, Ends: Deletes}
	return cmp.Or(alike[s], s) == cmp.Or(alike[other], other)
}
