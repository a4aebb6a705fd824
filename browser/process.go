package browser

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/script"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

// maxTabs keeps a page that opens windows without end from taking all memory.
const maxTabs = 50

// process is one run of a [Browser], from its start until it stops or dies.
type process struct {
	owner      *Browser
	pw         *playwright.Playwright
	context    playwright.BrowserContext
	executable string
	pid        int
	// profile is nil for a browser that keeps nothing.
	profile *profile
	// proxy and guard are nil in a browser that awr did not start.
	proxy *guard.Proxy
	guard *netGuard
	// releasePort gives up the CDP port.
	releasePort func()
	// isReady is set once context is.
	isReady atomic.Bool
	// mourned is set once a caller has been told of the death.
	dead, mourned atomic.Bool
	stopping      sync.Once
	// handoff is set while a person has the browser.
	handoff atomic.Pointer[Handoff]

	mu sync.Mutex
	// tabs are in the order of their opening, and recent in that of their last use.
	tabs, recent []*Tab
	// spare is the blank tab that the browser started with, until it is used.
	spare *Tab
}

func (b *Browser) start() (_ *process, err error) {
	p := &process{owner: b, executable: b.tools.executable, releasePort: func() {}}
	defer func() {
		if err != nil {
			p.stop()
		}
	}()
	if p.pw, err = b.tools.driver.start(); err != nil {
		return nil, err
	}
	if b.tools.attaches {
		err = p.attach(b.options.CDPURL)
	} else {
		err = p.launch(b.options)
	}
	if err != nil {
		return nil, err
	}
	p.context.SetDefaultTimeout(0) // Contexts set the deadlines.
	if b.options.Session != "" {
		k, err := p.keepLogin(b.options.Session)
		if err != nil {
			return nil, err
		}
		b.keeper.Store(k)
	}
	p.context.OnClose(func(playwright.BrowserContext) { p.dead.Store(true) })
	p.context.OnPage(func(page playwright.Page) { p.adopt(page) })
	p.context.OnDialog(func(dialog playwright.Dialog) { go p.answer(dialog) })
	if err := p.context.AddInitScript(playwright.Script{Content: new(script.Page())}); err != nil {
		return nil, explain(err)
	}
	for _, page := range p.context.Pages() {
		if t := p.adopt(page); !b.tools.attaches {
			p.spare = t
		}
	}
	return p, nil
}

func (p *process) attach(address string) error {
	running := &instance{pw: p.pw}
	if err := running.attach(address); err != nil {
		return err
	}
	contexts := running.browser.Contexts()
	if len(contexts) == 0 {
		return output.NoBrowser.Errorf("the running browser offers no window to use")
	}
	running.browser.OnDisconnected(func(playwright.Browser) { p.dead.Store(true) })
	p.context = contexts[0]
	return nil
}

func (p *process) launch(o Options) (err error) {
	options := playwright.BrowserTypeLaunchPersistentContextOptions{
		ExecutablePath:  &p.executable,
		Headless:        &o.Headless,
		ChromiumSandbox: new(usesSandbox()),
		HandleSIGINT:    new(false), // awr decides when to stop.
		HandleSIGTERM:   new(false),
		HandleSIGHUP:    new(false),
		Timeout:         new(float64(startTimeoutMS)),
		Args:            append(launchArguments(), keepFrames),
		AcceptDownloads: new(o.FileDir != ""),
	}
	if o.Headless {
		options.Viewport = &playwright.Size{Width: 1280, Height: 900}
	} else {
		options.IgnoreDefaultArgs = []string{"--disable-extensions"} // A person may load the chat's side panel.
		options.NoViewport, options.Args = new(true), append(options.Args, "--window-size=1280,1000")
	}
	if o.CDPPort != 0 {
		probe, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.CDPPort)))
		if err != nil {
			return output.Conflict.Errorf("the CDP port %d is in use", o.CDPPort).WithHint("Choose another, or set attachOnly to use the browser that is there.")
		}
		_ = probe.Close()
		options.Args = append(options.Args, "--remote-debugging-port="+strconv.Itoa(o.CDPPort))
		p.releasePort = guard.ReservePort(o.CDPPort)
	}
	p.guard = newNetGuard(p, p.owner.farthest)
	rule := p.guard.admits
	if o.PublicOnly {
		rule = guard.Named(o.AllowedOrigins...)
	}
	if p.proxy, err = guard.NewAddresses(rule).StartProxy(nil); err != nil {
		return err
	}
	options.Proxy = proxyFor(reader.RenderRequest{URL: "http://any", Proxy: p.proxy.URL})
	if p.profile, err = openProfile(o.UserDataDir); err != nil {
		return err
	}
	if p.context, err = p.pw.Chromium.LaunchPersistentContext(o.UserDataDir, options); err != nil {
		return explainLaunch(p.executable, err)
	}
	p.guard.watch(p.context)
	p.isReady.Store(true)
	p.pid = processID(p.context.Browser())
	return nil
}

// processID asks a browser for its own, and is zero if it does not tell.
func processID(running playwright.Browser) int {
	session, err := running.NewBrowserCDPSession()
	if err != nil {
		return 0
	}
	defer func() { _ = session.Detach() }()
	type entry struct {
		Type string
		ID   int
	}
	reply, _ := send[struct{ ProcessInfo []entry }](context.Background(), session, "SystemInfo.getProcessInfo", nil)
	if at := slices.IndexFunc(reply.ProcessInfo, func(e entry) bool { return e.Type == "browser" }); at >= 0 {
		return reply.ProcessInfo[at].ID
	}
	return 0
}

