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

	"awr/internal/base/text"
	"awr/output"
)

// Supervisor carries out actions in a tab, and pauses one at a dialog or a request that needs an
// answer. The page waits meanwhile, so nothing has to be done twice.
type Supervisor struct {
	tab     *Tab
	session playwright.CDPSession

	mu sync.Mutex
	// needsAnswer is nil between actions.
	needsAnswer func(Held) bool
	// pause ends the wait for the action, which is step.
	pause   context.CancelFunc
	step    *step
	waiting []*heldUp
	writes  []Held
	// opened is the dialog that has just opened.
	opened *Held
}

// Held is a confirm or prompt dialog, or a request that has not left the browser.
type Held struct {
	IsDialog bool
	Message  string

	Method, URL, Body string
}

type heldUp struct {
	Held
	answer chan bool
	// answered is closed once the browser has been told.
	answered chan struct{}
}

// Progress is how far an action has come: to its Result, or to something that is Held.
type Progress struct {
	Result *Result
	Held   *Held
	// Writes are the requests but GETs that have left so far.
	Writes []Held
	// Unanswered are the writes and page loads whose fate is unknown: the server is silent or has failed.
	Unanswered []Held
}

// Supervise starts to watch a tab. The Supervisor must be closed.
func (t *Tab) Supervise(ctx context.Context) (*Supervisor, error) {
	session, err := await(ctx, func() (playwright.CDPSession, error) { return t.process.context.NewCDPSession(t.page) })
	if err != nil {
		return nil, explain(err)
	}
	v := &Supervisor{tab: t, session: session}
	session.On("Fetch.requestPaused", func(event map[string]any) { go v.gate(event) })
	session.On("Page.javascriptDialogOpening", v.noteDialog)
	go session.Send("Page.enable", nil) //nolint:errcheck // A hung page must not hold up the set-up.
	var patterns []any
	for _, kind := range []string{"Document", "XHR", "Fetch", "Ping"} {
		patterns = append(patterns, map[string]any{"resourceType": kind})
	}
	if _, err := send[any](ctx, session, "Fetch.enable", map[string]any{"patterns": patterns}); err != nil {
		v.Close()
		return nil, explain(err)
	}
	return v, nil
}

// Close refuses whatever is held, and ends the watch.
func (v *Supervisor) Close() {
	v.end()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = do(ctx, v.session.Detach) // It fails only if the tab is gone.
}

// Do is [Tab.Do], but returns early with what needsAnswer picks. A dialog that it does not pick
// is dismissed, and such a request is sent.
func (v *Supervisor) Do(ctx context.Context, action Action, needsAnswer func(Held) bool) (*Progress, error) {
	v.end()
	v.mu.Lock()
	v.writes = nil
	v.mu.Unlock()
	return v.advance(ctx, needsAnswer, func(ctx context.Context) (*Result, error) {
		return v.tab.doStep(ctx, action, func(s *step) { v.step = s })
	})
}

// Allow accepts or sends what is held, and goes on as [Supervisor.Do] does.
func (v *Supervisor) Allow(ctx context.Context, needsAnswer func(Held) bool) (*Progress, error) {
	if v.held() == nil {
		return nil, output.Conflict.Errorf("nothing is waiting for an answer")
	}
	return v.advance(ctx, needsAnswer, func(ctx context.Context) (*Result, error) {
		v.answerFirst(true)
		if v.held() != nil {
			return nil, context.Canceled
		}
		s := v.step
		if s == nil || s.start == nil { // It was paused before it touched the page.
			return &Result{TargetID: v.tab.id, URL: v.tab.URL(), Changes: "The page asked something first, so the action was not taken."}, nil
		}
		s.checks = nil // Their elements have been released.
		return takeTurn(ctx, v.tab, 2*s.timeout+reportLimit, func(ctx context.Context) (*Result, error) {
			err := s.report(ctx)
			return s.finish(), err
		})
	})
}

// Refuse dismisses or aborts all that is held.
func (v *Supervisor) Refuse() { v.end() }

