package chat

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/service"
)

var pictures = flag.String("pictures", "", "a folder for screenshots of the chat")

// person uses the chat in a tab.
type person struct {
	*testing.T
	tab *browser.Tab
}

func (o *office) visit(width int) person {
	own := browser.New(browser.Options{Headless: true})
	o.Cleanup(func() { own.Stop() })
	p := person{o.T, must(own.NewTab(o.Context()))}
	p.do(browser.Action{Kind: "resize", Width: width, Height: 640})
	p.do(browser.Action{Kind: "navigate", URL: o.url + "/chat"})
	return p
}

func (p person) do(action browser.Action) string {
	p.Helper()
	result, err := p.tab.Do(p.Context(), action)
	if err != nil {
		p.Fatalf("%+v: %v\n%s", action, err, must(p.tab.Read(p.Context())).Markdown())
	}
	return string(result.Value)
}

func (p person) say(message string) {
	p.do(browser.Action{Kind: "type", Selector: "#message", Text: message, Submit: true})
}
func (p person) press(key string)      { p.do(browser.Action{Kind: "press", Key: key}) }
func (p person) click(selector string) { p.do(browser.Action{Kind: "click", Selector: selector}) }
func (p person) sees(words string) {
	p.Helper()
	p.do(browser.Action{Kind: "wait", Text: words, TimeoutMS: 60_000})
}

func (p person) finds(expression, want string) {
	p.Helper()
	if got := p.do(browser.Action{Kind: "evaluate", Fn: expression}); got != want {
		p.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func (p person) photograph(name string) {
	if *pictures != "" {
		_ = os.WriteFile(filepath.Join(*pictures, name+".png"), must(p.tab.Screenshot(p.Context(), browser.ScreenshotOptions{})), 0o666)
	}
}

func TestChatByKeyboardAtPhoneWidth(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("Your **Friday** crossing is cancelled.\n\n- The refund takes 3 days\n- Monday still stands", true))
	tab := o.openSite()
	p := o.visit(360)
	p.say("Cancel my Friday booking")
	p.sees("Go ahead and click")
	p.photograph("confirm")
	if strings.Contains(must(tab.Read(t.Context())).Markdown(), "cancelled") {
		t.Fatal("it went ahead unasked")
	}
	p.press("Shift+Tab")
	p.press("Enter")
	p.sees("total")
	p.finds(`[...document.querySelectorAll(".badge.ok, .words strong, .words li")].length`, "4")
	p.finds(`document.documentElement.scrollWidth`, "360")
	const background = `getComputedStyle(document.documentElement).backgroundColor`
	p.finds(background, `"rgb(251, 251, 250)"`)
	p.photograph("light")
	p.click("#theme")
	p.finds(background, `"rgb(22, 24, 28)"`)
	p.photograph("dark")

	p.say("Hang")
	p.click("#stop")
	p.sees("Stopped.")
	for i := range 2 {
		p.say(fmt.Sprint("Anything else? ", i))
		p.do(browser.Action{Kind: "wait", Selector: "#send"})
	}
	p.sees("earlier messages as a summary")
	if calls := o.model.Calls(); !strings.Contains(calls[len(calls)-1].Text(), "Before that: user: Cancel my Friday booking") {
		t.Errorf("the model was told:\n%s", calls[len(calls)-1].Text())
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
	p.finds(`document.querySelectorAll("#log td").length`, "2")
	if outside := slices.DeleteFunc(p.tab.Logs().Requests, func(r browser.Request) bool { return strings.HasPrefix(r.URL, o.url+"/") }); len(outside) > 0 {
		t.Errorf("the page asked for %v", outside)
	}
}

func TestResearchAndImportInTheChat(t *testing.T) {
	o := newOffice(t, service.Config{}, clerk("", false))
	p := o.visit(900)
	p.do(browser.Action{Kind: "select", Selector: "#mode", Values: []string{"Research"}})
	p.say("When is the last ferry? " + o.site)
	p.sees("total")
	p.finds(`document.querySelector(".sources blockquote").textContent`, `"The last ferry leaves at 22:40"`)
	p.photograph("research")

	p.click("#open-import")
	p.do(browser.Action{Kind: "fill", Fields: []browser.Field{{Selector: "[name=url]", Value: o.site + "/openapi.json"}, {Selector: "[name=collection]", Value: "ferries"}}})
	p.click("[name=preview]")
	p.sees("Would import 1 tools")
	p.photograph("import")
	const offered = `document.getElementById("collection").textContent.includes("ferries")`
	p.finds(offered, "false")
	p.click("[name=commit]")
	p.sees("Imported 1 tools")
	p.finds(offered, "true")
}
