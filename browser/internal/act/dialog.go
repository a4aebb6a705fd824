package act

import (
	"context"

	"awr/browser/internal/events"
)

// Dialog says how to answer the page's next dialog.
type Dialog struct{ Answer, PromptText string }

// Run implements [Action].
func (d Dialog) Run(_ context.Context, s *Step) error {
	s.Journal.Arm(&events.Answer{Accept: d.Answer == "accept", PromptText: d.PromptText})
	s.remark("The next dialog will be answered with %s.", d.Answer)
	return nil
}
