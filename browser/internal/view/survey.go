package view

import (
	"cmp"
	"context"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/live"
	"awr/internal/base/text"
)

// Survey looks at the page as it is now.
func (v *View) Survey(ctx context.Context) (*live.Survey, error) {
	seen, err := v.Observe(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := script.Call[surveyReply](ctx, v.MainFrame(), "survey", nil)
	survey := &live.Survey{Title: text.Line(v.Mask.Apply(reply.Title)), Captcha: reply.Captcha, Menus: v.menusOf(reply.Menus)}
	survey.HasCanvas = v.hasCanvas(ctx)
	var message *Node
	for _, s := range seen.Nodes {
		item := live.Item{Role: s.Role, Name: *cmp.Or(s.Stated, &s.Name), Value: s.Value, States: s.States, Password: s.Password, Ticking: s.Ticking}
		if s.Kind != "" {
			item.Ref, item.Context, item.InRecord = v.idOf(s), s.Record, s.InRecord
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
}

// findsCanvas also takes an editor of plain elements, by the listener that its commands would go to.
const findsCanvas = `!!document.querySelector("canvas") || !!getEventListeners(window).message?.some(({listener}) =>
	/canvas/i.test(listener) || document.querySelector("[class*=canvas i]:not([class*=offcanvas i]), [id*=canvas i], [role=application]"))`

func (v *View) hasCanvas(ctx context.Context) bool {
	reply, _ := pw.Send[struct{ Result struct{ Value bool } }](ctx, v.Session, "Runtime.evaluate", map[string]any{"expression": findsCanvas, "includeCommandLineAPI": true})
	return reply.Result.Value // A page that cannot say takes no commands either.
}

// surveyReply is the main frame's answer to survey in view.js.
type surveyReply struct {
	Title, Captcha string
	Menus          []menuEntry
}

type menuEntry struct {
	Label    string
	Node     *Node
	Children []menuEntry
}

func (v *View) menusOf(entries []menuEntry) (menus []live.Menu) {
	for _, entry := range entries {
		if s := entry.Node; s != nil {
			s.frame, s.twinned = v.MainFrame(), true
			s.tidy(v.Mask.Apply)
			menus = append(menus, live.Menu{Label: text.Line(v.Mask.Apply(entry.Label)), Ref: v.idOf(s), Shown: !s.Hidden, Children: v.menusOf(entry.Children)})
		}
	}
	return menus
}
