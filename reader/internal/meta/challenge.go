package meta

import (
	"slices"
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

// wallPhrases are what a page says when it stands between a program and the real page. Applications
// say the commonPhrases too, so those count only beside a check or on a page that is refused.
var (
	wallPhrases = []string{
		"checking your browser", "verify you are human", "verify that you are human", "verifying you are human", "pardon our interruption",
		"unusual traffic from your", "로봇이 아닙니다", "ロボットではありません", "人机验证",
	}
	commonPhrases = []string{
		"just a moment", "are you a robot", "not a robot", "are you human", "unusual traffic", "press & hold", "attention required",
		"자동입력 방지", "자동 입력 방지", "安全验证",
	}
)

// maxWallText is the most bytes of text on a page that is only a bot check.
const maxWallText = 1200

// BotWall names the check that a page with this text consists of, or returns "".
// A page that has a CAPTCHA on a form of its own is no wall.
func (info Info) BotWall(pageText string, fields int, isRefused bool) string {
	if len(pageText) > maxWallText || fields > 1 && !isRefused {
		return ""
	}
	if info.Challenge != "" && len(pageText) < maxWallText/3 {
		return info.Challenge
	}
	said := strings.ToLower(info.Title + "\n" + pageText)
	says := func(phrase string) bool { return strings.Contains(said, phrase) }
	isChecked, isShort := info.Challenge != "", len(pageText) < maxWallText/3
	// Cloudflare's title stands alone on its page.
	isBare := strings.EqualFold(info.Title, "Just a moment...") && fields == 0
	if (isChecked || isShort) && slices.ContainsFunc(wallPhrases, says) || (isChecked || isShort && (isRefused || isBare)) && slices.ContainsFunc(commonPhrases, says) {
		return "human check"
	}
	return ""
}
