package act

import (
	"context"
	"strings"

	"awr/browser/internal/script"
	"awr/internal/base/live"
	"awr/internal/base/text"
)

const longestPreviewed = 1500

// Preview describes the control that an input would use: a "click", "enter" or a "change" of value.
// With no target, that is the one with the focus. It touches nothing.
func Preview(ctx context.Context, s *Step, target Target, input string) (_ *live.Preview, err error) {
	var in script.Scope = s.MainFrame()
	if target.isSet() {
		if in, err = s.find(ctx, target); err != nil {
			return nil, err
		}
	} else if active := focused(ctx, s); active != nil {
		in = active
	}
	p, err := script.Ask[live.Preview](ctx, in, "preview", input)
	texts := []*string{&p.Name, &p.Text, &p.Hints, &p.Address, &p.Record, &p.Around, &p.Heading}
	for i := range p.Fields {
		texts = append(texts, &p.Fields[i].Name, &p.Fields[i].Label, &p.Fields[i].Value)
	}
	for _, shown := range texts {
		*shown = text.Clip(text.Line(s.Mask.Apply(*shown)), longestPreviewed)
	}
	p.Method = strings.ToUpper(p.Method)
	return &p, err
}