func (v *Supervisor) advance(ctx context.Context, needsAnswer func(Held) bool, work func(context.Context) (*Result, error)) (*Progress, error) {
	pausable, pause := context.WithCancel(ctx)
	defer pause()
	v.mu.Lock()
	v.needsAnswer, v.pause = needsAnswer, pause
	v.mu.Unlock()
	v.tab.journal.askAboutDialogs(v.decideDialog)
	result, err := work(pausable)
	v.mu.Lock()
	progress := &Progress{Writes: slices.Clone(v.writes)}
	if len(v.waiting) == 0 {
		v.needsAnswer = nil // Nobody would be asked any more.
	}
	v.mu.Unlock()
	if progress.Held = v.held(); progress.Held != nil && ctx.Err() == nil {
		return progress, nil
	}
	defer v.end()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	progress.Result, progress.Unanswered = result, v.unanswered()
	return progress, nil
}

func (v *Supervisor) unanswered() (writes []Held) {
	if v.step == nil || v.step.start == nil {
		return nil
	}
	for _, r := range v.tab.Logs().Requests {
		isOpen := r.Status == 0 || r.Status >= http.StatusInternalServerError
		isWrite := r.Method != http.MethodGet || r.ResourceType == "document" && r.Failure == ""
		if isOpen && isWrite && r.ResourceType != "ping" && !r.Time.Before(v.step.start.time) {
			writes = append(writes, Held{Method: r.Method, URL: r.URL})
		}
	}
	return writes
}

func (v *Supervisor) end() {
	v.tab.journal.askAboutDialogs(nil)
	v.mu.Lock()
	v.needsAnswer, v.opened = nil, nil
	v.mu.Unlock()
	for v.held() != nil {
		v.answerFirst(false)
	}
}

func (v *Supervisor) held() *Held {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.waiting) == 0 {
		return nil
	}
	return &v.waiting[0].Held
}

func (v *Supervisor) answerFirst(agreed bool) {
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
	case <-time.After(closeTimeout):
	}
}

// hold waits for an answer if one is needed, and passes it, or else otherwise, to tell.
func (v *Supervisor) hold(held Held, otherwise bool, tell func(agreed bool)) {
	v.mu.Lock()
	if v.needsAnswer == nil || !v.needsAnswer(held) {
		v.mu.Unlock()
		tell(otherwise)
		return
	}
	held.Message, held.URL, held.Body = v.tab.masked(held.Message), v.tab.masked(held.URL), v.tab.masked(held.Body)
	up := &heldUp{held, make(chan bool, 1), make(chan struct{})}
	v.waiting = append(v.waiting, up)
	v.pause()
	v.mu.Unlock()
	defer close(up.answered)
	tell(<-up.answer)
}

func (v *Supervisor) gate(event map[string]any) {
	request, _ := event["request"].(map[string]any)
	var held Held
	held.Method, _ = request["method"].(string)
	held.URL, _ = request["url"].(string)
	held.Body, _ = request["postData"].(string)
	v.hold(held, true, func(agreed bool) {
		method, parameters := "Fetch.continueRequest", map[string]any{"requestId": event["requestId"]}
		if !agreed {
			method, parameters["errorReason"] = "Fetch.failRequest", "Aborted" // The tab stays where it is.
		} else if held.Method != http.MethodGet {
			v.noteWrite(held)
		}
		_, _ = v.session.Send(method, parameters) // It fails only if the request is gone.
	})
}

func (v *Supervisor) noteWrite(held Held) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.needsAnswer != nil {
		v.writes = appendLatest(v.writes, Held{Method: held.Method, URL: v.tab.masked(held.URL)})
	}
}

func (v *Supervisor) noteDialog(event map[string]any) {
	kind, _ := event["type"].(string)
	message, _ := event["message"].(string)
	if kind != "beforeunload" {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.opened = &Held{IsDialog: kind != "alert", Message: strings.TrimSpace(text.Printable(message))}
	}
}

// decideDialog reports whether to accept the dialog that is open.
func (v *Supervisor) decideDialog() (accept bool) {
	var opened *Held
	// Each session hears of a dialog by itself, so this one may be a moment behind.
	poll(context.Background(), frameTimeout, func() bool {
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
