package logins

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

// briefText is the most text, in Latin letters, of a page that is only a form or a notice.
const briefText = 400

func pattern(expression string) func(string) bool {
	compiled := text.Pattern("(?i)" + expression)
	return func(s string) bool { return compiled().MatchString(s) }
}

var (
	isSignInPlace = pattern(`(^|[/._-])(log[_-]?[io]n|sign[_-]?in|sso|auth|authorize|authenticate|sessions?/new)(\.\w+|/|$)|^(login|signin|sso|auth)\.`)
	isSignOutPath = pattern(`(^|[/._=-])(log|sign)[_-]?(out|off)(\.\w+|[/&?]|$)`)
	saysSignIn    = pattern(`^\W*((log|sign)[ -]?[io]n\b|ログイン|サインイン|로그인|登录|登入|anmelden|se connecter|iniciar sesión)`)
	saysSignOut   = pattern(`^\W*((log|sign)[ -]?(out|off)\b|ログアウト|サインアウト|로그아웃|退出登录|登出|abmelden|(se )?déconne|cerrar sesión)`)
	saysRefused   = pattern(`(wrong|incorrect|invalid|bad|unknown)\b.{0,30}(password|credentials|user|login|e-?mail|code)|` +
		`(password|credentials|login|sign[ -]?in|authentication)\b.{0,30}(wrong|incorrect|invalid|failed|not match)|access denied|too many attempts|account.{0,20}locked|` +
		`正しくありません|間違って|失敗しました|올바르지 않|일치하지 않|密码错误|登录失败|falsches passwort|mot de passe incorrect|contraseña incorrecta`)
	saysSecondFactor = pattern(`(two|2)[ -](factor|step)|verification code|authenticator|security key|check your (phone|device)|approve (the|this) (sign|log|request)|[2二]段階|認証コード|2단계|인증 ?번호|验证码`)
	namesCode        = pattern(`one-time-code|(^|[^a-z])(t?otp|2fa|mfa)|(verification|security|auth\w*|sms)[ _-]?code`)
	namesSearch      = pattern(`search|query|^q |検索|검색`)
	saysGoOn         = pattern(`^\W*((log|sign)[ -]?[io]n|next|continue|submit|ログイン|サインイン|次へ|로그인|다음|登录|anmelden|weiter)\W*$`)
	namesAccount     = pattern(`user|e-?mail|login|account|identifier|phone|メール|ユーザー|아이디|이메일`)
)

// Sight is what a page shows of whether its visitor is signed in.
type Sight struct {
	URL    string
	Status int
	// Heading is the first heading, and Text the start of the main content.
	Heading, Text string
	// Alert is what the page marks as an error.
	Alert    string
	Inputs   []Input
	Controls []Control
	// Captcha is set if the page shows one.
	Captcha bool
}

// Input is a visible field for a line of text.
type Input struct {
	Type string
	// Names are its name, label and autocomplete, joined by spaces.
	Names string
}

// IsLineType reports whether an HTML input of some type is an [Input].
func IsLineType(kind string) bool {
	return slices.Contains([]string{"text", "email", "tel", "number", "password"}, kind)
}

// IsCode reports whether the field takes the code of a second factor.
func (i Input) IsCode() bool { return namesCode(i.Names) }

// IsSearch reports whether the field is a search box.
func (i Input) IsSearch() bool { return namesSearch(i.Names) }

// IsSubmitLabel reports whether a button's text says that it sends a sign-in form.
func IsSubmitLabel(label string) bool { return saysGoOn(label) }

// IsAccount reports whether the field takes the name of an account.
func (i Input) IsAccount() bool {
	return i.Type != "password" && !i.IsSearch() && !i.IsCode() && (i.Type == "email" || namesAccount(i.Names))
}

func (i Input) isPassword() bool { return i.Type == "password" }

// Control is a link or a button.
type Control struct {
	Text, URL string
	Hidden    bool
}

// IsSignInAddress reports whether an address is, by its name, that of a sign-in page.
func IsSignInAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (isSignInPlace(parsed.Hostname()) || isSignInPlace(parsed.Path) || isSignInPlace(parsed.Fragment))
}

// SaysSignOut reports whether a link's words are those of signing out.
func SaysSignOut(words string) bool { return saysSignOut(words) }

// IsSignOutAddress reports whether a request for an address would, by its name, sign out.
func IsSignOutAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && isSignOutPath(parsed.RequestURI())
}

func (s Sight) isBrief() bool { return text.Length(s.Text) < briefText }

