package reader_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"awr/reader"
)

// regionPages are written with a {n} wherever n words of text go.
var regionPages = map[string]string{
	"article": `<div class="top"><a href="/">{1}</a><ul>` + repeat(6, `<li><a href="/s#">{1}</a>`) + `</ul></div>
		<div class="wrap"><div class="story"><h1>{7} IN</h1><p>{50}. IN<p>{3}. IN<h2>{3} IN</h2><p>{60}, {20}. IN
		<p><a href="/more">{6} IN</a><ul><li>{4} IN<li><a href="/x">{3}</a></ul><div><pre>run() IN</pre></div><p>{45}. IN
		<figure><img alt="x"><figcaption>{4} IN</figcaption></figure><p>{55}. IN</div>
		<div class="sidebar"><h3>{2} OUT</h3><ul>` + repeat(5, `<li><a href="/r#">{7} OUT</a>`) + `</ul>
		<form><p>{12}. OUT</p><input name="email"><button>{1}</button></form></div></div>
		<div class="footer"><p>© 2026 {6}. OUT</p></div>`,
	"thread": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div id="page"><h1>{8} IN</h1>` +
		repeat(5, `<div class="post"><div class="user"><a href="/u#">{1} IN</a></div><div class="body"><p>{40}. IN<p>{2}. IN</div>
		<div class="actions"><button>{1} IN</button></div></div>`) + `</div><footer>{9} OUT</footer>`,
	"signed posts": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div><h1>{8} IN</h1>` +
		repeat(6, `<article class="post"><div class="author"><a href="/u#">{1} IN</a></div><div class="date">1#.03.2026 IN</div>
		<div class="body"><p>{50}. IN<p>{30}. IN</div><div class="signature">{7} OUT</div><div><button>{1} IN</button></div></article>`) +
		`</div><footer>{9} OUT</footer>`,
	"posts signed by a user": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div><h1>{8} IN</h1>` +
		repeat(5, `<article class="message"><div class="message-user"><div>{1} IN</div><div>{2} IN</div><h4><a href="/u#">{1} IN</a></h4></div>
		<div class="user-content"><p>{50}. IN<p>{2} IN<p>{3} IN<p>{3} IN</div><div class="user-signature">{7} OUT</div></article>`) +
		`</div><footer>{9} OUT</footer>`,
	"question signed by its author": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div><h1>{8} IN</h1>` +
		repeat(4, `<div class="answer"><div class="post-body"><p>{50}. IN<p>{30}. IN</div><div class="post-signature"><div class="user-info">
		<div>1#.03.2026 IN</div><div><a href="/u#">{1} IN</a></div></div></div></div>`) + `</div><footer>{9} OUT</footer>`,
	"declared thread": `<meta property="og:type" content="article"><nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav>
		<div itemscope itemtype="https://schema.org/DiscussionForumPosting"><div class="story"><h1>{7} IN</h1><p>{45}, {10}. IN<p>{40}. IN</div><div id="comments">` +
		repeat(15, `<div class="comment"><div><a href="/u#">{1} IN</a> 1#.03.2026</div><p>{50}. IN</div>`) +
		`</div></div><div class="cookie-message"><p>{20}. OUT</div><footer>{9} OUT</footer>`,
	"story between a share bar and a sidebar": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><header><h1>{7}</h1></header>
		<div class="section posts"><div class="share"><a href="/s">{1}</a></div><div class="text">` + repeat(6, `<p>{60}, {10}. IN`) + `</div>
		<div class="sidebar"><a href="/o">{3}</a></div></div><div class="section posts"><a href="/more">{2}</a></div><footer>{9} OUT</footer>`,
	"standfirst": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><article><header><h1>{7} IN</h1><p class="dek">{22} IN</p>
		<div class="share">` + repeat(4, `<a href="/s#">{1} OUT</a> `) + `</div></header><div class="article-body">` + repeat(8, `<p>{60}, {10}. IN`) +
		`</div></article><footer>{9} OUT</footer>`,
	"short story with many comments": `<meta property="og:type" content="article"><nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div class="story"><h1>{7} IN</h1>
		<p>{45}, {10}. IN<p>{40}. IN<p>{30}. IN</div>
		<aside><a itemscope itemtype="https://schema.org/DiscussionForumPosting" href="/t">{4} OUT</a></aside><div id="comments"><h2>{1} OUT</h2>` +
		repeat(15, `<div class="comment"><div><a href="/u#">{1}</a> 1#.03.2026</div><p>{50}. OUT</div>`) + `</div><footer>{9} OUT</footer>`,
	"manual that ends in links": `<div class="navheader"><a href="/prev">{1}</a> <a href="/next">{1} OUT</a></div><div class="page"><h1>{2} IN</h1>` +
		repeat(3, `<div><h2>{2} IN</h2><p>{60}. IN</p><pre>run(#) IN</pre><p>{40}. IN</div>`) +
		`<div><h2>{2} IN</h2><p><a href="/a">{2}</a>, <a href="/b">{2} IN</a></div></div>`,
	"API reference": `<nav>` + repeat(8, `<a href="/f#">{1} OUT</a> `) + `</nav><main><h1>{2} IN</h1><section class="description">` +
		repeat(4, `<p>{50}, {20}. IN`) + `</section><section class="summary"><h2>{2} IN</h2><div class="caption">{1} IN</div>` +
		repeat(3, `<div class="col"><code><a href="/m#">run#() IN</a></code></div>`) + `</section><section class="details"><h2>{2} IN</h2><ul class="member-list">` +
		repeat(2, `<li><section><h3>run# IN</h3><div class="member-signature"><a href="/t">T</a> run#() IN</div><div>{5} IN</div></section>`) +
		`</ul></section><div class="share"><code>embed OUT</code></div></main><footer>{9} OUT</footer>`,
	"manual with footnotes": `<div class="section"><h1>{2} IN</h1>` + repeat(4, `<p>{70}. IN</p><pre>run(#) IN</pre>`) +
		`</div><div class="footnote"><h4>{1} IN</h4><p><a href="/paper">{6} IN</a></div><div class="header"><a href="/next">{1} OUT</a></div>`,
	"listing": `<header><a href="/">{1} OUT</a></header><main><h1>{2} IN</h1><div class="grid">` +
		repeat(12, `<div class="card"><h3><a href="/p#">{4} IN</a></h3><p>{12}.</p><p>$1# IN</p><button>{2} IN</button></div>`) +
		`</div></main><footer>{9} OUT</footer>`,
	"short replies": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div><h1>{8} IN</h1>` +
		repeat(2, `<div class="msg"><div><a href="/u#">{1}</a></div><div>{70}. IN</div></div>
		<div class="msg"><div><a href="/v#">{1}</a></div><div>{40}. IN</div></div>
		<div class="msg"><div><a href="/w#">{1}</a></div><div>{2}. IN</div></div>`) + `</div><footer>{9} OUT</footer>`,
	"product": `<main><div><h1>{4} IN</h1><div>$49.00 IN</div><div>{2} IN</div><form><input name="count"><button>{3} IN</button></form></div>
		<h2>{1} IN</h2><p>{60}. IN<p>{50}. IN</main><footer>{9} OUT</footer>`,
	"sign-up in an article": `<article><h1>{7} IN</h1><p>{60}. IN<p>{50}. IN</p><div class="newsletter"><h3>{4} OUT</h3><p>{14}. OUT</p>
		<form><input name="email"><button>{1} OUT</button></form></div><p>{60}. IN<p>{40}. IN</article>`,
	"dashboard": `<nav><a href="/">{1} OUT</a></nav><main><h1>{1} IN</h1>` + repeat(4, `<div class="stat"><div>{2} IN</div><div>12# IN</div></div>`) +
		`<table><tr><th>{1}<th>{1}` + repeat(30, `<tr><td>{4} IN<td><button>{1}</button>`) + `</table></main>`,
	"tiny page": `<nav><a href="/">{1} OUT</a></nav><div>{2} IN</div><a href="/next">{1} IN</a>`,
	"app screen": `<nav>` + repeat(8, `<a href="/f#">{1}</a> `) + `</nav><div><h2>{2} IN</h2><form>` +
		repeat(14, `<div><span>{6} IN</span><input name="f#"></div>`) + `<button>{1} IN</button></form><div>{3} IN</div></div>`,
}

