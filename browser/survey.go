package browser

import (
	"context"

	"awr/internal/base/text"
)

// Survey is what an agent needs to know of a page besides its text.
type Survey struct {
	Title string `json:"title"`
	// Items are the text, links and controls that are shown, in order.
	Items []Item `json:"items"`
	// Menus are read without opening them.
	Menus []Menu `json:"menus"`
	// Captcha names an unsolved check for a person, if the page shows one.
	Captcha string `json:"captcha,omitempty"`
}

// Item is a run of text, a link or a control.
type Item struct {
	// Ref is the ID of a link or a control, as [Tab.Read] gives it.
	Ref string `json:"ref,omitempty"`
	// Role is "status" or "alert" also for the text within one.
	Role  string `json:"role"`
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

// surveyReply is the main frame's answer to survey in view.js.
type surveyReply struct {
	Title, Captcha string
	Menus          []menuSighting
}

type menuSighting struct {
	Label    string
	Node     *sighting
	Children []menuSighting
}

// Survey looks at the page as it is now. Call [Tab.Read] first, which waits for it to settle.
func (t *Tab) Survey(ctx context.Context) (*Survey, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*Survey, error) {
		seen, err := t.observe(ctx)
		if err != nil {
			return nil, err
		}
		reply, err := call[surveyReply](ctx, t.page.MainFrame(), "survey", nil)
		survey := &Survey{Title: text.Line(t.masked(reply.Title)), Captcha: reply.Captcha, Menus: t.menusOf(reply.Menus)}
		var message *sighting
		for _, s := range seen.nodes {
			item := Item{Role: s.Role, Name: s.Name, Value: s.Value, States: s.States, Password: s.Password, Ticking: s.Ticking}
			if s.Kind != "" {
				item.Ref, item.Context, item.InRecord = t.view.idOf(s), s.Record, s.InRecord
			}
			switch {
			case s.Role == "status" || s.Role == "alert":
				message = s
			case message == nil || s.Depth <= message.Depth:
				message = nil
			case s.Role == "text":
				item.Role = message.Role
			}
			survey.Items = append(survey.Items, item)
		}
		return survey, err
	})
}

func (t *Tab) menusOf(entries []menuSighting) (menus []Menu) {
	for _, entry := range entries {
		if s := entry.Node; s != nil {
			s.frame, s.twinned = t.page.MainFrame(), true
			s.tidy(t.masked)
			menus = append(menus, Menu{Label: text.Line(t.masked(entry.Label)), Ref: t.view.idOf(s), Shown: !s.Hidden, Children: t.menusOf(entry.Children)})
		}
	}
	return menus
}
