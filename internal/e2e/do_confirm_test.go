package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"awr/internal/base/web/webtest"
	"awr/internal/pilot"
)

// shop serves one page. It keeps every other request, and never answers one for /slow.
type shop struct {
	url     string
	mu      sync.Mutex
	got     []string
	reached chan struct{}
}

func startShop(t *testing.T, page string) *shop {
	s := &shop{reached: make(chan struct{}, 9)}
	server := webtest.NewServer(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/" || r.URL.Path == "/favicon.ico" {
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8>", page)
			return
		}
		s.mu.Lock()
		s.got = append(s.got, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+string(body)))
		s.mu.Unlock()
		if r.URL.Path == "/slow" {
			s.reached <- struct{}{}
			<-r.Context().Done()
		}
		fmt.Fprint(w, "<h1>Thanks</h1>")
	})
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *shop) received() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.got, "; ")
}

func pressing(key string) arguments { return arguments{"action": "press", "key": key} }

func TestDoAsksAlthoughTheModelMarksNothing(t *testing.T) {
	t.Parallel()
	const card = `<form method=post action=/x><label>Card <input name=card autocomplete=cc-number></label><input type=hidden name=sum value=4999><button>Continue</button></form>`
	for name, c := range map[string]struct {
		page  string
		moves []arguments
		// question is part of what is asked, and sent all that the site gets after a yes.
		question, sent string
	}{
		"a click": {
			`<form method=post action=/x><input name=to value=Lee><input type=password name=p value=abc><button>Pay $4,999.00 now</button></form>`,
			[]arguments{clicking("Pay $4,999.00 now")}, `to = "Lee", p = "••••••"`, "POST /x to=Lee&p=abc",
		},
		"type with submit": {
			card, []arguments{{"action": "type", "ref": "Card", "text": "4242424242424242", "submit": true}},
			`Card = "•••• 4242", sum = "4999"`, "POST /x card=4242424242424242&sum=4999",
		},
		"Enter":      {card, []arguments{typing("Card", "1"), pressing("return")}, `button "Continue"`, "POST /x card=1&sum=4999"},
		"Space":      {`<ul><li>Tax report <button onclick="fetch('/x'); this.remove()">삭제</button></ul>`, []arguments{pressing("Tab"), pressing(" ")}, "Record: Tax report", "GET /x"},
		"a menu":     {`<details><summary>File</summary><a href=/x>Delete</a></details>`, []arguments{{"action": "menu", "path": []string{"File", "Delete"}}}, "It may delete", "GET /x"},
		"an address": {"Hello", []arguments{{"action": "navigate", "url": "/items/7/delete"}}, "/items/7/delete", "GET /items/7/delete"},
		"a script's request": {
			`<button onclick="fetch('/items/7', {method: 'DELETE'}).then(() => this.after('Gone'))">Tidy</button>`,
			[]arguments{clicking("Tidy")}, "let the page send DELETE", "DELETE /items/7",
		},
		"a select that submits": {
			`<form method=post action=/x><select name=action aria-label=With><option>-<option value=delete>Zap</select></form><script>onchange = () => document.forms[0].submit()</script>`,
			[]arguments{{"action": "select", "ref": "With", "option": "Zap"}}, `action = "delete"`, "POST /x action=delete",
		},
		"a redirect of the page's own": {`<button onclick="location = '/delete?id=7'">Tidy</button>`, []arguments{clicking("Tidy")}, "/delete?id=7", "GET /delete"},
		"the site's dialog": {
			`<button onclick="confirm('Erase all 300 photos?') && fetch('/x', {method: 'POST'}).then(() => this.after('Gone'))">Tidy</button>`,
			[]arguments{clicking("Tidy")}, `dialog "Erase all 300 photos?"`, "POST /x",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, site := deskWith(t, errand(c.moves...)), startShop(t, c.page)
			reason := d.do(3, "Look", "--url", site.url).Reason
			wantAll(t, reason, c.question)
			wantNone(t, reason, "4242424242424242", "may have been sent")
			if got := site.received(); got != "" {
				t.Fatalf("the site got %q unasked", got)
			}
			outcome := d.do(0, "Look", "--url", site.url, "--yes", "--record", "r.json")
			d.do(3, "--replay", "r.json")
			if got := site.received(); got != c.sent || !outcome.Steps[len(c.moves)-1].OK {
				t.Fatalf("the site got %q: %+v", got, outcome)
			}
			d.do(0, "--replay", "r.json", "--yes")
			if got := site.received(); got != c.sent+"; "+c.sent {
				t.Errorf("after a replay, the site has %q", got)
			}
		})
	}
}

func TestReplayOfAnUnmarkedStepAsksAndKeepsItsNoToADialog(t *testing.T) {
	d := deskWith(t, errand())
	site := startShop(t, `<button onclick="confirm('Sure?') && fetch('/x').then(() => this.after('Gone'))">Delete my account</button>`)
	const click = `{"action": "click", "target": {"role": "button", "name": "Delete my account"}`
	d.write("once.json", `{"version": 1, "url": "`+site.url+`", "steps": [`+click+`}]}`)
	d.write("twice.json", `{"version": 1, "url": "`+site.url+`", "steps": [`+click+`}, `+click+`, "hardToUndo": true}]}`)
	d.do(3, "--replay", "once.json")
	d.do(0, "--replay", "twice.json", "--yes")
	if got := site.received(); got != "GET /x" {
		t.Errorf("the site got %q", got)
	}
}

func TestDoHoldsARequestInTheCurrentTab(t *testing.T) {
	d := deskWith(t, errand(clicking("Tidy")))
	site := startShop(t, `<button onclick="fetch('/items/7', {method: 'DELETE'}).then(() => this.after('Gone'), () => {})">Tidy</button>`)
	d.env = append(d.env, "BROWSER_HEADLESS=true", "AWR_TAB_IDLE=60s")
	d.start("tab", "open", site.url).exits(0)
	defer func() { d.start("tab", "stop").exits(0) }()
	d.do(3, "Look")
	wantAll(t, d.do(0, "Look", "--yes").Steps[0].Result, "Gone")
	if got := site.received(); got != "DELETE /items/7" {
		t.Errorf("the site got %q", got)
	}
}

func TestAnUnansweredSubmitMayHaveBeenSent(t *testing.T) {
	d := deskWith(t, errand(clicking("Pay")))
	site := startShop(t, `<form method=post action=/slow><button>Pay</button></form>`)
	if runtime.GOOS != "windows" {
		run := d.start("do", "Pay", "--url", site.url, "--headless", "--yes")
		<-site.reached
		if err := run.process.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		wantAll(t, run.exits(130).stdout.String(), "may have been sent", `button "Pay"`)
	}
	site = startShop(t, `<button onclick="fetch('/slow', {method: 'POST'})">Pay</button>`)
	outcome := d.do(0, "Pay", "--url", site.url, "--yes")
	calls := d.model.Calls()
	if wantAll(t, sightOf(calls[len(calls)-1]).last, "may have been sent"); outcome.Status != pilot.Done {
		t.Errorf("%+v", outcome)
	}
}
