package chat

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// nearLines is how far from a control the text and fields that belong to it may be listed.
const nearLines, formLines = 4, 30

var (
	elementStart  = text.Pattern(`\*?\[(\d+)\]\*?<([\w-]+)((?:"[^"\n]*"|[^>\n])*)>?`)
	attributeName = text.Pattern(`(?:^|\s)([\w-]+)=`)
	tags          = text.Pattern(`</?[a-zA-Z][^>]*>|/>`)
)

// element is an entry of a client's list, such as "[3]<button type=submit>Pay />", or a line of text.
type element struct {
	index, tag, text string
	attributes       map[string]string
}

func parseElements(list string) (elements []element) {
	plain := func(s string) string { return text.Line(tags().ReplaceAllString(s, " ")) }
	for line := range strings.Lines(list) {
		starts := elementStart().FindAllStringSubmatchIndex(line, -1)
		starts = append(starts, []int{len(line)})
		if before := plain(line[:starts[0][0]]); before != "" {
			elements = append(elements, element{text: before})
		}
		for i, at := range starts[:len(starts)-1] {
			elements = append(elements, element{line[at[2]:at[3]], strings.ToLower(line[at[4]:at[5]]), plain(line[at[1]:starts[i+1][0]]), parseAttributes(line[at[6]:at[7]])})
		}
	}
	return elements
}

// parseAttributes also takes values that have spaces and no quotes.
func parseAttributes(s string) map[string]string {
	s = strings.TrimSuffix(s, " /")
	attributes, names := map[string]string{}, append(attributeName().FindAllStringSubmatchIndex(s, -1), []int{len(s)})
	for i, at := range names[:len(names)-1] {
		attributes[strings.ToLower(s[at[2]:at[3]])] = strings.Trim(s[at[1]:names[i+1][0]], `"' `)
	}
	return attributes
}

func (e element) isField() bool {
	return e.tag == "textarea" || e.tag == "select" || e.tag == "input" && !slices.Contains([]string{"submit", "button", "image", "reset"}, e.attributes["type"])
}

func (e element) name() string {
	a := e.attributes
	if e.isField() {
		return cmp.Or(a["aria-label"], a["placeholder"], a["title"], e.text, a["name"])
	}
	return cmp.Or(a["aria-label"], e.text, a["value"], a["title"], a["alt"])
}

// key stays the same when a client numbers its elements anew.
func (e element) key() string {
	return cmp.Or(e.attributes["name"]+e.attributes["id"]+e.attributes["aria-label"]+e.attributes["placeholder"], e.index)
}

func elementKey(list, index string) string {
	for _, e := range parseElements(list) {
		if e.index == index {
			return e.key()
		}
	}
	return index
}

// previewOf describes an element by its own line and those before it, since a list has no forms.
func previewOf(list, index, pageURL string, entered map[string]string) *live.Preview {
	elements := parseElements(list)
	at := slices.IndexFunc(elements, func(e element) bool { return e.index == index })
	if at < 0 {
		return &live.Preview{}
	}
	e := elements[at]
	a := e.attributes
	p := &live.Preview{
		Role: cmp.Or(a["role"], e.tag), Name: e.name(), Text: e.text, IsField: e.isField(),
		Hints: strings.Join([]string{a["id"], a["class"], a["name"], a["src"], a["onclick"], a["onchange"]}, " "),
		Opens: a["role"] == "tab" || a["aria-expanded"] != "" || e.tag == "summary",
	}
	if e.tag == "a" && !strings.HasPrefix(a["href"], "javascript:") && a["href"] != "#" {
		p.Method = strings.ToUpper(cmp.Or(a["data-method"], http.MethodGet))
		p.Address, _ = weburl.NewResolver(pageURL, "").Resolve(a["href"])
	}
	var around []string
	for _, before := range elements[max(at-nearLines, 0):at] {
		if before.index == "" || strings.Contains(before.tag+before.attributes["role"], "dialog") {
			around = append(around, before.text)
		}
		p.InDialog = p.InDialog || strings.Contains(before.tag+before.attributes["role"], "dialog")
	}
	p.Around = strings.Join(around, " ")
	// Its form is the fields since the last button that follows a field.
	for i := at; i >= max(at-formLines, 0); i-- {
		if f := elements[i]; f.isField() {
			p.Fields = slices.Insert(p.Fields, 0, f.formValue(i == at, elements[max(i-1, 0)], entered))
		} else if i < at && f.tag == "button" && len(p.Fields) > 0 {
			break
		}
	}
	p.Submits = !p.IsField && p.Method == "" && len(p.Fields) > 0 && a["type"] != "button" && (e.tag == "button" || e.tag == "input")
	return p
}

func (e element) formValue(isTarget bool, before element, entered map[string]string) live.FormValue {
	a := e.attributes
	f := live.FormValue{
		Type: cmp.Or(a["type"], map[string]string{"textarea": "lines", "select": "select"}[e.tag], "text"), Name: cmp.Or(a["name"], a["id"]), Label: e.name(),
		Autocomplete: a["autocomplete"], Value: cmp.Or(entered[e.key()], a["value"]), Secret: a["type"] == "password", IsTarget: isTarget,
	}
	if f.Label == "" && before.index == "" {
		f.Label = before.text
	}
	if (f.Type == "checkbox" || f.Type == "radio") && a["checked"] != "true" {
		f.Label, f.Value = "", ""
	}
	return f
}
