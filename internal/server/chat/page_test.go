package chat

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"awr/browser"
	"awr/internal/llm/llmtest"
	"awr/internal/pilot"
	"awr/internal/service"
)

func (o *office) lastCall() string {
	calls := o.model.Calls()
	return calls[len(calls)-1].Text()
}

func TestATaskIsShownAskedAboutAndKept(t *testing.T) {
	atBothWidths(t, func(t *testing.T, width int) {
		o := newOffice(t, service.Config{}, clerk("Your **Friday** crossing is cancelled. 금요일 예약을 취소했습니다.\n\n- The refund takes 3 days\n- Monday still stands", true))
		tab := o.openSite()
		p := o.visit(width)
		p.inspect("welcome")
		p.say("Cancel my Friday booking")
		p.sees("Go ahead and click")
		p.press("Space") // The next key of a message that is being typed.
		p.finds(`[document.activeElement.id, message.value, document.querySelector(".target img").naturalWidth > 0]`, `["message"," ",true]`)
		p.inspect("confirm")
		if width < 900 {
			p.click("#switch")
		}
		p.waits(`document.querySelector("#live .mark").offsetWidth > 0 && document.getElementById("screen").naturalWidth > 0`)
		if p.inspect("page"); width < 900 {
			p.click("#switch")
		}
		if strings.Contains(must(tab.Read(t.Context())).Markdown(), "cancelled") {
			t.Fatal("it went ahead unasked")
		}
		p.click(".question .primary")
		p.sees("total")
		p.do(browser.Action{Kind: "reload"})
		p.sees("total")
		p.finds(`document.querySelectorAll(".user, .badge.ok, .words strong, .words li").length`, "5")
		p.inspect("answer")

		saved := must(p.tab.Do(t.Context(), browser.Action{Kind: "download", Selector: ".usage button"})).Download.Path
		if recording, err := pilot.LoadRecording(saved); err != nil || len(recording.Steps) != 1 || recording.Steps[0].Target.Name != "Cancel" {
			t.Errorf("the recording is %+v, %v", recording, err)
		}
		p.say("Hang")
		p.sees("Thinking…")
		p.inspect("thinking")
		p.click("#stop")
		p.sees("Stopped.")
		if !strings.Contains(o.lastCall(), "user: Cancel my Friday booking") {
			t.Errorf("after the reload, the model was told:\n%s", o.lastCall())
		}
	})
}

func TestALongChatIsSummedUp(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("Done.", false))
	o.openSite()
	p := o.visit(360)
	for i := range 4 {
		p.say(fmt.Sprint("Anything else? ", i))
		p.waits(`!send.disabled`)
	}
	if p.sees("earlier messages as a summary"); !strings.Contains(o.lastCall(), "Before that: user: Anything else? 0") {
		t.Errorf("the model was told:\n%s", o.lastCall())
	}
}

func TestAChatOutlivesItsServerWithoutSecrets(t *testing.T) {
	const token = "harbour-token-7391"
	o := newOffice(t, service.Config{Token: token}, func(call llmtest.Call) llmtest.Response {
		if !call.Stream && !strings.Contains(call.Text(), "Result: ") && strings.Contains(call.Text(), "The task: Outlive") {
			return llmtest.Decide("type", fields{"ref": "I1", "text": "tidetable"})
		}
		return hasty("")(call)
	})
	o.openTill(`<label>Word <input type=password></label>`)
	p := o.visit(360)
	p.sees("This server needs its token")
	p.do(browser.Action{Kind: "type", Selector: "#token", Text: "wrong", Submit: true})
	p.sees("not the right one")
	p.inspect("token")
	p.do(browser.Action{Kind: "type", Selector: "#token", Text: token, Submit: true})
	p.say("Outlive with tidetable, " + token + ", card 4242 4242 4242 4242 and PIN 7731")
	p.sees("total")
	id := strings.Trim(p.do(browser.Action{Kind: "evaluate", Fn: `sessionStorage["awr-chat"]`}), `"`)
	path := must(conversationPath(id))
	kept := string(must(os.ReadFile(path)))
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 || !strings.HasPrefix(kept, `{"version":1,`) ||
		slices.ContainsFunc([]string{"tidetable", token, "4242 4242", "PIN 7731"}, func(s string) bool { return strings.Contains(kept, s) }) {
		t.Errorf("with the mode %v: %s", mode, kept)
	}
	if slices.ContainsFunc(p.tab.Logs().Requests, func(r browser.Request) bool { return strings.Contains(r.URL, token) }) {
		t.Error("the token was in an address")
	}
	response, err := http.Get(o.url + "/api/ai-chat/conversations/" + id)
	if err != nil {
		t.Fatal(err)
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
		t.Errorf("without the token: %s", response.Status)
	}

	o.stop()
	p.say("Are you there?")
	p.sees("does not answer")
	p.finds(`[message.value, document.querySelectorAll(".user").length]`, `["Are you there?",1]`)
	p.inspect("down")
	o.start()
	p.do(browser.Action{Kind: "reload"})
	p.sees("That is all.")
	p.click("#send")
	p.sees("goes on in a new one")
	if p.waits(`!send.disabled`); !strings.Contains(o.lastCall(), "Address: "+o.site) {
		t.Errorf("the new tab is not at the site:\n%s", o.lastCall())
	}
	p.finds(`[lock.open, tab.lastChild.text]`, `[false,"A new tab"]`)

	p.click("#new")
	p.click("#open-chats")
	p.inspect("chats")
	p.click(`.open:has(+ [aria-label^="Delete Outlive"])`)
	p.sees("Are you there?")
	p.click("#open-chats")
	p.click(`[aria-label^="Delete Outlive"]`)
	p.click("text=Delete for good")
	p.waits(`!log.hasChildNodes()`)
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("after the deletion: %v", err)
	}
}

