package view

import (
	"context"

	"awr/browser/internal/page"
)

// DrawLabels draws the ID of each link and control over it, until remove is called.
func (v *View) DrawLabels(ctx context.Context) (remove func(), err error) {
	seen, err := v.Observe(ctx)
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, s := range seen.Nodes {
		if s.Kind != "" {
			ids[s.Key] = v.idOf(s)
		}
	}
	remove = func() {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), page.HangLimit)
		defer cancel()
		_, _ = v.askFrames(limited, "label", func(*frameView) any { return struct{}{} }) // A page that has left took them along.
	}
	if _, err = v.askFrames(ctx, "label", func(*frameView) any { return ids }); err != nil {
		remove()
	}
	return remove, err
}
