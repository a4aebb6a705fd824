package browser

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"awr/browser/internal/page"
	"awr/internal/base/guard"
	"awr/internal/base/live"
	"awr/output"
)

const (
	mostFields = 200
	// longestSlowText bounds what is typed key by key, in characters.
	longestSlowText = 2000
)

// Validate reports what is wrong with an action, as [Tab.Do] would before touching the page.
func (a Action) Validate() error {
	_, err := a.check()
	return err
}

// check returns the action's kind, and gives its names and addresses their one spelling.
func (a *Action) check() (kind Kind, err error) {
	kinds, names := Kinds(), []string{}
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	sorted := slices.Sorted(slices.Values(names))
	if a.Kind == "" {
		return kind, output.Usage.Errorf("kind is required").WithHint("Use one of: %s.", strings.Join(sorted, ", "))
	}
	if err := live.Respell("kind", &a.Kind, sorted...); err != nil {
		return kind, err
	}
	kind, a.TimeoutMS = kinds[slices.Index(names, a.Kind)], min(a.TimeoutMS, longestWaitMS)
	takesSecret := slices.ContainsFunc(kind.Params, func(p Param) bool { return p.Name == "secret" })
	if (a.Secret != "" || a.Keychain != nil) && !takesSecret {
		return kind, output.Usage.Errorf("%s takes no secret or keychain", a.Kind).WithHint("Use type, or name it in one of the fields of fill.")
	}
	for _, param := range slices.Concat(kind.Params, CommonParams()) {
		err = cmp.Or(err, param.check(a))
	}
	if err == nil && kind.check != nil {
		err = kind.check(a)
	}
	return kind, err
}

func (a *Action) needs(has bool, format string, args ...any) error {
	if has {
		return nil
	}
	return output.Usage.Errorf("%s needs %s", a.Kind, fmt.Sprintf(format, args...))
}

func (p Param) check(a *Action) (err error) {
	var isGiven bool
	switch value := a.Param(p.Name).(type) {
	case *string:
		if p.Or != "" {
			selector := *a.Param(p.Or).(*string)
			if *value != "" && selector != "" {
				return output.Usage.Errorf("give %s or %s, not both", p.Name, p.Or)
			}
			return a.needs(!p.Required || *value+selector != "", "%s (%s) or %s", p.Name, p.Help, p.Or)
		}
		if isGiven = *value != ""; p.Choices != nil {
			err = live.Respell(p.Name, value, p.Choices...)
		}
	case *[]string:
		*value, isGiven = slices.Clone(*value), len(*value) > 0
		for i := 0; i < len(*value) && p.Choices != nil; i++ {
			(*value)[i] = cmp.Or(live.KeyName((*value)[i]), (*value)[i])
			err = cmp.Or(err, live.Respell(strings.TrimSuffix(p.Name, "s"), &(*value)[i], p.Choices...))
		}
	case *int:
		if least, most := map[bool]int{true: 1}[p.Required], cmp.Or(p.Most, math.MaxInt32); *value < least || *value > most {
			return output.Usage.Errorf("%s must be from %d to %d, not %d", p.Name, least, most, *value)
		}
		return nil
	default:
		isGiven = !reflect.ValueOf(value).Elem().IsZero()
	}
	return cmp.Or(err, a.needs(isGiven || !p.Required, "%s, %s", p.Name, p.Help))
}

func checkType(a *Action) error {
	return cmp.Or(Field{Value: a.Text, Secret: a.Secret, Keychain: a.Keychain}.checkSource("text"),
		a.needs(!a.Append || a.Secret == "" && a.Keychain == nil, "text with append, since a secret is typed whole"),
		a.needs(!a.Slowly || len([]rune(a.Text)) <= longestSlowText, "text of at most %d characters with slowly", longestSlowText))
}

func checkFill(a *Action) (err error) {
	for i, field := range a.Fields {
		err = cmp.Or(err, a.needs((field.Ref == "") != (field.Selector == ""), "either ref or selector in fields[%d]", i), field.checkSource("value"))
	}
	return cmp.Or(a.needs(len(a.Fields) > 0 && len(a.Fields) <= mostFields, "fields, a list of 1 to %d of {ref, value}", mostFields), err)
}

// checkSource refuses a field that is given more than one value.
func (f Field) checkSource(valueName string) error {
	switch {
	case f.Value != "" && (f.Secret != "" || f.Keychain != nil) || f.Keychain != nil && f.Secret != "":
		return output.Usage.Errorf("give only one of %s, secret and keychain", valueName)
	case f.Keychain != nil && (f.Keychain.Service == "" || f.Keychain.Account == ""):
		return output.Usage.Errorf("keychain needs service and account")
	}
	return nil
}

func checkWait(a *Action) error {
	return cmp.Or(a.needs(a.TimeMS > 0 || a.Text+a.TextGone+a.Selector+a.URL+a.LoadState+a.Fn != "", "one of timeMs, text, textGone, selector, url, loadState or fn"),
		a.needs(a.Ref == "", "selector or text, not ref"))
}

// checkAddress lets through only what a caller that is not trusted may load.
func checkAddress(a *Action) (err error) {
	if strings.EqualFold(strings.TrimSpace(a.URL), page.BlankURL) {
		a.URL = page.BlankURL
	} else {
		a.URL, err = guard.WebAddress(a.URL)
	}
	return err
}
