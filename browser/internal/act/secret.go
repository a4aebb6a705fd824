package act

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/text"
	"awr/output"
)

// shortestPart is the least of a secret that a field may cut it to. Masking less would blank out
// so much of a page that the gaps gave it away.
const shortestPart = 4

// admitSecret checks that a field may be given its secret.
func admitSecret(ctx context.Context, s *Step, e *entry) error {
	ref, bound := e.field.Secret, s.Secrets[e.field.Secret]
	origin, err := s.TrueOrigin(ctx, e.Frame)
	if err != nil {
		return err
	}
	if !bound.Allows(origin) {
		return output.Forbidden.Errorf("the value (%s) is bound to %s, but %s belongs to %s", ref, bound.Origin(), e.Label, cmp.Or(text.Clip(s.Mask.Apply(origin), 200), "no site")).
			WithHint("Use it on its own site. Only the user can bind it to another.")
	}
	if e.before.Kind != "line" && e.before.Kind != "lines" {
		return output.NotActionable.Errorf("%s takes no secret", e.Label).WithHint("Name a text input or a text area.")
	}
	if e.want = strings.ReplaceAll(bound.Reveal(), "\r\n", "\n"); e.before.Kind == "line" {
		e.want = strings.ReplaceAll(strings.TrimRight(e.want, "\n"), "\n", " ")
	}
	if most := e.before.MaxLength; most >= 0 && most < min(shortestPart, utf8.RuneCountInString(e.want)) {
		return output.NotActionable.Errorf("%s is too short for the value (%s)", e.Label, ref).WithHint("Name another field.")
	}
	return s.RefuseIfScripted(bound.Origin())
}

// enterSecret sends the value to the element's own document, in a call that fails if that is gone.
func enterSecret(ctx context.Context, s *Step, e *entry) error {
	ref := e.field.Secret
	if err := admitSecret(ctx, s, e); err != nil {
		return err
	}
	if err := s.Hold(s.Secrets[ref].Origin(), e.want); err != nil {
		return err
	}
	if runes := []rune(e.want); e.before.MaxLength >= 0 && e.before.MaxLength < len(runes) {
		hidePart(s, e, string(runes[:e.before.MaxLength]))
	}
	held, err := script.Ask[*string](ctx, e, "insertSecret", e.want)
	switch {
	case ctx.Err() != nil || pw.IsGone(err):
		return err
	case err != nil: // What the page threw may quote the value.
		return output.StaleRef.Errorf("the page changed while %s was given its value (%s)", e.Label, ref).WithHint(view.ReadAgain)
	case held == nil:
		return focusError(e.Element)
	}
	hidePart(s, e, *held)
	s.remarkChange("Filled %s (%s).", e.Label, ref)
	return nil
}

// hidePart masks what a page has made of a secret.
func hidePart(s *Step, e *entry, held string) {
	if utf8.RuneCountInString(held) >= shortestPart && len(held) <= 4*len(e.want) {
		s.Mask.AddSecret(held)
	}
}

// readBackSecret says only whether the field kept its secret, and not even how long that is.
func readBackSecret(s *Step, e *entry, now control) {
	hidePart(s, e, now.Value)
	switch {
	case now.Value == "":
		s.missed("The page did not take the value: %s is empty.", e.Label)
	case now.Value != e.want:
		s.missed("The page cut or altered the value of %s.", e.Label)
	}
}
