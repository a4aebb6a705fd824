package live

// Survey is what an agent needs to know of a page besides its text.
type Survey struct {
	Title string `json:"title"`
	// Items are the text, links and controls that are shown, in order.
	Items []Item `json:"items"`
	// Menus are read without opening them.
	Menus []Menu `json:"menus"`
	// Captcha names an unsolved check for a person, if the page shows one.
	Captcha string `json:"captcha,omitempty"`
	// HasCanvas is set if the page draws a canvas, or listens for commands to one.
	HasCanvas bool `json:"hasCanvas,omitempty"`
}

// Item is a run of text, a link or a control.
type Item struct {
	// Ref is the ID of a link or a control, as page.md gives it.
	Ref string `json:"ref,omitempty"`
	// Role is "status" or "alert" also for the text within one.
	Role string `json:"role"`
	// Name is never a guess, as one in page.md may be.
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// States are as in a snapshot, such as "checked".
	States []string `json:"states,omitempty"`
	// Context is the text of the row, item or card around it if InRecord, or else the nearest text.
	Context  string `json:"context,omitempty"`
	InRecord bool   `json:"inRecord,omitempty"`
	// Password is set for a field that hides its text.
	Password bool `json:"password,omitempty"`
	// Ticking is set if its numbers change by themselves.
	Ticking bool `json:"ticking,omitempty"`
}

// Menu is an entry of a menu, with those that it opens.
type Menu struct {
	Label    string `json:"label"`
	Ref      string `json:"ref,omitempty"`
	Shown    bool   `json:"shown"`
	Children []Menu `json:"children,omitempty"`
}

// FormField is a field of a page, or a button that may send it.
type FormField struct {
	// Ref is valid as the ref of an action.
	Ref  string `json:"ref"`
	Name string `json:"name"`
	ID   string `json:"id"`
	// CSSSelector matches nothing else in the tab, and is valid as the selector of an action.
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

// Preview is what an action would set off, as far as the page tells beforehand.
type Preview struct {
	// Role and Name are those of the control: for Enter in a field, its form's default button.
	Role, Name string
	// Text is what it shows, and Hints are its ID, classes, icon and inline script.
	Text, Hints string
	// IsField is set if it only takes a value, and Opens if it only shows another part of the page.
	IsField, Opens bool
	// Submits is set if it sends Fields.
	Submits bool
	// Method and Address are those of the request that it declares, if any.
	Method, Address string
	// Record is the text of its row, item or card.
	Record string
	// Around is the text of its dialog if InDialog, or else the nearest text.
	Around, Heading    string
	InDialog, InSearch bool
	// Fields are those of its form, or those beside it where there is no form.
	Fields []FormValue
}

// FormValue is a field with what it holds. A box that is not checked is none.
type FormValue struct {
	// Type is that of an input, or "select", "lines", "editor" or "frame".
	Type, Name, Label, Autocomplete string
	// Value is not the real one if Secret is set.
	Value  string
	Secret bool
	// IsTarget is set for the field that the action names.
	IsTarget bool
}
