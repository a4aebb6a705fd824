package httpapi

import (
	"context"

	"awr/browser"
	"awr/internal/service"
	"awr/output"
)

type tabRequest struct {
	profileRequest
	TargetID string `json:"targetId" doc:"The tab's ID, or a unique start of it. Leave it out for the tab that was last used."`
}

func (r tabRequest) target() tabRequest { return r }

// tab finds the request's tab. One that is named starts no browser.
func (s *Server) tab(ctx context.Context, request tabRequest) (service.Tab, error) {
	find := s.Service.Peek
	if request.TargetID == "" {
		find = s.Service.Profile
	}
	b, err := find(request.Profile)
	if err != nil {
		return service.Tab{}, err
	}
	return b.Tab(ctx, request.TargetID)
}

// inTab makes an operation of a function on the request's tab, and names the tab in its reply.
func inTab[Request interface{ target() tabRequest }](use func(context.Context, *browser.Tab, Request) (reply, error)) func(*Server, context.Context, Request) (reply, error) {
	return func(s *Server, ctx context.Context, request Request) (reply, error) {
		tab, err := s.tab(ctx, request.target())
		if err != nil {
			return nil, err
		}
		answer, err := use(ctx, tab.Tab, request)
		if err != nil {
			return nil, err
		}
		return withTab(answer, tab), nil
	}
}

func withTab(answer reply, tab service.Tab) reply {
	answer["ok"], answer["targetId"], answer["url"] = true, tab.ID(), tab.URL()
	return answer
}

func describeTab(info browser.TabInfo) reply {
	return reply{"targetId": info.ID, "title": info.Title, "url": info.URL, "type": "page", "current": info.Current}
}

func (s *Server) listTabs(ctx context.Context, request profileRequest) (reply, error) {
	b, err := s.Service.Peek(request.Profile)
	if err != nil {
		return nil, err
	}
	infos, err := b.Tabs(ctx)
	tabs := []reply{}
	for _, info := range infos {
		tabs = append(tabs, describeTab(info))
	}
	return reply{"ok": true, "running": b.Status().Running, "tabs": tabs}, err
}

type openRequest struct {
	profileRequest
	URL string `json:"url" required:"true" doc:"The web address to load."`
	browser.Emulation
	thenRead
}

func (s *Server) openTab(ctx context.Context, request openRequest) (any, error) {
	if err := request.validate(); err != nil {
		return nil, err
	}
	b, err := s.Service.Profile(request.Profile)
	if err != nil {
		return nil, err
	}
	tab, result, err := b.Open(ctx, request.URL, request.Emulation)
	if err != nil {
		return nil, err
	}
	info, _ := tab.Info(ctx) // A page that closed itself has no title.
	return struct {
		done
		Title string `json:"title"`
		Type  string `json:"type"`
	}{done{true, result, s.readAfter(ctx, tab, request.thenRead)}, info.Title, "page"}, nil
}

type namedTabRequest struct {
	profileRequest
	TargetID string `json:"targetId" required:"true" doc:"The tab's ID, or a unique start of it."`
}

func (s *Server) focusTab(ctx context.Context, request namedTabRequest) (reply, error) {
	tab, err := s.tab(ctx, tabRequest(request))
	if err != nil {
		return nil, err
	}
	return withTab(reply{}, tab), tab.Focus(ctx)
}

func (s *Server) closeTab(ctx context.Context, request namedTabRequest) (reply, error) {
	tab, err := s.tab(ctx, tabRequest(request))
	if err != nil {
		return nil, err
	}
	tab.Close()
	return reply{"ok": true, "targetId": tab.ID()}, nil
}

type tabsRequest struct {
	profileRequest
	Action string `json:"action" required:"true" enum:"list new close select" doc:"What to do."`
	Index  int    `json:"index" doc:"The position of the tab to close or select, from 0."`
}

func (s *Server) actOnTabs(ctx context.Context, request tabsRequest) (reply, error) {
	if request.Action == "new" {
		return s.addBlankTab(ctx, request.Profile)
	}
	list, err := s.listTabs(ctx, request.profileRequest)
	if err != nil || request.Action == "list" {
		return list, err
	}
	tabs := list["tabs"].([]reply)
	if request.Index < 0 || request.Index >= len(tabs) {
		return nil, output.NotFound.Errorf("tab %d not found among %d", request.Index, len(tabs)).WithHint("List the tabs. The first has the index 0.")
	}
	named := namedTabRequest{request.profileRequest, tabs[request.Index]["targetId"].(string)}
	if request.Action == "close" {
		return s.closeTab(ctx, named)
	}
	return s.focusTab(ctx, named)
}

func (s *Server) addBlankTab(ctx context.Context, profile string) (reply, error) {
	b, err := s.Service.Profile(profile)
	if err != nil {
		return nil, err
	}
	tab, err := b.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	info, err := tab.Info(ctx)
	return reply{"ok": true, "tab": describeTab(info)}, err
}
