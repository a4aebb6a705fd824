package traffic

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/output"
)

type harEntry struct {
	StartedDateTime string
	ResourceType    string `json:"_resourceType"`
	Request         struct {
		Method, URL      string
		Headers, Cookies []Field
		PostData         struct {
			MimeType, Text string
			Params         []Field
		}
	}
	Response struct {
		Status  int
		Content struct{ MimeType, Text, Encoding string }
	}
}

// Field is a field of a form. One with a FileName is a file.
type Field struct{ Name, Value, FileName string }

// FromHAR makes tools of an HTTP archive. A baseURL stands in for the origin that has most tools.
func FromHAR(data []byte, baseURL string) (*apitool.Source, error) {
	var archive struct {
		Log struct{ Entries []json.RawMessage }
	}
	if err := json.Unmarshal(data, &archive); err != nil || archive.Log.Entries == nil {
		return nil, output.Usage.Errorf("the HAR file has no list at log.entries").WithHint("Export it again from the browser's network panel.")
	}
	if err := apitool.CheckOperations(len(archive.Log.Entries)); err != nil {
		return nil, err
	}
	var (
		limit     Limit
		exchanges []Exchange
		warnings  []string
		others    int
	)
	for i, raw := range archive.Log.Entries {
		var entry harEntry
		if err := json.Unmarshal(raw, &entry); err != nil {
			warnings = append(warnings, fmt.Sprintf("Skipped log.entries[%d]: %s.", i, Fault(err)))
		} else if entry.isCall() {
			exchanges = append(exchanges, entry.exchange())
			if err := limit.Add(exchanges[len(exchanges)-1]); err != nil {
				return nil, err
			}
		} else {
			others++
		}
	}
	source := Analyse(exchanges)
	if others > 0 {
		warnings = append(warnings, fmt.Sprintf("Entries that are pages or their assets, not fetch or XHR: %d.", others))
	}
	source.Kind, source.Warnings = "har", append(warnings, source.Warnings...)
	source.Rebase(baseURL)
	return source, nil
}

// Fault names the place of a decoding error, without the value that stood there.
func Fault(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return strings.ToLower(wrong.Field) + " is of the wrong type"
	}
	return "it is not a valid object"
}

func (e *harEntry) isCall() bool {
	if e.ResourceType != "" {
		return lexicon.Among(" fetch xhr ", strings.ToLower(e.ResourceType))
	}
	return !strings.EqualFold(e.Request.Method, http.MethodGet) || !strings.Contains(e.Response.Content.MimeType, "html")
}

func (e *harEntry) exchange() Exchange {
	request, content := e.Request, e.Response.Content
	x := Exchange{Method: request.Method, URL: request.URL, Header: http.Header{}, Body: request.PostData.Text,
		Status: e.Response.Status, ReplyType: content.MimeType, Reply: content.Text}
	x.Time, _ = time.Parse(time.RFC3339, e.StartedDateTime) // Without times, every repeat is polling.
	for _, header := range request.Headers {
		x.Header.Add(header.Name, header.Value)
	}
	for _, cookie := range request.Cookies {
		x.Header.Add("Cookie", cookie.Name+"="+cookie.Value)
	}
	x.Header.Set("Content-Type", cmp.Or(x.Header.Get("Content-Type"), request.PostData.MimeType))
	if fields := request.PostData.Params; x.Body == "" && len(fields) > 0 {
		x.SetForm(fields, strings.HasPrefix(x.Header.Get("Content-Type"), apitool.MediaMultipart) || slices.ContainsFunc(fields, func(f Field) bool { return f.FileName != "" }))
	}
	if content.Encoding == "base64" {
		decoded, _ := base64.StdEncoding.DecodeString(content.Text) // A broken reply only has no schema.
		x.Reply = string(decoded)
	}
	return x
}

// SetForm gives the request a form as its body.
func (x *Exchange) SetForm(fields []Field, isMultipart bool) {
	var body strings.Builder // It cannot fail a write.
	form, parts := url.Values{}, multipart.NewWriter(&body)
	for _, field := range fields {
		if form.Add(field.Name, field.Value); field.FileName != "" {
			_, _ = parts.CreateFormFile(field.Name, field.FileName)
		} else {
			_ = parts.WriteField(field.Name, field.Value)
		}
	}
	_ = parts.Close()
	x.Body = form.Encode()
	if x.Header.Set("Content-Type", apitool.MediaForm); isMultipart {
		x.Body = body.String()
		x.Header.Set("Content-Type", parts.FormDataContentType())
	}
}
