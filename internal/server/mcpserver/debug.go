package mcpserver

import (
	"cmp"
	"context"

	"awr/internal/server/wire"
	"awr/internal/service"
	"awr/output"
)

type debugArguments struct {
	liveTab
	Log    string `json:"log" enum:"errors console requests"`
	Number int    `json:"number"`
	Filter string `json:"filter"`
	Failed bool   `json:"failed"`
	// The rest are for those who follow a note's advice or the manual.
	All      bool   `json:"all" unlisted:"true"`
	MaxChars *int   `json:"max_chars" unlisted:"true"`
	Level    string `json:"level" unlisted:"true" enum:"debug log info warn warning error"`
	Clear    bool   `json:"clear" unlisted:"true"`
}

func (s *Server) browseDebug(ctx context.Context, a debugArguments) (any, error) {
	maxChars := *cmp.Or(a.MaxChars, new(wire.DefaultBodyChars))
	if maxChars < 0 {
		return nil, output.Usage.Errorf("max_chars cannot be negative").WithHint("Use 0 for all.")
	}
	query := service.LogQuery{Log: a.Log, Level: a.Level, Filter: a.Filter, Failed: a.Failed, Brief: !a.All, Clear: a.Clear}
	if query.Log == "" {
		query.Log = cmp.Or(map[bool]string{true: "requests"}[a.Failed], "errors")
	}
	return s.inTab(ctx, a.liveTab, func(ctx context.Context, tab service.Tab) (any, error) {
		if a.Number == 0 {
			log, err := tab.Log(query)
			return prose(wire.LogText(log, dialectOf[debugArguments]())), err
		}
		exchange, err := tab.Exchange(ctx, a.Number, maxChars)
		if err != nil {
			return nil, err
		}
		return prose(wire.ExchangeText(exchange, dialectOf[debugArguments]())), nil
	})
}
