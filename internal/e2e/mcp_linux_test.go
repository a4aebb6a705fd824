package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"awr/browser"
	"awr/internal/base/secret/keyringtest"
)

const clubPassword = "tide-Table-4417"

// clubForm has its button in the middle of the window, where a click on the live view lands.
const clubForm = `<form method=post action=/join>
<label>メールアドレス <input name=email id=Email type=email autocomplete=username required></label>
<label>パスワード <input name=password id=Password type=password required></label> %s
<button style="position:fixed;left:35%%;top:35%%;width:30%%;height:30%%">I am human</button></form>`

// startClub serves /signup, /login and /members.
func startClub(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, anonymous := r.Cookie("member")
		switch path := r.URL.Path; {
		case path == "/signup":
			fmt.Fprintf(w, clubForm, `<label>氏名 <input name=name id=FullName oninput="more.hidden = false"></label>
				<label id=more hidden>Plan <select name=plan id=Plan><option>Basic<option>Gold</select></label>`)
		case path == "/login":
			fmt.Fprintf(w, clubForm, "")
		case path == "/join" && r.FormValue("password") == clubPassword:
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", Path: "/"})
			http.Redirect(w, r, "/complete?"+r.FormValue("plan"), http.StatusSeeOther)
		case anonymous != nil:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		default:
			fmt.Fprint(w, "<title>Club</title><h1>Members only</h1>")
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// deskWithKeyring has the password of the service "club" in a real keyring, bound to the site.
func deskWithKeyring(t *testing.T, site string) *desk {
	d := newDesk(t)
	d.env = append(d.env, keyringtest.Start(t)...)
	store := exec.CommandContext(t.Context(), "awr", "login", "--store", "club", site+"/login", "--account", "user@example.com")
	store.Env, store.Stdin = d.env, strings.NewReader(clubPassword+"\n")
	if out, err := store.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return d
}

// playPerson passes the club's check in a live view, and presses Done.
func playPerson(t *testing.T, liveView, message string) {
	t.Helper()
	person := browser.New(browser.Options{Headless: true})
	defer person.Stop()
	tab, _, err := person.OpenTab(t.Context(), liveView)
	for _, action := range []browser.Action{
		{Kind: "wait", Text: message}, {Kind: "click", Selector: "#screen[src]"}, {Kind: "wait", Fn: `address.value.includes("/complete")`}, {Kind: "click", Selector: "#done"},
	} {
		if action.TimeoutMS = 60_000; err == nil {
			_, err = tab.Do(t.Context(), action)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

// fillSignUp does all of a sign-up that needs no person.
func fillSignUp(c *mcpClient, site string) (id string) {
	_, opened := c.call("browse_open", `{"service": "example", "url": "%s/signup"}`, site)
	id = opened.text("browser_id")
	form := c.says("browse_inspect", `{"browser_id": %q, "mode": "forms"}`, id)
	wantAll(c.T, form, `"name":"email","id":"Email","css_selector":"#Email","label":"メールアドレス","type":"email","required":true`)
	wantNone(c.T, form, "#Plan")
	wantAll(c.T, c.says("browse_fill", `{"browser_id": %q, "fields": [{"selector": "#Email", "value": "user@example.com"},
		{"selector": "#Password", "keychain": {"service": "kurosuke.club", "account": "user@example.com"}},
		{"selector": "#FullName", "value": "山田太郎"}]}`, id), "#Password (keychain: kurosuke.club/user@example.com)")
	wantAll(c.T, c.says("browse_inspect", `{"browser_id": %q, "mode": "forms"}`, id), "#Plan", `"options":["Basic","Gold"]`)
	c.call("browse_fill", `{"browser_id": %q, "fields": [{"selector": "#Plan", "value": "Gold"}]}`, id)
	for _, mode := range []string{"page", "snapshot"} {
		wantAll(c.T, c.says("browse_inspect", `{"browser_id": %q, "mode": %q}`, id, mode), "山田太郎")
	}
	return id
}

func TestMCPSignUpThroughTheLiveView(t *testing.T) {
	t.Parallel()
	site := startClub(t)
	c := deskWithKeyring(t, site).connectMCP()
	id := fillSignUp(c, site)
	_, waiting := c.call("browse_handoff", `{"browser_id": %q, "message": "CAPTCHA を解いて submit してください"}`, id)
	wantAll(t, c.says("browse_handoff", `{"browser_id": %q, "max_wait_seconds": 0}`, id), `"status":"waiting"`)
	playPerson(t, waiting.text("live_view_url"), "CAPTCHA を解いて")
	wantAll(t, c.says("browse_handoff", `{"browser_id": %q}`, id),
		`"status":"completed"`, `"reason":"done"`, `"final_url":"`+site+`/complete?Gold"`, `"session_saved":true`, `"browser_open":true`)
	wantAll(t, c.says("browse_action", `{"browser_id": %q}`, id), "Members only")
	wantAll(t, c.says("browse_close", `{"browser_id": %q}`, id), `"session_saved":true`)
	wantAll(t, c.says("browse_action", `{"service": "example", "url": "%s/members", "actions": []}`, site), "Members only")
	_ = c.stdin.Close()
	wantNone(t, c.ended()+c.read(".awr/sessions/example.json"), clubPassword)
}

func TestMCPLoginFillsOnlyWhatAPersonBound(t *testing.T) {
	t.Parallel()
	site := startClub(t)
	c := deskWithKeyring(t, site).connectMCP()
	refused := func(site, why string) {
		_, waiting := c.call("browse_login", `{"service": "club", "url": "%s/login"}`, site)
		wantAll(t, waiting.text("credentials"), "Not filled in", why)
		wantAll(t, c.says("browse_close", `{"browser_id": %q}`, waiting.text("browser_id")), `"session_saved":false`)
	}
	refused(startClub(t), "is bound to "+site)

	_, waiting := c.call("browse_login", `{"service": "club", "url": "%s/login"}`, site)
	playPerson(t, waiting.text("live_view_url"), "Sign in to club")
	wantAll(t, c.says("browse_handoff", `{"browser_id": %q}`, waiting.text("browser_id")), `"session_saved":true`)
	wantAll(t, c.says("browse_status", `{"service": "club", "url": "%s/members"}`, site), `"valid":true`)

	c.start("login", "--forget", "club").exits(0)
	if err := os.Remove(filepath.Join(c.dir, ".awr", "bindings.json")); err != nil {
		t.Fatal(err)
	}
	refused(site, "awr login --bind")
	_ = c.stdin.Close()
	wantNone(t, c.ended(), clubPassword)
}

// startDisplay returns the variable that leads to a new Xvfb.
func startDisplay(t *testing.T) string {
	xvfb := exec.CommandContext(context.WithoutCancel(t.Context()), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24")
	out, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(os.Interrupt)
		_ = xvfb.Wait()
	})
	display, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	return "DISPLAY=:" + strings.TrimSpace(display)
}

func TestMCPSignUpInAWindow(t *testing.T) {
	t.Parallel()
	site := startClub(t)
	d := deskWithKeyring(t, site)
	d.env = append(d.env, startDisplay(t))
	c := d.connectMCP()
	person := func(input string, values ...any) {
		xdotool := exec.CommandContext(t.Context(), "xdotool", strings.Fields(fmt.Sprintf(input, values...))...)
		xdotool.Env = d.env
		if out, err := xdotool.CombinedOutput(); err != nil {
			t.Fatalf("xdotool: %v: %s", err, out)
		}
	}
	_, opened := c.call("browse_open", `{"url": "%s/login"}`, site)
	id := opened.text("browser_id")
	measured := c.says("browse_action", `{"browser_id": %q, "actions": [{"type": "evaluate", "fn": "[screenX + outerWidth, screenY + outerHeight]"}]}`, id)
	var right, bottom int
	_, corner, _ := strings.Cut(measured, `"result":`)
	if _, err := fmt.Sscanf(corner, "[%d,%d]", &right, &bottom); err != nil {
		t.Fatalf("%v: %s", err, measured)
	}
	poll := func() string {
		return c.says("browse_handoff", `{"browser_id": %q, "max_wait_seconds": 1, "message": %q}`, id, strings.Repeat("The banner is at its widest. ", 3))
	}
	wantNone(t, poll(), "live_view_url", "completed")
	var outcome string
	waitUntil(t, "Done is pressed", func() bool {
		person("mousemove %d %d click 1", right-280, bottom-40)
		outcome = poll()
		return strings.Contains(outcome, "completed")
	})
	wantAll(t, outcome, `"reason":"done"`, `"browser_open":true`)
	wantNone(t, c.says("browse_inspect", `{"browser_id": %q, "mode": "snapshot"}`, id), "widest")
	c.call("browse_close", `{"browser_id": %q}`, id)

	id = fillSignUp(c, site)
	wantAll(t, poll(), "waiting")
	person("mousemove %d %d click 1", right/2, bottom/2)
	waitUntil(t, "the form is passed", func() bool {
		return strings.Contains(c.says("browse_status", `{"service": "example"}`), `"exists":true`)
	})
	person("key ctrl+shift+w")
	wantAll(t, c.says("browse_handoff", `{"browser_id": %q}`, id),
		`"reason":"page_closed"`, `"final_url":"`+site+`/complete?Gold"`, `"session_saved":true`, `"browser_open":false`)
	wantAll(t, c.says("browse_list", `{}`), `"browsers":[]`)
	_ = c.stdin.Close()
	wantNone(t, c.ended(), clubPassword)
}

func TestMCPStartsLateAndLeavesNothing(t *testing.T) {
	t.Parallel()
	site := startClub(t)
	for name, end := range map[string]func(*mcpClient) error{
		"SIGTERM": func(c *mcpClient) error { return c.awr.Process.Signal(syscall.SIGTERM) },
		"SIGINT":  func(c *mcpClient) error { return c.awr.Process.Signal(syscall.SIGINT) },
		"EOF":     func(c *mcpClient) error { return c.stdin.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			c := newDesk(t).connectMCP()
			if _, err := c.session.ListTools(t.Context(), nil); err != nil {
				t.Fatal(err)
			}
			if early := descendants(living(), c.awr.Process.Pid); len(early) > 0 {
				t.Errorf("listing the tools started %v", early)
			}
			_, opened := c.call("browse_open", `{"service": "club", "url": "%s/login"}`, site)
			id := opened.text("browser_id")
			c.call("browse_action", `{"browser_id": %q, "actions": [{"type": "fill", "selector": "#Email", "value": "user@example.com"},
				{"type": "fill", "selector": "#Password", "value": %q}, {"type": "click", "selector": "button"},
				{"type": "evaluate", "fn": "localStorage.seat = 'window seat'"}]}`, id, clubPassword)
			c.call("browse_handoff", `{"browser_id": %q}`, id)
			go func() { _, _, _ = c.try(t.Context(), "browse_handoff", `{"browser_id": %q}`, id) }()
			c.call("browse_list", `{}`)
			children, asked := descendants(living(), c.awr.Process.Pid), time.Now()
			if err := end(c); err != nil || len(children) < 2 {
				t.Fatalf("want a driver and a browser, found %v (%v)", children, err)
			}
			if c.ended(); time.Since(asked) > 45*time.Second {
				t.Error("awr waited for the poll to run out")
			}
			wantAll(t, c.read(".awr/sessions/club.json"), `"member"`, "window seat")
			waitUntil(t, "every process has ended", func() bool {
				return !slices.ContainsFunc(living(), func(p process) bool {
					return slices.ContainsFunc(children, func(child process) bool { return child.id == p.id })
				})
			})
		})
	}
}
