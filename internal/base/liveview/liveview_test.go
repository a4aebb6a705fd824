package liveview

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyALiveTokenGetsIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inputs, expired := 0, make(chan struct{})
		ctx, shut := context.WithCancel(t.Context())
		view := NewLink(ctx, &View{})
		defer view.view.Take(func(Input) { inputs++ }, func() { shut(); close(expired) })()
		post := func(address, origin string) int {
			request := httptest.NewRequest(http.MethodPost, address+"input", strings.NewReader(`[{"kind":"move"}]`))
			request.Header.Set("Origin", origin)
			reply := httptest.NewRecorder()
			view.ServeHTTP(reply, request)
			return reply.Code
		}
		own := "http://localhost:9"
		time.Sleep(Lifetime - time.Second)
		for address, origin := range map[string]string{
			own + "/guess/": own, "http://rebound.example" + view.Path(): "", own + view.Path(): "http://localhost:10",
		} {
			if code := post(address, origin); code != http.StatusForbidden {
				t.Errorf("%s from %s: %d", address, origin, code)
			}
		}
		for range 2 { // Input keeps the token alive.
			post(own+view.Path(), own)
			time.Sleep(Lifetime - time.Second)
		}
		<-expired
		if code := post(own+view.Path(), own); code != http.StatusForbidden || inputs != 2 {
			t.Errorf("after expiry: %d, with %d inputs", code, inputs)
		}
	})
}
