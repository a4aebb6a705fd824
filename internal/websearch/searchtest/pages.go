package searchtest

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"awr/internal/websearch"
)

// markup is [fmt.Sprintf] with every argument escaped.
func markup(format string, texts ...string) string {
	args := make([]any, len(texts))
	for i, s := range texts {
		args[i] = html.EscapeString(s)
	}
	return fmt.Sprintf(format, args...)
}

func (p page) markup(shape func(websearch.Result) string) string {
	var out strings.Builder
	for _, item := range p.items {
		out.WriteString(shape(item))
	}
	return out.String()
}

// trail spells out an address as result pages do.
func trail(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host + strings.ReplaceAll(parsed.Path, "/", " › ")
}

func duckduckgo(x exchange) {
	const token, size = "4-1234567890", 10
	challenge := func(Fault) {
		x.html(http.StatusAccepted, `<form id="challenge-form" action="/anomaly.js" method="POST">Select all squares containing a duck.</form>`)
	}
	query, offset := x.r.PostFormValue("q"), x.number("s", 0)
	if !fits(query, 499) || offset > 0 && x.r.PostFormValue("vqd") != token {
		challenge(Blocked)
		return
	}
	found, ok := x.lookUp(query, offset, size, challenge)
	if !ok {
		return
	}
	form := func(label string, offset int) string {
		return markup(`<div class="nav-link"><form action="/html/" method="post"><input type="submit" value="%s">
<input type="hidden" name="q" value="%s"><input type="hidden" name="s" value="%s"><input type="hidden" name="vqd" value="%s"></form></div>`,
			label, query, strconv.Itoa(offset), token)
	}
	body := `<div class="no-results__message">No results found.</div>`
	if len(found.items) > 0 {
		body = `<div class="result web-result result--ad"><a class="result__a" href="//duckduckgo.com/y.js?ad=1">Buy now</a></div>`
	}
	body += found.markup(func(r websearch.Result) string {
		return markup(`<div class="result web-result"><h2><a class="result__a" href="%s">%s</a></h2><a class="result__snippet" href="%[1]s"><b>%[3]s</b></a></div>`,
			"//duckduckgo.com/l/?uddg="+url.QueryEscape(r.URL)+"&rut=0", r.Title, r.Snippet)
	})
	if offset > 0 {
		body += form("Previous", offset-size)
	}
	if found.more {
		body += form("Next", offset+size)
	}
	x.html(http.StatusOK, markup("<title>%s at DuckDuckGo</title>", query)+body)
}

// portal writes a result page whose results only a script shows, amid links that are none.
// If there are more, it links to the page at which the parameter offset is next.
func (x exchange) portal(query, results string, more bool, offset string, next int) {
	if more {
		parameters := x.r.URL.Query()
		parameters.Set(offset, strconv.Itoa(next))
		results += markup(`<div role="navigation"><a href="?%s">Next</a></div>`, parameters.Encode())
	}
	script, _ := json.Marshal(results) // A string always encodes.
	x.html(http.StatusOK, markup(`<title>%s - Search</title>
<header><nav><a href="/">Home</a> <a href="/images">Images</a> <a href="https://mail.portal.test/">Mail</a></nav>
<form><input name="q" aria-label="Search" value="%[1]s"><button>Search</button></form></header>
<main id="results"></main>
<footer><a href="https://legal.portal.test/privacy">Privacy</a> <a href="https://legal.portal.test/terms">Terms</a></footer>`, query)+
		`<script>document.getElementById("results").innerHTML = `+string(script)+`</script>`)
}

func (x exchange) wall(status int) func(Fault) {
	return func(Fault) {
		x.w.Header().Set("Retry-After", "3600")
		x.html(status, `<title>One last step</title><form id="captcha-form"><div class="g-recaptcha"></div></form>
<p>Our systems have detected unusual traffic from your computer network. <a href="https://help.portal.test/">Learn more</a></p>`)
	}
}

func google(x exchange) {
	query, offset := x.r.FormValue("q"), x.number("start", 0)
	found, ok := x.lookUp(query, offset, 10, x.wall(http.StatusTooManyRequests))
	if !ok {
		return
	}
	body := markup(`<p>Your search - <em>%s</em> - did not match any documents.</p><p><a href="https://help.portal.test/">Search tips</a></p>`, query)
	if len(found.items) > 0 {
		body = `<div><a href="/aclk?ad=1"><h3>Buy now</h3></a><div>The best prices.</div></div>`
	}
	body += found.markup(func(r websearch.Result) string {
		link := "/url?q=" + url.QueryEscape(r.URL) + "&sa=U"
		if found.isOpaque {
			link = "/goto?url=" + hex.EncodeToString([]byte(r.URL))
		}
		return markup(`<div class="g"><div><a href="%s"><h3>%s</h3><div><cite>%s</cite></div></a></div><div><span>%s</span></div></div>`,
			link, r.Title, trail(r.URL), r.Snippet)
	})
	x.portal(query, body, found.more, "start", offset+10)
}

func bing(x exchange) {
	query, first := x.r.FormValue("q"), x.number("first", 1)
	found, ok := x.lookUp(query, first-1, 10, x.wall(http.StatusOK))
	if !ok {
		return
	}
	body := found.markup(func(r websearch.Result) string {
		return markup(`<li class="b_algo"><div><a href="%s"><cite>%s</cite></a></div><h2><a href="%[1]s">%[3]s</a></h2><div><p>%[4]s</p></div></li>`,
			"/ck/a?!&&p=0&u=a1"+base64.RawURLEncoding.EncodeToString([]byte(r.URL))+"&ntb=1", trail(r.URL), r.Title, r.Snippet)
	})
	if body == "" {
		body = markup(`<li class="b_no"><h1>There are no results for <strong>%s</strong></h1></li>`, query)
	}
	x.portal(query, `<ol id="b_results">`+body+"</ol>", found.more, "first", first+10)
}

func naver(x exchange) {
	query, start := x.r.FormValue("query"), x.number("start", 1)
	found, ok := x.lookUp(query, start-1, 15, x.wall(http.StatusForbidden))
	if !ok {
		return
	}
	body := found.markup(func(r websearch.Result) string {
		return markup(`<div class="fds-web-normal-doc-root"><div><a href="%s">%s</a></div>
<div><a href="%[1]s"><span class="sds-comps-text-type-headline1">%[3]s</span></a></div>
<div><a href="%[1]s"><span class="sds-comps-text-type-body1">%[4]s</span></a></div></div>`, r.URL, trail(r.URL), r.Title, r.Snippet)
	})
	if body == "" {
		body = markup(`<p><em>'%s'</em>에 대한 검색결과가 없습니다.</p>`, query)
	}
	x.portal(query, body, found.more, "start", start+15)
}
