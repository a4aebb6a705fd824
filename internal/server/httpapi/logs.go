package httpapi

import (
	"cmp"
	"context"
	"time"

	"awr/browser"
	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

const (
	// These are browser-controller's, for /response/body.
	defaultResponseChars  = 200_000
	defaultResponseWaitMS = 20_000
	longestResponseWaitMS = 120_000
)

type logRequest struct {
	tabRequest
	Filter string `json:"filter" doc:"Keep the entries whose text or URL holds this."`
	Brief  bool   `json:"brief" doc:"Keep the latest 100 entries, and of messages and errors only those of the current page."`
	Clear  bool   `json:"clear" doc:"Empty the log after reading it."`
}

// readLog has list name the entries in the reply. The shell gets them as text too.
func (s *Server) readLog(ctx context.Context, r logRequest, query service.LogQuery, list func(service.Log) reply) (reply, error) {
	tab, err := s.tab(ctx, r.tabRequest)
	if err != nil {
		return nil, err
	}
	query.Filter, query.Brief, query.Clear = r.Filter, r.Brief, r.Clear
	log, err := tab.Log(query)
	if err != nil {
		return nil, err
	}
	answer := list(log)
	if answer["omitted"] = log.Omitted; s.config.Private {
		answer["text"] = wire.LogText(log, output.Shell)
	}
	return withTab(answer, tab), nil
}

type consoleRequest struct {
	logRequest
	Level string `json:"level" enum:"debug log info warn warning error" doc:"The least severe level to keep."`
}

func (s *Server) console(ctx context.Context, r consoleRequest) (reply, error) {
	return s.readLog(ctx, r.logRequest, service.LogQuery{Log: "console", Level: r.Level}, func(log service.Log) reply { return reply{"messages": log.Messages} })
}

func (s *Server) pageErrors(ctx context.Context, r logRequest) (reply, error) {
	return s.readLog(ctx, r, service.LogQuery{Log: "errors"}, func(log service.Log) reply {
		list := []reply{}
		for _, m := range log.Messages {
			list = append(list, reply{"message": m.Text, "name": m.Name, "stack": m.Stack, "source": m.Source, "earlier": m.Earlier, "timestamp": m.Time})
		}
		return reply{"errors": list, "failedLoads": log.Requests}
	})
}

type requestsRequest struct {
	logRequest
	Failed   bool `json:"failed" doc:"Keep the requests that got an error status, or no answer."`
	Number   *int `json:"number" doc:"In place of the list, give the request with this number, with its headers and bodies. Secrets are masked."`
	MaxChars *int `json:"maxChars" doc:"Cut each of its bodies to this length. The default is 20000, and 0 gives all."`
}

func (r requestsRequest) check() error {
	if r.Number != nil && (r.Filter != "" || r.Failed || r.Clear) {
		return output.Usage.Errorf("filter, failed and clear are for the list, not for one request").WithHint("Leave them out, or the number.")
	}
	return checkMaxChars(r.MaxChars)
}

func checkMaxChars(given *int) error {
	if given != nil && *given < 0 {
		return output.Usage.Errorf("the length of a body cannot be negative").WithHint("Use %s for all of it.", output.Setting("max-chars 0"))
	}
	return nil
}

func (s *Server) requests(ctx context.Context, r requestsRequest) (reply, error) {
	if r.Number == nil {
		return s.readLog(ctx, r.logRequest, service.LogQuery{Log: "requests", Failed: r.Failed}, func(log service.Log) reply { return reply{"requests": log.Requests} })
	}
	tab, err := s.tab(ctx, r.tabRequest)
	if err != nil {
		return nil, err
	}
	exchange, err := tab.Exchange(ctx, *r.Number, *cmp.Or(r.MaxChars, new(wire.DefaultBodyChars)))
	if err != nil {
		return nil, err
	}
	answer := reply{"exchange": exchange}
	if s.config.Private {
		answer["text"] = wire.ExchangeText(exchange, output.Shell)
	}
	return withTab(answer, tab), nil
}

type responseRequest struct {
	timedRequest
	URL      string `json:"url" required:"true" doc:"A part of the address, or all of it with * for any text."`
	MaxChars *int   `json:"maxChars" doc:"Cut the body to this length. The default is 200000, and 0 gives all."`
}

func (r responseRequest) check() error {
	if r.TimeoutMS < 0 {
		return output.Usage.Errorf("timeoutMs cannot be negative")
	}
	return checkMaxChars(r.MaxChars)
}

func responseBody(ctx context.Context, tab *browser.Tab, r responseRequest) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(cmp.Or(r.TimeoutMS, defaultResponseWaitMS), longestResponseWaitMS))*time.Millisecond)
	defer cancel()
	exchange, err := tab.AwaitResponse(ctx, r.URL, *cmp.Or(r.MaxChars, new(defaultResponseChars)))
	if err != nil {
		return nil, err
	}
	return reply{"response": struct {
		Number int    `json:"number"`
		URL    string `json:"url"`
		Status int    `json:"status"`
		*browser.Payload
	}{exchange.Number, exchange.URL, exchange.Status, exchange.Received}}, nil
}