func TestThePersonTakesOverAndHandsBack(t *testing.T) {
	var asked atomic.Int32
	o := newOffice(t, service.Config{}, func(call llmtest.Call) llmtest.Response {
		if asked.Add(1) == 1 {
			return llmtest.Hang()
		}
		return hasty("")(call)
	})
	o.openTill(`<input aria-label=Code style="position: fixed; inset: 0; width: 100%; height: 100%">`)
	p := o.visit(1280)
	for _, key := range []string{"7", "8"} {
		if key == "7" {
			p.say("Wait for me")
			p.sees("Thinking…")
		}
		p.click("#control")
		p.sees("The page is yours")
		p.click("#screen")
		p.press(key)
		p.press("Escape") // It is for the page.
		p.click("#address")
		p.press("Escape")
		p.inspect("yours" + key)
		p.click("#control")
		p.sees("total")
		p.sees("Take over")
	}
	page := must(must(must(o.api.Service.Profile("")).Tab(t.Context(), "")).Read(t.Context())).Markdown()
	if !strings.Contains(o.lastCall(), "Code = 7") || !strings.Contains(page, "Code = 78") {
		t.Errorf("the model was told:\n%s\nand the page is:\n%s", o.lastCall(), page)
	}
}

func TestLeavingTheSiteIsAButton(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("L1"))
	other := o.site
	o.openTill(`<a href="` + other + `">Partner</a>`)
	p := o.visit(360)
	p.say("Go")
	p.sees("leave this site for " + other)
	p.inspect("site")
	p.click("text=Allow this site")
	if p.sees("total"); !strings.Contains(o.lastCall(), "Address: "+other) {
		t.Errorf("the model was told:\n%s", o.lastCall())
	}
}

func TestInputIsNotMisread(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("", true))
	o.openSite()
	p := o.visit(900)
	composing := func(key string) {
		p.do(browser.Action{Kind: "evaluate", Fn: `[{isComposing: true}, {keyCode: 229}].map((how) => message.dispatchEvent(new KeyboardEvent("keydown", {key: "` + key + `", bubbles: true, ...how})))`})
	}
	p.do(browser.Action{Kind: "type", Selector: "#message", Text: "Hang"})
	composing("Enter")
	p.finds(`message.value`, `"Hang"`)
	p.do(browser.Action{Kind: "click", Selector: "#send", DoubleClick: true})
	composing("Escape")
	p.finds(`[thinking.textContent, document.querySelectorAll(".user, .error:not(:empty)").length]`, `["Thinking…",1]`)
	p.do(browser.Action{Kind: "reload"})
	p.sees("Stopped.")

	p.say("Cancel Friday")
	p.sees("Go ahead and")
	p.click("text=Decline")
	p.waits(`!send.disabled`)
	p.finds(`[log.innerText.match(/declined/g).length, /canceled|--\w/.test(log.innerText)]`, `[1,false]`)
	p.inspect("declined")
}

func TestAMissingKeySaysToRestart(t *testing.T) {
	if os.Getenv("GEMINI_API_KEY") != "" {
		t.Fatal("unset GEMINI_API_KEY, or this would call the real service")
	}
	o := newOffice(t, service.Config{}, hasty(""))
	said := fmt.Sprint(slices.Collect(o.chat("Go", fields{"conversation": "missingkey", "provider": "gemini", "model": "m"})))
	if !strings.Contains(said, "restart awr serve") || strings.Contains(said, "--") {
		t.Errorf("it said %s", said)
	}
}

func TestReplyFullOfHTMLStaysText(t *testing.T) {
	const reply = "<script>window.hit = 1</script> <img src=x onerror=\"window.hit = 1\"> <iframe src=/></iframe>\n\n" +
		"[run](javascript:window.hit=1) ![pixel](http://127.0.0.1:9/p.png)\n\n| <b>a</b> | b |\n|---|---|\n| `<i>` | **<u>c</u>** |\n\n```\n<svg onload=1>\n```"
	o := newOffice(t, service.Config{}, clerk(reply, false))
	o.openSite()
	p := o.visit(900)
	p.say("<img src=y onerror='window.hit = 1'>")
	p.sees("total")
	p.sees("<script>window.hit = 1</script>")
	p.finds(`[window.hit, ...document.querySelectorAll("#log :is(script, img, iframe, svg, b, i, u, a:not([href^=http]))")]`, "[null]")
	p.finds(`[document.querySelectorAll("#log td").length, document.querySelector(".words pre").textContent === "<svg onload=1>\n"]`, `[2,true]`)
	isOwn := func(r browser.Request) bool {
		return strings.HasPrefix(r.URL, o.url+"/") || strings.HasPrefix(r.URL, "data:")
	}
	if outside := slices.DeleteFunc(p.tab.Logs().Requests, isOwn); len(outside) > 0 {
		t.Errorf("the page asked for %v", outside)
	}
}

