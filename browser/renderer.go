package browser

import (
	"context"
	"io"
	"sync"

	"awr/browser/internal/everyday"
	"awr/browser/internal/launch"
	"awr/browser/internal/login"
	"awr/browser/internal/pw"
	"awr/browser/internal/render"
	"awr/internal/base/guard"
	"awr/output"
	"awr/reader"
)

// RendererOptions choose the browser of a [Renderer]. The zero value launches a headless one.
type RendererOptions struct {
	// Stealth uses the full installed browser, without the marks of automation.
	Stealth bool
	// CDPURL is as in [Options].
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
	spares  render.Spares

	mu      sync.Mutex
	tools   launch.Tools
	running *launch.Chromium
	closed  bool
}

// NewRenderer returns a renderer that has started nothing yet.
func NewRenderer(options RendererOptions) *Renderer {
	return &Renderer{options: options, tools: launch.Tools{Attaches: options.CDPURL != "", NeedsFull: options.Stealth, Progress: options.Progress}}
}

// Install fetches whichever of the driver, Node.js and a browser is missing.
func (r *Renderer) Install(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running != nil {
		return nil
	}
	err := r.tools.Install(ctx)
	if err == nil && everyday.IsMeant(r.options.CDPURL) && !r.closed {
		// The user is asked once, and their answer takes none of a page's time.
		r.running, err = r.tools.Attach(ctx, r.options.CDPURL)
		r.tools.Unavailable = err
	}
	return err
}

// Download fetches a Chromium, for when the error of a page holds [ErrNoneStarts].
func (r *Renderer) Download(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tools.Download(ctx)
}

// Warm starts a browser of the renderer's own, if that takes no download. It implements [reader.Warmer].
func (r *Renderer) Warm() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && r.running == nil && !r.tools.Attaches && r.tools.IsInstalled() {
		r.running, _ = r.tools.Isolated(r.options.Stealth) // The page that needs it tells of a failure.
	}
}

// Render loads a page in a tab with no cookies or storage, lets it settle, scrolls it and captures it.
func (r *Renderer) Render(ctx context.Context, request reader.RenderRequest) (shown *reader.Rendering, err error) {
	if r.options.Session != "" && r.tools.Attaches {
		return nil, output.Usage.Errorf("a running browser has its own logins, and takes no saved one")
	}
	if err := r.Install(ctx); err != nil {
		return nil, err
	}
	t := r.spares.Take(ctx, request)
	if t == nil {
		if t, err = r.openGuardedTab(ctx, request); err != nil {
			return nil, pw.Explain(err)
		}
	}
	if r.options.Session != "" {
		defer t.Discard()
		return login.Read(ctx, t, request, r.options.Session)
	}
	if shown, err = t.Read(ctx, request); r.tools.Attaches || !r.spares.Keep(t, request, shown) {
		t.Discard()
	}
	return shown, err
}

func (r *Renderer) openGuardedTab(ctx context.Context, request reader.RenderRequest) (*render.Tab, error) {
	if r.tools.Attaches || launch.ProxyFor(request.URL, request.Proxy) != nil {
		return r.openTab(ctx, request) // The network is not this machine's, or is guarded already.
	}
	proxy, err := guard.NewAddresses(guard.ForPage(request.URL, request.Served != nil)).StartProxy(nil)
	if err != nil {
		return nil, err
	}
	request.Proxy = proxy.URL
	t, err := r.openTab(ctx, request)
	if err != nil {
		proxy.Close()
		return nil, err
	}
	t.Proxy, t.OwnProxy = proxy, proxy
	return t, nil
}

func (r *Renderer) openTab(ctx context.Context, request reader.RenderRequest) (t *render.Tab, err error) {
	var running *launch.Chromium
	for range 2 { // The browser may have died too recently to be known dead.
		dead := running
		if running, err = pw.Await(ctx, func() (*launch.Chromium, error) { return r.browser(ctx, dead) }); err != nil {
			return nil, err
		}
		if t, err = render.Open(ctx, running, request); !pw.IsGone(err) {
			break
		}
	}
	return t, err
}

// browser returns one that runs and is not dead.
func (r *Renderer) browser(ctx context.Context, dead *launch.Chromium) (_ *launch.Chromium, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return nil, output.NoBrowser.Errorf("the renderer is closed")
	case r.running != nil && r.running != dead && r.running.Browser.IsConnected():
		return r.running, nil
	case r.running != nil:
		r.running.Stop()
	}
	if r.tools.Attaches {
		r.running, err = r.tools.Attach(ctx, r.options.CDPURL)
	} else {
		r.running, err = r.tools.Isolated(r.options.Stealth)
	}
	return r.running, err
}

// Close ends the browser and the driver, and waits until they are gone.
func (r *Renderer) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed = true; r.running != nil {
		r.running.Stop()
	}
	r.spares.Drop()
}

// Install starts the browser. With [Browser.Render], it makes a Browser a [reader.Renderer].
func (b *Browser) Install(ctx context.Context) error { return b.Start(ctx) }

// Render reads a page with the browser's cookies, in a tab that nothing else sees.
func (b *Browser) Render(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	if request.Proxy != nil {
		return nil, output.Usage.Errorf("a running browser cannot change its proxy")
	}
	p, err := b.process(ctx)
	if err != nil {
		return nil, err
	}
	t, err := render.Open(ctx, p.Chromium, request)
	if err != nil {
		return nil, pw.Explain(err)
	}
	defer t.Discard()
	hidden := p.adopt(t.Page.Page)
	hidden.journal.RefuseDownloads()
	p.forget(hidden)
	t.Proxy, t.Mask, t.Conceal = p.proxy, &b.mask, hidden.view.Concealed
	shown, err := t.Read(ctx, request)
	if err == nil {
		err = p.checkLogin(ctx, t.Page, request.URL)
	}
	if err != nil {
		return nil, err
	}
	shown.HTML, shown.URL = b.mask.Apply(shown.HTML), b.mask.Apply(shown.URL)
	return shown, nil
}

// ErrNoneStarts is within the error of browsers that are installed, and of which none starts.
var ErrNoneStarts = launch.ErrNoneStarts

// Setup is what a [Renderer] would use. A part that is missing is "".
type Setup struct {
	Browser, Node, Driver string
	// NodeLack says why there is no Node.
	NodeLack string
}

// FindSetup looks for the parts that rendering needs, and fetches none.
func FindSetup() (Setup, error) {
	setup, err := launch.Find()
	return Setup(setup), err
}

// Executable is the program of the browser that is running, or "".
func (r *Renderer) Executable() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running == nil {
		return ""
	}
	return r.running.Executable
}
