// Package events keeps track of what happens beside a live page: dialogs, new tabs, file choosers
// and downloads.
package events

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// mostTold is the most dialogs, tabs and notices that one reply tells of, should a page have no end of them.
const mostTold = 10

// Events are what took place beside a page.
type Events struct {
	Dialogs   []Dialog
	Popups    []*page.Page
	Downloads []*Download
	// Notices tell of file choosers and of pages that were refused.
	Notices []string
	// Skipped counts what was past the limit, and Unsaved the downloads that were.
	Skipped, Unsaved int
}

// Dialog is a question or an alert of the page's, and how it was answered.
type Dialog struct {
	Type, Message string
	Accepted      bool
	// Unasked is set for a question that was dismissed because nobody had said how to answer.
	Unasked bool
}

// Answer is how to answer a dialog.
type Answer struct {
	Accept     bool
	PromptText string
	// Lasting is set if it answers every dialog of one action, and not only the next.
	Lasting bool
}

// Journal holds what has happened beside a page since the last reply, and what is to be done about
// the next dialog, file chooser and download.
type Journal struct {
	page *page.Page
	// hasPerson reports whether a person may be the one who acts.
	hasPerson func(context.Context) bool
	folder    guard.Folder

	mu sync.Mutex
	// earlier are from before the current action.
	earlier, current Events
	// A popup or a download is announced some time before it arrives.
	announced, inBackground, arrived bool

	armed *Answer
	// decide, if it is set, says whether to accept a dialog. It may wait for a person.
	decide func() bool
	// choose takes the next file chooser, and says what came of it.
	choose func(playwright.FileChooser) string
	downloads
}

// Watch starts the journal of a page, whose downloads go to a folder.
func Watch(p *page.Page, folder guard.Folder, hasPerson func(context.Context) bool) *Journal {
	j := &Journal{page: p, folder: folder, hasPerson: hasPerson}
	p.OnDownload(j.receive)
	p.OnFileChooser(func(chooser playwright.FileChooser) { go j.answerChooser(chooser) })
	return j
}

// Listen hears of popups and downloads when the connected page asks for them. Playwright tells of
// them only once their server has answered.
func (j *Journal) Listen(isAttached bool) {
	session := j.page.Session
	announce := func(inBackground bool) {
		j.update(func() { j.announced, j.inBackground = true, j.inBackground || inBackground })
	}
	session.On("Page.windowOpen", func(map[string]any) { announce(false) })
	session.On("Page.downloadWillBegin", func(event map[string]any) {
		if name, _ := event["suggestedFilename"].(string); isAttached {
			j.leaveToBrowser(name)
		} else {
			announce(false)
		}
	})
	session.On("Page.frameRequestedNavigation", func(event map[string]any) {
		if where := event["disposition"]; where != "currentTab" {
			announce(where != "download")
		}
	})
	go session.Send("Page.enable", nil) //nolint:errcheck // A hung page must not hold up its tab's set-up.
}

func (j *Journal) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
}

// add needs the lock.
func add[T any](j *Journal, list *[]T, event T) {
	if now := j.current; len(now.Dialogs)+len(now.Popups)+len(now.Notices) < mostTold {
		*list = append(*list, event)
	} else {
		j.current.Skipped++
	}
}

// latest joins two lists, and counts in skipped what does not fit.
func latest[T any](earlier, later []T, skipped *int) []T {
	all := append(earlier, later...) //nolint:gocritic // The earlier list is given up.
	*skipped += max(len(all)-mostTold, 0)
	return all[max(len(all)-mostTold, 0):]
}

// Notice records a sentence for the next reply.
func (j *Journal) Notice(format string, args ...any) {
	j.update(func() { add(j, &j.current.Notices, fmt.Sprintf(format, args...)) })
}

// NotePopup records a tab that the page has opened. A blank one acts for this page.
func (j *Journal) NotePopup(popup *Journal) {
	var isInvited bool
	j.update(func() {
		add(j, &j.current.Popups, popup.page)
		j.arrived, isInvited = true, j.isInvited
	})
	if isInvited && !weburl.IsWeb(popup.page.URL()) {
		popup.update(func() { popup.isInvited = true })
	}
}

// Touch says how an action bears on the page's downloads.
type Touch int

