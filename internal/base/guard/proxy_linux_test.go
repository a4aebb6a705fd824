package guard

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"awr/internal/base/sockowner/otheruser"
	"awr/output"
)

func TestTheProxyLendsOtherUsersNothing(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	through := startProxy(t, NewAddresses(nil), nil)
	if _, err := get(t, &http.Client{Transport: &http.Transport{}}, through, server.URL); err != nil {
		t.Errorf("the owner: %v", err)
	}
	stranger := &http.Client{Transport: &http.Transport{DialContext: otheruser.Dialer(t)}}
	if _, err := get(t, stranger, through, server.URL); !errors.Is(err, output.Forbidden) {
		t.Errorf("another user: got %v, want a refusal", err)
	}
}
