package browser

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/secret"
	"awr/output"
)

// custody keeps secrets and callers' scripts apart. It is kept out of the page, where such a
// script could change it.
type custody struct {
	// holds and scripted list the origins that got a secret, and those that ran a caller's script,
	// since the tab's document was loaded.
	holds, scripted []string
	// openedByScript is set for good on a window that a caller's script may have a handle on.
	openedByScript bool
	watchesPopups  bool
}

// custodyLock guards the custody of all tabs, so that a check of them and a claim are one step.
var custodyLock sync.Mutex

func (t *Tab) mask() *secret.Mask { return &t.process.owner.mask }

// watchDocuments ends a tab's custody, and its page's offers, with its document.
func (t *Tab) watchDocuments() {
	t.session.On("Page.frameNavigated", func(event map[string]any) {
		if frame, _ := event["frame"].(map[string]any); frame["parentId"] == nil {
			t.downloads.leaveDocument()
			custodyLock.Lock()
			defer custodyLock.Unlock()
			t.custody.holds, t.custody.scripted = nil, nil
		}
	})
}

func (t *Tab) holdsSecret() bool {
	custodyLock.Lock()
	defer custodyLock.Unlock()
	return len(t.custody.holds) > 0
}

// reachOf is the origin whose documents a script in a frame can use. A blank frame has its maker's.
func reachOf(frame playwright.Frame) string {
	for frame != nil && originOf(frame.URL()) == "" {
		if parent := frame.ParentFrame(); parent != nil {
			frame = parent
		} else if opener := openerOf(frame.Page()); opener != nil {
			frame = opener.MainFrame()
		} else {
			return ""
		}
	}
	return originOf(frame.URL())
}

func openerOf(page playwright.Page) playwright.Page {
	opener, _ := page.Opener() // It only reads what is known.
	return opener
}

func (t *Tab) showsOrigin(origin string) bool {
	return slices.ContainsFunc(t.page.Frames(), func(frame playwright.Frame) bool { return reachOf(frame) == origin })
}

// holdSecret claims the tab's document for a secret, unless a caller's script could read it.
func (t *Tab) holdSecret(origin string) error { return t.checkScripts(origin, true) }

func (t *Tab) refuseIfScripted(origin string) error { return t.checkScripts(origin, false) }

func (t *Tab) checkScripts(origin string, claim bool) error {
	tabs := t.process.openTabs()
	opened := slices.DeleteFunc(slices.Clone(tabs), func(other *Tab) bool { return !other.showsOrigin(origin) })
	custodyLock.Lock()
	defer custodyLock.Unlock()
	if len(t.custody.scripted) > 0 {
		return output.Forbidden.Errorf("a script was evaluated on this page, and could read a secret").WithHint("Reload the page, and fill it in again.")
	}
	for _, other := range tabs {
		if slices.Contains(other.custody.scripted, origin) {
			return output.Forbidden.Errorf("a script was evaluated on this site in tab %s, and could read a secret", other.id).WithHint("Reload or close that tab.")
		}
		if other.custody.openedByScript && slices.Contains(opened, other) {
			return output.Forbidden.Errorf("tab %s was opened by one in which a script was evaluated, which could read a secret", other.id).
				WithHint("Close it, and start again in a new tab.")
		}
	}
	if claim {
		t.custody.holds = append(t.custody.holds, origin)
	}
	return nil
}

func errHoldsSecret(what string) error {
	return output.Forbidden.Errorf("%s is refused, since this page or another of its site holds a secret", what).
		WithHint("Read the page and use its IDs instead, or go on to another page first.")
}

// admitScript claims a frame for a caller's script, unless that could read a secret.
func (t *Tab) admitScript(ctx context.Context, frame playwright.Frame) error {
	origin := reachOf(frame)
	if t.mask().HasSecrets() && !t.holdsSecret() {
		if err := t.refuseIfKept(ctx, origin); err != nil {
			return err
		}
	}
	return t.claimForScript(origin, true)
}

