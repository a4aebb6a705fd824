package browser

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/output"
)

// supervisor carries out actions in a tab, and pauses one at a dialog or a request that needs an
// answer. The page waits meanwhile, so nothing has to be done twice.
type supervisor struct {
	tab     *Tab
	session playwright.CDPSession

	mu sync.Mutex
	// needsAnswer is nil between actions.
	needsAnswer func(live.Held) bool
	// pause ends the wait for the action, which is run.
	pause   context.CancelFunc
	run     *run
	waiting []*heldUp
	writes  []live.Held
	// opened is the dialog that has just opened.
	opened *live.Held
}

type heldUp struct {
	live.Held
	answer chan bool
	// answered is closed once the browser has been told.
	answered chan struct{}
}

// Supervise starts to watch the tab. What it returns must be closed.
func (t internals) Supervise(ctx context.Context) (*supervisor, error) {
	session, err := pw.NewSession(ctx, t.page.Context(), t.page.Page)
	if err != nil {
		return nil, pw.Explain(err)
	}
	v := &supervisor{tab: t.Tab, session: session}
	session.On("Page.javascriptDialogOpening", v.noteDialog)
	go session.Send("Page.enable", nil) //nolint:errcheck // A hung page must not hold up the set-up.
	patterns := []map[string]any{{"resourceType": "Document"}, {"resourceType": "XHR"}, {"resourceType": "Fetch"}, {"resourceType": "Ping"}}
	if err := pw.Intercept(ctx, session, patterns, v.gate); err != nil {
		v.Close()
		return nil, pw.Explain(err)
	}
	return v, nil
}

// Close refuses whatever is held, and ends the watch.
func (v *supervisor) Close() {
	v.Refuse()
	_ = pw.Within(pw.CloseTimeout, v.session.Detach) // It fails only if the tab is gone.
}

// Do is [Tab.Do], but returns early, with no result, at what needsAnswer picks. A dialog that it
// does not pick is dismissed, and such a request is sent.
func (v *supervisor) Do(ctx context.Context, action Action, needsAnswer func(live.Held) bool) (*Result, live.Progress, error) {
	v.Refuse()
	v.mu.Lock()
	v.writes, v.run = nil, v.tab.newRun()
	v.mu.Unlock()
	return v.advance(ctx, needsAnswer, func(ctx context.Context) (*Result, error) { return v.run.do(ctx, action) })
}

// Allow accepts or sends what is held, and goes on as Do does.
func (v *supervisor) Allow(ctx context.Context, needsAnswer func(live.Held) bool) (*Result, live.Progress, error) {
	if v.held() == nil {
		return nil, live.Progress{}, output.Conflict.Errorf("nothing is waiting for an answer")
	}
	return v.advance(ctx, needsAnswer, func(ctx context.Context) (*Result, error) {
		if v.answerFirst(true); v.held() != nil {
			return nil, context.Canceled
		}
		step := v.run.step
		if step.Start == nil {
			step.Remarks = []string{"The page asked something first, so the action was not taken."}
		}
		// What was gathered before the pause is of a page that was held up.
		v.run.result = Result{TargetID: v.tab.ID(), URL: v.tab.URL()}
		return takeTurn(ctx, v.tab, 2*step.Timeout+reportLimit, v.run.report)
	})
}

func (v *supervisor) advance(ctx context.Context, needsAnswer func(live.Held) bool, work func(context.Context) (*Result, error)) (*Result, live.Progress, error) {
	pausable, pause := context.WithCancel(ctx)
	defer pause()
	v.mu.Lock()
	v.needsAnswer, v.pause = needsAnswer, pause
	v.mu.Unlock()
	v.tab.journal.AskAboutDialogs(v.decideDialog)
	result, err := work(pausable)
	v.mu.Lock()
	progress := live.Progress{Writes: slices.Clone(v.writes)}
	if len(v.waiting) == 0 {
		v.needsAnswer = nil // Nobody would be asked any more.
	}
	v.mu.Unlock()
	if progress.Held = v.held(); progress.Held != nil && ctx.Err() == nil {
		return nil, progress, nil
	}
	defer v.Refuse()
	if start := v.run.step.Start; start != nil {
		progress.Unanswered = v.unansweredSince(start.Time)
	}
	return result, progress, cmp.Or(err, ctx.Err())
}

