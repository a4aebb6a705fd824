package apitool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/secret"
	"awr/output"
)

// Request is what a call would send, with its credentials masked.
type Request struct {
	Method string            `json:"method"`
	URL    string            `json:"url"`
	Header map[string]string `json:"headers"`
	Body   string            `json:"body,omitempty"`
}

// String is the request as HTTP has it.
func (r *Request) String() string {
	lines := []string{r.Method + " " + r.URL}
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		lines = append(lines, name+": "+r.Header[name])
	}
	return strings.TrimRight(strings.Join(append(lines, "", r.Body), "\n"), "\n")
}

// keeper takes a request in place of the network, so that it is complete.
type keeper struct{ request *http.Request }

func (k *keeper) RoundTrip(request *http.Request) (*http.Response, error) {
	k.request = request
	return nil, errors.ErrUnsupported
}

// DryRun makes a call's request, and sends nothing.
func (t *Tool) DryRun(ctx context.Context, args json.RawMessage, options CallOptions) (*Request, error) {
	if t.HTTP == nil {
		return nil, output.Unsupported.Errorf("%s is an MCP tool, and has no request to show", t.Name)
	}
	c, arguments, err := t.prepare(ctx, args, options, true)
	if err != nil {
		return nil, err
	}
	kept := &keeper{}
	c.transport = kept
	if _, err := c.send(ctx, t, arguments, "", options); kept.request == nil {
		return nil, c.masked(err)
	}
	var fields secret.Fields
	shown := &Request{Method: kept.request.Method, URL: fields.Address(c.mask.Apply(kept.request.URL.Redacted())), Header: map[string]string{}}
	for name, values := range kept.request.Header {
		shown.Header[name] = c.mask.Apply(strings.Join(values, ", "))
		if c.header[name] != nil || name == "Cookie" {
			shown.Header[name] = fields.Header(name, shown.Header[name])
		}
	}
	if kept.request.GetBody != nil {
		content, _ := kept.request.GetBody() // It is in memory.
		body, _ := io.ReadAll(content)
		if shown.Body = fmt.Sprintf("(%d bytes, not all text)", len(body)); utf8.Valid(body) {
			shown.Body = fields.Body(c.mask.Apply(string(body)))
		}
	}
	return shown, nil
}