// HasPassword reports whether the page has any password field.
func (s Sight) HasPassword() bool { return slices.ContainsFunc(s.Inputs, Input.isPassword) }

// asksPassword leaves out forms for signing up and for settings, which have a second password
// field or many others.
func (s Sight) asksPassword() bool {
	at := slices.IndexFunc(s.Inputs, Input.isPassword)
	return at >= 0 && len(s.Inputs) <= 4 && !strings.Contains(s.Inputs[at].Names, "new-password") && !slices.ContainsFunc(s.Inputs[at+1:], Input.isPassword)
}

// AsksAccount reports whether the page is the first step of a sign-in form with two.
func (s Sight) AsksAccount() bool {
	return !s.HasPassword() && len(s.Inputs) <= 2 && slices.ContainsFunc(s.Inputs, Input.IsAccount) && (IsSignInAddress(s.URL) || saysSignIn(s.Heading))
}

// AsksSecondFactor reports whether the page waits for a code, or for word from a device.
func (s Sight) AsksSecondFactor() bool {
	return slices.ContainsFunc(s.Inputs, Input.IsCode) || s.isBrief() && !s.HasPassword() && !s.offersSignOut() && saysSecondFactor(s.Heading+" "+s.Text)
}

// Asks reports whether the page wants its visitor to sign in, or to finish doing so.
func (s Sight) Asks() bool {
	return s.Status == http.StatusUnauthorized || s.AsksSecondFactor() || !s.offersSignOut() && (s.asksPassword() || s.AsksAccount())
}

// IsAnonymous reports whether the page asks its visitor to sign in or up, or has signed them out.
func (s Sight) IsAnonymous() bool {
	return s.Asks() || IsSignOutAddress(s.URL) || !s.offersSignOut() && s.HasPassword() && slices.ContainsFunc(s.Inputs, Input.IsAccount)
}

// IsRefusal reports whether the page is an error, or says that signing in has failed.
func (s Sight) IsRefusal() bool {
	return s.Status >= http.StatusBadRequest || !s.offersSignOut() && (saysRefused(s.Alert) || s.isBrief() && saysRefused(s.Heading+" "+s.Text))
}

// OffersSignIn reports whether the page shows a way to a sign-in form.
func (s Sight) OffersSignIn() bool {
	return slices.ContainsFunc(s.Controls, func(c Control) bool { return !c.Hidden && saysSignIn(c.Text) })
}

// offersSignOut counts a hidden control too, as in a closed menu, unless signing in is offered.
func (s Sight) offersSignOut() bool {
	isWayOut := func(c Control) bool { return saysSignOut(c.Text) || IsSignOutAddress(c.URL) }
	return slices.ContainsFunc(s.Controls, func(c Control) bool { return !c.Hidden && isWayOut(c) }) ||
		slices.ContainsFunc(s.Controls, isWayOut) && !s.OffersSignIn() && !s.asksPassword()
}

// IsSignedIn reports whether the page shows for certain that its visitor is signed in.
func (s Sight) IsSignedIn() bool { return s.offersSignOut() && !s.IsAnonymous() && !s.IsRefusal() }

// Place is the page's address without a query or a fragment, which could hold a token.
func (s Sight) Place() string {
	place, _, _ := strings.Cut(weburl.WithoutFragment(s.URL), "?")
	return place
}

// Check returns an error of kind [output.LoginExpired] if a site that the login is for wants
// its visitor to sign in, in place of showing the page that was requested.
func (l *Login) Check(service, requested string, shown Sight) error {
	if !l.Covers(requested) || IsSignInAddress(requested) || IsSignOutAddress(requested) {
		return nil
	}
	redirected := strings.TrimSuffix(shown.Place(), "/") != strings.TrimSuffix(Sight{URL: requested}.Place(), "/")
	reason, signInURL := "asks to sign in", shown.Place()
	switch {
	case shown.Status == http.StatusUnauthorized:
		reason, signInURL = "answered 401", cmp.Or(l.About.SignInURL, signInURL)
	case shown.offersSignOut() || !shown.asksPassword() && !shown.AsksAccount():
		return nil
	case !shown.isBrief() && (!redirected || !IsSignInAddress(shown.URL) && !saysSignIn(shown.Heading)):
		return nil // A page of its own, with a box for signing in.
	}
	return output.LoginExpired.Errorf("the login for %s has expired: %s %s", service, weburl.Host(requested), reason).
		WithHint("Run 'awr login %s %s'.", service, text.Clip(signInURL, 300))
}
