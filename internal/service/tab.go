package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

const mostActions = 100

// Tab is a tab of one of the pool's browsers.
type Tab struct {
	*browser.Tab
	owner *Browser
}

// Result is what an action did.
type Result struct {
	*browser.Result
	// Action names it without any value, as in "[fill] #password (keychain: shop/ann)".
	Action string `json:"-"`
	// Expired says that the page asks to sign in again. Only a temporary browser goes on after
	// that, since its caller can sign in there.
	Expired error `json:"-"`
}

// Tab finds a tab by the start of its ID. An empty one means the tab that was used last.
func (b *Browser) Tab(ctx context.Context, id string) (Tab, error) {
	tab, err := b.Browser.Tab(ctx, id)
	return Tab{tab, b}, err
}

// Open loads an address in a new tab.
func (b *Browser) Open(ctx context.Context, address string) (Tab, Result, error) {
	opened, result, err := b.OpenTab(ctx, address)
	if err != nil {
		return Tab{}, Result{}, err
	}
	tab, done := Tab{opened, b}, Result{Result: result}
	err = tab.checkLogin(ctx, address, &done)
	return tab, done, err
}

// Act does one action.
func (t Tab) Act(ctx context.Context, action browser.Action) (done Result, err error) {
	if done.Result, err = t.Do(ctx, action); err == nil && strings.EqualFold(action.Kind, "navigate") {
		err = t.checkLogin(ctx, action.URL, &done)
	}
	done.Action = label(action)
	return done, err
}

// CheckAll finds a mistake in a list before its first action has touched the page.
func CheckAll(actions []browser.Action) error {
	if len(actions) > mostActions {
		return output.TooLarge.Errorf("%d actions are more than the %d of one call", len(actions), mostActions).WithHint("Send them in parts, to a browser that stays open.")
	}
	for i, action := range actions {
		if err := action.Validate(); err != nil {
			return fmt.Errorf("actions[%d]: %w", i, err)
		}
	}
	return nil
}

// ActAll does actions in order. It stops at the first that fails, and returns those before it.
func (t Tab) ActAll(ctx context.Context, actions []browser.Action) (done []Result, _ error) {
	for i, action := range actions {
		next, err := t.Act(ctx, action)
		if err != nil {
			return done, fmt.Errorf("actions[%d], %s: %w", i, next.Action, err)
		}
		done = append(done, next)
	}
	return done, nil
}

func (t Tab) checkLogin(ctx context.Context, requested string, done *Result) error {
	address, _ := guard.WebAddress(requested) // Only about:blank gets this far without one.
	if address == "" || t.owner.isSigningIn {
		return nil
	}
	err := t.CheckLogin(ctx, address)
	if t.owner.class == temporary && errors.Is(err, output.LoginExpired) {
		done.Expired, err = err, nil
	}
	return err
}

func label(action browser.Action) string {
	fields := action.Fields
	if len(fields) == 0 {
		fields = []browser.Field{{Ref: action.Ref, Selector: action.Selector, Keychain: action.Keychain, Secret: action.Secret}}
	}
	var targets []string
	for _, f := range fields {
		target := cmp.Or(f.Ref, f.Selector)
		if f.Keychain != nil {
			target += fmt.Sprintf(" (keychain: %s/%s)", f.Keychain.Service, f.Keychain.Account)
		} else if f.Secret != "" {
			target += fmt.Sprintf(" (secret: %s)", f.Secret)
		}
		targets = append(targets, text.Clip(target, 200))
	}
	return text.Line("[" + action.Kind + "] " + strings.Join(targets, ", "))
}
