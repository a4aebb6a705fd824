// Package postman makes a tool of each request in a Postman collection. It keeps the constants that
// a request needs, and none of its credentials or personal values.
package postman

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/apitool/traffic"
	"awr/internal/base/text"
	"awr/output"
)

const (
	deepestFolder = 32
	// mostNamed is how many arguments a warning names.
	mostNamed = 30
)

type reader struct {
	source *apitool.Source
	// environment has the variables that come before those of any folder.
	environment map[string]pair
	prose       lexicon.Prose
	// doubtful are the arguments that are required because their values could not be judged.
	doubtful map[string]bool
	// openServers are the variables with no value that stand for one.
	openServers map[string]bool

	budget               apitool.Budget
	items, values, bytes int
}

// folder is what a request inherits.
type folder struct {
	outer     *folder
	tags      []string
	variables map[string]pair
	auth      *auth
	keepsBody bool
}

// Read imports a collection, with the variables of an environment if that is not nil.
func Read(data, environment []byte) (*apitool.Source, error) {
	var file struct {
		item
		Info       struct{ Name string }
		Collection json.RawMessage
	}
	err := json.Unmarshal(data, &file)
	if err == nil && file.Item == nil && file.Collection != nil { // As Postman's own API wraps it.
		err = json.Unmarshal(file.Collection, &file)
	}
	if err != nil || file.Item == nil {
		why := "it has no list at item"
		if err != nil {
			why = traffic.Fault(err)
		}
		return nil, output.Usage.Errorf("cannot read the Postman collection: %s", why).WithHint("Export it again as Collection v2.1.")
	}
	r := reader{source: &apitool.Source{Kind: "postman"}, doubtful: map[string]bool{}, openServers: map[string]bool{}}
	if err := r.readEnvironment(environment); err != nil {
		return nil, err
	}
	if err := r.readFolder(file.item, "", r.enter(&folder{}, file.item)); err != nil {
		return nil, err
	}
	r.source.Title = r.prose.Clean(file.Info.Name)
	r.name()
	if names := slices.Sorted(maps.Keys(r.openServers)); len(names) > 1 {
		r.warn("The servers %s have no value, and one base URL would stand for them all. Give them in an environment.", text.Clip(strings.Join(names, ", "), 300))
	}
	if names := slices.Sorted(maps.Keys(r.doubtful)); len(names) > 0 {
		if len(names) > mostNamed {
			names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
		}
		r.warn("These are required arguments, since their values could be constants or personal, and were not kept: %s.", r.prose.Clean(strings.Join(names, ", ")))
	}
	return r.source, nil
}

