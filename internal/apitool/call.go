package apitool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
)

// The defaults of [CallOptions].
const (
	DefaultMaxBytes = 20_000
	DefaultTimeout  = time.Minute
)

// maxDownload is how much of a reply is read, after decompression.
const maxDownload = 32 << 20

// CallOptions say what a call may do.
type CallOptions struct {
	AllowWrites bool
	// MaxBytes is the size to which the reply's body is trimmed.
	MaxBytes int
	// Files is the folder of the files that may be sent, unless AnyFile is set.
	Files   guard.Folder
	AnyFile bool
	// Guard says which addresses may be called. Nil refuses link-local ones and awr's own ports.
	Guard guard.Rule
	// Credential and BaseURL take the place of the stored ones.
	Credential *Credential
	BaseURL    string
	// Header is added to each request, in place of any of its names.
	Header http.Header
	// Timeout is for each page. With MaxPages, the call goes on to that many, and joins their lists.
	Timeout  time.Duration
	MaxPages int
}

// Call checks the arguments and runs the tool. If the server answers with a failure, both its
// reply and an error are returned.
func (t *Tool) Call(ctx context.Context, args json.RawMessage, options CallOptions) (*Reply, error) {
	if t.Writes && !options.AllowWrites {
		return nil, output.Forbidden.Errorf("%s may change data, so nothing was sent", t.Name).WithHint("Add %s to call it.", output.Setting("yes"))
	}
	c, arguments, err := t.prepare(ctx, args, options, false)
	if err != nil {
		return nil, err
	}
	reply, err := c.send(ctx, t, arguments, "", options)
	if err == nil && options.MaxPages > 0 && t.HTTP != nil {
		err = c.addPages(ctx, t, reply, arguments, options)
	}
	if reply != nil {
		reply.OK = err == nil
		reply.trim(cmp.Or(max(options.MaxBytes, 0), DefaultMaxBytes))
		if c.jar != nil && reply.OK && c.jar.HasNews() {
			if err := c.jar.Save(c.session); err != nil {
				reply.note("The login's new cookies were not saved: %v.", err)
			}
		}
	}
	return reply, c.masked(err)
}

// prepare checks the arguments, and makes a caller that has the credentials.
func (t *Tool) prepare(ctx context.Context, args json.RawMessage, options CallOptions, isDry bool) (*caller, map[string]any, error) {
	arguments, err := t.arguments(args)
	if err != nil {
		return nil, nil, err
	}
	address, err := t.server(options.BaseURL)
	if err != nil {
		return nil, nil, err
	}
	c := newCaller(address, options.Guard)
	if c.isDry = isDry; address != "" {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, DefaultTimeout))
		defer cancel()
		err = c.signIn(ctx, t, options)
	}
	return c, arguments, c.masked(err)
}

// send makes one request within the time limit: to a link, if there is one.
func (c *caller) send(ctx context.Context, t *Tool, arguments map[string]any, link string, options CallOptions) (reply *Reply, err error) {
	timeout := cmp.Or(options.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if t.HTTP == nil {
		reply, err = c.callMCP(ctx, t, c.address, arguments, options)
	} else {
		reply, err = c.callHTTP(ctx, t, arguments, link, options)
	}
	if reply == nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		late := output.Timeout.Errorf("%s gave no whole reply in %s", t.Name, timeout)
		if t.Writes {
			return nil, late.WithHint("It may have taken effect, so check before you call it again.")
		}
		return nil, late.WithHint("Try again«, or allow more with %s».", output.Setting("timeout"))
	}
	return reply, err
}

