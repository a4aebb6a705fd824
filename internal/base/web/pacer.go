package web

import (
	"context"
	"net/http"
)

// Pacer takes over the waiting for busy servers, for a caller that has other pages to get
// on with. It serves one attempt at one page.
type Pacer interface {
	// Admit comes before each plain HTTP request, and stops it with an error.
	Admit(address string) error
	// Busy gets the header of a 429 or 503.
	Busy(header http.Header)
}

type pacerKey struct{}

// WithPacer puts the requests made with the returned context under a pacer.
func WithPacer(ctx context.Context, pacer Pacer) context.Context {
	return context.WithValue(ctx, pacerKey{}, pacer)
}

type gateKey struct{}

// WithGate lets a function stop, with an error, each plain HTTP request made with the
// returned context.
func WithGate(ctx context.Context, gate func(address string) error) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// Admit asks the context's gate or [Pacer], if it has one, whether a request may go out.
func Admit(ctx context.Context, address string) error {
	if gate, ok := ctx.Value(gateKey{}).(func(string) error); ok {
		return gate(address)
	}
	if pacer, ok := ctx.Value(pacerKey{}).(Pacer); ok {
		return pacer.Admit(address)
	}
	return nil
}
