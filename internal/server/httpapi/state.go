package httpapi

import (
	"context"
	"maps"

	"awr/browser"
)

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
