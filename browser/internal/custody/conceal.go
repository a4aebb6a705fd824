package custody

import (
	"bytes"
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/output"
	"awr/reader"
)

func errShowsSecret() error {
	return output.Forbidden.Errorf("the picture is refused, since the page shows a secret in a way that cannot be masked").
		WithHint("Read the page instead, or go on to another page first.")
}

// Concealed takes a picture while secrets, in fields or echoed by the page, are drawn as dots.
func (t *Page) Concealed(ctx context.Context, picture func() ([]byte, error)) ([]byte, error) {
	if !t.Mask.HasSecrets() {
		return pw.Await(ctx, picture)
	}
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	for _, frame := range t.LoadedFrames() {
		holders, err := script.Handle(ctx, frame, "textHolders", nil)
		if err == nil {
			defer pw.Dispose(holders)
			defer func() { _, _ = script.Ask[any](ctx, holders, "reveal", nil) }() // At worst, the dots stay.
			err = t.conceal(ctx, holders)
		}
		if err != nil && !frame.IsDetached() {
			return nil, err
		}
	}
	// The page goes on running, so it is checked on both sides of the picture.
	if err := t.checkDrawn(ctx); err != nil {
		return nil, err
	}
	taken, err := pw.Await(ctx, picture)
	if err == nil {
		err = t.checkDrawn(ctx)
	}
	if err != nil {
		return nil, err
	}
	return taken, nil
}

func (t *Page) conceal(ctx context.Context, holders playwright.JSHandle) error {
	texts, err := script.Ask[[]string](ctx, holders, "textsOf", nil)
	if err != nil {
		return err
	}
	masked := map[int]string{}
	for i, shown := range texts {
		if t.Mask.ShowsSecret(shown) {
			masked[i] = t.Mask.Apply(shown)
		}
	}
	_, err = script.Ask[any](ctx, holders, "conceal", masked)
	return err
}

// checkDrawn asks the browser for the text that it lays out, which also has what no script can
// reach or mask: generated content, closed shadow roots, and a value split over elements.
func (t *Page) checkDrawn(ctx context.Context) error {
	sessions := []playwright.CDPSession{t.Session}
	for _, frame := range t.LoadedFrames() {
		if frame.ParentFrame() == nil {
			continue
		}
		// Only a frame that runs in another process than its parent has a session.
		if own, err := pw.NewSession(ctx, t.Context(), frame); err == nil {
			defer pw.Detach(own)
			sessions = append(sessions, own)
		}
	}
	for _, session := range sessions {
		snapshot, err := pw.Send[domSnapshot](ctx, session, "DOMSnapshot.captureSnapshot", map[string]any{"computedStyles": []string{}})
		if err != nil {
			return err
		}
		if t.Mask.ShowsSecret(snapshot.unmaskedText()) {
			return errShowsSecret()
		}
	}
	return nil
}

// domSnapshot is a page as DevTools gives it. Each number is an index of Strings, or -1.
type domSnapshot struct {
	Strings   []string
	Documents []struct {
		Layout struct{ Text []int }
		Nodes  struct {
			NodeValue                             []int
			Attributes                            [][]int
			ShadowRootType, InputValue, TextValue struct{ Index, Value []int }
		}
	}
}

// unmaskedText is the text as it is laid out, and all that controls in closed shadow roots may draw.
func (s domSnapshot) unmaskedText() string {
	var drawn strings.Builder
	write := func(indexes ...int) {
		for _, index := range indexes {
			if index >= 0 {
				drawn.WriteString(s.Strings[index])
			}
		}
	}
	for _, document := range s.Documents {
		write(document.Layout.Text...)
		nodes, isClosed := document.Nodes, map[int]bool{}
		for i, node := range nodes.ShadowRootType.Index {
			if isClosed[node] = s.Strings[nodes.ShadowRootType.Value[i]] == "closed"; isClosed[node] {
				write(append(nodes.Attributes[node], nodes.NodeValue[node])...)
			}
		}
		for _, values := range []struct{ Index, Value []int }{nodes.InputValue, nodes.TextValue} {
			for i, node := range values.Index {
				if isClosed[node] {
					write(values.Value[i])
				}
			}
		}
	}
	return drawn.String()
}

// CheckPrinted reads a PDF back, since a page may show other things in print.
func (t *Page) CheckPrinted(ctx context.Context, document []byte) error {
	if !t.Mask.HasSecrets() {
		return nil
	}
	page, err := reader.ConvertReader(ctx, bytes.NewReader(document), reader.Options{})
	if err != nil {
		return err
	}
	if t.Mask.ShowsSecret(string(document) + page.Markdown()) {
		return errShowsSecret()
	}
	return nil
}
