package apitool

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

// The limits of a call that goes on to further pages.
const (
	DefaultMaxPages = 100
	MaxPagedBytes   = maxDownload
)

// cursors has the names of arguments that take one, with those of the fields that give it, without case or punctuation.
var cursors = [][2]string{
	{"cursor", "nextcursor endcursor cursor next"}, {"after", "endcursor after nextcursor next"},
	{"pagetoken", "nextpagetoken"}, {"nextpagetoken", "nextpagetoken"}, {"nexttoken", "nexttoken"}, {"paginationtoken", "nexttoken paginationtoken"},
	{"continue", "continue"}, {"continuationtoken", "nextcontinuationtoken continuationtoken"}, {"marker", "nextmarker"},
	{"startcursor", "nextcursor"}, {"nextcursor", "nextcursor"}, {"pagecursor", "nextpagecursor nextcursor"},
	{"startingafter", "lastid"}, {"page", "nextpage"}, {"offset", "nextoffset offset"},
}

func plainKey(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-.@$[]", r) {
			return -1
		}
		return r
	}, name))
}

// paging has the fields of a reply that are in no list, by their plain keys. Of two, the outer stands.
func paging(body any) map[string]any {
	fields := map[string]any{}
	for level := schema.ListOf[map[string]any]([]any{body}); len(level) > 0; level = level[1:] {
		for _, name := range slices.Sorted(maps.Keys(level[0])) {
			value := level[0][name]
			if inner, isObject := value.(map[string]any); isObject && inner["href"] == nil {
				level = append(level, inner)
				continue
			} else if isObject {
				value = inner["href"]
			}
			if _, has := fields[plainKey(name)]; !has {
				fields[plainKey(name)] = value
			}
		}
	}
	// Stripe's cursor is the last item's ID.
	if items := schema.ListOf[map[string]any](fields["data"]); len(items) > 0 && fields["hasmore"] == true && fields["lastid"] == nil {
		fields["lastid"] = items[len(items)-1]["id"]
	}
	return fields
}

var (
	linkValue = text.Pattern(`<([^>]*)>([^<]*)`)
	relNext   = text.Pattern(`(?i)\brel\s*=\s*(?:"(?:[^"]*\s)?next(?:\s[^"]*)?"|next\b)`)
)

// nextPage returns the link to the page after a reply, or else sets the argument that asks for it.
func (t *Tool) nextPage(reply *Reply, body any, arguments map[string]any) (link string, hasMore bool) {
	fields, follows := paging(body), t.HTTP.Method == http.MethodGet
	for _, match := range linkValue().FindAllStringSubmatch(strings.Join(reply.links, ","), -1) {
		if follows && relNext().MatchString(match[2]) {
			return match[1], true
		}
	}
	for _, name := range []string{"next", "nextlink", "odatanextlink", "nexturl", "nextpage", "nextpageurl", "nextpageuri", "nextrecordsurl"} {
		if link := asText(fields[name]); follows && (strings.Contains(link, "://") || strings.HasPrefix(link, "/") || strings.HasPrefix(link, "?")) {
			return link, true
		}
	}
	if fields["hasmore"] == false || fields["hasnextpage"] == false {
		return "", false
	}
	properties, _ := t.Source.Properties(t.Input)
	for _, cursor := range cursors {
		for _, argument := range slices.Sorted(maps.Keys(properties)) {
			for field := range strings.FieldsSeq(cursor[1]) {
				// A number named as the argument is the page's own place, and not the next one's.
				_, isText := fields[field].(string)
				if value := fields[field]; plainKey(argument) == cursor[0] && asText(value) != "" && value != false && (isText || field != cursor[0]) {
					isNew := asText(arguments[argument]) != asText(value)
					arguments[argument] = value
					return "", isNew
				}
			}
		}
	}
	return "", false
}

// addPages joins the pages that follow a reply to it. After a failure it has those so far.
func (c *caller) addPages(ctx context.Context, t *Tool, reply *Reply, arguments map[string]any, options CallOptions) (err error) {
	raw, isJSON := reply.Body.(json.RawMessage)
	if !isJSON {
		reply.note("The reply is not JSON, so no further page was asked for.")
		return nil
	}
	body, _ := schema.Parse(raw) // It is valid.
	joined, page, count, size, seen := body, reply, 1, len(raw), map[string]bool{}
	defer func() {
		reply.Body, reply.Note = json.RawMessage(marshal(joined)), page.Note
		if reply.note("Pages joined: %d.", count); count == 1 && err == nil && !reply.Truncated {
			reply.note("The reply has no link or cursor to another.")
		}
	}()
	for {
		link, hasMore := t.nextPage(page, body, arguments)
		place := link + schema.JSON(arguments)
		if reply.Truncated = hasMore; !hasMore {
			return nil
		}
		switch {
		case seen[place]:
			return output.Partial.Errorf("page %d leads back to an earlier one", count).WithHint("The reply has the pages so far.")
		case count >= options.MaxPages || size > MaxPagedBytes:
			return output.Partial.Errorf("there is more after %d pages, and the limit is %d or %d MB", count, options.MaxPages, MaxPagedBytes>>20).
				WithHint("Ask for larger pages or fewer items«, or raise %s».", output.Setting("max-pages"))
		case link != "":
			if link, err = c.ownLink(page, link); err != nil {
				return err
			}
		}
		seen[place] = true
		next, err := c.send(ctx, t, arguments, link, options)
		if err != nil {
			return output.Partial.Errorf("page %d failed: %w", count+1, err).WithHint("The reply has the pages before it.")
		} else if raw, isJSON = next.Body.(json.RawMessage); !isJSON {
			return output.Partial.Errorf("page %d is not JSON", count+1).WithHint("The reply has the pages before it.")
		}
		body, _ = schema.Parse(raw)
		joined, page, count, size = join(joined, body, true), next, count+1, size+len(raw)
	}
}

// ownLink resolves a link within the origin. A server behind a proxy may name its own path at another.
func (c *caller) ownLink(page *Reply, link string) (string, error) {
	target, err := page.address.Parse(link)
	if err != nil || originOf(target.String()) != c.origin && target.Path != page.address.Path {
		return "", output.Partial.Errorf("the next page is not at %s, so it was not asked for", c.origin).WithHint("The reply has the pages so far.")
	}
	target.Scheme, target.Host, target.User = page.address.Scheme, page.address.Host, nil
	return target.String(), nil
}

// join adds a later page's lists to those of an earlier one, and takes its other values. A list that
// each page repeats, such as the columns, stays as it is.
func join(earlier, later any, isWhole bool) any {
	switch later := later.(type) {
	case []any:
		if list, isList := earlier.([]any); isList && (isWhole || !reflect.DeepEqual(list, later)) {
			return append(list, later...)
		}
	case map[string]any:
		fields, _ := earlier.(map[string]any)
		joined := maps.Clone(later)
		for name, value := range fields {
			if kept := join(value, later[name], false); kept != nil {
				joined[name] = kept
			}
		}
		return joined
	case nil:
		if list, isList := earlier.([]any); isList {
			return list
		} else if _, isObject := earlier.(map[string]any); isObject {
			return join(earlier, map[string]any{}, false)
		}
	}
	return later
}
