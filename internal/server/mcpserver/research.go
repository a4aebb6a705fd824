package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
	"awr/research"
)

type researchArguments struct {
	Query          string   `json:"query"`
	URLs           []string `json:"urls" doc:"Pages to start from, in place of a search"`
	ResearchID     string   `json:"research_id"`
	MaxWaitSeconds *int     `json:"max_wait_seconds"`
	Stop           bool     `json:"stop"`
	// request says where progress goes.
	request *mcp.CallToolRequest
}

type researchStatus struct {
	Status         string `json:"status"`
	ResearchID     string `json:"research_id"`
	ElapsedSeconds int    `json:"elapsed_seconds"`
	Note           string `json:"note"`
}

func (s *Server) research(ctx context.Context, a researchArguments) (_ any, err error) {
	var inquiry *service.Inquiry
	switch {
	case a.ResearchID != "":
		inquiry, err = s.service.Inquiry(strings.TrimSpace(a.ResearchID))
	case text.IsBlank(a.Query) || a.Stop:
		err = output.Usage.Errorf("give a query to start, or a research_id to poll or stop")
	default:
		inquiry, err = s.service.Inquire(a.Query, a.URLs)
	}
	if err != nil {
		return nil, err
	} else if a.Stop {
		inquiry.Stop()
	}
	patient, cancel := s.service.Within(ctx, pollArguments{MaxWaitSeconds: a.MaxWaitSeconds}.wait())
	defer cancel()
	hasEnded := inquiry.Follow(patient, func(number int, event research.Event) {
		if token := a.request.Params.GetProgressToken(); token != nil {
			message := fmt.Sprint(event.Kind, ": ", event.Text)
			// It fails only if the client is gone, which also ends the call.
			_ = a.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(number), Message: message})
		}
	})
	if ctx.Err() != nil { // The answer is kept for a call that will be heard.
		return nil, ctx.Err()
	} else if !hasEnded {
		return researchStatus{"running", inquiry.ID, s.secondsSince(inquiry.Started), "Call research with this research_id until it gives the answer."}, nil
	}
	switch result, err := inquiry.Collect(); {
	case result == nil:
		return nil, err
	case err != nil:
		return prose(result.Markdown(), "The run ended early, so this is only the evidence so far.\n"+describe[researchArguments](err)), nil
	default:
		return prose(result.Markdown()), nil
	}
}
