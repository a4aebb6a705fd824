package browser

import (
	"context"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/custody"
	"awr/browser/internal/handoff"
	"awr/browser/internal/launch"
	"awr/browser/internal/login"
	"awr/browser/internal/netguard"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/guard"
	"awr/output"
)

// process is one run of a [Browser], from its start until it stops or dies.
type process struct {
	*launch.Chromium
	owner *Browser
	pid   int
	// proxy and guard are nil in a browser that awr did not start, and keeper in one with no login.
	proxy   *guard.Proxy
	guard   *netguard.Guard
	keeper  *login.Keeper
	custody custody.Browser
	// lossReported is set once a caller has been told of the death.
	dead, lossReported atomic.Bool
	// handoff is set while a person has the browser.
	handoff atomic.Pointer[handoff.Handoff]
	// clipboard is what its pages last copied. The user's own is never touched.
	clipboard atomic.Pointer[string]
	tabList
}

func (b *Browser) start(ctx context.Context) (_ *process, err error) {
	p := &process{owner: b}
	defer func() {
		if err != nil {
			p.stop()
		}
	}()
	if b.tools.Attaches {
		err = p.attach(ctx)
	} else {
		err = p.launch()
	}
	if err != nil {
		return nil, err
	}
	p.custody.Pages, p.custody.BeforeSecret = p.pages, p.Profile.ExpectSecret
	p.Context.SetDefaultTimeout(0) // Contexts set the deadlines.
	if b.options.Session != "" {
		p.keeper, err = login.Keep(login.Browser{
			Service: b.options.Session, RequireSignIn: b.options.RequireSignIn, Context: p.Context, Pages: p.pages, IsAlive: p.isAlive, End: p.end,
		})
		if err != nil {
			return nil, err
		}
		b.keeper.Store(p.keeper)
	}
	p.Context.OnClose(func(playwright.BrowserContext) { p.dead.Store(true) })
	p.Context.OnPage(func(raw playwright.Page) { p.adopt(raw) })
	p.Context.OnDialog(func(dialog playwright.Dialog) { go p.answer(dialog) })
	p.Context.OnWebError(func(event playwright.WebError) {
		if t := p.tabOf(event.Page()); t != nil {
			t.logError(event)
		}
	})
	if err := p.Context.AddInitScript(playwright.Script{Content: new(script.Page())}); err != nil {
		return nil, pw.Explain(err)
	}
	for _, raw := range p.Context.Pages() {
		if t := p.adopt(raw); !p.IsAttached {
			p.spare = t
		}
	}
	return p, nil
}

func (p *process) attach(ctx context.Context) (err error) {
	if p.Chromium, err = p.owner.tools.Attach(ctx, p.owner.options.CDPURL); err != nil {
		return err
	}
	if p.Context == nil {
		return output.NoBrowser.Errorf("the running browser offers no window to use")
	}
	p.Browser.OnDisconnected(func(playwright.Browser) { p.dead.Store(true) })
	return nil
}

func (p *process) launch() (err error) {
	o := p.owner.options
	p.guard = netguard.New(p.owner.farthest)
	rule := p.guard.Admits
	if o.PublicOnly {
		rule = guard.Named(o.AllowedOrigins...)
	}
	if p.proxy, err = guard.NewAddresses(rule).StartProxy(nil); err != nil {
		return err
	}
	p.Chromium, err = p.owner.tools.Persistent(launch.Persistent{
		Headless: o.Headless, AcceptsDownloads: o.FileDir != "", Dir: o.UserDataDir, CDPPort: o.CDPPort, Proxy: p.proxy.URL,
	})
	if err == nil {
		p.guard.Watch(p.Context)
		p.pid = p.PID()
	}
	return err
}

func (p *process) isAlive() bool { return p != nil && !p.dead.Load() }

// stop waits until the browser is gone.
func (p *process) stop() {
	if p == nil {
		return
	}
	if p.dead.Store(true); p.Chromium != nil {
		p.Stop()
	}
	if p.proxy != nil {
		p.proxy.Close()
	}
}

// end stops the browser without waiting for that.
func (p *process) end() {
	if !p.dead.Swap(true) {
		go p.stop()
	}
}

func (p *process) checkLogin(ctx context.Context, in *page.Page, requested string) error {
	if p.keeper == nil {
		return nil
	}
	return p.keeper.Check(ctx, in, requested)
}

// answer passes a dialog to its tab, or to the person who has the browser.
func (p *process) answer(dialog playwright.Dialog) {
	if h := p.handoff.Load(); h != nil {
		h.Ask(dialog)
	} else if t := p.tabOf(dialog.Page()); t != nil {
		t.journal.Answer(dialog)
	} else {
		_ = dialog.Dismiss() // It fails only if the dialog is gone.
	}
}
