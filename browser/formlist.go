package browser

import (
	"context"

	"awr/internal/text"
)

// formControls matches what [Tab.Forms] may list.
const formControls = `input:not([type=hidden], [type=button], [type=reset]), textarea, select, button:not([type=button], [type=reset]),
	[contenteditable]:not([contenteditable=false]), [role=checkbox], [role=radio], [role=switch]`

// FormField is a field of a page, or a button that may send it.
type FormField struct {
	// Ref is valid as [Action.Ref].
	Ref  string `json:"ref"`
	Name string `json:"name"`
	ID   string `json:"id"`
	// CSSSelector matches nothing else in the tab, and is valid as [Action.Selector].
	CSSSelector string `json:"css_selector"`
	Label       string `json:"label"`
	// Type is an input's type, or "textarea", "select", "editor" or "submit".
	Type     string `json:"type"`
	Required bool   `json:"required"`
	// Options are the labels of a select's options.
	Options      []string `json:"options,omitempty"`
	Autocomplete string   `json:"autocomplete,omitempty"`
	Disabled     bool     `json:"disabled,omitempty"`
	Checked      bool     `json:"checked,omitempty"`
	// Value is never that of a password or a secret.
	Value string `json:"value,omitempty"`
}

// Forms waits for the page to settle and lists its visible fields and submit buttons, in all frames.
func (t *Tab) Forms(ctx context.Context) ([]FormField, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (fields []FormField, err error) {
		_, err = t.onceSettled(ctx, func() (err error) {
			fields, err = t.listFields(ctx)
			return err
		})
		return fields, err
	})
}

func (t *Tab) listFields(ctx context.Context) ([]FormField, error) {
	found, err := t.match(ctx, formControls)
	fields := []FormField{}
	for _, s := range found {
		fields = append(fields, FormField{Ref: t.view.idOf(s), Label: text.Line(s.Name), Type: s.Role})
	}
	return fields, err
}
