package service

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/steps"
	"awr/output"
)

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

// Open loads an address in a new tab, which has its emulation from the first request on.
func (b *Browser) Open(ctx context.Context, address string, as browser.Emulation) (Tab, Result, error) {
	navigate := browser.Action{Kind: "navigate", URL: address}
	if err := cmp.Or(navigate.Validate(), as.Validate()); err != nil {
		return Tab{}, Result{}, err
	}
	opened, err := b.NewTab(ctx)
	if err != nil {
		return Tab{}, Result{}, err
	}
	tab := Tab{opened, b}
	done, err := tab.ActAs(ctx, navigate, as)
	if done.Result == nil {
		tab.Close()
	}
	return tab, done, err
}

// ActAs does an action, after changing the tab's emulation if any is given.
func (t Tab) ActAs(ctx context.Context, action browser.Action, as browser.Emulation) (Result, error) {
	if as == (browser.Emulation{}) {
		return t.Act(ctx, action)
	}
	now, err := t.Emulate(ctx, as)
	if err != nil {
		return Result{}, err
	}
	done, err := t.Act(ctx, action)
	if done.Result != nil {
		done.Changes += "\n" + now.String()
	}
	return done, err
}

// Act does one action.
func (t Tab) Act(ctx context.Context, action browser.Action) (done Result, err error) {
	if done.Result, err = t.Do(ctx, action); err == nil && strings.EqualFold(action.Kind, "navigate") {
		err = t.checkLogin(ctx, action.URL, &done)
	}
	done.Action = action.Label()
	return done, err
}

// ActAll is [browser.Tab.DoAll] with the checks of [Tab.Act].
func (t Tab) ActAll(ctx context.Context, actions []browser.Action) ([]Result, error) {
	return steps.Run(actions, func(action browser.Action) (Result, error) { return t.Act(ctx, action) })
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