// refuseIfKept looks for a secret that has outlived the document that it was typed into.
func (t *Tab) refuseIfKept(ctx context.Context, origin string) error {
	for _, other := range t.process.openTabs() {
		for _, frame := range other.loadedFrames() {
			if reachOf(frame) != origin || origin == "" && other != t {
				continue
			}
			kept, err := ask[string](ctx, frame, "keptText", nil)
			if t.mask().ShowsSecret(kept) {
				return errHoldsSecret("evaluation")
			}
			if err != nil && !leftPage(err) && !frame.IsDetached() && !other.page.IsClosed() {
				return err
			}
		}
	}
	return nil
}

// claimForScript notes that a script runs in the tab, and so in the windows that it is tied to.
func (t *Tab) claimForScript(origin string, check bool) error {
	tabs := t.process.openTabs()
	tied := slices.DeleteFunc(slices.Clone(tabs), func(other *Tab) bool {
		return other == t || openerOf(t.page) == nil && openerOf(other.page) == nil || !other.showsOrigin(origin)
	})
	custodyLock.Lock()
	if check && (len(t.custody.holds) > 0 || slices.ContainsFunc(tabs, func(other *Tab) bool { return slices.Contains(other.custody.holds, origin) })) {
		custodyLock.Unlock()
		return errHoldsSecret("evaluation")
	}
	for _, other := range append(tied, t) {
		if !slices.Contains(other.custody.scripted, origin) {
			other.custody.scripted = append(other.custody.scripted, origin)
		}
	}
	isFirst := !t.custody.watchesPopups
	t.custody.watchesPopups = true
	custodyLock.Unlock()
	if isFirst { // Not under the lock, which event handlers take.
		t.page.OnPopup(t.passScriptOn)
	}
	return nil
}

func (t *Tab) passScriptOn(popup playwright.Page) {
	opened := t.process.adopt(popup)
	custodyLock.Lock()
	defer custodyLock.Unlock()
	opened.custody.openedByScript = len(t.custody.scripted) > 0
}

// refuseProbe refuses a selector that could spell out a field's value attribute, a letter a call.
func (t *Tab) refuseProbe(selector string) error {
	isProbe := slices.ContainsFunc([]string{"^=", "$=", "*=", "~=", "|=", ">>"}, func(operator string) bool { return strings.Contains(selector, operator) })
	if isProbe && t.holdsSecret() {
		return errHoldsSecret("a selector that matches part of an attribute")
	}
	return nil
}

// refuseLeak refuses input that could carry a secret elsewhere, or change it so that no mask knows it.
func (s *step) refuseLeak() error {
	t := s.tab
	if !t.mask().HasSecrets() {
		return nil
	}
	keys := strings.Split(s.Key, "+")
	key, isChord := strings.TrimPrefix(strings.ToLower(keys[len(keys)-1]), "key"), s.Kind == "press" && len(keys) > 1
	// Insert is also on the number pad.
	isInsert, isCommand := key == "insert" || key == "numpad0", slices.ContainsFunc(keys[:len(keys)-1], func(held string) bool { return held != "Shift" })
	switch {
	case isChord && (isInsert || isCommand && key == "v"):
		return errPaste()
	case !t.holdsSecret():
		return nil
	case isChord && (key == "delete" || isCommand && (key == "c" || key == "x")):
		return errHoldsSecret("copying")
	case s.Kind == "drag":
		return errHoldsSecret("dragging")
	}
	return t.refuseProbe(s.Selector)
}

// errPaste holds for the whole browser, since a page's own button may have copied the secret.
func errPaste() error {
	return output.Forbidden.Errorf("pasting is refused in a browser that was given a secret").WithHint("Use type instead.")
}

// refuseEdit lets keys leave a field that holds a secret, but not change it.
func (s *step) refuseEdit(state control) error {
	holds := state.Value != "" && (state.Secret && s.tab.holdsSecret() || s.tab.mask().ShowsSecret(state.Value))
	if holds && !slices.Contains([]string{"Enter", "NumpadEnter", "Tab", "Shift+Tab", "Escape"}, s.Key) {
		return output.Forbidden.Errorf("the field with the focus holds a secret, and takes only Enter, Tab and Escape").WithHint("Use type to replace its value.")
	}
	return nil
}
