package mcpserver

import (
	"context"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/base/text"
	"awr/internal/service"
	"awr/research"
)

type researchArguments struct {
	Query string   `json:"query" required:"true"`
	URLs  []string `json:"urls" doc:"Pages to start from, in place of a search"`
	// request says where progress goes.
	request *mcp.CallToolRequest
}

func (s *Server) research(ctx context.Context, a researchArguments) (any, error) {
	var steps atomic.Int64
	report := func(event research.Event) {
		if token := a.request.Params.GetProgressToken(); token != nil {
			message := event.Kind + ": " + text.Clip(text.Line(event.Text), 200)
			// It fails only if the client is gone, which also ends the call.
			_ = a.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(steps.Add(1)), Message: message})
		}
	}
	result, err := s.service.Research(ctx, service.Question{Query: a.Query, URLs: a.URLs, OnEvent: report})
	switch {
	case result == nil:
		return nil, err
	case err != nil:
		return prose(result.Markdown(), "The run ended early, so this is only the evidence so far.\n"+describe[researchArguments](err)), nil
	default:
		return prose(result.Markdown()), nil
	}
}