// repeat numbers each copy where it has a #.
func repeat(count int, html string) string {
	var copies strings.Builder
	for i := range count {
		copies.WriteString(strings.ReplaceAll(html, "#", fmt.Sprint(i)))
	}
	return copies.String()
}

// scripts has words that say about as much in each script.
var scripts = map[string][]string{
	"English":  {"harbour ", "ferry ", "leaves ", "every ", "hour ", "from ", "north ", "pier ", "today ", "and ", "tide "},
	"Korean":   {"항구에서 ", "배가 ", "떠난다 ", "매번 ", "시간 ", "부터 ", "북쪽 ", "부두 ", "오늘은 ", "또 ", "조수 "},
	"Japanese": {"港では", "船が", "出ます", "毎回", "時間", "から", "北の", "桟橋", "今日は", "と", "潮の"},
	"Chinese":  {"海港里", "渡轮", "出发", "每个", "小时", "从", "北方", "码头", "今天", "和", "潮汐"},
}

func fill(template, script string) string {
	words, next := scripts[script], 0
	html := regexp.MustCompile(`\{\d+\}`).ReplaceAllStringFunc(template, func(slot string) string {
		var count int
		_, _ = fmt.Sscanf(slot, "{%d}", &count)
		var text strings.Builder
		for range count {
			next++
			text.WriteString(words[(next*next/7+next)%len(words)])
		}
		return strings.TrimSpace(text.String())
	})
	if script == "Japanese" || script == "Chinese" {
		html = strings.NewReplacer(". ", "。", ", ", "、").Replace(html)
	}
	return html
}

