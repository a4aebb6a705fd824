package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"awr/internal/apitool"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

type apiSearchArguments struct {
	Query      string `json:"query" required:"true"`
	Collection string `json:"collection"`
	Limit      int    `json:"limit"`
}

func (*Server) apiSearch(_ context.Context, a apiSearchArguments) (any, error) {
	if !text.HasWord(a.Query) || a.Limit < 0 {
		return nil, output.Usage.Errorf("query needs a word, and limit cannot be negative")
	}
	catalog, err := apitool.Open(a.Collection)
	if err != nil {
		return nil, err
	}
	if len(catalog) == 0 {
		return nil, output.NotFound.Errorf("no API has been imported").WithHint("Ask the user to run 'awr api import'.")
	}
	var lines []string
	for _, hit := range catalog.Search(a.Query, cmp.Or(a.Limit, apitool.DefaultLimit)) {
		if len(catalog) > 1 {
			hit.Name = hit.Collection + ":" + hit.Name
		}
		lines = append(lines, hit.String())
	}
	return prose(cmp.Or(strings.Join(lines, "\n"), "No tool was found. Try other words.")), nil
}

type apiToolArguments struct {
	Tool       string `json:"tool" required:"true"`
	Collection string `json:"collection"`
}

// find reads the collections anew, so that it sees what was imported since the server started.
func (a apiToolArguments) find() (*apitool.Tool, error) {
	catalog, err := apitool.Open(a.Collection)
	if err != nil {
		return nil, err
	}
	return catalog.Tool(a.Tool)
}

func (*Server) apiDescribe(_ context.Context, a apiToolArguments) (any, error) {
	tool, err := a.find()
	if err != nil {
		return nil, err
	}
	return prose(encode(tool.Describe())), nil
}

type apiCallArguments struct {
	apiToolArguments
	Arguments freeObject `json:"arguments"`
	MaxBytes  int        `json:"max_bytes"`
}

// freeObject is JSON that is passed on as it was written.
type freeObject struct{ json.RawMessage }

// setAside takes the tool's own arguments out, which are not for decode to judge. Some clients
// send them as a string of JSON.
func (a *apiCallArguments) setAside(all []byte) (rest []byte) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(all, &fields) != nil || fields == nil {
		return all
	}
	var written string
	if a.Arguments.RawMessage = fields["arguments"]; json.Unmarshal(fields["arguments"], &written) == nil {
		a.Arguments.RawMessage = []byte(written)
	}
	delete(fields, "arguments")
	rest, _ = json.Marshal(fields) // They were just decoded.
	return rest
}

func (s *Server) apiCall(ctx context.Context, a apiCallArguments) (any, error) {
	tool, err := a.find()
	if err != nil {
		return nil, err
	}
	if tool.Writes && !s.config.AllowWrites {
		return nil, output.Forbidden.Errorf("%s may change data, so nothing was sent", tool.Name).WithHint("Ask the user to start 'awr serve' with --allow-writes.")
	}
	reply, err := tool.Call(ctx, a.Arguments.RawMessage, apitool.CallOptions{
		AllowWrites: s.config.AllowWrites, MaxBytes: a.MaxBytes, Files: guard.Folder(s.config.Browser.FileDir),
		Guard: guard.ForAPIs(s.config.Browser.AllowPrivate),
	})
	switch {
	case reply == nil:
		return nil, err
	case err != nil:
		result := prose(describe(err), reply.String())
		result.IsError = true
		return result, nil
	}
	return prose(reply.String()), nil
}
