package logins

import (
	"slices"
	"time"

	"awr/internal/base/weburl"
)

// Visit follows what happens in a browser, and decides what of it is saved.
//
// From any sign that the visitor is anonymous, nothing is saved. Signing in ends that, and
// replaces the login. At other times the login is only refreshed. A first login needs no sign
// of signing in: see [Visit.Concludes]. It is not safe for concurrent use.
type Visit struct {
	service string
	// login is as it was last saved, base the browser's state at that time, and state its latest.
	login, base, state *Login
	// page is the latest that the visitor saw, and onPage the browser's state then.
	page   Sight
	onPage *Login
	// anonymous is set from a sign of it until a sign-in, and form is where one was asked for.
	anonymous bool
	form      string
	// attempt is the browser's state when a password or a code was submitted, until the visitor
	// is asked again or goes elsewhere. tried stays set.
	attempt *Login
	tried   bool
	// led is set if a page has started the navigation that is under way, and abroad once a page
	// has led from the form to another origin.
	led, abroad bool
	failure     error
}

// NewVisit starts with a login, which may be empty, and the state that it gave a browser.
func NewVisit(service string, login, restored *Login) *Visit {
	return &Visit{service: service, login: login, base: restored, state: restored, onPage: restored, anonymous: login.IsEmpty()}
}

// Login returns the login as it was last saved.
func (v *Visit) Login() *Login { return v.login }

// Saved reports whether the browser is taken to be signed in, with a login that is saved.
func (v *Visit) Saved() (bool, error) {
	return !v.anonymous && !v.base.IsEmpty() && v.failure == nil, v.failure
}

// Holds notes the browser's cookies and storage.
func (v *Visit) Holds(state *Login) { v.state = state }

// Submits notes that a password or a code was sent from a page, by a browser in some state.
func (v *Visit) Submits(from Sight, state *Login) {
	if v.attempt == nil {
		v.attempt = state
	}
	if v.tried = true; v.form == "" && v.anonymous {
		v.form = from.Place()
	}
}

// IsLed notes that a page has started a navigation.
func (v *Visit) IsLed() { v.led = true }

// Wanders notes that the visitor has gone elsewhere, so what follows is no answer to an attempt.
func (v *Visit) Wanders() {
	v.Ends()
	v.attempt = nil
}

// SignsOut notes a request that signs out.
func (v *Visit) SignsOut(address string) {
	if v.concerns(address) {
		v.anonymous, v.attempt, v.page = true, nil, Sight{}
	}
}

// Arrives notes a new document, which has a referrer or none, and the state that it came with.
func (v *Visit) Arrives(page Sight, referred bool, state *Login) {
	if !referred && !v.led {
		v.Wanders()
	} else if v.form != "" && weburl.Origin(page.URL) != weburl.Origin(v.form) {
		v.abroad = true
	}
	if v.led = false; page.Asks() && len(page.Inputs) > 0 {
		v.attempt = nil
	}
	v.Shows([]Sight{page})
	v.onPage = state
}

// Shows notes what the tabs show, with the newest last.
func (v *Visit) Shows(pages []Sight) {
	for _, page := range pages {
		v.page, v.onPage = page, v.state
		if v.concerns(page.URL) && page.IsAnonymous() {
			v.anonymous = true
		}
		if v.anonymous && v.form == "" && page.Asks() {
			v.form = page.Place()
		}
	}
}

func (v *Visit) concerns(address string) bool { return v.login.IsEmpty() || v.login.Covers(address) }

// Rests saves what is due, once the pages have come to rest.
func (v *Visit) Rests() {
	if v.Ends(); v.anonymous || v.page.URL == "" || v.page.IsRefusal() || !new(Login).Refresh(v.base, v.state) {
		return
	}
	if v.failure = Merge(v.service, v.base, v.state); v.failure == nil {
		v.login, v.base = v.refreshed(v.login), v.refreshed(v.base)
	}
}

func (v *Visit) refreshed(old *Login) *Login {
	fresh := &Login{Cookies: slices.Clone(old.Cookies), Origins: old.Origins, About: old.About}
	fresh.Refresh(v.base, v.state.within(v.base))
	return fresh
}

// Ends saves a new login if the latest page shows that the visitor has signed in.
func (v *Visit) Ends() {
	if v.hasSignedIn() {
		v.replace(func(*Login) bool { return true })
	}
}

// Concludes saves whatever the browser holds if the service has no login yet and no sign-in is
// pending. A mailed link or a plain button can sign in without any sign of it.
func (v *Visit) Concludes() {
	isPending := v.attempt != nil || v.page.IsAnonymous() || v.page.IsRefusal()
	if v.login.IsEmpty() && !v.state.IsEmpty() && v.page.URL != "" && !isPending {
		v.replace((*Login).IsEmpty) // Another browser may have signed in meanwhile.
	}
}

// replace saves the browser's state as a new login, if the stored one may give way.
func (v *Visit) replace(givesWay func(stored *Login) bool) {
	about := About{SignedInAt: time.Now().UTC(), SignInURL: v.form}
	if v.form == "" {
		about.SignInURL = v.login.About.SignInURL
	}
	login := &Login{Cookies: v.state.Cookies, Origins: v.state.Origins, About: about}
	isReplaced := false
	v.failure = Update(v.service, func(stored *Login) bool {
		if isReplaced = givesWay(stored); isReplaced {
			*stored = *login
		}
		return isReplaced
	})
	if v.failure == nil && isReplaced {
		*v = Visit{service: v.service, login: login, base: login, state: v.state, page: v.page, onPage: v.onPage}
	}
}

func (v *Visit) hasSignedIn() bool {
	page := v.page
	switch {
	case !v.anonymous && v.attempt == nil, v.state.IsEmpty(), page.URL == "", page.IsAnonymous(), page.IsRefusal():
		return false
	case page.IsSignedIn():
		return v.attempt != nil || v.concerns(page.URL)
	case page.OffersSignIn() && (v.attempt == nil || !v.login.IsEmpty()):
		return false
	case v.attempt != nil && v.onPage.Gained(v.attempt):
		return true
	}
	// Weaker signs do for a first login, which replaces nothing: a site that keeps its cookie
	// through signing in, or a return from another site's sign-in.
	leftForm := v.form != "" && page.Place() != v.form && !IsSignInAddress(page.URL) && !page.OffersSignIn()
	return v.login.IsEmpty() && leftForm && (v.attempt != nil || !v.tried && v.abroad && weburl.Origin(page.URL) == weburl.Origin(v.form))
}
