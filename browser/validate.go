package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	elementLimit    = 8 * time.Second
	waitLimit       = 20 * time.Second
	navigationLimit = 30 * time.Second
	// longestWaitMS caps every time that an action names.
	longestWaitMS = 120_000
	largestWindow = 8192
	mostFields    = 200
	// longestSlowText bounds what is typed key by key, in characters.
	longestSlowText = 2000
)

// Kinds lists the values of [Action.Kind].
func Kinds() []string { return slices.Sorted(maps.Keys(kinds())) }

// Validate reports what is wrong with an action, as [Tab.Do] would before touching the page.
func (a Action) Validate() error {
	_, err := a.canonical()
	return err
}

// canonical checks an action, and returns it with names and addresses in their one spelling.
func (a Action) canonical() (_ Action, err error) {
	if a.Kind == "" {
		return a, output.Usage.Errorf("kind is required").WithHint("Use one of: %s.", strings.Join(Kinds(), ", "))
	}
	a.Modifiers = slices.Clone(a.Modifiers)
	for i, name := range a.Modifiers {
		a.Modifiers[i] = cmp.Or(keyAlias(name), name)
		err = cmp.Or(err, oneOf("modifier", &a.Modifiers[i], modifierKeys()...))
	}
	err = cmp.Or(
		oneOf("kind", &a.Kind, Kinds()...), err,
		oneOf("button", &a.Button, "left", "right", "middle"),
		oneOf("direction", &a.Direction, "down", "up", "left", "right", "top", "bottom"),
		oneOf("loadState", &a.LoadState, "load", "domcontentloaded", "networkidle"),
		oneOf("dialog", &a.Dialog, "accept", "dismiss"),
		inRange("timeMs", a.TimeMS, 0, longestWaitMS),
		inRange("delayMs", a.DelayMS, 0, longestWaitMS),
		inRange("amount", a.Amount, 0, 1<<24),
	)
	a.TimeoutMS = min(a.TimeoutMS, longestWaitMS)
	if err = cmp.Or(err, inRange("timeoutMs", a.TimeoutMS, 0, longestWaitMS)); err == nil {
		err = a.checkKind()
	}
	return a, err
}

func (a *Action) hasTarget() bool { return a.Ref+a.Selector != "" }

// checkKind checks the fields that the action's kind needs.
func (a *Action) checkKind() (err error) {
	needs := func(has bool, what string) error {
		if has {
			return nil
		}
		return output.Usage.Errorf("%s needs %s", a.Kind, what)
	}
	target := needs(a.hasTarget(), "ref (an ID from read or snapshot) or selector")
	if a.Ref != "" && a.Selector != "" {
		return output.Usage.Errorf("give ref or selector, not both")
	}
	if _, named := a.ownField().secretRef(); named && a.Kind != "type" {
		return output.Usage.Errorf("%s takes no secret or keychain", a.Kind).WithHint("Use type, or name it in one of the fields of fill.")
	}
	switch a.Kind {
	case "click", "hover", "scrollIntoView":
		return target
	case "type":
		return cmp.Or(target, a.ownField().checkSource("text"), needs(!a.Slowly || len([]rune(a.Text)) <= longestSlowText, fmt.Sprintf("text of at most %d characters with slowly", longestSlowText)))
	case "select":
		return cmp.Or(target, needs(len(a.Values) > 0, "values, the labels or values of options"))
	case "fill":
		for i, field := range a.Fields {
			err = cmp.Or(err, needs((field.Ref == "") != (field.Selector == ""), fmt.Sprintf("either ref or selector in fields[%d]", i)), field.checkSource("value"))
		}
		return cmp.Or(needs(len(a.Fields) > 0 && len(a.Fields) <= mostFields, fmt.Sprintf("fields, a list of 1 to %d of {ref, value}", mostFields)), err)
	case "press":
		if err = needs(a.Key != "", "key, such as Enter or Control+a"); err == nil {
			a.Key, err = canonicalKey(a.Key)
		}
	case "drag":
		return needs(a.StartRef+a.StartSelector != "" && a.EndRef+a.EndSelector != "", "startRef and endRef, or startSelector and endSelector")
	case "scroll":
		a.Direction = cmp.Or(a.Direction, "down")
	case "upload":
		return needs(len(a.Paths) > 0 && !slices.Contains(a.Paths, ""), "paths, the files to send")
	case "dialog":
		return needs(a.Dialog != "", "dialog: accept or dismiss")
	case "navigate":
		if err = needs(strings.TrimSpace(a.URL) != "", "url"); err == nil {
			a.URL, err = canonicalAddress(a.URL)
		}
	case "resize":
		return cmp.Or(inRange("width", a.Width, 1, largestWindow), inRange("height", a.Height, 1, largestWindow))
	case "wait":
		return cmp.Or(needs(a.TimeMS > 0 || a.Text+a.TextGone+a.Selector+a.URL+a.LoadState+a.Fn != "", "one of timeMs, text, textGone, selector, url, loadState or fn"),
			needs(a.Ref == "", "selector or text, not ref"))
	case "command":
		return needs(a.Command != "" && json.Valid([]byte(cmp.Or(a.Params, "{}"))), "command, and params as JSON")
	case "evaluate":
		return needs(strings.TrimSpace(a.Fn) != "", "fn, an expression or a function")
	}
	return err
}

// oneOf respells a value as the valid one that it matches. An empty value passes.
func oneOf(field string, value *string, valid ...string) error {
	if *value == "" {
		return nil
	}
	at := slices.IndexFunc(valid, func(name string) bool { return looseName(name) == looseName(*value) })
	if at < 0 {
		return output.Usage.Errorf("unknown %s %s", field, quote(*value)).WithHint("Use one of: %s.", strings.Join(valid, ", "))
	}
	*value = valid[at]
	return nil
}

// looseName is the same for scrollIntoView and SCROLL_INTO_VIEW.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func inRange(field string, value, least, most int) error {
	if value < least || value > most {
		return output.Usage.Errorf("%s must be from %d to %d, not %d", field, least, most, value)
	}
	return nil
}

// canonicalAddress lets through only what a caller that is not trusted may load.
func canonicalAddress(typed string) (string, error) {
	if strings.EqualFold(strings.TrimSpace(typed), blankURL) {
		return blankURL, nil
	}
	address, ok := weburl.FromTyped(typed)
	if !ok {
		address, ok = weburl.Normalize(typed)
	}
	switch {
	case !ok:
		return "", output.Usage.Errorf("url %s is not a web address", quote(typed)).WithHint("Give one such as https://example.com/.")
	case !weburl.IsWeb(address):
		return "", output.Forbidden.Errorf("%s: addresses cannot be opened", text.Clip(weburl.Scheme(address), 40)).WithHint("Give an address that starts with http:// or https://.")
	}
	return address, nil
}

// quote shows a short, printable form of text from a page or a caller.
func quote(shown string) string { return `"` + text.Clip(text.Line(shown), 200) + `"` }
