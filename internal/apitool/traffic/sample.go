package traffic

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
)

// longestPath is more than servers take.
const longestPath = 16 << 10

// sample is a decoded request.
type sample struct {
	Exchange
	BaseURL string
	// url is nil if it cannot be read.
	url         *url.URL
	query       map[string]any
	bodyType    string
	body, reply any
	graphQL     *graphQL
	route       route
	operation   *operation
}

// The values of a query or a form are of these types, beside those of JSON.
type (
	formText string
	upload   struct{}
)

func newSample(exchange Exchange) *sample {
	s := &sample{Exchange: exchange}
	s.Method = strings.ToUpper(cmp.Or(s.Method, http.MethodGet))
	s.reply, _ = decodeJSON(strings.TrimPrefix(s.Reply, ")]}'"))
	address, err := url.Parse(s.URL)
	if err != nil || len(address.Path) > longestPath || strings.Trim(s.Method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return s
	}
	if s.url, s.query = address, formFields(address.Query()); address.Host != "" {
		s.BaseURL = address.Scheme + "://" + strings.ToLower(address.Host)
	}
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		// A bare word, as in /lookup?mira, is a value.
		if word, _ := url.QueryUnescape(pair); !strings.Contains(pair, "=") && !lexicon.Among(lexicon.CommonWords, word) {
			delete(s.query, word)
		}
	}
	if s.Body != "" || strings.HasPrefix(s.Header.Get("Content-Type"), apitool.MediaMultipart) {
		s.readBody()
	}
	return s
}

func (s *sample) readBody() {
	mediaType, parameters, _ := mime.ParseMediaType(s.Header.Get("Content-Type"))
	s.bodyType = cmp.Or(mediaType, "text/plain")
	if value, ok := decodeJSON(s.Body); ok {
		if s.body = value; !strings.HasSuffix(mediaType, "json") {
			s.bodyType = apitool.MediaJSON
		}
		return
	}
	switch {
	case mediaType == apitool.MediaForm:
		fields, _ := url.ParseQuery(s.Body) // The readable fields are enough.
		s.body = formFields(fields)
	case mediaType == apitool.MediaMultipart:
		s.body = partsOf(s.Body, parameters["boundary"])
	case mediaType == "application/graphql":
		s.body = map[string]any{"query": s.Body}
	case !strings.HasSuffix(mediaType, "json"):
		s.body = s.Body
	}
}

func decodeJSON(encoded string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(encoded, "\ufeff")))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || decoder.More() {
		return nil, false
	}
	return value, true
}

func formFields(form url.Values) map[string]any {
	fields := map[string]any{}
	for name, texts := range form {
		var list []any
		for _, one := range texts {
			list = append(list, formText(one))
		}
		if fields[name] = list; len(list) == 1 && !strings.HasSuffix(name, "[]") {
			fields[name] = list[0]
		}
	}
	return fields
}

func partsOf(body, boundary string) map[string]any {
	fields, parts := map[string]any{}, multipart.NewReader(strings.NewReader(body), boundary)
	for {
		part, err := parts.NextPart()
		if err != nil {
			return fields
		}
		content, _ := io.ReadAll(part) // Recorders cut files short.
		if fields[part.FormName()] = formText(content); strings.Contains(part.Header.Get("Content-Disposition"), "filename") {
			fields[part.FormName()] = upload{}
		}
	}
}

// scalar returns a string or a number as it would stand in an address.
func scalar(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case formText:
		return string(value), true
	case json.Number:
		return value.String(), true
	}
	return "", false
}
