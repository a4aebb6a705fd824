package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"awr/browser/internal/act"
	"awr/browser/internal/events"
	"awr/browser/internal/page"
	"awr/internal/base/guard"
	"awr/internal/base/secret"
	"awr/internal/base/weburl"
	"awr/output"
)

const (
	// reportLimit bounds the looks at the page before and after an action.
	reportLimit = 15 * time.Second
	// slowKeyTime is allowed for each key that is typed slowly, and fieldTime for each field to fill.
	slowKeyTime, fieldTime = 120 * time.Millisecond, 500 * time.Millisecond
)

// Do carries out an action, waits for the page to settle and says what changed.
func (t *Tab) Do(ctx context.Context, action Action) (*Result, error) {
	return t.newRun().do(ctx, action)
}

// run is one action, from its checks to its result.
type run struct {
	tab  *Tab
	step *act.Step
	// tabs are those that were open when it began.
	tabs   []*Tab
	touch  events.Touch
	result Result
}

func (t *Tab) newRun() *run {
	step := &act.Step{View: t.view, Journal: t.journal, Folder: guard.Folder(t.options().FileDir), Secrets: map[secret.Ref]secret.Secret{}}
	return &run{tab: t, step: step, result: Result{TargetID: t.ID(), URL: t.URL()}}
}

func (r *run) do(ctx context.Context, action Action) (*Result, error) {
	t, step := r.tab, r.step
	kind, err := action.check()
	if err == nil {
		err = r.admit(ctx, kind, action)
	}
	if err != nil {
		return nil, err
	}
	step.IsConfined = t.process.IsConfined
	step.Timeout = cmp.Or(milliseconds(action.TimeoutMS), kind.limit, elementLimit)
	if copied := t.process.clipboard.Load(); copied != nil && kind.Name == "press" {
		step.Clipboard = *copied
	}
	r.touch = kind.touch
	step.OnBegin = func() { r.tabs = t.process.openTabs(); t.journal.Begin(kind.touch) }
	if kind.with == nil {
		t.Close()
		r.result.Closed = closedByCaller
		return r.finish(), nil
	}
	chosen := kind.with(action)
	if download, ok := chosen.(act.Download); ok && download.Target == (act.Target{}) {
		return r.awaitDownload(ctx, download)
	}
	limit := step.Timeout + action.timeAskedFor()
	return takeTurn(ctx, t, limit+5*step.Timeout+reportLimit, func(ctx context.Context) (*Result, error) {
		if err := page.RefuseLocal(t.page.URL()); err != nil && !kind.leaves {
			return nil, err
		}
		defer step.Release()
		if _, armsItself := chosen.(act.Dialog); action.Dialog != "" && !armsItself {
			t.journal.Arm(&events.Answer{Accept: action.Dialog == "accept", PromptText: action.PromptText, Lasting: true})
			defer t.journal.Arm(nil)
		}
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		if err := chosen.Run(limited, step); err != nil {
			return nil, err
		}
		return r.report(ctx)
	})
}

// admit applies the browser's options, and looks up the action's secrets. That comes before its
// time starts, since a keychain may ask its owner first.
func (r *run) admit(ctx context.Context, kind Kind, action Action) (err error) {
	p := r.tab.process
	if p.owner.options.NoEvaluate && action.Fn != "" && slices.ContainsFunc(kind.Params, func(p Param) bool { return p.Name == "fn" }) {
		return output.Forbidden.Errorf("running scripts is switched off").WithHint("Read the page, or wait for text or a selector, instead.")
	}
	// A browser that awr did not start has no proxy to ask.
	if p.IsAttached && kind.leaves && weburl.IsWeb(action.URL) {
		err = guard.NewAddresses(guard.UpTo(p.owner.farthest())).Check(ctx, action.URL)
	}
	for _, field := range append(action.fields(), action.ownField()) {
		if _, known := r.step.Secrets[field.Secret]; err == nil && !known && field.Secret != (secret.Ref{}) {
			r.step.Secrets[field.Secret], err = secret.Lookup(ctx, field.Secret)
		}
	}
	return err
}

// timeAskedFor is what an action is asked to spend, beyond its timeout.
func (a Action) timeAskedFor() time.Duration {
	spent := milliseconds(min(max(a.TimeMS+a.DelayMS*max(a.Count, 1), 0), longestWaitMS))
	spent += time.Duration(len(a.Fields)+len(a.Values))*fieldTime + time.Duration(a.Count)*slowKeyTime
	if a.Slowly {
		spent += slowKeyTime * time.Duration(len([]rune(a.Text)))
	}
	return spent
}

func milliseconds(count int) time.Duration { return time.Duration(count) * time.Millisecond }

// awaitDownload takes no turn, which leaves the tab free for the click that will start the download.
func (r *run) awaitDownload(ctx context.Context, download act.Download) (*Result, error) {
	viable := r.tab.page.Traffic.Viable
	limited, cancel := context.WithTimeout(ctx, r.step.Timeout)
	defer cancel()
	defer context.AfterFunc(viable, cancel)()
	file, path, err := download.Await(limited, r.step)
	if err != nil && viable.Err() != nil {
		err = r.tab.gone()
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	r.result.Downloads = []Download{{URL: file.URL, SuggestedFilename: file.Name, Path: path}}
	return r.finish(), nil
}
