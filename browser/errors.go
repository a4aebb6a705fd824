package browser

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/output"
)

var netError = regexp.MustCompile(`net::(ERR_[A-Z0-9_]+)`)

// hangUp matches what the browser makes of a proxy that closes the connection.
var hangUp = regexp.MustCompile(`ERR_(EMPTY_RESPONSE|CONNECTION_(CLOSED|RESET)|TUNNEL_CONNECTION_FAILED)`)

// errCrashed reports a browser or tab that went away in mid-task.
var errCrashed = output.Crashed.Errorf("the browser crashed or was closed")

var errRedirectLoop = output.Network.Errorf("redirect loop: the page moved on more than %d times", maxNavigations)

// explain gives a kind and a cause to Playwright's errors, which are only text.
func explain(err error) error {
	if _, known := errors.AsType[*output.Error](err); err == nil || known || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if match := netError.FindStringSubmatch(err.Error()); match != nil {
		return explainNetError(match[1])
	}
	if isGone(err) {
		return errCrashed
	}
	return output.Failed.Errorf("the browser failed: %s", firstLine(err))
}

func explainNetError(code string) error {
	switch {
	case strings.Contains(code, "NAME_"):
		return output.Network.Errorf("DNS lookup failed (%s)", code)
	case strings.Contains(code, "CERT_"), strings.Contains(code, "SSL_"):
		return output.Network.Errorf("TLS failed: the certificate or handshake was not accepted (%s)", code)
	case strings.Contains(code, "TOO_MANY_REDIRECTS"):
		return output.Network.Errorf("redirect loop (%s)", code)
	case strings.Contains(code, "TIMED_OUT"):
		return output.Timeout.Errorf("the connection timed out (%s)", code)
	case strings.Contains(code, "PROXY"), strings.Contains(code, "TUNNEL"):
		return output.Network.Errorf("the proxy failed (%s)", code)
	}
	return output.Network.Errorf("the connection failed (%s)", code)
}

func isGone(err error) bool {
	if err == nil {
		return false
	}
	return errors.Is(err, playwright.ErrTargetClosed) || strings.Contains(firstLine(err), "crashed") || strings.Contains(firstLine(err), "Connection closed")
}

// firstLine drops Playwright's call log, which can repeat addresses and headers.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimPrefix(line, "playwright: ")
}
