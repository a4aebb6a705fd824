package browser

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

// shortestPart is the least of a secret that a field may cut it to. Masking less would blank out
// so much of a page that the gaps gave it away.
const shortestPart = 4

// secretRef returns the secret that stands in for the field's value, if one does.
func (f Field) secretRef() (ref secret.Ref, named bool) {
	if f.Keychain != nil {
		return secret.Ref{Service: f.Keychain.Service, Account: f.Keychain.Account}, true
	}
	return secret.Ref{Name: f.Secret}, f.Secret != ""
}

// checkSource refuses a field that is given more than one value.
func (f Field) checkSource(valueName string) error {
	switch _, named := f.secretRef(); {
	case named && f.Value != "" || f.Keychain != nil && f.Secret != "":
		return output.Usage.Errorf("give only one of %s, secret and keychain", valueName)
	case f.Keychain != nil && (f.Keychain.Service == "" || f.Keychain.Account == ""):
		return output.Usage.Errorf("keychain needs service and account")
	}
	return nil
}

// ownField is the action's target with the source of its value.
func (a *Action) ownField() Field {
	return Field{Ref: a.Ref, Selector: a.Selector, Value: a.Text, Secret: a.Secret, Keychain: a.Keychain}
}

// lookUpSecrets runs before the action's time starts, since a keychain may ask its owner first.
func (s *step) lookUpSecrets(ctx context.Context) error {
	s.secrets = map[secret.Ref]secret.Secret{}
	for _, field := range append([]Field{s.ownField()}, s.Fields...) {
		ref, named := field.secretRef()
		if _, known := s.secrets[ref]; !named || known {
			continue
		}
		found, err := secret.Lookup(ctx, ref)
		if err != nil {
			return err
		}
		s.secrets[ref] = found
	}
	return nil
}

// admitSecret checks that a field may be given its secret.
func (s *step) admitSecret(ctx context.Context, e *entry, ref secret.Ref) error {
	bound := s.secrets[ref]
	origin, err := s.tab.trueOrigin(ctx, e.frame)
	if err != nil {
		return err
	}
	if !bound.Allows(origin) {
		return output.Forbidden.Errorf("the value (%s) is bound to %s, but %s belongs to %s", ref, bound.Origin(), e.label, cmp.Or(text.Clip(s.tab.masked(origin), 200), "no site")).
			WithHint("Use it on its own site. Only the user can bind it to another.")
	}
	if e.before.Kind != "line" && e.before.Kind != "lines" {
		return output.NotActionable.Errorf("%s takes no secret", e.label).WithHint("Name a text input or a text area.")
	}
	if e.want = strings.ReplaceAll(bound.Reveal(), "\r\n", "\n"); e.before.Kind == "line" {
		e.want = strings.ReplaceAll(strings.TrimRight(e.want, "\n"), "\n", " ")
	}
	if most := e.before.MaxLength; most >= 0 && most < min(shortestPart, utf8.RuneCountInString(e.want)) {
		return output.NotActionable.Errorf("%s is too short for the value (%s)", e.label, ref).WithHint("Name another field.")
	}
	return s.tab.refuseIfScripted(bound.Origin())
}

// enterSecret sends the value to the element's own document, in a call that fails if that is gone.
func (s *step) enterSecret(ctx context.Context, e *entry, ref secret.Ref) error {
	if err := s.admitSecret(ctx, e, ref); err != nil {
		return err
	}
	if err := s.tab.holdSecret(s.secrets[ref].Origin()); err != nil {
		return err
	}
	if err := s.tab.process.profile.expectSecret(); err != nil {
		return err
	}
	s.tab.mask().AddSecret(e.want)
	if runes := []rune(e.want); e.before.MaxLength >= 0 && e.before.MaxLength < len(runes) {
		s.hidePart(e, string(runes[:e.before.MaxLength]))
	}
	held, err := ask[*string](ctx, e, "insertSecret", e.want)
	switch {
	case ctx.Err() != nil || isGone(err):
		return err
	case err != nil: // What the page threw may quote the value.
		return output.StaleRef.Errorf("the page changed while %s was given its value (%s)", e.label, ref).WithHint(readAgainHint)
	case held == nil:
		return focusError(e.element)
	}
	s.hidePart(e, *held)
	s.changed("Filled %s (%s).", e.label, ref)
	return nil
}

// hidePart masks what a page has made of a secret.
func (s *step) hidePart(e *entry, held string) {
	if utf8.RuneCountInString(held) >= shortestPart && len(held) <= 4*len(e.want) {
		s.tab.mask().AddSecret(held)
	}
}

// readBackSecret says only whether the field kept its secret, and not even how long that is.
func (s *step) readBackSecret(e *entry, now control) {
	s.hidePart(e, now.Value)
	switch s.told = append(s.told, e.label); {
	case now.Value == "":
		s.say("The page did not take the value: %s is empty.", e.label)
	case now.Value != e.want:
		s.say("The page cut or altered the value of %s.", e.label)
	}
	if now.Problem != "" && !s.Submit {
		s.say("%s is not valid: %s", e.label, s.quote(now.Problem))
	}
}

// frameTree is a frame as DevTools lists it.
type frameTree struct {
	Frame       struct{ ID, URL string }
	ChildFrames []frameTree
}

// showing returns the IDs of the frames that show an address.
func (f frameTree) showing(address string) (ids []string) {
	if f.Frame.URL == address {
		ids = append(ids, f.Frame.ID)
	}
	for _, child := range f.ChildFrames {
		ids = append(ids, child.showing(address)...)
	}
	return ids
}

// trueOrigin returns the origin of a frame's address if its document really has that origin, which
// a sandboxed one has not, and else "". It asks in a world that the page's scripts cannot reach.
func (t *Tab) trueOrigin(ctx context.Context, frame playwright.Frame) (string, error) {
	address, _, _ := strings.Cut(frame.URL(), "#")
	if !weburl.IsWeb(address) {
		return "", nil
	}
	session := t.session
	// Only a frame that runs in another process than its parent has a session.
	for at := frame; at.ParentFrame() != nil; at = at.ParentFrame() {
		if own, err := await(ctx, func() (playwright.CDPSession, error) { return t.process.context.NewCDPSession(at) }); err == nil {
			defer func() { go func() { _ = own.Detach() }() }()
			session = own
			break
		}
	}
	tree, err := send[struct{ FrameTree frameTree }](ctx, session, "Page.getFrameTree", nil)
	if err != nil {
		return "", err
	}
	origin := ""
	// Playwright does not tell a frame's ID, so all with its address must agree.
	for _, id := range tree.FrameTree.showing(address) {
		world, err := send[struct{ ExecutionContextID int }](ctx, session, "Page.createIsolatedWorld", map[string]any{"frameId": id, "worldName": "awr-origin"})
		if err != nil {
			return "", err
		}
		reply, err := send[struct{ Result struct{ Value string } }](ctx, session, "Runtime.evaluate", map[string]any{"expression": "origin", "contextId": world.ExecutionContextID})
		if origin = reply.Result.Value; err != nil || origin != originOf(address) {
			return "", err
		}
	}
	return origin, nil
}

func originOf(address string) string {
	canonical, _ := weburl.Normalize(strings.TrimPrefix(address, "blob:"))
	return weburl.Origin(canonical)
}
