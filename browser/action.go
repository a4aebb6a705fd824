package browser

import (
	"reflect"
	"strings"
	"sync"

	"awr/browser/internal/act"
	"awr/internal/base/secret"
)

// Action is one thing to do in a tab. It is plain data, so it can be checked, logged and
// replayed. Kind says which of the other fields count.
type Action struct {
	// Kind is the name of one of [Kinds], such as "click", "type" or "navigate".
	Kind string `json:"kind"`
	// A target is named by Ref, an ID from [Tab.Read] or [Tab.Snapshot], or by a Selector:
	// CSS, text=Save, role=button[name="Save"], or a point X,Y of the window.
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`

	DoubleClick bool     `json:"doubleClick,omitempty"`
	Button      string   `json:"button,omitempty"`
	Modifiers   []string `json:"modifiers,omitempty"`
	Text        string   `json:"text,omitempty"`
	Submit      bool     `json:"submit,omitempty"`
	Slowly      bool     `json:"slowly,omitempty"`
	Append      bool     `json:"append,omitempty"`
	Fields      []Field  `json:"fields,omitempty"`
	Values      []string `json:"values,omitempty"`
	Key         string   `json:"key,omitempty"`
	Count       int      `json:"count,omitempty"`
	DelayMS     int      `json:"delayMs,omitempty"`
	StartRef    string   `json:"startRef,omitempty"`
	EndRef      string   `json:"endRef,omitempty"`

	// Secret or Keychain stands in for Text, as in a [Field].
	Secret   string         `json:"secret,omitempty"`
	Keychain *KeychainEntry `json:"keychain,omitempty"`

	StartSelector string `json:"startSelector,omitempty"`
	EndSelector   string `json:"endSelector,omitempty"`
	// Direction is "down", "up", "left", "right", "top" or "bottom", and Amount is in pixels.
	Direction string `json:"direction,omitempty"`
	Amount    int    `json:"amount,omitempty"`
	// Paths and Path lie in [Options.FileDir].
	Paths     []string `json:"paths,omitempty"`
	Path      string   `json:"path,omitempty"`
	URL       string   `json:"url,omitempty"`
	Width     int      `json:"width,omitempty"`
	Height    int      `json:"height,omitempty"`
	TimeMS    int      `json:"timeMs,omitempty"`
	TextGone  string   `json:"textGone,omitempty"`
	LoadState string   `json:"loadState,omitempty"`
	Fn        string   `json:"fn,omitempty"`

	// Params is a JSON object, as text.
	Command string `json:"command,omitempty"`
	Params  string `json:"params,omitempty"`

	// Dialog is "accept" or "dismiss", for a question that any action makes the page ask.
	Dialog     string `json:"dialog,omitempty"`
	PromptText string `json:"promptText,omitempty"`
	// TimeoutMS bounds the action, and then the wait for the page to settle.
	TimeoutMS int `json:"timeoutMs,omitempty"`
}

// Field is a control to fill. A checkbox or radio takes "true" or "false", and a select the
// label or value of an option.
type Field struct {
	Ref      string `json:"ref,omitempty" doc:"An ID from read or snapshot."`
	Selector string `json:"selector,omitempty" doc:"A CSS selector, in place of ref."`
	Value    string `json:"value" doc:"The text, the option's label or value, or true or false for a checkbox or radio."`
	// Secret, the NAME of a variable AWR_SECRET_<NAME>, or Keychain stands in for Value. Its
	// value goes only to the origin that it is bound to, and is never shown.
	Secret   string         `json:"secret,omitempty" doc:"In place of value, the NAME of a variable AWR_SECRET_<NAME>."`
	Keychain *KeychainEntry `json:"keychain,omitempty" doc:"In place of value, an entry that the user has bound to the page's origin."`
}

// KeychainEntry names a password in the system's keychain.
type KeychainEntry struct {
	Service string `json:"service"`
	Account string `json:"account"`
}

// Param returns a pointer to the field that a [Param] names, or nil.
func (a *Action) Param(name string) any {
	index, ok := paramIndex()[name]
	if !ok {
		return nil
	}
	return reflect.ValueOf(a).Elem().Field(index).Addr().Interface()
}

// paramIndex is kept, since the shell asks for every parameter as it starts.
var paramIndex = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for field := range reflect.TypeFor[Action]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		index[name] = field.Index[0]
	}
	return index
})

func (a Action) target() act.Target { return act.Target{Ref: a.Ref, Selector: a.Selector} }

// ownField is the action's target with the source of its value.
func (a Action) ownField() act.Field {
	field := Field{a.Ref, a.Selector, a.Text, a.Secret, a.Keychain}.forAct()
	field.Slowly, field.Append = a.Slowly, a.Append
	return field
}

func (a Action) fields() (fields []act.Field) {
	for _, field := range a.Fields {
		fields = append(fields, field.forAct())
	}
	return fields
}

func (f Field) forAct() act.Field {
	field := act.Field{Target: act.Target{Ref: f.Ref, Selector: f.Selector}, Value: f.Value, Secret: secret.Ref{Name: f.Secret}}
	if f.Keychain != nil {
		field.Secret = secret.Ref{Service: f.Keychain.Service, Account: f.Keychain.Account}
	}
	return field
}