// The ways in which it can.
const (
	// Input may bring files about, which are then saved.
	Input Touch = iota
	// Movement, such as scrolling, brings none.
	Movement
	// Waiting also leaves the last one to be claimed.
	Waiting
)

// Begin sets apart what has happened so far.
func (j *Journal) Begin(touch Touch) {
	j.update(func() {
		was, now := &j.earlier, j.current
		was.Dialogs, was.Popups = latest(was.Dialogs, now.Dialogs, &was.Skipped), latest(was.Popups, now.Popups, &was.Skipped)
		was.Notices, was.Downloads = latest(was.Notices, now.Notices, &was.Skipped), append(was.Downloads, now.Downloads...)
		was.Skipped, was.Unsaved = was.Skipped+now.Skipped, was.Unsaved+now.Unsaved
		j.current, j.announced, j.inBackground, j.arrived = Events{}, false, false, false
		if j.saved, j.isInvited = 0, j.isInvited || touch == Input; touch != Waiting {
			j.unclaimed = nil
		}
	})
}

// Drain returns and forgets what has happened, before the action and since.
func (j *Journal) Drain() (earlier, current Events) {
	j.update(func() { earlier, current, j.earlier, j.current = j.earlier, j.current, Events{}, Events{} })
	return earlier, current
}

// Expect notes that a download is on its way.
func (j *Journal) Expect() { j.update(func() { j.announced = true }) }

// Awaited reports whether a tab or a download has been asked for and is not there yet, and whether
// that may be a tab in the background, which has no opener to report it.
func (j *Journal) Awaited() (isAwaited, inBackground bool) {
	j.update(func() { isAwaited, inBackground = j.announced && !j.arrived, j.inBackground })
	return isAwaited, isAwaited && inBackground
}

// Arm sets the answer to the page's dialogs, or with nil takes it back.
func (j *Journal) Arm(answer *Answer) { j.update(func() { j.armed = answer }) }

// AskAboutDialogs has decide answer the page's dialogs, until it is called with nil.
func (j *Journal) AskAboutDialogs(decide func() bool) { j.update(func() { j.decide = decide }) }

// Answer closes a dialog, since it holds up the page. A question is declined unless the caller has
// said otherwise.
func (j *Journal) Answer(dialog playwright.Dialog) {
	told := Dialog{Type: dialog.Type(), Message: text.Clip(text.Line(j.page.Mask.Apply(dialog.Message())), 500), Accepted: true}
	answer := &Answer{Accept: true}
	if told.Type != "beforeunload" {
		answer = j.nextAnswer()
	}
	if told.Type != "alert" {
		told.Accepted, told.Unasked = answer != nil && answer.Accept, answer == nil
	}
	j.update(func() { add(j, &j.current.Dialogs, told) })
	if told.Accepted { // These fail only if the dialog is gone.
		_ = dialog.Accept(cmp.Or(cmp.Or(answer, &Answer{}).PromptText, dialog.DefaultValue()))
	} else {
		_ = dialog.Dismiss()
	}
}

func (j *Journal) nextAnswer() (answer *Answer) {
	var decide func() bool
	j.update(func() {
		if answer, decide = j.armed, j.decide; decide == nil && answer != nil && !answer.Lasting {
			j.armed = nil
		}
	})
	if decide != nil {
		return &Answer{Accept: decide()}
	}
	return answer
}

// ArmChooser has choose take the next file chooser, or with nil takes that back. It says what came of it.
func (j *Journal) ArmChooser(choose func(playwright.FileChooser) string) {
	j.update(func() { j.choose = choose })
}

// AwaitsChooser reports whether the armed file chooser has yet to be answered.
func (j *Journal) AwaitsChooser() (awaits bool) {
	j.update(func() { awaits = j.choose != nil })
	return awaits
}

func (j *Journal) answerChooser(chooser playwright.FileChooser) {
	var choose func(playwright.FileChooser) string
	// Until it is answered, it is awaited as a popup is.
	if j.update(func() { choose, j.announced = j.choose, true }); choose == nil {
		j.Notice("A file chooser opened, and was given nothing. Use upload on the same element.")
	} else {
		j.Notice("%s", choose(chooser))
	}
	j.update(func() { j.choose, j.arrived = nil, true })
}
