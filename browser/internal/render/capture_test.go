package render_test

import (
	"bytes"
	"image/png"
	"net/http"
	"strings"
	"testing"

	bt "awr/browser/internal/browsertest"
	"awr/reader"
)

func TestCapture(t *testing.T) {
	bt.RunPages(t, map[string]bt.PageCase{
		"shadow roots": {
			HTML: `<x-card><p>Third</p><b slot=title>First</b><i slot=none>Unslotted</i></x-card>
				<div><template shadowrootmode=open><p>Fifth</p></template></div><script>
				customElements.define("x-card", class extends HTMLElement { connectedCallback() {
					this.attachShadow({mode: "open"}).innerHTML = "<h2><slot name=title>Replaced</slot></h2><div></div><slot></slot><slot name=foot>Fourth</slot>";
					this.shadowRoot.querySelector("div").attachShadow({mode: "open"}).innerHTML = "<a href=/x>Second</a>";
				}})</script>`,
			Want: []string{"First", "Second [L1]", "Third", "Fourth", "Fifth", "!Unslotted", "!Replaced"},
		},
		"frames": {
			HTML: `<main><p>Top</p><iframe src=/same></iframe><iframe src={other}/cross></iframe><iframe srcdoc="<p>Inline"></iframe>
				<iframe sandbox src=/boxed></iframe><iframe id=blank></iframe><iframe src=/unseen style="display:none"></iframe>
				<div style="height:5000px"></div><iframe loading=lazy src=/lazy></iframe><p>Bottom</p></main>
				<script>blank.contentDocument.body.innerHTML = "<p>Written"</script>`,
			More: bt.Routes{
				"/same": "<p>Same", "/cross": "<p>Cross</p><iframe src={self}/nested></iframe>", "/boxed": "<p>Boxed", "/lazy": "<p>Lazy",
				"/nested": bt.Shell + `get("/data").then(show)</script>`, "/data": bt.Plain("Nested"), "/unseen": "<p>Unseen",
			},
			Want: []string{"!Note", "Top", "Same", "Cross", "Nested", "Inline", "Boxed", "Written", "Lazy", "Bottom", "!Unseen"},
		},
		"frameset": {
			HTML: `<frameset cols="50%,50%"><frame src=/a><frame src=/b></frameset>`, More: bt.Routes{"/a": "<p>Left", "/b": "<p>Right"},
			Want: []string{"!Note", "Left", "Right"},
		},
		"refused frame": {
			HTML: `<p>Top</p><iframe src={other}/a></iframe>`, More: bt.Routes{"/a": bt.Reply(http.StatusOK, "<p>Inner", "X-Frame-Options", "DENY")},
			Want: []string{"1 frame was not read", "Top"},
		},
		"hidden text": {
			HTML: `<style>.a{display:none} .b{visibility:hidden} .c{opacity:0} .d{position:absolute;left:-9999px} .e{position:absolute;clip:rect(0 0 0 0)}
				.f{color:#fff} .g{font-size:0} .h{height:0;overflow:hidden} .i{color:#123;background:#123} .j{clip-path:inset(50%)} .k{color:transparent}
				.l{position:absolute;left:-600px;width:200px} .m{transform:translateX(-9999px)} .n{margin-left:-9999px;width:200px} .o{position:relative;left:-9999px}
				.p{position:fixed;left:200vw} .q{transform:scale(0)} .r{position:relative} .s{position:absolute;right:9999px}</style>
				<main><p>Start<p class=a>Secret a<p class=b>Secret b<p class=b><b style="visibility:visible">Shown</b><p class=c>Secret c<p class=d>Secret d<p class=e>Secret e
				<p class=f>Secret f<p class=g>Secret g<p class=h>Secret h<p class=i>Secret i<p class=j>Secret j<p class=k>Secret k<p class=l>Secret l<p class=m>Secret m
				<p class=n>Secret n<p class=o>Secret o<p class=p>Secret p<p class=q>Secret q<p class=s>Secret s
				<div class=r><p class="i r">Secret r<p class="k r">Secret rk</div><p>End</main>`,
			Want: []string{"Start", "Shown", "End", "!Secret"},
		},
		"text that only seems hidden": {
			HTML: `<style>.off{display:none} .fade{opacity:0;transition:opacity 1s}</style><main>
				<button role=tab aria-controls=p>Tab</button><div id=p role=tabpanel class=off>Panel</div>
				<button aria-expanded=false>Ask</button><div style="max-height:0;overflow:hidden">Answer</div>
				<details><summary>More</summary><p>Detail</details><p class=fade>Fading</p>
				<div style="background:#000"><p style="color:#fff">Inverse</div><p hidden style="display:block">Overridden</p>
				<div style="overflow:hidden"><div style="display:flex;width:200%;transform:translateX(-50%)"><p style="flex:1">Slide one<p style="flex:1">Slide two</div></div>
				<div style="height:4000px"></div><section style="content-visibility:auto"><p style="overflow:hidden">Far below</section></main>`,
			Want: []string{"Panel", "Answer", "Detail", "Fading", "Inverse", "Overridden", "Slide one", "Slide two", "Far below"},
		},
		"fields named like properties": {
			HTML: `<main><form><p>Booking</p><input name=attributes><input name=childNodes><input name=matches><input name=children><input name=localName><input name=shadowRoot><input name=nodeType></form></main>`,
			Want: []string{"Elements: 7", "Booking"},
		},
		"strict content policy": {
			More: bt.Routes{"/": bt.Reply(http.StatusOK, `<p id=m></p><script nonce=a>m.textContent = "Arrived"</script>`,
				"Content-Security-Policy", "default-src 'none'; script-src 'nonce-a'; require-trusted-types-for 'script'")},
			Want: []string{"Arrived"},
		},
		"EUC-KR": {
			HTML: "<meta charset=euc-kr><p>\xc7\xd1\xb1\xdb</p><script>document.write('\xbc\xad\xbf\xef')</script><script src=/a.js></script>",
			More: bt.Routes{"/a.js": bt.Reply(http.StatusOK, "document.write('\xba\xce\xbb\xea')", "Content-Type", "text/javascript")},
			Want: []string{"!Note", "한글", "서울", "부산"},
		},
		"chosen charset": {
			HTML: "<meta charset=utf-8><script>document.write('\x93\xfa\x96\x7b')</script>", Options: reader.Options{Charset: "shift_jis"},
			Want: []string{"日本"},
		},
		"unclosed tags": {
			HTML: "<p>Start " + strings.Repeat("<font size=2>word ", 600) + "End", Options: reader.Options{Render: reader.RenderAuto},
			Want: []string{"Start", strings.Repeat("word ", 600) + "End"},
		},
		"bot wall": {
			HTML: `<script>document.write("<title>Just a moment...</title><div class=cf-turnstile>Verify you are human</div>")</script>`,
			Want: []string{"bot wall"},
		},
	})
}

func TestMediaIsFetchedOnlyForScreenshots(t *testing.T) {
	t.Parallel()
	pages := bt.Routes{"/": `<style>@font-face{font-family:f;src:url(/font)} p{font-family:f;background:url(/backdrop);height:2000px}</style>
		<img src=/image alt="A pier"><p>Text</p><video src=/video autoplay muted></video>`}
	for _, screenshot := range []bool{false, true} {
		s := bt.Serve(t, pages)
		page, err := bt.Convert(t, s.URL, reader.Options{Screenshot: screenshot})
		if err != nil {
			t.Fatal(err)
		}
		bt.Expect(t, page.Markdown(), "A pier")
		for _, path := range []string{"/font", "/backdrop", "/image", "/video"} {
			if fetched := len(s.Asked(path)) > 0; fetched != screenshot {
				t.Errorf("screenshot %t: %s fetched: %t", screenshot, path, fetched)
			}
		}
		if size, _ := png.DecodeConfig(bytes.NewReader(page.Screenshot)); screenshot != (size.Width == 1280 && size.Height > 2000) {
			t.Errorf("screenshot %t: got a picture of %d by %d", screenshot, size.Width, size.Height)
		}
	}
}
