package pw

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/output"
)

// ErrCrashed reports a browser or tab that went away in mid-task.
var ErrCrashed = output.Crashed.Errorf("the browser crashed or was closed")

// Cause is what an error of Playwright's tells of, which it says only in words.
type Cause int

// The causes.
const (
	Other Cause = iota
	// Gone is a tab or a browser that has crashed or been closed.
	Gone
	// Left is a document that was replaced during the call.
	Left
	// Download is a navigation that led to a file.
	Download
	// Overtaken is a navigation that another cut short.
	Overtaken
	// NoSandbox is a browser that did not start for want of one.
	NoSandbox
)

// wordings are anchored where they can be, since the rest may quote an address or a selector.
var wordings = sync.OnceValue(func() map[Cause]*regexp.Regexp {
	return map[Cause]*regexp.Regexp{
		Gone:      regexp.MustCompile(`^(Protocol error \([\w.]+\): )?(Target crashed|Page crashed|Navigation failed because page crashed)`),
		Left:      regexp.MustCompile(`^(Protocol error \([\w.]+\): )?(Execution context was destroyed|Inspected target navigated|Cannot find default execution context)`),
		Download:  regexp.MustCompile(`^Download is starting`),
		Overtaken: regexp.MustCompile(`^Navigation to "\S*" is interrupted by another navigation`),
		NoSandbox: regexp.MustCompile(`Chromium sandboxing failed`),
	}
})

// CauseOf classifies an error. What a page throws never gets here: package script catches it.
func CauseOf(err error) Cause {
	if own, ok := errors.AsType[*playwright.Error](err); ok {
		for cause := NoSandbox; cause > Other; cause-- {
			if wordings()[cause].MatchString(own.Message) {
				return cause
			}
		}
	}
	if errors.Is(err, playwright.ErrTargetClosed) || errors.Is(err, ErrCrashed) || err != nil && err.Error() == "Connection closed" {
		return Gone
	}
	return Other
}

// IsGone reports whether the tab or the browser has crashed or been closed.
func IsGone(err error) bool { return CauseOf(err) == Gone }

// LeftPage reports whether the document was replaced during the call.
func LeftPage(err error) bool { return CauseOf(err) == Left }

// IsLate reports whether the call's time ran out.
func IsLate(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

var netError = text.Pattern(`^net::(ERR_[A-Z0-9_]+)`)

// NetCode returns Chromium's code for a request that failed, such as ERR_ABORTED, or "".
func NetCode(err error) string {
	if _, known := errors.AsType[*output.Error](err); err == nil || known {
		return ""
	}
	if match := netError().FindStringSubmatch(FirstLine(err)); match != nil {
		return match[1]
	}
	return ""
}

// IsHangUp reports whether a request failed as it does when a proxy closes the connection.
func IsHangUp(err error) bool {
	return slices.Contains([]string{"ERR_EMPTY_RESPONSE", "ERR_CONNECTION_CLOSED", "ERR_CONNECTION_RESET", "ERR_TUNNEL_CONNECTION_FAILED"}, NetCode(err))
}

// Explain gives a kind and a cause to an error of Playwright's, and passes any other.
func Explain(err error) error {
	_, known := errors.AsType[*output.Error](err)
	switch code := NetCode(err); {
	case err == nil || known || errors.Is(err, context.Canceled) || IsLate(err):
		return err
	case code != "":
		return explainNetError(code)
	case IsGone(err):
		return ErrCrashed
	}
	return output.Failed.Errorf("the browser failed: %s", FirstLine(err))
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

// The results of [ConnectFailure] that callers tell apart.
const (
	// OtherVersion is how a Playwright server refuses a client of another minor version.
	OtherVersion = "428 Precondition Required"
	// NoAnswer is any failure that has no name of its own.
	NoAnswer = "it gave no answer that a browser would"
)

// ConnectFailure says why a running browser could not be reached, without repeating its address.
func ConnectFailure(err error, host string) string {
	for _, known := range []string{"ECONNREFUSED", "ENOTFOUND", "ECONNRESET", "Timeout", OtherVersion, "401", "403", "404"} {
		if strings.Contains(strings.ReplaceAll(FirstLine(err), host, ""), known) {
			return known
		}
	}
	return NoAnswer
}

// FirstLine drops Playwright's call log, which can repeat addresses and headers.
func FirstLine(err error) string {
	if own, ok := errors.AsType[*playwright.Error](err); ok {
		err = own
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
