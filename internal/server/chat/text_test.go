package chat

import (
	"strings"
	"testing"
)

func TestMarkdownKeepsWhatTheAnswerSays(t *testing.T) {
	for written, want := range map[string]string{
		"2*3*4 and a*b, (1+2)*x":                                      "<p>2*3*4 and a*b, (1+2)*x</p>",
		"*so* **굵게**는 5~10, 3~4":                                      "<p><em>so</em> <strong>굵게</strong>는 5~10, 3~4</p>",
		"**bold *and* more**":                                         "<strong>bold <em>and</em> more</strong>",
		"| a | b |\n|---|---|\n| - | -- |":                            "<td>-</td>\n<td>--</td>",
		"[Ferry](https://a.example/Ferry_(boat))":                     `<a href="https://a.example/Ferry_(boat)">Ferry</a>`,
		"<b onclick=x>hi</b>\n\n<div>\n":                              "<p>&lt;b onclick=x&gt;hi&lt;/b&gt;</p>\n<p>&lt;div&gt;</p>",
		"![x](https://a.example/p.png)":                               `<p><a href="https://a.example/p.png">x</a></p>`,
		"[a](javascript:x) [b](/chat) <file:///c>":                    "<p>[a](javascript:x) [b](/chat) file:///c</p>",
		"f[0](<\"b>)":                                                 "<p>f[0](&quot;b)</p>",
		"가로*세로*높이, 3개*2*4, x*y*.5":                                    "<p>가로*세로*높이, 3개*2*4, x*y*.5</p>",
		"x**2 + y**2, __init__.py, f(a)_b_(c)":                        "<p>x**2 + y**2, __init__.py, f(a)_b_(c)</p>",
		"**50%**입니다 これは**「重要」**です":                                    "<strong>50%</strong>입니다 これは<strong>「重要」</strong>です",
		"*2*3 is _six_* ***so***":                                     "<em>2*3 is <em>six</em></em> <em><strong>so</strong></em>",
		"| a |\n|---|\n| 1 | <2> |":                                   "<td>1 | &lt;2&gt;</td>",
		"[1]: https://a.example/":                                     `[1]: <a href="https://a.example/">`,
		"See https://a.example/wiki/서울에서 it":                          `<a href="https://a.example/wiki/%EC%84%9C%EC%9A%B8">https://a.example/wiki/서울</a>에서 it`,
		"(www.a.example/Göta_älv).":                                   `(<a href="http://www.a.example/G%C3%B6ta_%C3%A4lv">www.a.example/Göta_älv</a>).`,
		"https://a.example/ferry에서":                                   `>https://a.example/ferry</a>에서`,
		"https://a.example/x، https://a.example/y→https://b.example👍": `>https://a.example/x</a>، <a href="https://a.example/y">https://a.example/y</a>→`,
		"# Top": "<h3>Top</h3>",
		`It is so. [\[1\]](<https://a.example/#x>)`: `<a href="https://a.example/#x">[1]</a>`,
	} {
		if got := drawn(written); !strings.Contains(got, want) {
			t.Errorf("%q became %q, want %q", written, got, want)
		}
	}
}

func TestAddressesInAMessage(t *testing.T) {
	for message, want := range map[string]string{
		"See https://a.example/Ferry_(boat).":                                    "https://a.example/Ferry_(boat)",
		"(see https://a.example/x) or `https://b.example/y`":                     "https://a.example/x https://b.example/y",
		"[https://a.example/](https://b.example/F_(b)), please":                  "https://a.example/ https://b.example/F_(b)",
		"https://a.example/ferry에서 찾아줘":                                          "https://a.example/ferry",
		"https://a.example/wiki/서울에서 찾아줘":                                        "https://a.example/wiki/%EC%84%9C%EC%9A%B8",
		"ferries.comを開いて、https://a.example/xを見て。":                                "https://ferries.com/ https://a.example/x",
		"Open ferries.example/times?d=1, then localhost:3000!":                   "https://ferries.example/times?d=1 http://localhost:3000/",
		"Mail kim.lee@shop.com about main.py, Node.js and v1.2.3":                "",
		"https://a.example/제2차_대전":                                               "https://a.example/%EC%A0%9C2%EC%B0%A8_%EB%8C%80%EC%A0%84",
		"https://a.example/wiki/JR東 https://a.example/wiki/JRを見て":                "https://a.example/wiki/JR%E6%9D%B1 https://a.example/wiki/JR",
		"https://a.example/?q=TV대 https://a.example/를 열어":                        "https://a.example/?q=TV%EB%8C%80 https://a.example/",
		"**https://a.example/x**에서 'https://a.example/y'로 _https://a.example/z_": "https://a.example/x https://a.example/y https://a.example/z",
		"https://a.example/x,https://b.example/y와https://c.example/に行って":         "https://a.example/x https://b.example/y https://c.example/",
		"【https://a.example/x】https://a.example/y—or https://a.example/z\u3000と": "https://a.example/x https://a.example/y https://a.example/z",
		"https://a.example/go?to=1,https://b.example/":                           "https://a.example/go?to=1,https://b.example/",
		"https://a.example/x। https://a.example/wiki/A–B👍":                       "https://a.example/x https://a.example/wiki/A%E2%80%93B",
		"**www.ferries.no** and 127.0.0.1:8080/x":                                "https://www.ferries.no/ http://127.0.0.1:8080/x",
	} {
		if got, _ := addressesIn(message); strings.Join(got, " ") != want {
			t.Errorf("%q has %q, want %q", message, got, want)
		}
	}
}
