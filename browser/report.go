package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"awr/browser/internal/events"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/view"
	"awr/internal/base/text"
	"awr/output"
)

// announcementLimit is the wait for a popup or a download that the page has asked for.
const announcementLimit = 5 * time.Second

// longestCopied is the most characters of the clipboard that a result gives.
const longestCopied = 10_000

// report waits for the page to settle, and gathers what the action did to it.
func (r *run) report(ctx context.Context) (*Result, error) {
	p, start := r.tab.page, r.step.Start
	if start == nil { // It did not touch the page.
		return r.finish(), nil
	}
	r.reportMeanwhile()
	settled, err := r.settle(ctx)
	if err == nil && !settled && p.AwaitedDocument() == "" && p.IsBusy() {
		patient, cancel := context.WithTimeout(ctx, 2*r.step.Timeout)
		defer cancel()
		if r.result.Busy = !p.AwaitScript(patient); r.result.Busy && p.EndEndlessScript() {
			r.result.Busy, r.result.Hung = false, true
		} else if !r.result.Busy {
			settled, err = r.settle(ctx)
		}
	}
	if err == nil && !r.result.Busy {
		err = r.reportPage(ctx, settled)
	}
	switch {
	case start.Content != nil && p.ClosedItself(err):
		r.result.Closed = closedByPage
	case err != nil:
		return nil, err
	default:
		r.reportEvents(ctx)
		r.reportLogs()
	}
	return r.finish(), nil
}

func (r *run) settle(ctx context.Context) (bool, error) {
	patient, cancel := context.WithTimeout(ctx, r.step.Timeout)
	defer cancel()
	settled, err := r.tab.page.SettleLive(patient)
	if ctx.Err() == nil && pw.IsLate(err) {
		return false, nil
	}
	return settled, err
}

func (r *run) reportPage(ctx context.Context, settled bool) error {
	p, start := r.tab.page, r.step.Start
	// While a tab waits for a document, the browser holds back all calls to the old one.
	if address := p.AwaitedDocument(); address != "" && !settled {
		r.result.Navigation = &Navigation{URL: address, Pending: true}
		return nil
	}
	r.result.Unsettled = !settled
	for {
		now, err := p.Place(ctx)
		if err = cmp.Or(err, page.RefuseLocal(now.URL)); err != nil {
			return err
		}
		if r.result.URL = p.Mask.Apply(now.Address()); now.LoaderID != start.Place.LoaderID {
			r.reportArrival(ctx, now)
			r.tab.lookWhenIdle()
			return nil
		}
		var after *view.Observation
		if start.Content != nil {
			after, err = r.step.ObserveAfter(ctx)
		}
		if err == nil {
			r.tab.told.set(after, now.LoaderID)
			r.reportWithinDocument(ctx, now.Address() != start.Place.Address(), after)
			return nil
		}
		// The page may have left while it was looked at.
		if later, _ := p.Place(ctx); later.LoaderID == "" || later.LoaderID == now.LoaderID {
			return err
		}
	}
}

func (r *run) reportArrival(ctx context.Context, now page.Place) {
	p, result := r.tab.page, &r.result
	latest := p.Traffic.Document()
	if result.Navigation = (&Navigation{URL: result.URL}); latest.Number > r.step.Start.Document {
		result.Status = latest.Status
	}
	if now.UnreachableURL == "" {
		result.Navigation.Title, result.Messages = r.step.Arrival(ctx)
	} else if result.Status < http.StatusBadRequest {
		failure := cmp.Or(latest.Failure, error(output.Network.Errorf("the connection failed")))
		result.Status, result.Navigation.Error = 0, p.Mask.Apply(pw.Explain(p.Failure(now.UnreachableURL, failure)).Error())
	}
}

func (r *run) reportWithinDocument(ctx context.Context, hasMoved bool, after *view.Observation) {
	result := &r.result
	if hasMoved {
		result.Navigation = &Navigation{URL: result.URL, SameDocument: true}
	}
	if r.step.Check(ctx, hasMoved); after == nil {
		return
	}
	difference := after.Since(r.step.Start.Content)
	if r.step.Changed {
		// Fields that were read back are not told of twice.
		difference.Updated.Listed = slices.DeleteFunc(difference.Updated.Listed, func(m view.Mention) bool { return r.step.HasReadBack(m.ID) })
	}
	if r.step.Changed || hasMoved || r.touch == events.Waiting {
		difference.Restyled = view.Mentions{}
	}
	result.Difference = differenceOf(difference)
	if len(after.Messages) > 0 && r.touch == events.Input && r.step.Value == nil {
		result.Standing = after.Messages[0]
	}
	if copied := after.Copied; copied != nil {
		r.tab.process.clipboard.Store(copied)
		result.Copied = new(text.Clip(text.Printable(r.tab.page.Mask.Apply(*copied)), longestCopied))
	}
}

