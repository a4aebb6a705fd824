package site

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"awr/output"
	"awr/reader"
)

// remote stands in for a remote browser that always answers the same.
type remote struct {
	Browser
	err             error
	delay           time.Duration
	pages, installs int
}

func (r *remote) Install(context.Context) error {
	r.installs++
	return nil
}

func (r *remote) Render(context.Context, reader.RenderRequest) (*reader.Rendering, error) {
	r.pages++
	time.Sleep(r.delay)
	return &reader.Rendering{}, r.err
}

func poolOf(remotes ...*remote) *Browsers {
	pool := &Browsers{}
	for _, r := range remotes {
		pool.Add(r)
	}
	return pool
}

func renderPages(t *testing.T, pool *Browsers, count int) {
	t.Helper()
	for range count {
		if err := pool.Install(t.Context()); err != nil {
			t.Error(err)
		}
		if _, err := pool.Render(t.Context(), reader.RenderRequest{}); err != nil {
			t.Error(err)
		}
	}
}

func TestBrowserThatIsDownRestsAndReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down, second, third := &remote{err: output.NoBrowser.Errorf("refused")}, &remote{}, &remote{}
		pool := poolOf(down, second, third)
		renderPages(t, pool, 6)
		if down.pages != 1 || down.installs != 1 || second.pages != 3 || third.pages != 3 {
			t.Errorf("the browsers got %+v, %+v and %+v", down, second, third)
		}
		down.err = nil
		time.Sleep(restTime)
		if renderPages(t, pool, 6); down.pages != 3 {
			t.Errorf("the browser that came back got %d of 6 pages", down.pages-1)
		}
	})
}

func TestRestingBrowserIsTheLastResort(t *testing.T) {
	first, second := &remote{err: output.NoBrowser.Errorf("refused")}, &remote{}
	pool := poolOf(first, second)
	renderPages(t, pool, 1)
	first.err, second.err = nil, first.err
	if renderPages(t, pool, 1); first.pages != 2 || second.pages != 2 {
		t.Errorf("the browsers got %d and %d pages", first.pages, second.pages)
	}
}

func TestBusyBrowserIsPassedOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, fast := &remote{delay: time.Minute}, &remote{}
		pool := poolOf(slow, fast)
		go renderPages(t, pool, 1)
		synctest.Wait()
		if renderPages(t, pool, 4); fast.pages != 4 {
			t.Errorf("the idle browser got %d of 4 pages", fast.pages)
		}
		time.Sleep(slow.delay)
	})
}