func TestResearchAndImportInTheChat(t *testing.T) {
	atBothWidths(t, func(t *testing.T, width int) {
		o := newOffice(t, service.Config{Research: researchIn(t)}, func(call llmtest.Call) llmtest.Response {
			if call.IsLead() && !strings.Contains(call.Text(), "Report of") {
				return llmtest.Decide("delegate_parallel", fields{"tasks": []fields{{"task": "Read", "open": "R1"}, {"task": "Read", "open": "R2"}}})
			}
			return clerk("", false)(call)
		})
		p := o.visit(width)
		p.do(browser.Action{Kind: "select", Selector: "#mode", Values: []string{"Research"}})
		p.say("When is the last ferry? `" + o.site + "` or (" + o.site + "/gone)")
		p.sees("total")
		p.finds(`["ok", "refused"].map((state) => /\b404\b/.test(document.querySelector(".badge." + state).textContent))`, "[false,true]")
		p.finds(`[...document.querySelectorAll(".words a, blockquote a")].map((a) => a.text + " " + a.href.includes(":~:text=The%20last"))`, `["[1] true","The last ferry leaves at 22:40 true"]`)
		p.inspect("research")
		before := len(o.model.Calls())
		p.say("And on Sundays?")
		p.waits(`document.querySelectorAll(".usage").length === 2`)
		if told := o.model.Calls()[before].Text(); !strings.Contains(told, "assistant: It leaves at 22:40.") || !strings.Contains(told, "[R1] <"+o.site) {
			t.Errorf("the follow-up was told:\n%s", told)
		}

		p.click("#open-settings")
		p.inspect("settings")
		p.click("#open-import")
		p.do(browser.Action{Kind: "evaluate", Fn: `{ const picked = new DataTransfer(); picked.items.add(new File(["x"], "old.json")); document.querySelector("[name=file]").files = picked.files }`})
		name := fmt.Sprint("ferries", width)
		p.do(browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "[name=url]", Value: o.site + "/openapi.json"}, {Selector: "[name=collection]", Value: name}}})
		p.click("[name=preview]")
		p.sees("listBoats")
		p.inspect("import")
		p.finds(`collection.textContent.includes("`+name+`")`, "false")
		p.click("[name=commit]")
		p.waits(`collection.value === "` + name + `"`)
	})
}

func TestAPopupOutlivesTheTabThatWasTakenOver(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty(""))
	o.openTill(`<a href=/popup target=_blank style="position: fixed; inset: 0">Help</a>`)
	first := must(must(o.api.Service.Profile("")).Tab(t.Context(), ""))
	p := o.visit(1280)
	p.click("#control")
	p.sees("The page is yours")
	p.click("#screen")
	p.waits(`address.value.endsWith("/popup")`)
	first.Close()
	p.waits(`document.querySelector(".tabs").hidden`)
	p.click("#control")
	p.sees("This tab has closed")
}

func TestADoubleClickAnswersOneQuestion(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty("B1"))
	posts, _ := o.openTill(`<button onclick="confirm('Also wipe all backups?') && fetch('/x', {method: 'POST'})">Delete draft</button>`)
	p := o.visit(360)
	p.say("Go")
	p.click(".question .primary")
	p.sees("wipe all backups")
	p.finds(`(document.querySelector(".question .primary").dispatchEvent(new MouseEvent("click", {detail: 2})), document.querySelectorAll(".question").length)`, "1")
	p.click("text=Decline")
	if p.waits(`!send.disabled`); posts.Load() > 0 {
		t.Error("the second click was taken for an answer")
	}
}

func TestAMessageWaitsForTheChatThatIsOpening(t *testing.T) {
	o := newOffice(t, service.Config{}, hasty(""))
	p := o.visit(360)
	p.say("Slow to open")
	p.sees("total")
	id := strings.Trim(p.do(browser.Action{Kind: "evaluate", Fn: `sessionStorage["awr-chat"]`}), `"`)
	p.click("#new")
	p.click("#open-chats")
	end := o.chats.running.begin(id) // This holds up the opening.
	p.click(`.open:has(+ [aria-label^="Delete Slow to open"])`)
	p.say("Meanwhile")
	end()
	p.waits(`document.querySelectorAll(".usage").length === 2`)
	p.finds(`[...document.querySelectorAll(".user")].map((said) => said.textContent)`, `["Slow to open","Meanwhile"]`)
}
