package httpapi

import (
	"context"
	"maps"
	"slices"
	"strings"

	"awr/browser"
)

type logRequest struct {
	tabRequest
	Clear bool `json:"clear" doc:"Empty the log after reading it."`
}

func (r logRequest) take(tab *browser.Tab, name string) browser.Logs {
	if r.Clear {
		defer tab.ClearLogs(name)
	}
	return tab.Logs()
}

type consoleRequest struct {
	logRequest
	Level string `json:"level" enum:"debug log info warn warning error" doc:"The least severe level to keep."`
}

func console(_ context.Context, tab *browser.Tab, request consoleRequest) (reply, error) {
	messages := request.take(tab, "console").Console
	if request.Level != "" {
		messages = slices.DeleteFunc(messages, func(m browser.Message) bool { return severity(m.Type) < severity(request.Level) })
	}
	return reply{"messages": messages}, nil
}

func severity(level string) int {
	switch level {
	case "debug":
		return 0
	case "warn", "warning":
		return 2
	case "error", "assert":
		return 3
	default:
		return 1
	}
}

func pageErrors(_ context.Context, tab *browser.Tab, request logRequest) (reply, error) {
	list := []reply{}
	for _, failure := range request.take(tab, "errors").Errors {
		list = append(list, reply{"message": failure.Text, "timestamp": failure.Time})
	}
	return reply{"errors": list}, nil
}

type requestsRequest struct {
	logRequest
	Filter string `json:"filter" doc:"Keep the requests whose URL holds this text."`
}

func requests(_ context.Context, tab *browser.Tab, request requestsRequest) (reply, error) {
	all := request.take(tab, "requests").Requests
	return reply{"requests": slices.DeleteFunc(all, func(r browser.Request) bool { return !strings.Contains(r.URL, request.Filter) })}, nil
}

func cookies(ctx context.Context, tab *browser.Tab, _ tabRequest) (reply, error) {
	list, err := tab.Cookies(ctx)
	return reply{"cookies": list}, err
}

type cookieRequest struct {
	tabRequest
	Cookie browser.Cookie `json:"cookie" required:"true" doc:"A name and a value. With no url or domain, it is for the tab's address."`
}

func setCookie(ctx context.Context, tab *browser.Tab, request cookieRequest) (reply, error) {
	return reply{}, tab.SetCookie(ctx, request.Cookie)
}

func clearCookies(ctx context.Context, tab *browser.Tab, _ tabRequest) (reply, error) {
	return reply{}, tab.ClearCookies(ctx)
}

type storeRequest struct {
	tabRequest
	Kind string `json:"kind" required:"true" enum:"local session" doc:"Which storage."`
}

type storageRequest struct {
	storeRequest
	Key string `json:"key" doc:"The one key to read. Leave it out for all."`
}

func storage(ctx context.Context, tab *browser.Tab, request storageRequest) (reply, error) {
	values, err := tab.Storage(ctx, request.Kind)
	maps.DeleteFunc(values, func(key, _ string) bool { return request.Key != "" && key != request.Key })
	return reply{"values": values}, err
}

type setStorageRequest struct {
	storeRequest
	Key   string `json:"key" required:"true" doc:"The key to set."`
	Value string `json:"value" doc:"Its value."`
}

func setStorage(ctx context.Context, tab *browser.Tab, request setStorageRequest) (reply, error) {
	return reply{}, tab.SetStorage(ctx, request.Kind, request.Key, request.Value)
}

func clearStorage(ctx context.Context, tab *browser.Tab, request storeRequest) (reply, error) {
	return reply{}, tab.ClearStorage(ctx, request.Kind)
}
