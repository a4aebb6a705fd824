package browser

import "encoding/json"

// Action is one thing to do in a tab. It is plain data, so it can be checked, logged and
// replayed. Kind says which of the other fields count.
type Action struct {
	// Kind is one of:
	//
	//	click           a target; DoubleClick, Button, Modifiers
	//	type            a target and Text, Secret or Keychain; Submit, Slowly
	//	fill            Fields
	//	select          a target and Values
	//	press           Key; a target, DelayMS
	//	hover, scrollIntoView  a target
	//	drag            StartRef and EndRef, or StartSelector and EndSelector
	//	scroll          Direction, Amount, a target
	//	upload          Paths; a target, or else the next file chooser gets them
	//	download        a target to click, or else it waits for one; Path
	//	dialog          Dialog and PromptText, for the next dialog
	//	navigate        URL
	//	back, forward, reload, close
	//	resize          Width and Height
	//	wait            any of TimeMS, Text, TextGone, Selector, URL, LoadState, Fn
	//	evaluate        Fn; a target, which is its argument
	//	command         Command and Params, for a page that offers commands of its own
	Kind string `json:"kind"`
	// A target is named by Ref, an ID from [Tab.Read] or [Tab.Snapshot], or by a CSS Selector.
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`

	DoubleClick bool     `json:"doubleClick,omitempty"`
	Button      string   `json:"button,omitempty"`
	Modifiers   []string `json:"modifiers,omitempty"`
	Text        string   `json:"text,omitempty"`
	Submit      bool     `json:"submit,omitempty"`
	Slowly      bool     `json:"slowly,omitempty"`
	Fields      []Field  `json:"fields,omitempty"`
	Values      []string `json:"values,omitempty"`
	Key         string   `json:"key,omitempty"`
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
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
	Value    string `json:"value"`
	// Secret, the NAME of a variable AWR_SECRET_<NAME>, or Keychain stands in for Value. Its
	// value goes only to the origin that it is bound to, and is never shown.
	Secret   string         `json:"secret,omitempty"`
	Keychain *KeychainEntry `json:"keychain,omitempty"`
}

// KeychainEntry names a password in the system's keychain.
type KeychainEntry struct {
	Service string `json:"service"`
	Account string `json:"account"`
}

// Result says what an action did, once the page has settled.
type Result struct {
	TargetID string `json:"targetId"`
	URL      string `json:"url"`
	Changed  bool   `json:"changed"`
	// Changes is a few lines on what happened, or says that nothing was seen to.
	Changes string `json:"changes"`
	// Status is the HTTP status of the page that the action led to, if it led to one.
	Status int `json:"status,omitempty"`
	// Value is what evaluate or command returned.
	Value json.RawMessage `json:"result,omitempty"`
	// Download is the last file that was saved. If there were several, Downloads has them all.
	Download  *Download  `json:"download,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
}

// Download is a file that a page sent.
type Download struct {
	URL               string `json:"url"`
	SuggestedFilename string `json:"suggestedFilename"`
	Path              string `json:"path"`
}
