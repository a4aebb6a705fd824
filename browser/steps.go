package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"awr/internal/base/steps"
	"awr/internal/base/text"
)

// StepError says which action ended [Tab.DoAll]. It has the action's Index, from 0, and wraps its error.
type StepError = steps.Error

// DoAll checks up to 100 actions, and then carries them out in order. It stops at the first that
// fails, and returns the results of those before it with a [*StepError].
func (t *Tab) DoAll(ctx context.Context, actions ...Action) ([]*Result, error) {
	return steps.Run(actions, func(action Action) (*Result, error) { return t.Do(ctx, action) })
}

// Label names an action without any value, as in "[fill] #password (keychain: shop/ann)".
func (a Action) Label() string {
	fields := a.Fields
	if len(fields) == 0 {
		fields = []Field{{Ref: a.Ref, Selector: a.Selector, Keychain: a.Keychain, Secret: a.Secret}}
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
	return text.Line("[" + a.Kind + "] " + strings.Join(targets, ", "))
}
