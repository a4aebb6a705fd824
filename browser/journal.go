package browser

import (
	"context"
	"fmt"
	"sync"

	"github.com/mxschmitt/playwright-go"
)

// maxHappenings is the most that one reply tells of, should a page open dialogs without end.
const maxHappenings = 10

const beforeAction = "Before this action: "

// happening is something that took place beside the page: a dialog, a popup or a download.
// It may wait for its outcome, until ctx ends, before it describes itself.
type happening func(ctx context.Context, result *Result) string

// journal holds what has happened since the last reply, and what is to be done about the next
// dialog and file chooser.
type journal struct {
	mu         sync.Mutex
	happenings []happening
	// earlier counts the happenings from before the current action, and skipped those past the limit.
	earlier, skipped int
	// A popup or a download is announced some time before it arrives.
	announced, inBackground, arrived bool
	// awaited is the main frame's request for a document, until it is answered.
	awaited playwright.Request

	armed *dialogAnswer
	files []string
	// decide, if it is set, says whether to accept a dialog. It may wait for a person.
	decide func() bool
}

type dialogAnswer struct {
	accept     bool
	promptText string
	// lasting is set if it answers every dialog of one action, and not only the next.
	lasting bool
}

// swap sets a field of a journal, and returns what it held.
func swap[T any](j *journal, field *T, value T) (previous T) {
	j.mu.Lock()
	defer j.mu.Unlock()
	previous, *field = *field, value
	return previous
}

func peek[T any](j *journal, field *T) T {
	j.mu.Lock()
	defer j.mu.Unlock()
	return *field
}

func (j *journal) add(h happening) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.happenings)-j.earlier >= maxHappenings {
		j.skipped++
		return
	}
	j.happenings = append(j.happenings, h)
}

func (j *journal) note(format string, args ...any) {
	j.add(func(context.Context, *Result) string { return fmt.Sprintf(format, args...) })
}

// beginAction sets apart what has happened so far.
func (j *journal) beginAction() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.skipped += max(len(j.happenings)-maxHappenings, 0)
	j.happenings = j.happenings[max(len(j.happenings)-maxHappenings, 0):]
	j.earlier, j.announced, j.inBackground, j.arrived = len(j.happenings), false, false, false
}

// drain describes and forgets what has happened, and reports whether any was during the action.
func (j *journal) drain(ctx context.Context, result *Result) (lines []string, own bool) {
	j.mu.Lock()
	happenings, earlier, skipped := j.happenings, j.earlier, j.skipped
	j.happenings, j.earlier, j.skipped = nil, 0, 0
	j.mu.Unlock()
	for _, describe := range happenings[:earlier] {
		lines = append(lines, beforeAction+describe(ctx, &Result{}))
	}
	for _, describe := range happenings[earlier:] {
		lines = append(lines, describe(ctx, result))
	}
	if skipped > 0 {
		lines = append(lines, fmt.Sprintf("%d more dialogs, tabs or offers of files are not listed.", skipped))
	}
	return lines, len(happenings) > earlier
}

func (j *journal) announce(inBackground bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.announced, j.inBackground = true, j.inBackground || inBackground
}

// arrive is [journal.add] for a popup or a download.
func (j *journal) arrive(h happening) {
	j.add(h)
	j.noteArrival()
}

func (j *journal) noteArrival() { swap(j, &j.arrived, true) }

func (j *journal) awaitsArrival() bool       { return peek(j, &j.announced) && !peek(j, &j.arrived) }
func (j *journal) awaitsBackgroundTab() bool { return peek(j, &j.inBackground) && j.awaitsArrival() }

func (j *journal) awaitedRequest() playwright.Request { return peek(j, &j.awaited) }

func (j *journal) endRequest(request playwright.Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.awaited == request {
		j.awaited = nil
	}
}

func (j *journal) arm(answer *dialogAnswer) { swap(j, &j.armed, answer) }

func (j *journal) askAboutDialogs(decide func() bool) { swap(j, &j.decide, decide) }

func (j *journal) nextAnswer() *dialogAnswer {
	if decide := peek(j, &j.decide); decide != nil {
		return &dialogAnswer{accept: decide()}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	answer := j.armed
	if answer != nil && !answer.lasting {
		j.armed = nil
	}
	return answer
}

func (j *journal) armFiles(paths []string) { swap(j, &j.files, paths) }
func (j *journal) armedFiles() []string    { return peek(j, &j.files) }
func (j *journal) hasArmedFiles() bool     { return j.armedFiles() != nil }
