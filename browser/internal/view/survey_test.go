package view_test

import (
	"fmt"
	"strings"
	"testing"

	bt "awr/browser/internal/browsertest"
	"awr/internal/base/live"
)

func surveyedMenus(menus []live.Menu) string {
	var entries []string
	for _, menu := range menus {
		entry := menu.Label
		if len(menu.Children) > 0 {
			entry += fmt.Sprintf(" > [%s]", surveyedMenus(menu.Children))
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}

func TestMenusAreReadWithoutOpeningThem(t *testing.T) {
	t.Parallel()
	const items = `<li><a href=/a>One</a><li><a href=/b>Two</a>`
	for name, c := range map[string]struct{ html, want string }{
		"aria-controls": {`<button aria-expanded=false aria-controls=m>File ▾</button><p>Text</p><ul id=m hidden>` + items + `</ul>`, "File > [One, Two]"},
		"details":       {`<details><summary>File</summary><a href=/a>One</a><details><summary>More</summary><a href=/b>Two</a></details></details>`, "File > [One, More > [Two]]"},
		"nested lists":  {`<nav><ul><li><a href=/f>File</a><ul style="display:none">` + items + `</ul><li>Edit<ul>` + items + `</ul><li><a href=/h>Help</a></ul></nav>`, "File > [One, Two], Edit > [One, Two]"},
		"sidebar": {
			`<aside><button class=Side_sidebarToggle__x1><span class=toggleIcon></span>지식관리</button>
			<div class=Side_navItems__y style="display:none"><div class=Side_navItem__z>지식컬렉션</div><div class=Side_navItem__z>문서</div></div></aside>`,
			"지식관리 > [지식컬렉션, 문서]",
		},
		"rows that expand":       {`<table><tr aria-expanded=false><td>Order 1<tr hidden><td><a href=/a>Refund</a></table>`, ""},
		"content after a toggle": {`<button aria-expanded=false>File</button><main><a href=/a>An article</a></main>`, ""},
		"nothing drawn yet":      {`<nav><div><button aria-expanded=false>File</button></div><div><button aria-expanded=false>Edit</button></div></nav>`, ""},
	} {
		tab, _ := bt.Open(t, bt.Routes{"/": "<meta charset=utf-8>" + c.html})
		if got := surveyedMenus(bt.Must[*live.Survey](t)(tab.Internals().Survey(t.Context())).Menus); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyAnUnsolvedCheckIsACaptcha(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]bool{
		`<label>What is 2 + 2? <input name=captcha></label>`:                                                       true,
		`<div class=cf-turnstile style="height:65px"></div>`:                                                       true,
		`<div class=cf-turnstile style="height:65px"><input type=hidden name=cf-turnstile-response value=x></div>`: false,
		`<div id=captcha-settings><input type=checkbox name=enable_captcha><input name=recaptcha_site_key></div>`:  false,
	} {
		tab, _ := bt.Open(t, bt.Routes{"/": html})
		if got := bt.Must[*live.Survey](t)(tab.Internals().Survey(t.Context())).Captcha != ""; got != want {
			t.Errorf("%s: got %t", html, got)
		}
	}
}
