package browser

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

func (t *Tab) watchHappenings() {
	j := &t.journal
	t.page.OnPopup(func(page playwright.Page) { t.notePopup(t.process.adopt(page)) })
	t.page.OnDownload(t.receive)
	t.page.OnFileChooser(t.answerChooser)
	t.page.OnRequest(func(request playwright.Request) {
		if request.IsNavigationRequest() && request.Frame() == t.page.MainFrame() {
			swap(j, &j.awaited, request)
		}
	})
	t.page.OnRequestFailed(j.endRequest)
	t.page.OnResponse(func(response playwright.Response) { j.endRequest(response.Request()) })
}

// watchAnnouncements hears of popups and downloads when the page asks for them. Playwright
// tells of them only once their server has answered.
func (t *Tab) watchAnnouncements() {
	t.session.On("Page.windowOpen", func(map[string]any) { t.journal.announce(false) })
	t.session.On("Page.downloadWillBegin", func(map[string]any) { t.journal.announce(false) })
	t.session.On("Page.frameRequestedNavigation", func(event map[string]any) {
		if where := event["disposition"]; where != "currentTab" {
			t.journal.announce(where != "download")
		}
	})
	go t.session.Send("Page.enable", nil) //nolint:errcheck // A hung page must not hold up its tab's set-up.
}

func (t *Tab) notePopup(popup *Tab) {
	// A blank window acts for the page that opened it.
	if t.downloads.invited() && !weburl.IsWeb(popup.page.URL()) {
		popup.downloads.update(func() { popup.downloads.isInvited = true })
	}
	t.journal.arrive(func(ctx context.Context, _ *Result) string {
		if popup.waitUntilReady(ctx) == nil {
			_, _ = popup.settleLive(ctx) // Its own redirects decide its address.
		}
		if popup.page.IsClosed() {
			return "A new tab opened, and closed again."
		}
		info, err := popup.Info(context.WithoutCancel(ctx))
		if err != nil {
			return "A new tab opened, and does not answer."
		}
		line := fmt.Sprintf("A new tab opened: %s at %s", info.ID, text.Clip(info.URL, 300))
		if status := popup.traffic.document().status; status != 0 {
			line += " (" + describeStatus(status) + ")"
		}
		return line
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
	switch armed := t.journal.nextAnswer(); {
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
