package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"awr/internal/base/text"
)

const (
	// announcementLimit is the wait for a popup or a download that the page has asked for.
	announcementLimit = 5 * time.Second
	mostRequestLines  = 3
	noChange          = "No change was seen."
)

// baseline is a tab just before an action touches it.
type baseline struct {
	time        time.Time
	place       place
	navigations int
	tabs        []*Tab
	// content is nil for an action that means to leave the page.
	content *observation
}

// place is the document that a tab shows. Each new document has another LoaderID.
type place struct{ LoaderID, URL, URLFragment, UnreachableURL string }

func (p place) address() string { return cmp.Or(p.UnreachableURL, p.URL+p.URLFragment) }

func (t *Tab) place(ctx context.Context) (place, error) {
	reply, err := send[struct{ FrameTree struct{ Frame place } }](ctx, t.session, "Page.getFrameTree", nil)
	return reply.FrameTree.Frame, err
}

// begin notes how the tab is, so that the action's effects can be told from what was there.
func (s *step) begin(ctx context.Context, withContent bool) (err error) {
	t := s.tab
	start := &baseline{navigations: t.traffic.document().navigations, tabs: t.process.openTabs()}
	if start.place, err = t.place(ctx); err == nil && withContent {
		start.content, err = t.observe(ctx)
	}
	t.journal.beginAction()
	t.downloads.beginAction(s.Kind)
	start.time, s.start = time.Now(), start
	return err
}

// report waits for the page to settle, and says what the action did to it.
func (s *step) report(ctx context.Context) error {
	t := s.tab
	settled, err := s.settle(ctx)
	if err == nil {
		err = s.reportPage(ctx, settled)
	}
	if s.start.content != nil && t.closedItself(err) {
		s.changed("The page closed its tab.")
		return nil
	}
	if err != nil {
		return err
	}
	s.reportHappenings(ctx)
	s.reportTrouble()
	if !s.result.Changed {
		s.say(noChange)
	}
	return nil
}

func (s *step) settle(ctx context.Context) (bool, error) {
	patient, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	settled, err := s.tab.settleLive(patient)
	if ctx.Err() == nil && isLate(err) {
		return false, nil
	}
	return settled, err
}

func (s *step) reportPage(ctx context.Context, settled bool) error {
	t := s.tab
	// While a tab waits for a document, the browser holds back all calls to the old one.
	if address := t.awaitedDocument(); address != "" && !settled {
		s.changed("Still loading %s: the server has not answered yet.", text.Clip(address, 300))
		return nil
	}
	if !settled && t.endHungScript(hangLimit) {
		defer s.say("A script hung the page, and was ended.")
	} else if !settled {
		defer s.say("The page is still loading or changing.")
	}
	for {
		now, err := t.place(ctx)
		if err == nil {
			err = refuseLocal(now.URL)
		}
		if err != nil {
			return err
		}
		if s.result.URL = t.masked(now.address()); now.LoaderID != s.start.place.LoaderID {
			s.reportArrival(ctx, now)
			return nil
		}
		var after *observation
		if s.start.content != nil {
			after, err = t.observe(ctx)
		}
		if err != nil {
			if later, _ := t.place(ctx); later.LoaderID != "" && later.LoaderID != now.LoaderID {
				continue // The page left while it was looked at.
			}
			return err
		}
		s.reportWithinDocument(ctx, now, after)
		return nil
	}
}

func (s *step) reportWithinDocument(ctx context.Context, now place, after *observation) {
	if now.address() != s.start.place.address() {
		s.changed("The address is now %s, in the same document.", text.Clip(s.result.URL, 300))
	}
	for _, check := range s.checks {
		check(ctx)
	}
	if after != nil {
		for _, line := range describeChanges(s.start.content, after) {
			if !s.repeatsValues(line) {
				s.changed("%s", line)
			}
		}
	}
}

// repeatsValues reports whether a line of changes is only about fields that were read back.
func (s *step) repeatsValues(line string) bool {
	items, isOfChanges := strings.CutPrefix(line, "Changed: ")
	return isOfChanges && s.result.Changed && !slices.ContainsFunc(strings.Split(items, "; "), func(item string) bool {
		return !slices.ContainsFunc(s.told, func(label string) bool { return strings.HasPrefix(item, label) })
	})
}

