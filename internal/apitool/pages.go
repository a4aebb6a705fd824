package apitool

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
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
	{"pageafter", "aftercursor"}, {"startingafter", "lastid"}, {"page", "nextpage"}, {"offset", "nextoffset offset"},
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
			for _, link := range schema.ListOf[map[string]any](value) {
				if link["rel"] == "next" && fields["next"] == nil {
					fields["next"] = link["href"]
				}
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
// Where it finds no way to a page that the reply says there is, it does neither.
func (t *Tool) nextPage(reply *Reply, body any, arguments map[string]any) (link string, hasMore bool) {
	fields, follows := paging(body), t.HTTP.Method == http.MethodGet
	hasMore = fields["hasmore"] == true || fields["hasnextpage"] == true
	if t.HTTP.GraphQL != nil && arguments["last"] != nil {
		return "", fields["haspreviouspage"] == true
	}
	for _, match := range linkValue().FindAllStringSubmatch(strings.Join(reply.links, ","), -1) {
		if isNext := relNext().MatchString(match[2]); isNext && follows {
			return match[1], true
		} else if isNext {
			hasMore = true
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
				value := fields[field]
				_, isText := value.(string)
				isOwn := field == cursor[0] && (!isText || value == arguments[argument])
				if plainKey(argument) == cursor[0] && !isOwn && !slices.Contains([]string{"", "0", "false", "-1"}, asText(value)) {
					arguments[argument] = value
					return "", true
				}
			}
		}
	}
	for name, value := range fields {
		hasMore = hasMore || strings.HasPrefix(name, "next") && isCursorName(name) && !slices.Contains([]string{"", "0", "false", "-1"}, asText(value))
	}
	return "", hasMore
}

func isCursorName(name string) bool {
	return slices.ContainsFunc(cursors, func(cursor [2]string) bool { return slices.Contains(strings.Fields(cursor[1]), name) }) || strings.HasSuffix(name, "nextlink")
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
	seen[reply.address.RequestURI()+schema.JSON(arguments)] = true
	defer func() {
		reply.Body, reply.Note = json.RawMessage(marshal(joined)), page.Note
		if reply.note("Pages joined: %d.", count); count == 1 && err == nil && !reply.Truncated {
			reply.note("The reply has no link or cursor to another.")
		}
	}()
	for {
		link, hasMore := t.nextPage(page, body, arguments)
		if reply.Truncated = hasMore; !hasMore {
			return nil
		}
		address := reply.address
		if link != "" {
			if address, err = c.ownLink(page, link); err != nil {
				return err
			}
			link = address.String()
		}
		place := address.RequestURI() + schema.JSON(arguments)
		switch {
		case seen[place]:
			return output.Partial.Errorf("page %d says that there is more, but gives no way on that awr knows", count).
				WithHint("The reply has the pages so far. Ask for the others with the tool's own arguments.")
		case count >= options.MaxPages || size > MaxPagedBytes:
			return output.Partial.Errorf("there is more after %d pages, and the limit is %d or %d MB", count, options.MaxPages, MaxPagedBytes>>20).
				WithHint("Ask for larger pages or fewer items«, or raise %s».", output.Setting("max-pages"))
		}
		seen[place] = true
		next, err := c.send(ctx, t, arguments, link, options)
		if err != nil {
			return output.Partial.Errorf("page %d failed: %w", count+1, err).WithHint("The reply has the pages before it.")
		} else if raw, isJSON = next.Body.(json.RawMessage); !isJSON {
			return output.Partial.Errorf("page %d is not JSON", count+1).WithHint("The reply has the pages before it.")
		}
		before := body
		body, _ = schema.Parse(raw)
		joined, page, count, size = join(joined, body, reflect.DeepEqual(listsIn(before), listsIn(body))), next, count+1, size+len(raw)
	}
}

// ownLink resolves a link within the origin. A server behind a proxy may name its own path at another.
func (c *caller) ownLink(page *Reply, link string) (*url.URL, error) {
	target, err := page.address.Parse(link)
	if err != nil || originOf(target.String()) != c.origin && target.Path != page.address.Path {
		return nil, output.Partial.Errorf("the next page is not at %s, so it was not asked for", c.origin).WithHint("The reply has the pages so far.")
	}
	target.Scheme, target.Host, target.User = page.address.Scheme, page.address.Host, nil
	return target, nil
}

// listsIn returns those of a reply that are in no other.
func listsIn(value any) (lists []any) {
	if fields, isObject := value.(map[string]any); isObject {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			lists = append(lists, listsIn(fields[name])...)
		}
	} else if _, isList := value.([]any); isList {
		return []any{value}
	}
	return lists
}

// join adds a later page's lists and fields to those of an earlier one. A list that each page repeats,
// such as the columns, stays as it is, unless all do: then those are the items.
func join(earlier, later any, addsEqual bool) any {
	switch earlier := earlier.(type) {
	case []any:
		if list, _ := later.([]any); addsEqual || !reflect.DeepEqual(earlier, list) {
			return append(slices.Clip(earlier), list...)
		}
		return earlier
	case map[string]any:
		fields, _ := later.(map[string]any)
		joined := map[string]any{}
		maps.Copy(joined, fields)
		for name, value := range earlier {
			if own, has := fields[name]; has {
				joined[name] = join(value, own, addsEqual)
			} else if !isCursorName(plainKey(name)) {
				joined[name] = value
			}
		}
		return joined
	}
	return later
}