func differenceOf(d view.Difference) Difference {
	return Difference{d.Messages, contentOf(d.Updated), contentOf(d.Appeared), contentOf(d.Gone), d.IsReordered, contentOf(d.Restyled)}
}

func contentOf(mentions view.Mentions) Content {
	content := Content{More: mentions.More}
	for _, mention := range mentions.Listed {
		content.Items = append(content.Items, Item(mention))
	}
	return content
}

// reportEvents waits for the tabs and files that are on their way, and tells of all events.
func (r *run) reportEvents(ctx context.Context) {
	t, timeout := r.tab, r.step.Timeout
	r.result.Awaiting = !pw.Poll(ctx, min(announcementLimit, timeout), func() bool {
		isAwaited, inBackground := t.journal.Awaited()
		if opened := t.process.unusedTabBeyond(r.tabs); inBackground && opened != nil {
			t.journal.NotePopup(opened.journal)
			return true
		}
		return !isAwaited
	})
	r.result.MoreFiles = !t.journal.AwaitSeries(ctx, timeout)
	patient, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	earlier, current := t.journal.Drain()
	r.result.Earlier, r.result.Events = eventsOf(patient, earlier), eventsOf(patient, current)
}

// eventsOf waits for the outcomes of events, until ctx ends.
func eventsOf(ctx context.Context, seen events.Events) Events {
	told := Events{Notices: seen.Notices, Skipped: seen.Skipped, Unsaved: seen.Unsaved}
	for _, dialog := range seen.Dialogs {
		told.Dialogs = append(told.Dialogs, Dialog(dialog))
	}
	for _, popup := range seen.Popups {
		if popup.Ready(ctx) == nil {
			_, _ = popup.SettleLive(ctx) // Its own redirects decide its address.
		}
		opened := NewTab{Closed: popup.IsClosed()}
		if target, err := popup.Describe(context.WithoutCancel(ctx)); err == nil {
			opened.ID, opened.URL, opened.Status = target.TargetID, target.URL, popup.Traffic.Document().Status
		}
		told.NewTabs = append(told.NewTabs, opened)
	}
	for _, file := range seen.Downloads {
		path, err := file.Wait(ctx)
		isOnOffer := errors.Is(err, events.ErrOffered)
		download := Download{URL: file.URL, SuggestedFilename: file.Name, Path: path, Offered: isOnOffer || errors.Is(err, events.ErrDiscarded)}
		if err != nil && !isOnOffer && !errors.Is(err, ctx.Err()) {
			download.Error = err.Error()
		}
		told.Downloads = append(told.Downloads, download)
	}
	return told
}

// finish writes the result's sentences from its facts.
func (r *run) finish() *Result {
	result, mask := &r.result, r.tab.page.Mask
	result.Value, result.Altered, result.Remarks = r.step.Value, r.step.Altered, nil
	for _, remark := range r.step.Remarks {
		result.Remarks = append(result.Remarks, text.Printable(mask.Apply(remark)))
	}
	r.hideSecrets()
	for _, download := range result.Downloads {
		if download.Path != "" {
			result.Download = &download
		}
	}
	if result.Changed = r.step.Changed || result.showsChange(); result.Changed {
		result.Standing = ""
	}
	lines := result.sentences()
	switch {
	case result.Changed || r.step.Start == nil || result.Busy:
	case result.hasWritten():
		result.Changed, lines = true, append(lines, "The page shows nothing new.")
	case r.touch != events.Waiting || result.Meanwhile.isEmpty():
		lines = append(lines, "No change was seen.")
	}
	result.Changes = text.Printable(mask.Apply(strings.Join(lines, "\n")))
	return result
}

// hideSecrets masks the page's words once more. What a page has made of a secret is known only when
// its field has been read back, which is after they were gathered.
func (r *run) hideSecrets() {
	result, hide := &r.result, r.tab.page.Hide
	if hide(&result.URL, &result.Thrown, &result.Standing, &result.Meanwhile.MovedTo); result.Copied != nil {
		hide(result.Copied)
	}
	if n := result.Navigation; n != nil {
		hide(&n.URL, &n.Title, &n.Error)
	}
	for _, d := range []Difference{result.Difference, result.Meanwhile.Difference} {
		for i := range d.Messages {
			hide(&d.Messages[i])
		}
		for _, items := range [][]Item{d.Updated.Items, d.Appeared.Items, d.Gone.Items, d.Restyled.Items} {
			for i := range items {
				hide(&items[i].Name, &items[i].Value, &items[i].Change)
			}
		}
	}
	for _, requests := range [][]Request{result.Requests, result.Unanswered, result.Answered} {
		for i := range requests {
			hide(&requests[i].URL)
		}
	}
	for _, e := range []Events{result.Earlier, result.Events} {
		for i := range e.Dialogs {
			hide(&e.Dialogs[i].Message)
		}
		for i := range e.Notices {
			hide(&e.Notices[i])
		}
		for i := range e.Downloads {
			hide(&e.Downloads[i].URL, &e.Downloads[i].SuggestedFilename)
		}
	}
}
