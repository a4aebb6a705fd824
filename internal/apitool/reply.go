package apitool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"awr/internal/base/secret"
	"awr/internal/base/text"
)

// Reply is what a server answered.
type Reply struct {
	OK bool `json:"ok"`
	// Status is HTTP's. An MCP tool has none.
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	// Body is a [json.RawMessage], a string for other text, or nil.
	Body      any  `json:"body"`
	Truncated bool `json:"truncated"`
	// Note says what was left out, and has the headers that lead on.
	Note string `json:"note,omitempty"`

	// address is where it came from, and links are its Link headers.
	address *url.URL
	links   []string
}

// String is the reply for a model: its status, its body and its note.
func (r *Reply) String() string {
	lines := r.statusLine() + "\n"
	if r.Body != nil {
		lines += fmt.Sprintf("%s\n", r.Body)
	}
	return strings.TrimSpace(text.Printable(lines + r.Note))
}

func (r *Reply) statusLine() string {
	if r.Status == 0 {
		return map[bool]string{true: "OK", false: "Failed"}[r.OK]
	}
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
}

func (r *Reply) note(format string, args ...any) {
	r.Note = strings.TrimSpace(r.Note + "\n" + fmt.Sprintf(format, args...))
}

// read sets the body. It masks first, since trimming could leave half a secret.
func (r *Reply) read(data []byte, mask *secret.Mask) {
	if len(data) > maxDownload {
		r.Truncated = true
		r.note("Only the first %d MB were read.", maxDownload>>20)
	}
	kind, parameters, _ := mime.ParseMediaType(r.ContentType)
	sniffed, size := http.DetectContentType(data), len(data)
	isText := strings.HasPrefix(sniffed, "text/") && (utf8.Valid(data) || r.Truncated || strings.Contains(sniffed, "utf-16"))
	if !isText && parameters["charset"] == "" && !strings.HasPrefix(kind, "text/") && !strings.HasSuffix(kind, "json") && !strings.HasSuffix(kind, "xml") {
		r.note("The body is binary (%s, %d bytes) and is not shown.", cmp.Or(kind, sniffed), size)
		return
	}
	if encoding, _, isCertain := charset.DetermineEncoding(data, r.ContentType); isCertain || !utf8.Valid(data) && !r.Truncated && !strings.HasSuffix(kind, "json") {
		data, _ = encoding.NewDecoder().Bytes(data) // Decoders replace what they cannot read.
	}
	body := mask.Apply(strings.ToValidUTF8(strings.TrimPrefix(string(data), "\uFEFF"), "\uFFFD"))
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(body)) == nil && (strings.HasSuffix(kind, "json") || bytes.ContainsAny(compact.Bytes()[:1], "{[")) {
		r.Body = json.RawMessage(compact.Bytes())
	} else if body != "" {
		r.Body = body
	}
}

// trim cuts the body to a size, and says so.
func (r *Reply) trim(limit int) {
	switch body := r.Body.(type) {
	case string:
		if len(body) > limit {
			r.Body, r.Truncated = strings.ToValidUTF8(body[:limit], ""), true
			r.note("Trimmed from %d bytes to the first %d.", len(body), limit)
		}
	case json.RawMessage:
		if len(body) > limit {
			fit := fitJSON(body, limit)
			r.Body, r.Truncated = json.RawMessage(fit.out), true
			r.note("Trimmed from %d bytes: %s. Ask for less, or for more bytes.", len(body), text.Clip(text.Line(strings.Join(fit.cuts, ", ")), 400))
		}
	}
}

// fitJSON keeps as much of each list and string as fits. If even one of each does not, it leaves
// out the deepest levels.
func fitJSON(body []byte, limit int) *trimmer {
	const deepest = 32
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	root := readNode(decoder, limit)
	attempt := func(share, depth int) *trimmer {
		t := &trimmer{share: share, limit: limit}
		t.write(root, "$", depth)
		return t
	}
	depth := deepest
	for depth > 0 && len(attempt(1, depth).out) > limit {
		depth--
	}
	share := sort.Search(limit, func(n int) bool { return len(attempt(n+1, depth).out) > limit })
	return attempt(max(share, 1), depth)
}

// node is a JSON value that keeps the order of its fields.
type node struct {
	key string
	// token is a scalar, or the delimiter that opens children.
	token    json.Token
	children []node
	count    int
}

// readNode reads valid JSON, and keeps no more children than could fit in limit bytes.
func readNode(decoder *json.Decoder, limit int) (n node) {
	n.token, _ = decoder.Token()
	if _, isContainer := n.token.(json.Delim); !isContainer {
		return n
	}
	for ; decoder.More(); n.count++ {
		var key json.Token
		if n.token == json.Delim('{') {
			key, _ = decoder.Token()
		}
		if 2*n.count > limit {
			_ = decoder.Decode(new(json.RawMessage))
			continue
		}
		child := readNode(decoder, limit)
		child.key, _ = key.(string)
		n.children = append(n.children, child)
	}
	_, _ = decoder.Token()
	return n
}

// trimmer writes JSON with share items of each list, and more of objects and strings. It stops
// once it is past its limit.
type trimmer struct {
	share, limit int
	out          []byte
	cuts         []string
}

func (t *trimmer) write(n node, place string, depth int) {
	const bytesPerShare, fieldsPerShare = 50, 100
	opener, isContainer := n.token.(json.Delim)
	if !isContainer {
		if whole, _ := n.token.(string); len(whole) > (t.share+1)*bytesPerShare {
			n.token = strings.ToValidUTF8(whole[:(t.share+1)*bytesPerShare], "") + "…"
			t.cuts = append(t.cuts, place+" is cut short")
		}
		t.out = append(t.out, marshal(n.token)...)
		return
	}
	kept, unit, closer := min(t.share, len(n.children)), "items", byte(']')
	if opener == '{' {
		kept, unit, closer = min(t.share*fieldsPerShare, len(n.children)), "fields", '}'
	}
	if depth == 0 {
		kept = 0
	}
	if kept < n.count {
		t.cuts = append(t.cuts, fmt.Sprintf("%s has %d of %d %s", place, kept, n.count, unit))
	}
	t.out = append(t.out, byte(opener))
	for i := 0; i < kept && len(t.out) <= t.limit; i++ {
		child, step := n.children[i], "["+strconv.Itoa(i)+"]"
		if i > 0 {
			t.out = append(t.out, ',')
		}
		if opener == '{' {
			t.out, step = append(append(t.out, marshal(child.key)...), ':'), "."+child.key
		}
		t.write(child, place+step, depth-1)
	}
	t.out = append(t.out, closer)
}