// server returns the address that a call goes to, or "" for an MCP server's command.
func (t *Tool) server(chosen string) (string, error) {
	own := ""
	switch {
	case t.HTTP != nil:
		own = t.HTTP.BaseURL
	case t.Source.MCP != nil:
		if own = t.Source.MCP.URL; own+chosen == "" && len(t.Source.MCP.Command) > 0 {
			return "", nil
		}
	}
	if address, ok := weburl.FromTyped(chosen); ok && !strings.HasSuffix(chosen, "/.") {
		chosen = address
	}
	chosen = cmp.Or(Rebased(own, chosen), own)
	giveOne := "Give one with '" + withBaseURL("import") + "' or '" + withBaseURL("call") + "'."
	if chosen == "" {
		return "", output.Usage.Errorf("%s has no server address", t.Name).WithHint("%s", giveOne)
	}
	address, ok := weburl.FromTyped(chosen)
	if !ok || !weburl.IsWeb(address) {
		return "", output.Usage.Errorf("the server address of %s is no http or https URL", t.Name).WithHint("%s", giveOne)
	}
	return weburl.WithoutFragment(address), nil
}

// withBaseURL spells an api command that names a server.
func withBaseURL(command string) string {
	return output.Command("api %s %s", command, output.Setting("base-url URL"))
}

// masked returns an error that does not show the credential.
func (c *caller) masked(err error) error {
	if err == nil {
		return nil
	}
	return output.KindOf(err).Errorf("%s", text.Printable(c.mask.Apply(err.Error()))).WithHintOf(err)
}

func (c *caller) callHTTP(ctx context.Context, tool *Tool, args map[string]any, link string, options CallOptions) (*Reply, error) {
	for attempt := 0; ; attempt++ {
		request, err := tool.request(ctx, c.address, args, options)
		if err == nil && link != "" {
			request.URL, err = url.Parse(link)
		}
		if err != nil {
			return nil, err
		}
		response, err := c.client().Do(request)
		if failed, ok := errors.AsType[*url.Error](err); ok && errors.Is(err, output.Forbidden) {
			return nil, failed.Err
		} else if ok {
			return nil, output.Network.Errorf("no reply from %s: %w", c.origin, failed.Err).WithHint("Check that the server runs at that address.")
		} else if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
		_ = response.Body.Close()
		if err != nil {
			return nil, output.Network.Errorf("%s answered %d, but its reply broke off: %w", c.origin, response.StatusCode, err)
		}
		if tool.Writes || attempt == web.MaxRetries || !web.ShouldRetry(ctx, response.StatusCode, response.Header) ||
			web.Sleep(ctx, web.RetryDelay(response.Header, attempt)) != nil {
			return c.judge(tool, response, data)
		}
	}
}

// judge makes the reply of a response, and the error if it is a failure.
func (c *caller) judge(tool *Tool, response *http.Response, data []byte) (*Reply, error) {
	reply := &Reply{Status: response.StatusCode, ContentType: text.Line(c.mask.Apply(response.Header.Get("Content-Type")))}
	reply.read(data, &c.mask)
	reply.address, reply.links = response.Request.URL, response.Header.Values("Link")
	for _, name := range []string{"Location", "Link", "Retry-After"} {
		if value := strings.Join(response.Header.Values(name), ", "); value != "" {
			reply.note("%s: %s", name, text.Clip(text.Line(c.mask.Apply(value)), 600))
		}
	}
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return reply, c.refusal(tool)
	case status/100 == 3 && status != http.StatusNotModified:
		return reply, output.HTTPStatus.Errorf("%s answered %s, which was not followed", c.origin, reply.statusLine()).
			WithHint("A call stays at its origin and stops at a loop. If the API has moved, run '%s'.", withBaseURL("import"))
	case status >= http.StatusBadRequest:
		return reply, output.HTTPStatus.Errorf("%s answered %s", c.origin, reply.statusLine()).WithHint("The reply may say why.")
	}
	if tool.HTTP.GraphQL != nil {
		var result struct{ Errors []struct{ Message string } }
		body, _ := reply.Body.(json.RawMessage)
		if _ = json.Unmarshal(body, &result); len(result.Errors) > 0 { // Errors of another shape still count.
			return reply, output.Failed.Errorf("GraphQL error: %s", text.Clip(text.Line(result.Errors[0].Message), 300)).WithHint("The reply has all errors, and any data.")
		}
	}
	return reply, nil
}
