package webtest

import (
	"net/http"
	"sync"
	"testing"
)

func TestCloseEndsARequestThatIsSentAgain(t *testing.T) {
	held := make(chan struct{})
	markHeld := sync.OnceFunc(func() { close(held) })
	server := NewServer(func(_ http.ResponseWriter, r *http.Request) {
		markHeld()
		<-r.Context().Done()
	})
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range 20 {
				if response, err := http.Get(server.URL); err == nil {
					_ = response.Body.Close()
				}
			}
		})
	}
	<-held
	server.Close()
	clients.Wait()
	if response, err := http.Get(server.URL); err == nil {
		_ = response.Body.Close()
		t.Error("the server still answers")
	}
}