// dropped returns why the proxy hung up on a request, if that is what err tells of.
func (p *process) dropped(address string, err error) error {
	if p.proxy == nil || !hangUp.MatchString(err.Error()) {
		return nil
	}
	return p.proxy.FailureOf(address)
}

// explainLoad is [explain] for a request, which the proxy may know more about than the browser.
func (p *process) explainLoad(address string, err error) error {
	return explain(cmp.Or(p.dropped(address, err), err))
}

func (p *process) isAlive() bool { return p != nil && !p.dead.Load() }

func (p *process) stop() {
	if p == nil {
		return
	}
	p.dead.Store(true)
	p.stopping.Do(p.release)
}

func (p *process) release() {
	if p.pw != nil {
		// The driver closes the browser that it started, which then writes out its cookies.
		_ = p.pw.Stop()
	}
	if p.proxy != nil {
		p.proxy.Close()
	}
	p.releasePort()
	p.profile.close()
}

// adopt returns the tab of a page, whoever opened it. It may run in an event handler, where
// no call to the browser can be waited for.
func (p *process) adopt(page playwright.Page) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.IndexFunc(p.tabs, func(t *Tab) bool { return t.page == page }); at >= 0 {
		return p.tabs[at]
	}
	t := newLiveTab(p, page)
	if len(p.tabs) >= maxTabs {
		go t.close()
	}
	p.tabs = append(p.tabs, t)
	page.OnClose(func(playwright.Page) { p.forget(t) })
	return t
}

func (p *process) forget(t *Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isIt := func(other *Tab) bool { return other == t }
	p.tabs, p.recent = slices.DeleteFunc(p.tabs, isIt), slices.DeleteFunc(p.recent, isIt)
	if p.spare == t {
		p.spare = nil
	}
}

// use makes a tab the current one.
func (p *process) use(t *Tab) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.tabs, t) {
		p.recent = append(slices.DeleteFunc(p.recent, func(other *Tab) bool { return other == t }), t)
	}
	if p.spare == t {
		p.spare = nil
	}
	return t
}

// current is the tab that was last used, or else the first, or nil.
func (p *process) current() *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.recent) > 0 {
		return p.recent[len(p.recent)-1]
	}
	if len(p.tabs) > 0 {
		return p.tabs[0]
	}
	return nil
}

func (p *process) currentTab() *Tab {
	if t := p.current(); t != nil {
		return p.use(t)
	}
	return nil
}

func (p *process) openTabs() []*Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.tabs)
}

func (p *process) tabByID(ctx context.Context, id string) (*Tab, error) {
	var matches []*Tab
	if p.isAlive() {
		matches = slices.DeleteFunc(p.openTabs(), func(t *Tab) bool {
			return t.waitUntilReady(ctx) != nil || !strings.HasPrefix(t.id, strings.ToUpper(id))
		})
	}
	switch id = text.Clip(text.Line(id), 40); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(matches) == 0:
		return nil, output.NotFound.Errorf("tab %s not found", id).WithHint("It may have been closed. List the tabs, or open a new one.")
	case len(matches) > 1:
		return nil, output.Conflict.Errorf("%d tabs have an ID that starts with %s", len(matches), id).WithHint("Give more of the ID.")
	}
	return p.use(matches[0]), nil
}

func (p *process) newTab(ctx context.Context) (*Tab, error) {
	p.mu.Lock()
	t, count := p.spare, len(p.tabs)
	p.spare = nil
	p.mu.Unlock()
	if count >= maxTabs {
		return nil, output.Conflict.Errorf("%d tabs are open, which is the limit", count).WithHint("Close one first.")
	}
	if t == nil || t.page.URL() != blankURL {
		page, err := await(ctx, p.context.NewPage)
		if err != nil {
			return nil, err
		}
		t = p.adopt(page)
	}
	return p.use(t), t.waitUntilReady(ctx)
}

// newHiddenTab makes a tab that is set up for one request, and is in no list.
func (p *process) newHiddenTab(ctx context.Context, request reader.RenderRequest) (*tab, error) {
	return openAbandonable(ctx, func() (*tab, error) {
		page, err := p.context.NewPage()
		if err != nil {
			return nil, err
		}
		hidden := p.adopt(page)
		hidden.refusesFiles.Store(true)
		p.forget(hidden)
		return &tab{page: page, dispose: hidden.dispose, conceal: hidden.concealed}, nil
	}, request, true)
}

// answer passes a dialog to its tab.
func (p *process) answer(dialog playwright.Dialog) {
	if h := p.handoff.Load(); h != nil {
		h.ask(dialog)
		return
	}
	for _, t := range p.openTabs() {
		if t.page == dialog.Page() {
			t.answer(dialog)
			return
		}
	}
	_ = dialog.Dismiss() // It fails only if the dialog is gone.
}

func (p *process) keepSpare(t *Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spare = t
}

// unusedTabBeyond returns a tab that is not among known and that no caller has used, or nil.
func (p *process) unusedTabBeyond(known []*Tab) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.tabs {
		if !slices.Contains(known, t) && !slices.Contains(p.recent, t) && t.page.URL() != blankURL {
			return t
		}
	}
	return nil
}

// keepFrames has a tab reuse its frame from page to page within a site, which loads faster.
// Only the last such switch counts, so it repeats Playwright's own.
const keepFrames = "--enable-features=CDPScreenshotNewSurface,RenderDocument:level/crashed-frame"
