package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"

	"awr/output"
)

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
		return output.Network.Errorf("the TLS certificate is not trusted: %w", invalid.Err).
			WithHint("If a private authority issued it, add that authority to the system's trust store.")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return output.Network.Errorf("TLS handshake failed: the server does not speak HTTPS").WithHint("Try the address with http://.")
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return output.Timeout.Errorf("the connection timed out: %w", err)
	}
	return output.Network.Errorf("the connection failed: %w", err)
}