func (r *reader) warn(format string, args ...any) {
	r.source.Warnings = append(r.source.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) enter(outer *folder, own item) *folder {
	inner := &folder{outer, outer.tags, r.declare(own.Variable), own.Auth.or(outer.auth), outer.keepsBody}
	if keeps := own.ProtocolProfileBehavior.DisableBodyPruning; keeps != nil {
		inner.keepsBody = *keeps
	}
	r.hideAuth(own.Auth, inner)
	return inner
}

func (r *reader) checkLimits() error {
	const mostBytes = 100 << 20
	if r.values > apitool.MostValues || r.bytes > mostBytes {
		return apitool.TooLarge("the requests and replies hold more than %d million values or %d MB", apitool.MostValues/1_000_000, mostBytes>>20)
	}
	return cmp.Or(apitool.CheckOperations(r.items), r.budget.Err())
}

func (r *reader) readFolder(parent item, place string, in *folder) error {
	r.items += len(parent.Item)
	for i, raw := range parent.Item {
		if err := r.checkLimits(); err != nil {
			return err
		}
		parent.Item[i] = nil // Otherwise each level of folders would hold a copy of all below it.
		var own item
		place := fmt.Sprintf("%sitem[%d]", place, i)
		switch err := json.Unmarshal(raw, &own); {
		case err != nil:
			r.warn("Skipped %s: %s.", place, traffic.Fault(err))
		case own.Item != nil && len(in.tags) < deepestFolder:
			inner := r.enter(in, own)
			inner.tags = append(slices.Clip(in.tags), own.Name)
			if err := r.readFolder(own, place+".", inner); err != nil {
				return err
			}
		case own.Request.URL.written() == "":
			r.warn("Skipped %s: it has no request with a URL.", place)
		default:
			if err := r.readRequest(own, r.enter(in, own)); err != nil {
				r.warn("Skipped %s: %v.", place, err)
			}
		}
	}
	return r.checkLimits()
}

// draft is a tool in the making.
type draft struct {
	*reader
	*folder
	// title is the request's name, whose words are no secret.
	title  string
	call   apitool.HTTP
	inputs []apitool.Input
	// constants are those of the inputs, by their places in that list.
	constants map[int]any
	keys      []apitool.Auth
}

func (r *reader) readRequest(own item, in *folder) error {
	request := own.Request
	d := &draft{reader: r, folder: in, title: own.Name, constants: map[int]any{}}
	if lexicon.IsAddress(own.Name) {
		d.title = ""
	}
	if d.call.Method = strings.ToUpper(cmp.Or(request.Method, http.MethodGet)); strings.Trim(d.call.Method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return fmt.Errorf("%q is no HTTP method", text.Clip(request.Method, 20))
	}
	r.hideAuth(request.Auth, in)
	described := request.Auth.or(in.auth)
	d.addAuth(described)
	d.addAddress(request.URL)
	contentType := d.addHeaders(append(request.Header, request.Headers...))
	if len(d.keys) > 0 {
		d.call.Secure([][]apitool.Auth{d.keys})
	} else if described != nil && described.kind == "noauth" && in.outer.auth != nil && in.outer.auth.kind != "noauth" { // An exception, as a sign-in is.
		d.call.Auth = &apitool.Auth{Kind: "none"}
	}
	tool, err := d.withBody(request.Body, contentType)
	if err != nil {
		return err
	}
	for at, value := range d.constants {
		setDefault(tool, tool.HTTP.Parameters[at].Argument, value)
	}
	var replies []string
	for _, response := range own.Response {
		if r.values += apitool.CountJSONValues([]byte(response.Body)); response.Code < http.StatusMultipleChoices && r.checkLimits() == nil {
			replies = append(replies, response.Body)
		}
	}
	tool.Output = traffic.ReplySchema(replies, &r.prose)
	tool.Summary, tool.Description, tool.Tags = d.title, string(cmp.Or(request.Description, own.Description)), slices.Clone(in.tags)
	r.budget.AddTool(tool)
	r.source.Tools = append(r.source.Tools, tool)
	return nil
}

func setDefault(tool *apitool.Tool, argument string, value any) {
	if tool.HTTP.Defaults == nil {
		tool.HTTP.Defaults = map[string]any{}
	}
	tool.HTTP.Defaults[argument] = value
}

// name cleans what the author wrote, now that all credentials are known, and names the tools by it.
// Namesakes get their folder's name too.
func (r *reader) name() {
	cleaned, counts, taken := map[string]string{}, map[string]int{}, apitool.NameSet{}
	clean := func(written string) string {
		if _, isDone := cleaned[written]; !isDone {
			cleaned[written] = r.prose.Clean(written)
		}
		return cleaned[written]
	}
	for _, tool := range r.source.Tools {
		tool.Summary, tool.Description = clean(tool.Summary), clean(tool.Description)
		for i, tag := range tool.Tags {
			tool.Tags[i] = clean(tag)
		}
		if !text.HasWord(tool.Summary) {
			tool.Summary = lexicon.Capitalised(strings.Join(phraseOf(tool), " "))
		}
		counts[strings.ToLower(tool.Summary)]++
	}
	for _, tool := range r.source.Tools {
		phrase := tool.Summary
		if counts[strings.ToLower(phrase)] > 1 && len(tool.Tags) > 0 {
			phrase = lexicon.Last(tool.Tags) + " " + phrase
		}
		tool.Name = taken.Claim(lexicon.CamelCase(lexicon.Words(strings.ReplaceAll(phrase, "'", ""))))
	}
}

// phraseOf says what a request with no name does.
func phraseOf(tool *apitool.Tool) []string {
	path, _, _ := strings.Cut(tool.Path(), "?")
	phrase := []string{cmp.Or(map[string]string{http.MethodPost: "create", http.MethodPut: "update", http.MethodPatch: "update"}[tool.Method()], strings.ToLower(tool.Method()))}
	for segment := range strings.SplitSeq(path, "/") {
		if strings.HasPrefix(segment, "{") {
			phrase[len(phrase)-1] = lexicon.Singular(lexicon.Last(phrase))
		} else if segment != "api" && !lexicon.IsVersion(segment) {
			phrase = append(phrase, lexicon.Words(segment)...)
		}
	}
	if phrase[0] == "get" && lexicon.IsPlural(lexicon.Last(phrase)) {
		phrase[0] = "list"
	}
	return phrase
}