func (v *supervisor) unansweredSince(start time.Time) (writes []live.Held) {
	for _, r := range v.tab.Logs().Requests {
		isOpen := r.Status == 0 || r.Status >= http.StatusInternalServerError
		isWrite := r.Method != http.MethodGet || r.ResourceType == "document" && r.Failure == ""
		if isOpen && isWrite && r.ResourceType != "ping" && !r.Time.Before(start) {
			writes = append(writes, live.Held{Method: r.Method, URL: r.URL})
		}
	}
	return writes
}

func (v *supervisor) gate(paused pw.Paused) {
	held := live.Held{Method: paused.Request.Method, URL: paused.Request.URL, Body: paused.Request.PostData}
	v.hold(held, true, func(agreed bool) {
		if agreed && held.Method != http.MethodGet {
			v.noteWrite(held)
		}
		paused.Resolve(agreed)
	})
}

// Refuse dismisses or aborts all that is held.
func (v *supervisor) Refuse() {
	v.tab.journal.AskAboutDialogs(nil)
	v.mu.Lock()
	v.needsAnswer, v.opened = nil, nil
	v.mu.Unlock()
	for v.held() != nil {
		v.answerFirst(false)
	}
}

func (v *supervisor) held() *live.Held {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.waiting) == 0 {
		return nil
	}
	return &v.waiting[0].Held
}

func (v *supervisor) answerFirst(agreed bool) {
	v.mu.Lock()
	if len(v.waiting) == 0 {
		v.mu.Unlock()
		return
	}
	first := v.waiting[0]
	v.waiting = v.waiting[1:]
	v.mu.Unlock()
	first.answer <- agreed
	select {
	case <-first.answered: // A request that is still paused when the watch ends would be sent.
	case <-time.After(pw.CloseTimeout):
	}
}

// hold waits for an answer if one is needed, and passes it, or else otherwise, to tell.
func (v *supervisor) hold(held live.Held, otherwise bool, tell func(agreed bool)) {
	v.mu.Lock()
	if v.needsAnswer == nil || !v.needsAnswer(held) {
		v.mu.Unlock()
		tell(otherwise)
		return
	}
	v.tab.page.Hide(&held.Message, &held.URL, &held.Body)
	up := &heldUp{held, make(chan bool, 1), make(chan struct{})}
	v.waiting = append(v.waiting, up)
	v.pause()
	v.mu.Unlock()
	defer close(up.answered)
	tell(<-up.answer)
}

func (v *supervisor) noteWrite(held live.Held) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.needsAnswer != nil {
		v.writes = appendLatest(v.writes, live.Held{Method: held.Method, URL: v.tab.page.Mask.Apply(held.URL)})
	}
}

func (v *supervisor) noteDialog(event map[string]any) {
	kind, _ := event["type"].(string)
	message, _ := event["message"].(string)
	if kind != "beforeunload" {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.opened = &live.Held{IsDialog: kind != "alert", Message: strings.TrimSpace(text.Printable(message))}
	}
}

// decideDialog reports whether to accept the dialog that is open.
func (v *supervisor) decideDialog() (accept bool) {
	var opened *live.Held
	// Each session hears of a dialog by itself, so this one may be a moment behind.
	pw.Poll(context.Background(), page.FrameTimeout, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		opened, v.opened = v.opened, nil
		return opened != nil
	})
	if opened != nil && opened.IsDialog {
		v.hold(*opened, false, func(agreed bool) { accept = agreed })
	}
	return accept
}
