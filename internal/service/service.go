// Package service holds awr's settings, its one pool of browsers, and each operation once: open,
// read, act, fetch and research. HTTP, MCP, the tab socket and the chat only translate to it.
package service

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"awr/browser"
	"awr/output"
)

// mostOneOffs is how many calls may load pages outside a lasting browser at once.
const mostOneOffs = 4

// ErrShuttingDown is the error of a call that the service's end cut short or refused.
var ErrShuttingDown error = output.NoBrowser.Errorf("the server is shutting down").WithHint("Start it again.")

// Service is the operations with the browsers behind them. It must be closed.
type Service struct {
	config   Config
	calls    *scope
	renderer *browser.Renderer
	turns    chan struct{}
	closing  sync.Once

	mu   sync.Mutex
	pool []*Browser
	// temporary has the open ones, and the last that closed, which can still say why.
	temporary []*Temporary
	inquiries []*Inquiry
	// addresses are those of the profiles whose names start with [RunningProfile].
	addresses map[string]string
}

// class says how long a browser lasts. Each has its own cap.
type class int

const (
	// A profile lasts until it is stopped, a temporary one until it is idle, and a one-off for one call.
	profile class = iota
	temporary
	oneOff
)

// Browser is one of the pool's.
type Browser struct {
	*browser.Browser
	// Name is a profile's name, or the ID of a temporary browser.
	Name    string
	Options browser.Options

	class class
	// claimed is set from first use until it is stopped, so that a browser holds its place and
	// its port while it starts, and after a crash.
	claimed bool
	// isSigningIn is set if its login did not exist when it started, and so cannot have expired.
	isSigningIn bool
	// end stops it for good, and waits until it is gone.
	end func()
}

func newBrowser(class class, name string, options browser.Options) *Browser {
	b := &Browser{Browser: browser.New(options), Name: name, Options: options, class: class}
	b.end = func() { b.Stop() }
	return b
}

// New checks the settings, and returns a service that has started no browser yet.
func New(config Config) (*Service, error) {
	config, err := config.settled()
	if err != nil {
		return nil, err
	}
	config.Clock = cmp.Or(config.Clock, Clock(systemClock{}))
	renderer := browser.NewRenderer(browser.RendererOptions{Progress: config.Progress})
	return &Service{config: config, calls: newScope(), renderer: renderer, turns: make(chan struct{}, mostOneOffs), addresses: map[string]string{}}, nil
}

// Config returns the settings, with their defaults filled in.
func (s *Service) Config() Config { return s.config }

// Lifetime ends as the service begins to close.
func (s *Service) Lifetime() context.Context { return s.calls.lifetime }

// Call runs work that [Service.Close] cancels, and then waits for.
func (s *Service) Call(ctx context.Context, work func(context.Context) error) error {
	ctx, leave, ok := s.calls.enter(ctx)
	if !ok {
		return ErrShuttingDown
	}
	defer leave()
	err := work(ctx)
	if err != nil && s.Lifetime().Err() != nil {
		return ErrShuttingDown
	}
	return err
}

// Close cancels all calls, saves every login, and waits until the browsers are gone.
func (s *Service) Close() {
	s.closing.Do(func() {
		s.calls.close()
		var stops sync.WaitGroup
		stops.Go(s.renderer.Close)
		s.mu.Lock()
		for _, b := range s.pool {
			stops.Go(b.end)
		}
		s.mu.Unlock()
		stops.Wait()
	})
}

// inUse names the browsers that count toward a class's cap. The caller holds the lock.
func (s *Service) inUse(class class) (names []string) {
	for _, b := range s.pool {
		if b.class == class && b.isInUse() {
			names = append(names, b.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (b *Browser) isInUse() bool {
	return b != nil && (b.claimed || b.class == profile && b.Status().Running)
}

// remove takes a browser out of the pool. The caller holds the lock.
func (s *Service) remove(b *Browser) {
	s.pool = slices.DeleteFunc(s.pool, func(other *Browser) bool { return other == b })
}

// locked runs a change to the pool.
func (s *Service) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}