// regionTexts returns the markdown of each region.
func regionTexts(page *reader.Page) map[string]string {
	texts := map[string]string{}
	for _, part := range strings.Split(page.Markdown(), "\n## ")[1:] {
		name, text, _ := strings.Cut(part, "\n")
		texts[name] = text
	}
	return texts
}

func TestPagesSortTheSameInEveryScript(t *testing.T) {
	for name, template := range regionPages {
		t.Run(name, func(t *testing.T) {
			var want []string
			for _, script := range []string{"English", "Korean", "Japanese", "Chinese"} {
				page := convert(t, fill(template, script))
				var shape []string
				for region, text := range regionTexts(page) {
					if stray := map[bool]string{true: " OUT", false: " IN"}[region == "Main Content"]; strings.Contains(text, stray) {
						t.Errorf("%s: a block marked%s is in %s:\n%s", script, stray, region, text)
					}
					shape = append(shape, fmt.Sprint(region, " ", strings.Count(text, "\n")))
				}
				if slices.Sort(shape); want == nil {
					want = shape
				} else if !slices.Equal(shape, want) {
					t.Errorf("%s has the regions and lines %q, but English has %q", script, shape, want)
				}
			}
		})
	}
}

func TestAFormAndItsHeadingStayTogether(t *testing.T) {
	for region, text := range regionTexts(convert(t, fill(regionPages["article"], "English"))) {
		if strings.Contains(text, "[input#") != strings.Contains(text, "[button#") || strings.Contains(text, "[input#") && !strings.Contains(text, "### ") {
			t.Errorf("%s has a part of the sidebar:\n%s", region, text)
		}
	}
}

func TestLinkedDataFillsAShell(t *testing.T) {
	texts := regionTexts(convert(t, fill(`<script type="application/ld+json">{"@type":"Product","description":"<p>{60}.",
		"offers":{"lowPrice":5,"highPrice":"9","priceCurrency":"EUR"}}</script><nav><ul>`+repeat(7, `<li><a href="/n#">{1}</a>`)+`</ul></nav>`, "English")))
	if main := texts["Main Content"]; !strings.Contains(main, "5–9 EUR") || strings.Contains(main, "<p>") || !strings.Contains(texts["Navigation"], "[L7]") {
		t.Errorf("want the price, no tag and the menu in Navigation: %q", texts)
	}
}

func TestLinkedDataGivesWayToThePagesOwnText(t *testing.T) {
	body := fill("{30}.", "English")
	page := convert(t, `<script type="application/ld+json">{"@type":"Article","articleBody":"`+body+`"}</script><p>`+body)
	if len(page.Notes) > 0 || strings.Count(page.Markdown(), body) != 1 {
		t.Errorf("want the text once and no note:\n%s", page.Markdown())
	}
}

func TestAWidgetLeavesTheMainContentAlone(t *testing.T) {
	widgets := []string{
		`<h3>{3}</h3><ul>` + repeat(6, `<li><a href="/w#">{6}</a>`) + `</ul>`, `<h3>{2}</h3><p>{45}.</p><p>{30}.</p>`,
		`<form><p>{15}.</p><input name="mail"><button>{1}</button></form>`, repeat(4, `<div class="item"><h4><a href="/t#">{7}</a></h4><p>{25}.</p></div>`),
		`<table>` + repeat(5, `<tr><td>{2}<td>1#`) + `</table>`, `<blockquote>{35}.</blockquote>`, `<img alt="x"><p><a href="/b">{4}</a>`,
	}
	random := rand.New(rand.NewPCG(13, 1))
	for _, name := range []string{"article", "thread", "listing", "short replies", "product", "sign-up in an article"} {
		template := regionPages[name]
		want := regionTexts(convert(t, fill(template, "English")))["Main Content"]
		for range 12 {
			box := []string{`<aside>%s</aside>`, `<div class="sidebar">%s</div>`, `<footer>%s</footer>`, `<div id="footer">%s</div>`}[random.IntN(4)]
			added := fmt.Sprintf(box, `<div class="widget">`+widgets[random.IntN(len(widgets))]+`</div>`)
			if got := regionTexts(convert(t, fill(template+added, "English")))["Main Content"]; got != want {
				t.Errorf("%s with %s has the main content\n%s", name, added, got)
			}
		}
	}
}
