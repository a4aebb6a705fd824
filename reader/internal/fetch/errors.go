package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"

	"awr/output"
)

// ErrBrowserMaySucceed marks a failure after the server was reached: browsers know older ciphers,
// fetch missing certificates, forgive more in a reply, and are let in by more filters.
var ErrBrowserMaySucceed = errors.New("a browser may succeed")

type forBrowser struct{ error }

func (f forBrowser) Unwrap() []error { return []error{f.error, ErrBrowserMaySucceed} }

// explainBody names the cause of a reply that broke off, which would do so in a browser too.
func explainBody(ctx context.Context, err error) error {
	err = explain(ctx, err)
	if marked, ok := errors.AsType[forBrowser](err); ok {
		return marked.error
	}
	return err
}

// explain names the cause of a failed request.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if known, ok := errors.AsType[*output.Error](err); ok {
		return known
	}
	// A url.Error repeats the address, which the caller has.
	for wrapper, ok := errors.AsType[*url.Error](err); ok; wrapper, ok = errors.AsType[*url.Error](err) {
		err = wrapper.Err
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return output.Network.Errorf("cannot reach the proxy: %w", op.Err)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return output.Network.Errorf("DNS lookup of %s failed: %s", dns.Name, dns.Err)
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		untrusted := output.Network.Errorf("the TLS certificate is not trusted: %w", invalid.Err).
			WithHint("If a private authority issued it, add that authority to the system's trust store. A bare system needs the package ca-certificates.")
		if chain := invalid.UnverifiedCertificates; len(chain) > 0 && len(chain[len(chain)-1].IssuingCertificateURL) > 0 && errors.As(err, new(x509.UnknownAuthorityError)) {
			return forBrowser{untrusted}
		}
		return untrusted
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return output.Network.Errorf("TLS handshake failed: the server does not speak HTTPS").WithHint("Try the address with http://.")
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return output.Timeout.Errorf("the connection timed out: %w", err)
	}
	failed := output.Network.Errorf("the connection failed: %w", err)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return failed
	}
	return forBrowser{failed}
}
