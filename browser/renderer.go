package browser

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/guard"
	"awr/output"
	"awr/reader"
)

// RendererOptions choose the browser of a [Renderer]. The zero value launches a headless one.
type RendererOptions struct {
	// Stealth uses the full installed browser, without the marks of automation.
	Stealth bool
	// CDPURL is the address of a running browser to use instead. It is left running.
	CDPURL string
	// Session names a saved login that each page starts with, and that is kept up to date.
	Session string
	// Progress receives word of downloads. Nil discards it.
	Progress io.Writer
}

// Renderer implements [reader.Renderer]. It starts its browser when first needed, and
// again if that dies. It is safe for concurrent use, and must be closed.
type Renderer struct {
	options RendererOptions

	mu      sync.Mutex
	tools   toolchain
	running *instance
	closed  bool
}

// NewRenderer returns a renderer that has started nothing yet.
func NewRenderer(options RendererOptions) *Renderer {
	return &Renderer{options: options, tools: toolchain{attaches: options.CDPURL != "", needsFull: options.Stealth, progress: options.Progress}}
}

// Install fetches whichever of the driver, Node.js and a browser is missing.
func (r *Renderer) Install(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running != nil {
		return nil
	}
	return r.tools.install(ctx)
}

// Render loads a page in a tab of its own, lets it settle, scrolls it and captures it.
func (r *Renderer) Render(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	if r.options.Session != "" && r.options.CDPURL != "" {
		return nil, output.Usage.Errorf("a running browser has its own logins, and takes no saved one")
	}
	if err := r.Install(ctx); err != nil {
		return nil, err
	}
	if r.options.CDPURL != "" || proxyFor(request) != nil { // The network is not this machine's, or is guarded already.
		return r.render(ctx, request)
	}
	proxy, err := guard.NewAddresses(guard.ForPage(request.URL, request.Served != nil)).StartProxy(nil)
	if err != nil {
		return nil, err
	}
	defer proxy.Close()
	request.Proxy = proxy.URL
	shown, err := r.render(ctx, request)
	if errors.Is(err, output.Network) && hangUp.MatchString(err.Error()) {
		err = cmp.Or(proxy.Failure(), err)
	}
	return shown, err
}

func (r *Renderer) render(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	t, err := r.openTab(ctx, request)
	if isGone(err) { // The browser died too recently to be known dead.
		t, err = r.openTab(ctx, request)
	}
	if err != nil {
		return nil, explain(err)
	}
	defer t.close()
	if r.options.Session != "" {
		return t.readSignedIn(ctx, request, r.options.Session)
	}
	shown, err := t.read(ctx, request)
	return shown, explain(err)
}

func (r *Renderer) openTab(ctx context.Context, request reader.RenderRequest) (*tab, error) {
	browser, err := await(ctx, r.instance)
	if err != nil {
		return nil, err
	}
	t, err := browser.openTab(ctx, request)
	if isGone(err) {
		browser.dead.Store(true)
	}
	return t, err
}

func (r *Renderer) instance() (*instance, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, output.NoBrowser.Errorf("the renderer is closed")
	}
	if r.running != nil && r.running.browser.IsConnected() && !r.running.dead.Load() {
		return r.running, nil
	}
	r.stop()
	pw, err := r.tools.driver.start()
	if err != nil {
		return nil, err
	}
	started := &instance{pw: pw, attached: r.options.CDPURL != ""}
	if started.attached {
		err = started.attach(r.options.CDPURL)
	} else {
		err = started.launch(r.tools.executable, r.options.Stealth)
	}
	if err != nil {
		_ = pw.Stop()
		return nil, err
	}
	r.running = started
	return started, nil
}

func (r *Renderer) stop() {
	if r.running != nil {
		// The driver takes its browsers with it. It fails to stop only if it is gone.
		_ = r.running.pw.Stop()
		r.running = nil
	}
}

// Close ends the browser and the driver, and waits until they are gone.
func (r *Renderer) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.stop()
}

// Setup is what a [Renderer] would use. A part that is missing is "".
type Setup struct {
	Browser, Node, Driver string
}

// FindSetup looks for the parts that rendering needs, and fetches none.
func FindSetup() (Setup, error) {
	d, err := locateDriver()
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Node: findNode(d.dir)}
	if exists(d.cli()) {
		setup.Driver = d.dir
	}
	if setup.Browser, err = findBrowser(true); err == nil && setup.Browser == "" {
		setup.Browser = d.downloadedBrowser()
	}
	return setup, err
}

// instance is a driver with its one browser.
type instance struct {
	pw       *playwright.Playwright
	browser  playwright.Browser
	attached bool
	dead     atomic.Bool
	// userAgent replaces the browser's own, if it is set.
	userAgent string
}
