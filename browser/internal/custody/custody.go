// Package custody keeps a secret in the page that it was typed into: out of callers' scripts, other
// origins and pictures.
package custody

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/output"
)

// Browser keeps secrets and callers' scripts apart, in all the pages of a browser. What it knows is
// kept out of the pages, where such a script could change it.
type Browser struct {
	// Pages lists the open ones.
	Pages func() []*page.Page
	// BeforeSecret must succeed before one is typed.
	BeforeSecret func() error

	// mu makes a check of all pages and a claim one step. Event handlers take it too.
	mu     sync.Mutex
	claims map[playwright.Page]*claims
}

// claims are those of one page.
type claims struct {
	// holds and scripted list the origins that got a secret, and those that ran a caller's script,
	// since its document was loaded.
	holds, scripted []string
	// openedByScript is set for good on a window that a caller's script may have a handle on.
	openedByScript bool
}

// of needs the lock.
func (b *Browser) of(raw playwright.Page) *claims {
	if b.claims == nil {
		b.claims = map[playwright.Page]*claims{}
	}
	if b.claims[raw] == nil {
		b.claims[raw] = &claims{}
	}
	return b.claims[raw]
}

func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

// Page is the custody of one page.
type Page struct {
	*page.Page
	browser *Browser
}

// Watch takes a page into custody. Once it is connected, call [Page.LeaveDocument] for each new document.
func (b *Browser) Watch(p *page.Page) *Page {
	p.OnPopup(func(popup playwright.Page) {
		b.update(func() { b.of(popup).openedByScript = len(b.of(p.Page).scripted) > 0 })
	})
	p.OnClose(func(raw playwright.Page) { b.update(func() { delete(b.claims, raw) }) })
	return &Page{p, b}
}

func (t *Page) own() *claims { return t.browser.of(t.Page.Page) }

// LeaveDocument ends the claims on the page's document.
func (t *Page) LeaveDocument() {
	t.browser.update(func() { t.own().holds, t.own().scripted = nil, nil })
}

// HoldsSecret reports whether the page's document was given one.
func (t *Page) HoldsSecret() (holds bool) {
	t.browser.update(func() { holds = len(t.own().holds) > 0 })
	return holds
}

// Hold claims the page's document for a secret of an origin, and masks that from now on.
func (t *Page) Hold(origin, value string) error {
	if err := cmp.Or(t.checkScripts(origin, true), t.browser.BeforeSecret()); err != nil {
		return err
	}
	t.Mask.AddSecret(value)
	return nil
}

// HidePassword masks a password that the caller knows, and typed in the clear.
func (t *Page) HidePassword(password string) {
	t.Mask.AddPassword(password)
	_ = t.browser.BeforeSecret() // A profile that takes no file takes no history either.
}

// RefuseIfScripted fails if a caller's script could read a secret of an origin in this page.
func (t *Page) RefuseIfScripted(origin string) error { return t.checkScripts(origin, false) }

func (t *Page) checkScripts(origin string, claim bool) error {
	b := t.browser
	pages := b.Pages()
	showing := slices.DeleteFunc(slices.Clone(pages), func(other *page.Page) bool { return !page.ShowsOrigin(other.Page, origin) })
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(t.own().scripted) > 0 {
		return output.Forbidden.Errorf("a script was evaluated on this page, and could read a secret").WithHint("Reload the page, and fill it in again.")
	}
	for _, other := range pages {
		if slices.Contains(b.of(other.Page).scripted, origin) {
			return output.Forbidden.Errorf("a script was evaluated on this site in tab %s, and could read a secret", other.ID).WithHint("Reload or close that tab.")
		}
		if b.of(other.Page).openedByScript && slices.Contains(showing, other) {
			return output.Forbidden.Errorf("tab %s was opened by one in which a script was evaluated, which could read a secret", other.ID).
				WithHint("Close it, and start again in a new tab.")
		}
	}
	if claim {
		t.own().holds = append(t.own().holds, origin)
	}
	return nil
}

// Refuse fails, naming what was asked for, if the page holds a secret.
func (t *Page) Refuse(what string) error {
	if t.HoldsSecret() {
		return errHoldsSecret(what)
	}
	return nil
}

func errHoldsSecret(what string) error {
	return output.Forbidden.Errorf("%s is refused, since this page or another of its site holds a secret", what).
		WithHint("Read the page and use its IDs instead, or go on to another page first.")
}

// RefuseProbe refuses a selector that could spell out a field's value attribute, a letter a call.
func (t *Page) RefuseProbe(selector string) error {
	if slices.ContainsFunc([]string{"^=", "$=", "*=", "~=", "|=", ">>"}, func(operator string) bool { return strings.Contains(selector, operator) }) {
		return t.Refuse("a selector that matches part of an attribute")
	}
	return nil
}

// AdmitScript claims a frame for a caller's script, unless that could read a secret. Call ended
// afterwards, since the script may turn out to run in a document that arrives meanwhile.
func (t *Page) AdmitScript(ctx context.Context, frame playwright.Frame) (ended func(), err error) {
	origin := page.ReachOf(frame)
	if t.Mask.HasSecrets() && !t.HoldsSecret() {
		if err := t.refuseIfKept(ctx, origin); err != nil {
			return nil, err
		}
	}
	return func() { _ = t.claimForScript(page.ReachOf(frame), false) }, t.claimForScript(origin, true)
}

// refuseIfKept looks for a secret that has outlived the document that it was typed into.
func (t *Page) refuseIfKept(ctx context.Context, origin string) error {
	for _, other := range t.browser.Pages() {
		for _, frame := range other.LoadedFrames() {
			if page.ReachOf(frame) != origin || origin == "" && other != t.Page {
				continue
			}
			kept, err := script.Ask[string](ctx, frame, "keptText", nil)
			if t.Mask.ShowsSecret(kept) {
				return errHoldsSecret("evaluation")
			}
			if err != nil && !pw.LeftPage(err) && !frame.IsDetached() && !other.IsClosed() {
				return err
			}
		}
	}
	return nil
}

// claimForScript notes that a script runs in the page, and so in the windows that it is tied to.
func (t *Page) claimForScript(origin string, check bool) error {
	b := t.browser
	pages := b.Pages()
	tied := slices.DeleteFunc(slices.Clone(pages), func(other *page.Page) bool {
		return page.OpenerOf(t.Page.Page) == nil && page.OpenerOf(other.Page) == nil || !page.ShowsOrigin(other.Page, origin)
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	if check && (len(t.own().holds) > 0 || slices.ContainsFunc(pages, func(other *page.Page) bool { return slices.Contains(b.of(other.Page).holds, origin) })) {
		return errHoldsSecret("evaluation")
	}
	for _, other := range append(tied, t.Page) {
		if own := b.of(other.Page); !slices.Contains(own.scripted, origin) {
			own.scripted = append(own.scripted, origin)
		}
	}
	return nil
}
