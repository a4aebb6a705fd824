package mcpserver

import (
	"context"

	"awr/internal/base/text"
	"awr/reader"
	"awr/research"
)

type researchArguments struct {
	Query string   `json:"query" required:"true"`
	URLs  []string `json:"urls" doc:"Pages to start from, in place of a search"`
}

func (s *Server) research(ctx context.Context, a researchArguments) (any, error) {
	options := s.config.Research
	for _, typed := range a.URLs {
		address, err := webAddress(typed)
		if err != nil {
			return nil, err
		}
		options.URLs = append(options.URLs, address)
	}
	release, err := s.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	report := progressOf(ctx)
	options.Reader = reader.Options{Renderer: s.renderer}
	options.OnEvent = func(event research.Event) { report(event.Kind + ": " + text.Clip(text.Line(event.Text), 200)) }
	result, err := research.Run(ctx, a.Query, options)
	switch {
	case result == nil:
		return nil, err
	case err != nil:
		return prose(result.Markdown(), "The run ended early, so this is only the evidence so far.\n"+describe(err)), nil
	default:
		return prose(result.Markdown()), nil
	}
}