func (s *step) reportArrival(ctx context.Context, now place) {
	latest, address := s.tab.traffic.document(), text.Clip(s.result.URL, 300)
	if latest.navigations > s.start.navigations {
		s.result.Status = latest.status
	}
	if now.UnreachableURL != "" && s.result.Status < http.StatusBadRequest {
		s.result.Status = 0
		s.changed("Could not load %s: %v.", address, s.tab.process.explainLoad(now.UnreachableURL, cmp.Or(latest.failure, explainNetError("ERR_FAILED"))))
		return
	}
	line := "Navigated to " + address
	if title, _ := await(ctx, s.tab.page.Title); title != "" && now.UnreachableURL == "" {
		line += " " + s.quote(title)
	}
	if s.result.Status != 0 {
		line += " (" + describeStatus(s.result.Status) + ")"
	}
	s.changed("%s.", line)
}

func describeStatus(status int) string {
	if status < http.StatusBadRequest {
		return fmt.Sprint("HTTP ", status)
	}
	return strings.TrimSpace(fmt.Sprint("HTTP ", status, " ", http.StatusText(status)))
}

// reportHappenings tells of dialogs, popups, file choosers and downloads.
func (s *step) reportHappenings(ctx context.Context) {
	t := s.tab
	arrived := poll(ctx, min(announcementLimit, s.timeout), func() bool {
		// A link that is opened in the background has no opener to report it.
		if t.journal.awaitsBackgroundTab() {
			if opened := t.process.unusedTabBeyond(s.start.tabs); opened != nil {
				t.notePopup(opened)
			}
		}
		return !t.journal.awaitsArrival()
	})
	if !arrived {
		s.say("The page asked for a new tab or a download, which has not arrived yet.")
	}
	if !t.downloads.awaitSeries(ctx, s.timeout) {
		defer s.say("The page is still sending files. They are saved, and the next action tells of them.")
	}
	patient, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	defer s.reportDownloads(patient)
	lines, own := t.journal.drain(patient, &s.result)
	s.lines, s.result.Changed = append(s.lines, lines...), s.result.Changed || own
}

// reportTrouble tells of the requests that failed and the errors that were thrown since the
// action began. Where nothing else changed, it also tells of what the page sent.
func (s *step) reportTrouble() {
	logs := s.tab.Logs()
	var lines []string
	for _, r := range logs.Requests {
		if r.Time.Before(s.start.time) || r.ResourceType != "fetch" && r.ResourceType != "xhr" {
			continue
		}
		switch name := r.Method + " " + text.Clip(r.URL, 150); {
		case r.Status >= http.StatusBadRequest:
			lines = append(lines, fmt.Sprintf("A request failed: %s (%s).", name, describeStatus(r.Status)))
		case r.Failure != "" && !strings.Contains(r.Failure, "ERR_ABORTED"):
			lines = append(lines, fmt.Sprintf("A request failed: %s (%s).", name, r.Failure))
		case !s.result.Changed && r.Method != http.MethodGet && r.Status != 0:
			lines = append(lines, fmt.Sprintf("The page sent %s (%s).", name, describeStatus(r.Status)))
		}
	}
	if lines = slices.Compact(lines); len(lines) > mostRequestLines {
		lines = append(lines[:mostRequestLines], fmt.Sprintf("The request log has %d more.", len(lines)-mostRequestLines))
	}
	s.lines = append(s.lines, lines...)
	if at := slices.IndexFunc(logs.Errors, func(m Message) bool { return m.Time.After(s.start.time) }); at >= 0 && s.start.content != nil {
		s.say("The page's script threw %s.", quote(strings.TrimPrefix(logs.Errors[at].Text, "playwright: ")))
	}
}

func (s *step) finish() *Result {
	s.result.Changes = text.Printable(s.tab.masked(strings.Join(s.lines, "\n")))
	return &s.result
}
