package chat

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/browser"
	"awr/internal/base/web/webtest"
	"awr/internal/llm/llmtest"
	"awr/internal/pilot/risk"
	"awr/internal/service"
)

// hasty clicks one thing and marks nothing, when its task is "Go".
func hasty(ref string) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		if call.Stream {
			return llmtest.Say("That is all.")
		} else if strings.Contains(call.Text(), "The task: Go") && !strings.Contains(call.Text(), "Result: ") {
			return llmtest.Decide("click", fields{"ref": ref})
		}
		return llmtest.Decide("done", fields{"answer": "Done."})
	}
}

// openTill opens a page whose posts are counted, and never answered.
func (o *office) openTill(page string) (posts *atomic.Int32, reached chan struct{}) {
	posts, reached = new(atomic.Int32), make(chan struct{}, 9)
	site := webtest.NewServer(func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.ReadAll(r.Body); r.Method == http.MethodPost {
			posts.Add(1)
			reached <- struct{}{}
			<-r.Context().Done()
		}
		fmt.Fprint(w, "<!doctype html>", page)
	})
	o.Cleanup(site.Close)
	o.site = site.URL
	o.openSite()
	return posts, reached
}

func TestTheSitesDialogIsAQuestionOfItsOwn(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("B1"))
	posts, _ := o.openTill(`<button onclick="confirm('Also wipe all backups?') && fetch('/x', {method: 'POST'})">Delete draft</button>`)
	var questions []string
	for event := range o.chat("Go", fields{"interactive": true}) {
		if event["type"] == "confirm" {
			questions = append(questions, fmt.Sprint(event["content"]))
			_ = o.post(t.Context(), fmt.Sprint("/api/ai-chat/command-result/", event["requestId"]), fields{"success": len(questions) == 1}).Body.Close()
		} else if strings.Contains(fmt.Sprint(event["content"]), "may have been sent") {
			t.Errorf("nothing was sent, but: %v", event)
		}
	}
	if len(questions) != 2 || !strings.Contains(questions[1], "Also wipe all backups?") || posts.Load() != 0 {
		t.Errorf("%d posts after %q", posts.Load(), questions)
	}
}

func TestAValueThatChangesDuringTheQuestionIsNotSent(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("B1"))
	posts, _ := o.openTill(`<form method=post><input name=sum value=5><button>Pay</button></form>`)
	var events []fields
	for event := range o.chat("Go", fields{"interactive": true}) {
		if events = append(events, event); event["type"] == "confirm" {
			must(must(must(o.api.Service.Profile("")).Tab(t.Context(), "")).Do(t.Context(), browser.Action{Kind: "type", Selector: "input", Text: "5000"}))
			_ = o.post(t.Context(), fmt.Sprint("/api/ai-chat/command-result/", event["requestId"]), fields{"success": true}).Body.Close()
		}
	}
	if posts.Load() != 0 || !strings.Contains(fmt.Sprint(events), "changed while") {
		t.Errorf("%d posts after %v", posts.Load(), events)
	}
}

func TestStopDuringASubmitSaysItMayHaveBeenSent(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("B1"))
	_, reached := o.openTill(`<input name=to value=Lee><button onclick="fetch('/x', {method: 'POST'})">Pay</button>`)
	p := o.visit(900)
	p.say("Go")
	p.sees(`to = "Lee"`)
	p.do(browser.Action{Kind: "click", Selector: ".question .primary", TimeoutMS: 1500})
	select {
	case <-reached:
	case <-time.After(time.Minute):
		t.Fatal("nothing was sent")
	}
	p.do(browser.Action{Kind: "press", Key: "Escape"})
	p.sees("Stopped. This may have been sent")
	p.say("Did it work?")
	p.sees("That is all.")
	calls := o.model.Calls()
	if told := calls[len(calls)-1].Text(); !strings.Contains(told, "assistant: (Stopped. This may have been sent") {
		t.Errorf("the model was told:\n%s", told)
	}
}

func TestTheTurnAfterADroppedClientIsWarned(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("1"))
	body := func() fields {
		return fields{"interactive": true, "page_context": fields{"url": "https://shop.example/", "elements": "[1]<button>Pay $5</button>"}}
	}
	for event := range o.chat("Go", body()) {
		if event["type"] == "confirm" {
			_ = o.post(t.Context(), fmt.Sprint("/api/ai-chat/command-result/", event["requestId"]), fields{"success": true}).Body.Close()
		} else if event["type"] == "page_command" {
			break
		}
	}
	for _, wantsWarning := range []bool{true, false} {
		_ = slices.Collect(o.chat("Anything else?", body()))
		calls := o.model.Calls()
		if told := calls[len(calls)-1].Text(); strings.Contains(told, `may have been sent, so check before you repeat it: click [1] (button "Pay $5")`) != wantsWarning {
			t.Errorf("the model was told:\n%s", told)
		}
	}
}

func TestAClientsElementsAreJudged(t *testing.T) {
	for list, asks := range map[string]bool{
		"[9]<button>Delete my account</button>":                                      true,
		"[8]<a>Home</a>[9]<button type=submit>결제하기 />":                               true,
		"\t*[9]<button aria-label=Delete this file type=button />":                   true,
		`[9]<a href="/items/7/delete">Tidy</a>`:                                      true,
		"[9]<a>Pay $5 now</a>":                                                       true,
		"Delete 3 files?\n[8]<button>No</button>\n[9]<button>Yes</button>":           true,
		"[8]<input placeholder=Card number />\n[9]<button>Continue</button>":         true,
		"[8]<button>Delete</button>\n[9]<a>Order history</a>":                        false,
		"[8]<input type=search />\n[9]<button>Go</button>":                           false,
		"[7]<input name=user>\n[8]<input type=password>\n[9]<button>Submit</button>": false,
		"Delete 3 files?\n[9]<button>Cancel</button>":                                false,
	} {
		if got := risk.Judge(*previewOf(list, "9", "https://shop.example/", nil)).Stake; (got != risk.None) != asks {
			t.Errorf("%s: got %q", list, got)
		}
	}
}
