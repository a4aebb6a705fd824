package browser

import (
	"encoding/json"
)

// Result says what an action did, once the page has settled.
type Result struct {
	TargetID string `json:"targetId"`
	URL      string `json:"url"`
	Changed  bool   `json:"changed"`
	// Changes is the other fields in a few lines, or says that nothing was seen to happen.
	Changes string `json:"changes"`
	// Status is the HTTP status of the page that the action led to, if it led to one.
	Status int `json:"status,omitempty"`
	// Value is what evaluate or command returned.
	Value json.RawMessage `json:"result,omitempty"`
	// Remarks are what the action itself found, such as the value that a field now holds.
	Remarks []string `json:"remarks,omitempty"`
	// Altered is set if a field does not hold the value that it was given.
	Altered    bool        `json:"altered,omitempty"`
	Navigation *Navigation `json:"navigation,omitempty"`
	Difference
	// Standing is an error or a message that the page showed before too, if nothing changed.
	Standing string `json:"standing,omitempty"`
	// Copied is what the page put on the browser's clipboard.
	Copied *string `json:"copied,omitempty"`
	// Meanwhile is what the page did by itself, between the last call and this action.
	Meanwhile Meanwhile `json:"meanwhile,omitzero"`

	Events
	// Earlier are those from between the last action and this one.
	Earlier Events `json:"earlier,omitzero"`
	// Download is the last of Downloads that was saved.
	Download *Download `json:"download,omitempty"`
	// Requests are the page's fetches that failed or wrote, and its scripts and styles that failed.
	Requests []Request `json:"requests,omitempty"`
	// Unanswered are those that are still open, and Answered the writes that an earlier result had there.
	Unanswered []Request `json:"unanswered,omitempty"`
	Answered   []Request `json:"answered,omitempty"`
	// Thrown is the page's first uncaught error, and MoreThrown counts the others.
	Thrown     string `json:"thrown,omitempty"`
	MoreThrown int    `json:"moreThrown,omitempty"`

	// Unsettled is set if the page was still changing, Busy if a script still held it, and Hung if
	// that had to be ended.
	Unsettled bool `json:"unsettled,omitempty"`
	Busy      bool `json:"busy,omitempty"`
	Hung      bool `json:"hung,omitempty"`
	// Awaiting is set if a tab or a file has been asked for and has not arrived, and MoreFiles if a
	// series of files has not ended.
	Awaiting  bool `json:"awaiting,omitempty"`
	MoreFiles bool `json:"moreFiles,omitempty"`
	// Closed is "caller" or "page", if one of them closed the tab.
	Closed string `json:"closed,omitempty"`
}

// Difference is how a page has changed. After a navigation it has only Messages.
type Difference struct {
	// Messages are the alerts, errors and status messages that came, each whole.
	Messages []string `json:"messages,omitempty"`
	Updated  Content  `json:"updated,omitzero"`
	Appeared Content  `json:"appeared,omitzero"`
	Gone     Content  `json:"gone,omitzero"`
	// Reordered is set if only the order of its content is new, and Restyled if only the look of something.
	Reordered bool    `json:"reordered,omitempty"`
	Restyled  Content `json:"restyled,omitzero"`
}

func (d Difference) isEmpty() bool {
	return len(d.Messages)+len(d.Updated.Items)+len(d.Appeared.Items)+len(d.Gone.Items)+len(d.Restyled.Items) == 0 && !d.Reordered
}

// Meanwhile is a [Difference], or the address of another document.
type Meanwhile struct {
	Difference
	MovedTo string `json:"movedTo,omitempty"`
}

// Navigation is a move to another address.
type Navigation struct {
	URL          string `json:"url"`
	Title        string `json:"title,omitempty"`
	SameDocument bool   `json:"sameDocument,omitempty"`
	// Pending is set if the server has not answered yet, and Error if the page did not load.
	Pending bool   `json:"pending,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Content is the first items of a part of the page, and the count of the others.
type Content struct {
	Items []Item `json:"items"`
	More  int    `json:"more,omitempty"`
}

// Item is text, a link or a control.
type Item struct {
	// ID is valid as [Action.Ref] while the element is there. Text has none.
	ID     string   `json:"id,omitempty"`
	Role   string   `json:"role"`
	Name   string   `json:"name"`
	Value  string   `json:"value,omitempty"`
	States []string `json:"states,omitempty"`
	// Change says how an updated one differs.
	Change string `json:"change,omitempty"`
}

// Events are what took place beside the page.
type Events struct {
	Dialogs   []Dialog   `json:"dialogs,omitempty"`
	NewTabs   []NewTab   `json:"newTabs,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
	// Notices tell of file choosers, and of pages that were refused.
	Notices []string `json:"notices,omitempty"`
	// Skipped counts the events that are not listed, and Unsaved the files past the limit.
	Skipped int `json:"skipped,omitempty"`
	Unsaved int `json:"unsaved,omitempty"`
}

// Dialog is an "alert", "confirm", "prompt" or "beforeunload" of the page's.
type Dialog struct {
	Type     string `json:"type"`
	Message  string `json:"message"`
	Accepted bool   `json:"accepted"`
	// Unasked is set if it was dismissed because the action gave no answer.
	Unasked bool `json:"unasked,omitempty"`
}

// NewTab is a tab that the page opened. It has no ID if it has closed, or does not answer.
type NewTab struct {
	ID     string `json:"targetId,omitempty"`
	URL    string `json:"url,omitempty"`
	Status int    `json:"status,omitempty"`
	Closed bool   `json:"closed,omitempty"`
}

// Download is a file that a page sent. One with no Path and no Error is under way, unless it is Offered.
type Download struct {
	URL               string `json:"url"`
	SuggestedFilename string `json:"suggestedFilename"`
	Path              string `json:"path,omitempty"`
	Error             string `json:"error,omitempty"`
	// Offered is set if the page began it by itself. A download action with no target saves it,
	// unless it has an Error.
	Offered bool `json:"offered,omitempty"`
}

const closedByCaller, closedByPage = "caller", "page"

func (r *Result) showsChange() bool {
	happened := len(r.Dialogs) + len(r.NewTabs) + len(r.Downloads) + len(r.Notices)
	return happened > 0 || !r.isEmpty() || r.Navigation != nil || r.Copied != nil || r.Closed != ""
}
