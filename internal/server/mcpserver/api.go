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
	Arguments json.RawMessage `json:"arguments"`
	MaxBytes  int             `json:"max_bytes"`
	MaxPages  int             `json:"max_pages"`
}

func (s *Server) apiCall(ctx context.Context, a apiCallArguments) (any, error) {
	tool, err := a.find()
	if err != nil {
		return nil, err
	}
	if tool.Writes && !s.allowWrites {
		return nil, output.Forbidden.Errorf("%s may change data, so nothing was sent", tool.Name).WithHint("Ask the user to start 'awr serve' with --allow-writes.")
	}
	var written string
	if json.Unmarshal(a.Arguments, &written) == nil { // Some clients send them as a string of JSON.
		a.Arguments = []byte(written)
	}
	config := s.service.Config()
	reply, err := tool.Call(ctx, a.Arguments, apitool.CallOptions{
		AllowWrites: s.allowWrites, MaxBytes: a.MaxBytes, MaxPages: min(a.MaxPages, apitool.DefaultMaxPages), Files: guard.Folder(config.FileDir),
		Guard: guard.ForAPIs(config.AllowPrivate),
	})
	switch {
	case reply == nil:
		return nil, err
	case err != nil:
		result := prose(describe[apiCallArguments](err), reply.String())
		result.IsError = true
		return result, nil
	}
	return prose(reply.String()), nil
}
