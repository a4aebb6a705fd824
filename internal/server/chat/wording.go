package chat

import (
	"context"
	"errors"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// onPage words a hint for the chat's own page, which has no flags.
var onPage = output.Dialect{Spell: func(name, _ string) string {
	return map[string]string{"model": "Model in Settings", "provider": "Provider in Settings"}[name]
}}

// explain says why a turn ended early, and what it may have sent. It is "" if there is nothing to add.
func (t *turn) explain(ctx context.Context, err error) string {
	said, hint := err.Error(), output.HintOf(err)
	switch {
	case errors.Is(err, errDeclined):
		said, hint = "", ""
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		said, hint = "Stopped.", ""
	case t.kept != nil:
		said, hint = strings.ToUpper(said[:1])+strings.TrimSuffix(said[1:], ".")+".", onPage.HintOf(err)
	}
	if strings.Contains(hint, "_KEY") || strings.Contains(hint, "_TOKEN") {
		hint += " awr reads keys only as it starts, so restart awr serve after that."
	}
	return text.Printable(strings.TrimSpace(strings.TrimSpace(said+"\n"+hint) + "\n" + t.sent))
}
