package browser

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/text"
)

// maxHappenings is the most that one reply tells of, should a page open dialogs without end.
const maxHappenings = 10

// happening is something that took place beside the page: a dialog, a popup or a download.
// It may wait for its outcome, until ctx ends, before it describes itself.
type happening func(ctx context.Context, result *Result) string

// journal holds what has happened since the last reply, and how the next dialog is answered.
type journal struct {
	mu         sync.Mutex
	happenings []happening
	armed      *dialogAnswer
}

type dialogAnswer struct {
	accept     bool
	promptText string
}

func (j *journal) add(h happening) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.happenings) < maxHappenings {
		j.happenings = append(j.happenings, h)
	}
}

func (j *journal) note(format string, args ...any) {
	j.add(func(context.Context, *Result) string { return fmt.Sprintf(format, args...) })
}

// drain describes and forgets what has happened.
func (j *journal) drain(ctx context.Context, result *Result) (lines []string) {
	j.mu.Lock()
	happenings := j.happenings
	j.happenings = nil
	j.mu.Unlock()
	for _, describe := range happenings {
		lines = append(lines, describe(ctx, result))
	}
	return lines
}

// arm sets the answer to the next dialog, and returns the one that it replaces.
func (j *journal) arm(answer *dialogAnswer) (previous *dialogAnswer) {
	j.mu.Lock()
	defer j.mu.Unlock()
	previous, j.armed = j.armed, answer
	return previous
}

func (t *Tab) watchHappenings() {
	t.page.OnPopup(func(page playwright.Page) {
		popup := t.process.adopt(page)
		t.journal.add(func(ctx context.Context, _ *Result) string {
			if popup.waitUntilReady(ctx) != nil || page.IsClosed() {
				return "A new tab opened, and closed again."
			}
			return fmt.Sprintf("A new tab opened: %s at %s", popup.id, popup.URL())
		})
	})
}

// answer closes a dialog at once, since it holds up the page. A question is declined unless
// the caller has said otherwise.
func (t *Tab) answer(dialog playwright.Dialog) {
	kind, message := dialog.Type(), text.Clip(text.Line(t.masked(dialog.Message())), 500)
	if kind == "beforeunload" {
		t.journal.note("The page warned of unsaved changes, and was left.")
		_ = dialog.Accept() // These fail only if the dialog is gone.
		return
	}
	switch armed := t.journal.arm(nil); {
	case kind == "alert":
		t.journal.note("An alert said: %q", message)
		_ = dialog.Accept()
	case armed == nil:
		t.journal.note("A %s dialog asked %q and was dismissed. To agree, repeat the action with dialog set to accept.", kind, message)
		_ = dialog.Dismiss()
	case armed.accept:
		t.journal.note("A %s dialog asked %q and was accepted.", kind, message)
		_ = dialog.Accept(cmp.Or(armed.promptText, dialog.DefaultValue()))
	default:
		t.journal.note("A %s dialog asked %q and was dismissed.", kind, message)
		_ = dialog.Dismiss()
	}
}
