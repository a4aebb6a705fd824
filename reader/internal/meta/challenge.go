package meta

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

// challenges maps a mark in an address, ID or class to the bot check that leaves it.
var challenges = []struct{ mark, name string }{
	{"challenge-platform/h/", "Cloudflare challenge"},
	{"challenges.cloudflare.com", "Cloudflare challenge"},
	{"cf-turnstile", "Cloudflare challenge"},
	{"cf-challenge", "Cloudflare challenge"},
	{"cf-browser-verification", "Cloudflare challenge"},
	{"_Incapsula_Resource?", "Imperva challenge"},
	{"challenge-form", "challenge form"},
	{"recaptcha", "reCAPTCHA"},
	{"captcha", "CAPTCHA"},
	{"Captcha", "CAPTCHA"},
}

func challengeOf(n *html.Node) string {
	if !dom.Is(n, atom.Div, atom.Form, atom.Script, atom.Iframe, atom.Img) {
		return ""
	}
	for _, attr := range n.Attr {
		isName := attr.Key == "src" || attr.Key == "id" || attr.Key == "class" || attr.Key == "action"
		if !isName || !strings.Contains(attr.Val, "aptcha") && !strings.Contains(attr.Val, "challenge") &&
			!strings.Contains(attr.Val, "cf-") && !strings.Contains(attr.Val, "_Inc") {
			continue
		}
		for _, challenge := range challenges {
			if strings.Contains(attr.Val, challenge.mark) {
				return challenge.name
			}
		}
	}
	return ""
}

// wallPhrases are what a page says when it stands between a program and the real page.
var wallPhrases = []string{
	"just a moment", "checking your browser", "verify you are human", "verify that you are human", "verifying you are human",
	"are you a robot", "not a robot", "are you human", "unusual traffic", "pardon our interruption", "press & hold",
	"attention required", "로봇이 아닙니다", "자동입력 방지", "자동 입력 방지", "ロボットではありません", "人机验证", "安全验证",
}

// maxWallText is the most bytes of text on a page that is only a bot check.
const maxWallText = 1200

// BotWall names the check that a page with this text consists of, or returns "".
// A full page that has a CAPTCHA on some form is no wall.
func (info Info) BotWall(pageText string) string {
	if len(pageText) > maxWallText {
		return ""
	}
	if info.Challenge != "" && len(pageText) < maxWallText/3 {
		return info.Challenge
	}
	said := strings.ToLower(info.Title + "\n" + pageText)
	for _, phrase := range wallPhrases {
		if strings.Contains(said, phrase) && (info.Challenge != "" || len(pageText) < maxWallText/3) {
			return "human check"
		}
	}
	return ""
}
