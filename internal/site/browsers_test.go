package site

import (
	"context"
	"testing"

	"awr/output"
	"awr/reader"
)

// remote stands in for a remote browser that always answers the same.
type remote struct {
	Browser
	err   error
	pages int
}

func (r *remote) Render(context.Context, reader.RenderRequest) (*reader.Rendering, error) {
	r.pages++
	return &reader.Rendering{}, r.err
}

func TestBrowsersTakeTurnsAndCoverForOneThatIsDown(t *testing.T) {
	first, down, last := &remote{}, &remote{err: output.NoBrowser.Errorf("refused")}, &remote{}
	pool := &Browsers{members: []Browser{first, down, last}}
	for range 6 {
		if _, err := pool.Render(t.Context(), reader.RenderRequest{}); err != nil {
			t.Fatal(err)
		}
	}
	if first.pages != 2 || down.pages != 2 || last.pages != 4 {
		t.Errorf("the browsers got %d, %d and %d pages", first.pages, down.pages, last.pages)
	}
}
