package chat

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"awr/browser"
	"awr/internal/base/liveview/viewtest"
)

var pictures = flag.String("pictures", "", "a folder for screenshots of the chat")

// person uses the chat in a tab.
type person struct {
	*testing.T
	tab *browser.Tab
}

func (o *office) visit(width int) person {
	own := browser.New(browser.Options{Headless: true, FileDir: o.TempDir()})
	o.Cleanup(func() { own.Stop() })
	p := person{o.T, must(own.NewTab(o.Context()))}
	p.do(browser.Action{Kind: "resize", Width: width, Height: 720})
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

func (p person) waits(expression string) {
	p.Helper()
	p.do(browser.Action{Kind: "wait", Fn: expression, TimeoutMS: 60_000})
}

// inspect checks a state in both themes, and saves its pictures if they are asked for.
func (p person) inspect(state string) {
	p.Helper()
	for _, theme := range []string{"dark", "light"} {
		width := p.do(browser.Action{Kind: "evaluate", Fn: `(document.documentElement.dataset.theme = "` + theme + `", innerWidth)`})
		if faults := p.do(browser.Action{Kind: "evaluate", Fn: viewtest.Faults(p.T), TimeoutMS: 60_000}); faults != "[]" {
			p.Errorf("%s, %s at %s px: %s", state, theme, width, faults)
		}
		if *pictures != "" {
			_ = os.WriteFile(filepath.Join(*pictures, fmt.Sprint(state, "-", width, "-", theme, ".png")), must(p.tab.Screenshot(p.Context(), browser.ScreenshotOptions{})), 0o666)
		}
	}
}

// atBothWidths runs a test on a phone and on a desktop.
func atBothWidths(t *testing.T, test func(t *testing.T, width int)) {
	t.Parallel()
	for _, width := range []int{360, 1280} {
		t.Run(fmt.Sprint(width), func(t *testing.T) { test(t, width) })
	}
}
