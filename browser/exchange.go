package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/output"
)

const (
	// largestBody is the most bytes of a body that are masked and shown.
	largestBody = 8 << 20
	// exchangePatience bounds each question to the browser about a request.
	exchangePatience = 5 * time.Second
)

// Exchange is a request with what was sent and received. Typed secrets, cookies, credentials and
// fields that are named like passwords or tokens are masked.
type Exchange struct {
	Request
	Sent Payload `json:"request"`
	// Received is nil if there has been no response.
	Received *Payload `json:"response,omitempty"`
}

// Payload is the headers and the body of a request or a response.
type Payload struct {
	// Headers have their names in lower case. One that is repeated has a line for each value.
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	// Truncated is set if Body is only the start, and Note says why it is cut or missing.
	Truncated bool   `json:"truncated,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Exchange returns the request with a [Request.Number]. Each body is cut to maxChars, unless that
// is 0. It takes no turn, so it also works while an action waits.
func (t *Tab) Exchange(ctx context.Context, number, maxChars int) (*Exchange, error) {
	request, ok := t.findRequest(func(r Request) bool { return r.Number == number })
	if !ok {
		return nil, output.NotFound.Errorf("the tab has no request %d", number).WithHint("List the requests for their numbers. The latest %d are kept.", logLength)
	}
	if err := cmp.Or(t.CheckReadable(), page.RefuseLocal(request.handle.URL())); err != nil {
		return nil, err
	}
	e, fields := &Exchange{Request: request}, new(secret.Fields)
	fields.Address(request.handle.URL())
	sent, _ := request.handle.PostDataBuffer() // It only decodes what the browser has sent.
	e.Sent.Headers = t.headersOf(ctx, fields, request.handle.Headers(), request.handle.HeadersArray, request.response != nil)
	if e.Sent.take(sent, t.page.Mask, fields); len(sent) == 0 && cmp.Or(e.Sent.Headers["content-length"], "0") != "0" {
		e.Sent.Note = "The browser keeps no body that holds a file or a stream."
	}
	if response := request.response; response != nil {
		e.Received = &Payload{Headers: t.headersOf(ctx, fields, response.Headers(), response.HeadersArray, true)}
		var received []byte
		if received, e.Received.Note = bodyOf(ctx, request); e.Received.Note == "" {
			e.Received.take(received, t.page.Mask, fields)
		}
		e.Received.finish(t.page.Mask, fields, maxChars)
	}
	e.Sent.finish(t.page.Mask, fields, maxChars)
	e.URL = fields.Echoes(e.URL)
	return e, ctx.Err()
}

// AwaitResponse waits until ctx ends for the next whole response from an address, and returns it as
// [Tab.Exchange] does. The pattern is a part of the address, or all of it with * for any text.
func (t *Tab) AwaitResponse(ctx context.Context, pattern string, maxChars int) (*Exchange, error) {
	expression := regexp.QuoteMeta(strings.ToValidUTF8(pattern, ""))
	if strings.Contains(pattern, "*") {
		expression = "^" + strings.ReplaceAll(expression, `\*`, ".*") + "$"
	}
	matcher, err := regexp.Compile(expression)
	if err != nil {
		return nil, output.Usage.Errorf("the pattern is too long").WithHint("Give a part of the address.")
	}
	ended := map[int]bool{}
	for _, r := range t.Logs().Requests {
		ended[r.Number] = r.hasEnded
	}
	var request Request
	isThere := pw.Poll(ctx, milliseconds(longestWaitMS), func() (found bool) {
		request, found = t.findRequest(func(r Request) bool {
			return r.hasEnded && r.response != nil && !ended[r.Number] && matcher.MatchString(r.URL)
		})
		return found || t.page.Traffic.Viable.Err() != nil
	})
	switch {
	case t.page.Traffic.Viable.Err() != nil:
		return nil, t.gone()
	case !isThere:
		return nil, output.Timeout.Errorf("no response came from an address like %q", text.Clip(pattern, 200)).
			WithHint("Start this wait before the action that sends the request, or ask for an earlier request by its number.")
	}
	return t.Exchange(context.WithoutCancel(ctx), request.Number, maxChars) // It has limits of its own.
}

func (t *Tab) findRequest(matches func(Request) bool) (_ Request, found bool) {
	requests := t.Logs().Requests
	if at := slices.IndexFunc(requests, matches); at >= 0 {
		return requests[at], true
	}
	return Request{}, false
}

// headersOf prefers the headers that went over the wire, which alone have the cookies. The browser
// tells of those once there is a response.
func (t *Tab) headersOf(ctx context.Context, fields *secret.Fields, early map[string]string, actual func() ([]playwright.NameValue, error), isAnswered bool) map[string]string {
	var lines []playwright.NameValue
	if isAnswered {
		patient, cancel := context.WithTimeout(ctx, exchangePatience)
		defer cancel()
		lines, _ = pw.Await(patient, actual) // The early ones will do.
	}
	if len(lines) == 0 {
		for name, value := range early {
			lines = append(lines, playwright.NameValue{Name: name, Value: value})
		}
	}
	headers := map[string]string{}
	for _, line := range lines {
		name := strings.ToLower(t.tidy(line.Name))
		if strings.HasPrefix(name, "proxy-") { // They end at the guard's proxy.
			continue
		}
		for value := range strings.SplitSeq(t.page.Mask.Apply(line.Value), "\n") {
			headers[name] = strings.TrimPrefix(headers[name]+"\n"+t.tidy(fields.Header(name, value)), "\n")
		}
	}
	return headers
}

// bodyOf returns a response's body, or else why there is none to show.
func bodyOf(ctx context.Context, r Request) (body []byte, note string) {
	length, _ := strconv.Atoi(r.response.Headers()["content-length"])
	switch {
	case !r.hasEnded:
		return nil, "The body has not ended yet, or the page has not read it."
	case r.Status/100 == 3 && r.response.Headers()["location"] != "":
		return nil, ""
	case length > largestBody:
		return nil, fmt.Sprintf("The body has %d bytes, which is too many to show.", length)
	}
	patient, cancel := context.WithTimeout(ctx, exchangePatience)
	defer cancel()
	body, err := pw.Await(patient, r.response.Body)
	switch {
	case pw.IsLate(err):
		return nil, "The page is busy, and did not give the body in time."
	case err != nil || len(body) == 0 && length > 0 && r.Method != http.MethodHead:
		return nil, "The browser does not have the body. It keeps none of an earlier page, nor one that the page read as a blob."
	}
	return body, ""
}

// take keeps a body only if it is text, since a secret cannot be found in anything else.
func (p *Payload) take(body []byte, mask *secret.Mask, fields *secret.Fields) {
	switch {
	case len(body) > largestBody:
		p.Note = fmt.Sprintf("The body has %d bytes, which is too many to show.", len(body))
	case !utf8.Valid(body) || slices.Contains(body, 0):
		p.Note = fmt.Sprintf("The body has %d bytes that are not UTF-8 text.", len(body))
	default:
		p.Body = fields.Body(mask.Apply(string(body)))
	}
}

// finish hides what one side repeats of the other's secrets, and only then cuts the body.
func (p *Payload) finish(mask *secret.Mask, fields *secret.Fields, maxChars int) {
	for name, value := range p.Headers {
		p.Headers[name] = fields.Echoes(value)
	}
	p.Body = mask.Apply(fields.Echoes(text.Printable(p.Body)))
	if length := utf8.RuneCountInString(p.Body); maxChars > 0 && length > maxChars {
		p.Body, p.Truncated = string([]rune(p.Body)[:maxChars]), true
		p.Note = fmt.Sprintf("Cut to %d of %d characters.", maxChars, length)
	}
}

// CheckReadable refuses a tab that shows a file or a browser's own page, as one that awr did not start may.
func (t *Tab) CheckReadable() error { return page.RefuseLocal(t.page.URL()) }
